// The bot's modals.

import { block } from "./blocks.js";
import { field, frame, show, showErrors, showTrouble } from "./dialog.js";
import { byId, h, patch } from "./dom.js";
import { act, session } from "./session.js";
import { text } from "./text.js";

const dialog = byId("modal");

// As in Slack, an entry outlasts an update of the view as long as the field keeps its ids.
const entered = new Map();
const keyOf = (view, input) => JSON.stringify([view.id, input.block_id, input.element.action_id]);

let shownErrors;

dialog.addEventListener("cancel", (event) => {
  event.preventDefault();
  send("dismiss", session.screen.modal);
});

export function drawModal() {
  if (!session.screen.modal) {
    patch(dialog, []);
    return dialog.close();
  }
  const { errors, ...view } = session.screen.modal;
  patch(dialog, [[view, form]]);
  showErrors(dialog, errors);
  show(dialog);
  if (shownErrors !== JSON.stringify(errors)) dialog.querySelector("[aria-invalid=true]")?.focus();
  shownErrors = JSON.stringify(errors);
}

async function send(route, view, details) {
  const entries = view.blocks
    .filter((each) => each.type === "input")
    .map((input) => [input.block_id, entered.get(keyOf(view, input))]);
  showTrouble(dialog, null);
  const body = { view: view.id, entries: Object.fromEntries(entries), ...details };
  showTrouble(dialog, await act(route, body));
}

function form(view) {
  const press = (ids) => send("click", view, ids);
  return frame({
    title: view.title,
    body: view.blocks.map((each) => (each.type === "input" ? input(view, each) : block(each, press))),
    submit: view.submit,
    close: view.close || (view.stacked ? "Back" : view.submit ? "Cancel" : "Close"),
    onsubmit: () => send("submit", view),
    onclose: () => send("dismiss", view),
  });
}

function input(view, data) {
  const { element, label, hint, optional, block_id } = data;
  const key = keyOf(view, data);
  if (!entered.has(key)) {
    entered.set(key, element.initial_value ?? element.initial_date ?? element.initial_option?.value ?? "");
  }
  const control = CONTROLS[element.type](element, entered.get(key), key);
  control.addEventListener("input", ({ target }) => entered.set(key, target.value));
  return field({ name: block_id, label: label.text, control, optional, hint: hint?.text });
}

const CONTROLS = {
  plain_text_input({ multiline, placeholder }, value) {
    const attributes = { placeholder: placeholder?.text };
    return multiline ? h("textarea", attributes, value) : h("input", { ...attributes, value });
  },

  datepicker: (_, value) => h("input", { type: "date", value }),

  static_select({ options, placeholder }, chosen) {
    const choices = options.map(({ text, value }) =>
      h("option", { value, selected: value === chosen }, text.text),
    );
    const prompt = new Option(placeholder?.text ?? "Select an item", "");
    return h("select", {}, prompt, choices);
  },

  radio_buttons({ options }, chosen, name) {
    const choices = options.map(({ value, description, ...option }) =>
      h(
        "label.choice",
        {},
        h("input", { type: "radio", name, value, checked: value === chosen }),
        h("div", {}, text(option.text), description && h("div.hint", {}, text(description))),
      ),
    );
    return h("div", { role: "radiogroup", tabindex: -1 }, choices);
  },
};
