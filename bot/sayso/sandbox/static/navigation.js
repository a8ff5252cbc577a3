// Everything around the messages: who is acting, the sidebar, the heading and the composer.

import { appIcon, byId, h, patch, plural, toast } from "./dom.js";
import { newInput, newTicket } from "./intake.js";
import { act, focus, look, session, visit } from "./session.js";
import { isUnread, markRead } from "./unread.js";

const ROLES = { member: "", guest: " (guest)", outsider: " (outsider)" };
const FACE_COLOURS = ["#c2456b", "#2f7fb8", "#b5681c", "#6f58c4", "#2c8a6b", "#697386"];

byId("menu").onclick = () => document.body.classList.toggle("menu-open");
byId("close-thread").onclick = () => look({ thread: null, target: null });
byId("user").onchange = ({ target }) => {
  // Each person has a conversation of their own with the app.
  const inApp = focus.channel.startsWith("D");
  look({ user: target.value, ...(inApp && { channel: `D${target.value}`, thread: null }) });
  if (focus.home) refreshHome();
};
byId("composer").onsubmit = (event) => send(event, null);
byId("thread-composer").onsubmit = (event) => send(event, session.screen.thread[0].ts);

async function send(event, thread) {
  event.preventDefault();
  const input = event.target.querySelector("input");
  const text = input.value.trim();
  if (!text) return;
  input.value = "";
  const isCommand = text.startsWith("/") && !thread;
  const problem = await act(isCommand ? "command" : "say", { channel: focus.channel, text, thread });
  if (!problem) return;
  toast(problem);
  input.value ||= text;
}

export async function refreshHome() {
  const problem = await act("home");
  if (problem) toast(problem);
}

export function drawNavigation(channel) {
  const { app, bot, commands, has_home } = session.screen;
  if (!focus.home) markRead(channel.id, channel.latest);
  drawPeople();
  drawSidebar();
  patch(byId("heading"), [[{ ...channel, latest: "", app, has_home, home: focus.home }, heading]]);
  Object.assign(byId("notice"), { textContent: bot?.note ?? "", hidden: !bot?.note });
  byId("home").hidden = !focus.home;
  byId("messages").hidden = focus.home;
  byId("composer").hidden = focus.home || channel.archived || !commands.length;
  byId("command").placeholder = `Message @${app}, or type ${commands[0]?.command} help`;
  const usage = ({ command, usage_hint }) => h("span", {}, h("b", {}, command), " ", usage_hint);
  patch(byId("usage"), commands.map((each) => [each, usage]));
}

function drawPeople() {
  const { people } = session.screen;
  const option = ({ id, name, role }) => h("option", { value: id }, name + ROLES[role]);
  patch(byId("user"), people.map((each) => [each, option]));
  byId("user").value = focus.user;
  const index = people.findIndex(({ id }) => id === focus.user);
  byId("face").textContent = [...people[index].name][0];
  byId("face").style.background = FACE_COLOURS[index % FACE_COLOURS.length];
}

function drawSidebar() {
  const { app, bot, channels, connected, has_home } = session.screen;
  const starter = (label, onclick) => [label, () => h("button.button", { onclick }, label)];
  patch(byId("starters"), [
    bot?.tickets && starter("New ticket", newTicket),
    bot?.graphs.length && starter("New input", newInput),
  ]);

  const title = (label) => [label, () => h("h2", {}, label)];
  const row = ({ id, kind, latest }, name, home = false) => {
    const current = id === focus.channel && home === focus.home;
    const unread = !home && isUnread(id, latest);
    return [{ id, name, home, current, unread, kind: home ? "home" : kind }, place];
  };
  const direct = channels.find(({ kind }) => kind === "im");
  patch(byId("places"), [
    title("Channels"),
    ...channels.filter((each) => each !== direct).map((each) => row(each, each.name)),
    title("Direct messages"),
    row(direct, app),
    has_home && title("Apps"),
    has_home && row(direct, "App Home", true),
  ]);

  const status = connected ? "Bot connected" : "No bot connected";
  byId("status").textContent = session.online ? status : "Sandbox stopped. Waiting for it…";
  byId("status").className = session.online && connected ? "up" : "down";
}

function symbol(kind) {
  return kind === "im" ? appIcon() : h("span.symbol", { class: kind, "aria-hidden": true });
}

function go(id, home) {
  visit(id, { home });
  if (home) refreshHome();
}

function place({ id, name, kind, home, current, unread }) {
  const attributes = { class: unread && "unread", "aria-current": current };
  return h("button", { ...attributes, onclick: () => go(id, home) }, symbol(kind), h("span", {}, name));
}

function heading({ kind, name, members, archived, app, home }) {
  const direct = home ? "Home" : "Direct messages";
  const about = archived ? "Archived" : plural(members, "member");
  const title = h("h1", {}, symbol(kind), kind === "im" ? app : name);
  return h("div", {}, title, h("span", {}, kind === "im" ? direct : about));
}
