// Where the person is looking, what the server shows them there, and what they send back.

const RECONNECT_MS = 500;
const PAGE = 100;
const ACK_ERRORS = {
  not_connected: "no bot is connected",
  operation_timeout: "the app did not respond within 3 seconds",
  dispatch_failed: "the app did not respond",
};

export const session = { online: false, screen: null };
export const focus = {
  user: "",
  channel: "",
  home: false,
  thread: null,
  target: null,
  limit: PAGE,
  ...JSON.parse(sessionStorage.getItem("focus")),
};

let socket;

export function connect(redraw) {
  socket = new WebSocket(`${location.origin.replace("http", "ws")}/sandbox/page/live`);
  socket.onopen = () => look({});
  socket.onmessage = ({ data }) => {
    const screen = JSON.parse(data);
    // A screen drawn before the last move could show one person's view to another.
    if (Object.entries(screen.focus).some(([name, value]) => focus[name] !== value)) return;
    Object.assign(session, { online: true, screen });
    redraw();
  };
  socket.onclose = () => {
    session.online = false;
    if (session.screen) redraw();
    setTimeout(() => connect(redraw), RECONNECT_MS);
  };
}

export function look(change) {
  sessionStorage.setItem("focus", JSON.stringify(Object.assign(focus, change)));
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(focus));
}

export function visit(channel, more = {}) {
  document.body.classList.remove("menu-open");
  look({ channel, home: false, thread: null, target: null, limit: PAGE, ...more });
}

export const showEarlier = () => look({ limit: session.screen.messages.length + PAGE });

/** Goes to the message that `url` names. False if it is not one of this sandbox's permalinks. */
export function followPermalink(url) {
  const match = url.pathname.match(/^\/archives\/(\w+)\/p(\d+)(\d{6})$/);
  if (!match) return false;
  const ts = `${match[2]}.${match[3]}`;
  visit(match[1], { thread: ts, target: ts });
  return true;
}

export async function post(route, json) {
  try {
    const response = await fetch(`/sandbox/page/${route}`, {
      method: "POST",
      headers: { "Content-Type": "application/json" },
      body: json,
    });
    const answer = await response.json().catch(() => ({ detail: `HTTP ${response.status}` }));
    return { status: response.status, ok: response.ok, answer };
  } catch {
    return { ok: false, answer: { detail: "The sandbox is not running." } };
  }
}

/** Does something as the current person. Gives what went wrong, if anything did. */
export async function act(route, details) {
  const { ok, answer } = await post(route, JSON.stringify({ user: focus.user, ...details }));
  if (!ok) return String(answer.detail);
  return answer.error && `That did not go through: ${ACK_ERRORS[answer.error] ?? answer.error}.`;
}
