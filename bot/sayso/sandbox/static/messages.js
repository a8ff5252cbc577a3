// The channel's messages, the thread beside them, and App Home.

import { block } from "./blocks.js";
import { clock, formatDate, fromTs } from "./dates.js";
import { appIcon, byId, h, patch, plural, toast } from "./dom.js";
import { act, focus, look, session, showEarlier } from "./session.js";
import { isUnread, markRead } from "./unread.js";

const PHONE = matchMedia("(max-width: 760px)");
const last = { place: null, target: null, ephemeral: "", newest: "" };

export function drawMessages() {
  const { messages, earlier, thread } = session.screen;
  const list = byId("messages");
  const place = `${focus.user} ${focus.channel} ${focus.home}`;
  const ephemeral = messages.findLast((each) => each.ephemeral)?.ts ?? "";
  const arrived = place !== last.place;
  const answered = !arrived && ephemeral > last.ephemeral;
  const newest = messages.at(-1)?.ts;
  const follow = arrived || answered || (isAtEnd(list) && (!focus.thread || newest !== last.newest));

  drawThread(thread);
  const rows = messages.flatMap((each, index) => [
    day(each) !== (index && day(messages[index - 1])) && [day(each), divider],
    [{ ...each, ...marks(each), open: each.ts === thread[0]?.ts }, message],
  ]);
  const nothing = !messages.length && ["No messages here yet.", placeholder];
  patch(list, [earlier && [earlier, earlierButton], nothing, ...rows]);

  if (follow) list.scrollTop = list.scrollHeight;
  if (focus.target !== last.target) {
    for (const node of document.querySelectorAll(".target")) node.scrollIntoView();
  }
  // On a phone the thread would cover the private answer to the click that opened it.
  if (answered && focus.thread && PHONE.matches) look({ thread: null });
  Object.assign(last, { place, ephemeral, newest, target: focus.target });
}

export function drawHome() {
  const { home } = session.screen;
  const press = (ids) => click({ view: home.id, ...ids });
  const draw = ({ blocks }) => h("div.blocks", {}, blocks.map((each) => block(each, press)));
  const view = home && { ...home, user: focus.user };
  patch(byId("home"), [view ? [view, draw] : ["Nothing has been published here yet.", placeholder]]);
}

function drawThread([parent, ...replies]) {
  const list = byId("replies");
  const follow = list.dataset.ts === parent?.ts && replies.length > Number(list.dataset.count);
  byId("thread").hidden = !parent;
  if (list.dataset.ts !== parent?.ts) list.scrollTop = 0;
  Object.assign(list.dataset, { ts: parent?.ts, count: replies.length });
  if (!parent) return patch(list, []);

  markRead(parent.ts, parent.latest_reply);
  const row = (each) => [{ ...each, ...marks(each), replies: 0, inThread: true }, message];
  const count = replies.length ? plural(replies.length, "reply", "replies") : "No replies yet";
  patch(list, [row(parent), [count, divider], ...replies.map(row)]);
  if (follow) list.lastChild.scrollIntoView({ block: "nearest" });
}

const isAtEnd = (list) => list.scrollHeight - list.scrollTop - list.clientHeight < 40;
const day = ({ ts }) => formatDate(fromTs(ts), "{date_long_pretty}");
const divider = (label) => h("p.divider", {}, h("span", {}, label));
const placeholder = (label) => h("p.placeholder", {}, label);
const earlierButton = (count) =>
  h("button.button.earlier", { onclick: showEarlier }, `Show earlier messages (${count})`);

const marks = ({ ts, latest_reply }) => ({
  user: focus.user,
  target: ts === focus.target,
  unread: isUnread(ts, latest_reply),
});

async function click(details) {
  const problem = await act("click", details);
  if (problem) toast(problem);
  return !problem;
}

function message(data) {
  const { ts, ephemeral, inThread, author } = data;
  const name = author ? session.screen.names[author] : session.screen.app;
  const openThread = () => look({ thread: ts });
  const press = async (ids) => {
    if ((await click({ ts, ...ids })) && !ephemeral && !inThread) openThread();
  };
  const time = h("time", {}, clock(fromTs(ts)));
  const permalink = `/archives/${focus.channel}/p${ts.replace(".", "")}`;
  const classes = ["ephemeral", "target", "open"].filter((name) => data[name]).join(" ");
  return h(
    "article.message",
    { class: classes, "data-ts": ts },
    ephemeral && h("p.aside", {}, "Only visible to you"),
    author ? h("span.avatar.person", {}, [...name][0]) : appIcon(),
    h(
      "div",
      {},
      h(
        "p.byline",
        {},
        h("b", {}, name),
        !author && h("span.badge", {}, "APP"),
        ephemeral ? time : h("a", { href: permalink }, time),
        data.edited && h("span", {}, "(edited)"),
      ),
      data.thread_ts && !inThread && summary(openThread, "Replied to a thread"),
      h("div.blocks", {}, data.blocks.map((each) => block(each, press))),
      data.replies > 0 && replySummary(data, openThread),
    ),
  );
}

const summary = (onclick, ...children) => h("button.summary", { onclick }, children);

function replySummary({ replies, latest_reply, unread }, onclick) {
  return summary(
    onclick,
    appIcon(),
    h("b", {}, plural(replies, "reply", "replies")),
    unread && h("span.new", {}, "New"),
    h("span", {}, formatDate(fromTs(latest_reply), "Last reply {date_short_pretty} at {time}")),
  );
}
