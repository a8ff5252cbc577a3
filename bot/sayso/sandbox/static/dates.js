const part = (date, options) => date.toLocaleString("en-US", options);
const midnight = (date) => new Date(date).setHours(0, 0, 0, 0);

export const fromTs = (ts) => new Date(Number(ts) * 1000);
export const clock = (date) => part(date, { timeStyle: "short" });

function nearDay(date) {
  const days = Math.round((midnight(date) - midnight(new Date())) / 86_400_000);
  return { "-1": "yesterday", 0: "today", 1: "tomorrow" }[days];
}

function ago(date) {
  const seconds = (date - Date.now()) / 1000;
  const units = Object.entries({ day: 86_400, hour: 3600, minute: 60 });
  const [unit, size] = units.find(([, size]) => Math.abs(seconds) >= size) ?? [];
  if (!unit) return "just now";
  return new Intl.RelativeTimeFormat("en-US").format(Math.trunc(seconds / size), unit);
}

/** Fills in the {tokens} of a <!date^...>. Null if Slack would show the fallback instead. */
export function formatDate(date, format) {
  if (Number.isNaN(date.getTime())) return null;
  const two = (number) => String(number).padStart(2, "0");
  const tokens = {
    date_num: `${date.getFullYear()}-${two(date.getMonth() + 1)}-${two(date.getDate())}`,
    date: part(date, { dateStyle: "long" }),
    date_short: part(date, { dateStyle: "medium" }),
    date_long: part(date, { dateStyle: "full" }),
    time: clock(date),
    time_secs: part(date, { timeStyle: "medium" }),
    ago: ago(date),
  };
  for (const name of ["date", "date_short", "date_long"]) {
    tokens[`${name}_pretty`] = nearDay(date) ?? tokens[name];
  }
  const text = format.replace(/\{(\w+)\}/g, (token, name) => tokens[name] ?? token);
  return /\{\w+\}/.test(text) ? null : text;
}
