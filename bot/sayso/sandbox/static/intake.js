// The dialogs that hand the bot new work, as a help desk or a script would.

import { field, frame, show, showErrors, showTrouble } from "./dialog.js";
import { byId, h, toast } from "./dom.js";
import { focus, post, session } from "./session.js";

const dialog = byId("intake");

export function newTicket() {
  const id = `T-${Date.now().toString(36).toUpperCase()}`;
  const placeholder = "I was charged twice for order 4421. Please refund $120.";
  const fields = [
    { name: "body", label: "Message", control: h("textarea", { placeholder }) },
    { name: "subject", label: "Subject", control: h("input"), optional: true },
    { name: "customer_email", label: "Customer email", control: h("input"), optional: true },
    { name: "order_id", label: "Order id", control: h("input"), optional: true },
    { name: "id", label: "Ticket id", control: h("input", { value: id }) },
  ];
  ask("New ticket", "tickets", fields);
}

export function newInput() {
  const graphs = session.screen.bot.graphs.map((name) => h("option", { value: name }, name));
  const hint = "The JSON that you would pass to graph.invoke().";
  const fields = [
    { name: "graph", label: "Graph", control: h("select", {}, graphs) },
    { name: "input", label: "Input", control: h("textarea.code", {}, "{}"), hint, read: asTyped },
  ];
  ask("New input", "runs", fields);
}

/** Checks JSON, and returns it as text: a JavaScript number would round a long id. */
function asTyped(json) {
  JSON.parse(json);
  return json;
}

function ask(title, route, fields) {
  const asMe = h("input", { type: "checkbox" });
  const name = session.screen.names[focus.user];

  async function onsubmit() {
    const members = asMe.checked ? [`"requested_by": ${JSON.stringify(focus.user)}`] : [];
    for (const { name, control, optional, read = JSON.stringify } of fields) {
      try {
        if (control.value || !optional) members.push(`"${name}": ${read(control.value)}`);
      } catch (error) {
        return refuse([{ field: name, cause: error.message }], fields);
      }
    }
    const { ok, status, answer } = await post(`new/${route}`, `{${members}}`);
    if (!ok) return refuse(answer.detail, fields);
    dialog.close();
    byId("messages").lastChild.scrollIntoView({ block: "end" });
    const repeat = "The bot has seen this one before, and started nothing.";
    toast(status === 200 ? repeat : `Submitted as ${answer.thread_id}.`, "news");
  }

  const body = [...fields.map(field), h("label.block.choice", {}, asMe, `Submit as ${name}`)];
  const onclose = () => dialog.close();
  dialog.replaceChildren(frame({ title, body, submit: "Submit", close: "Cancel", onsubmit, onclose }));
  show(dialog);
}

function refuse(detail, fields) {
  const problems = Array.isArray(detail) ? detail : [{ cause: detail ?? "The bot refused it." }];
  const elsewhere = problems.filter((each) => !fields.some(({ name }) => name === each.field));
  const lines = elsewhere.map((each) => (each.field ? `${each.field}: ${each.cause}` : each.cause));
  showErrors(dialog, Object.fromEntries(problems.map((each) => [each.field, each.cause])));
  showTrouble(dialog, lines.join("\n"));
  dialog.querySelector("[aria-invalid=true]")?.focus();
}
