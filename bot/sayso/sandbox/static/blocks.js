// Draws Block Kit's layout blocks.

import { frame, show } from "./dialog.js";
import { h } from "./dom.js";
import { openLink, text } from "./text.js";

/** `press` takes the ids of a button that was clicked, and settles once the bot has answered. */
export function block(data, press) {
  const control = (element) => button(element, data.block_id, press);
  switch (data.type) {
    case "header":
      return h("h3.block", {}, data.text.text);
    case "divider":
      return h("hr.block");
    case "context":
      return h("div.block.context", {}, data.elements.map(text));
    case "actions":
      return h("div.block.actions", {}, data.elements.map(control));
    case "rich_text":
      return h("div.block", {}, text(data));
    case "table":
      return h("div.block.table", {}, table(data));
    case "section": {
      const fields = data.fields && h("div.fields", {}, data.fields.map(text));
      const words = h("div", {}, data.text && text(data.text), fields);
      return h("div.block.section", {}, words, data.accessory && control(data.accessory));
    }
  }
}

function table({ rows, column_settings = [] }) {
  const cell = ({ text }, index) => {
    const { align = "left", is_wrapped } = column_settings[index] ?? {};
    return h(`td.${align}`, { class: is_wrapped && "wrapped" }, text);
  };
  return h("table", {}, rows.map((row) => h("tr", {}, row.map(cell))));
}

/** Shows a button's confirmation, and settles with whether the person went ahead. */
function isConfirmed(confirm) {
  const dialog = document.body.appendChild(h("dialog", { role: "dialog" }));
  const form = frame({
    title: confirm.title.text,
    body: text(confirm.text),
    submit: confirm.confirm.text,
    close: confirm.deny.text,
    onsubmit: () => dialog.close("confirmed"),
    onclose: () => dialog.close(),
  });
  dialog.append(form);
  show(dialog);
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue === "confirmed");
    }),
  );
}

function button(element, block_id, press) {
  async function onclick({ currentTarget }) {
    if (element.confirm && !(await isConfirmed(element.confirm))) return;
    if (element.url) openLink(element.url);
    currentTarget.setAttribute("aria-busy", true);
    await press({ block_id, action_id: element.action_id });
    currentTarget.removeAttribute("aria-busy");
  }
  return h("button.button", { type: "button", class: element.style, onclick }, element.text.text);
}
