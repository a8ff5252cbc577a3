// Draws plain text and rich text. The server has already read mrkdwn into rich text.

import { formatDate, fromTs } from "./dates.js";
import { h } from "./dom.js";
import { focus, followPermalink, session } from "./session.js";

const STYLE_TAGS = { code: "code", bold: "b", italic: "i", strike: "s" };
const PARAGRAPH_TAGS = {
  rich_text_section: "p",
  rich_text_quote: "blockquote",
  rich_text_preformatted: "pre",
};

export function text(object) {
  if (object.type === "plain_text") return h("div.text", {}, h("p", {}, object.text));
  return h("div.text", {}, object.elements.map(paragraph));
}

/** Follows a link. Schemes such as javascript: lead nowhere. */
export function openLink(address) {
  if (!isSafe(address)) return;
  const url = new URL(address);
  if (url.origin !== location.origin || !followPermalink(url)) open(url, "_blank", "noreferrer");
}

const isSafe = (address) => /^(https?|mailto):/i.test(address) && URL.canParse(address);

function paragraph(element) {
  if (element.type !== "rich_text_list") {
    return h(PARAGRAPH_TAGS[element.type], {}, element.elements.map(styled));
  }
  const items = element.elements.map((item) => h("li", {}, item.elements.map(styled)));
  const list = h(element.style === "ordered" ? "ol" : "ul", {}, items);
  list.start = (element.offset ?? 0) + 1;
  list.style.marginLeft = `${(element.indent ?? 0) * 24}px`;
  return list;
}

function styled(element) {
  return Object.entries(STYLE_TAGS)
    .filter(([style]) => element.style?.[style])
    .reduce((inner, [, tag]) => h(tag, {}, inner), run(element));
}

function run(element) {
  const { names, channels } = session.screen;
  switch (element.type) {
    case "user":
      return mention(`@${names[element.user_id] ?? element.user_id}`, element.user_id === focus.user);
    case "usergroup":
      return mention(`@${names[element.usergroup_id] ?? element.usergroup_id}`);
    case "broadcast":
      return mention(`@${element.range}`, true);
    case "channel": {
      const channel = channels.find(({ id }) => id === element.channel_id);
      return mention(channel ? `#${channel.name}` : "🔒 private channel");
    }
    case "date":
      return formatDate(fromTs(element.timestamp), element.format) ?? element.text;
    case "link":
      return link(element.url, element.text ?? element.url);
    default:
      return element.text;
  }
}

const mention = (name, isMine) => h(isMine ? "span.mention.mine" : "span.mention", {}, name);

function link(address, label) {
  const onclick = (event) => {
    event.preventDefault();
    openLink(address);
  };
  return isSafe(address) ? h("a", { href: address, title: address, onclick }, label) : label;
}
