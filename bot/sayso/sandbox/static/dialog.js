// The frame and fields that the bot's modals and the page's own dialog share.

import { appIcon, h } from "./dom.js";

let fields = 0;

export function frame({ title, body, submit, close, onsubmit, onclose }) {
  async function send(event) {
    event.preventDefault();
    const button = event.currentTarget.querySelector("[type=submit]");
    if (!button) return;
    button.disabled = true;
    await onsubmit();
    button.disabled = false;
  }
  return h(
    "form",
    { novalidate: true, onsubmit: send },
    h(
      "header",
      {},
      appIcon(),
      h("h2", {}, title),
      h("button.icon", { type: "button", "aria-label": "Dismiss", onclick: onclose }, "✕"),
    ),
    h("p.trouble", { role: "alert", hidden: true }),
    h("div.blocks", {}, body),
    h(
      "footer",
      {},
      h("button.button", { type: "button", onclick: onclose }, close),
      submit && h("button.button.primary", { type: "submit" }, submit),
    ),
  );
}

export function field({ name, label, control, optional, hint }) {
  const id = (control.id = `field-${++fields}`);
  control.setAttribute("aria-labelledby", `${id}-label`);
  control.setAttribute("aria-describedby", `${id}-notes`);
  return h(
    "div.block.field",
    { "data-name": name },
    h(
      "p",
      {},
      h("label", { for: id, id: `${id}-label` }, label),
      optional && h("span", {}, " (optional)"),
    ),
    control,
    h("div", { id: `${id}-notes` }, h("p.error"), hint && h("p.hint", {}, hint)),
  );
}

/** Puts each error under the field of that name. */
export function showErrors(dialog, errors) {
  for (const node of dialog.querySelectorAll(".field")) {
    const error = Object.hasOwn(errors, node.dataset.name) ? errors[node.dataset.name] : "";
    node.querySelector(".error").textContent = error;
    node.children[1].setAttribute("aria-invalid", Boolean(error));
  }
}

export function showTrouble(dialog, trouble) {
  const banner = dialog.querySelector(".trouble");
  if (banner) Object.assign(banner, { textContent: trouble ?? "", hidden: !trouble });
}

export function show(dialog) {
  dialog.setAttribute("aria-label", dialog.querySelector("h2").textContent);
  if (dialog.open) return;
  dialog.showModal();
  dialog.querySelector("input, textarea, select")?.focus({ preventScroll: true });
}
