// The graphs that the JavaScript Agent Server serves in the tests.

import { appendFileSync, existsSync } from "node:fs";

import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import {
  Annotation,
  MessagesAnnotation,
  START,
  Send,
  StateGraph,
  interrupt,
} from "@langchain/langgraph";
import { createAgent, humanInTheLoopMiddleware, tool } from "langchain";
import { z } from "zod";

function did(effect, config) {
  const row = { thread_id: config.configurable.thread_id, effect };
  appendFileSync("effects.jsonl", `${JSON.stringify(row)}\n`);
}

function isOn(name, config) {
  return existsSync(`${name}-${config.configurable.thread_id}`);
}

/** Makes the tool calls that the user's message lists, and then repeats their results. */
class Scripted extends BaseChatModel {
  _llmType() {
    return "scripted";
  }

  bindTools() {
    return this;
  }

  async _generate(messages) {
    const message = ToolMessage.isInstance(messages.at(-1)) ? results(messages) : calls(messages);
    return { generations: [{ text: message.text, message }] };
  }
}

function results(messages) {
  const texts = messages.filter(ToolMessage.isInstance).map((message) => message.text);
  return new AIMessage(`Results: ${texts.sort().join(" | ")}`);
}

function calls(messages) {
  const script = JSON.parse(messages.at(-1).text.split("\n")[1]);
  const listed = script.map(([name, args], index) => ({ name, args, id: `${name}${index}` }));
  return new AIMessage({ content: "I will see to it.", tool_calls: listed });
}

const refund = tool(
  ({ order, amount }, config) => {
    if (order === "closed") {
      const content = "That order is closed";
      return new ToolMessage({ content, status: "error", tool_call_id: config.toolCall.id });
    }
    did({ order, amount }, config);
    return `refunded ${amount}`;
  },
  {
    name: "refund",
    description: "Refund an order.",
    schema: z.object({ order: z.string(), amount: z.number().int(), apiKey: z.string().optional() }),
  },
);

function agent(interruptMode) {
  const interruptOn = { refund: true };
  const middleware = [humanInTheLoopMiddleware({ interruptOn, interruptMode })];
  return createAgent({ model: new Scripted({}), tools: [refund], middleware }).graph;
}

export const batched = agent("batched");
export const perCall = agent("per_call");
export const supervised = new StateGraph(MessagesAnnotation)
  .addNode("agent", agent("batched"))
  .addEdge(START, "agent")
  .compile();

function ask(state, config) {
  const first = interrupt(state.payload ?? "First?");
  if (isOn("broken", config)) {
    throw new Error("The bank is closed");
  }
  const second = isOn("twice", config) ? interrupt("Second?") : null;
  const tenants = { context: config.context?.tenant, configurable: config.configurable.tenant };
  did([first, second, tenants], config);
  return { outcome: "Finished there." };
}

const State = Annotation.Root({ payload: Annotation(), outcome: Annotation() });
export const plain = new StateGraph(State)
  .addNode("prepare", () => ({}))
  .addNode("ask", ask)
  .addEdge(START, "prepare")
  .addEdge("prepare", "ask")
  .compile();

/** Updates no key, so that its task has no result to show once it is done. */
function act({ payload }, config) {
  if (interrupt(`Run ${payload}?`)) {
    did(payload, config);
  }
}

export const parallel = new StateGraph(State)
  .addNode("act", act)
  .addNode("finish", () => ({ outcome: "Finished there." }))
  .addConditionalEdges(START, () => ["a", "b", "c"].map((payload) => new Send("act", { payload })))
  .addEdge("act", "finish")
  .compile();
export const nested = new StateGraph(State)
  .addNode("inner", parallel)
  .addEdge(START, "inner")
  .compile();

async function waitWhile(name, config) {
  while (isOn(name, config)) {
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
}

async function quote(state, config) {
  if (isOn("removed", config)) {
    return { approved: true };
  }
  await waitWhile("slow_to_ask", config);
  const rises = ["dearer", "dearest"].filter((name) => isOn(name, config));
  const amount = (state.amount ?? 10) + 1000 * rises.length;
  const action = { name: "pay", args: { amount } };
  const asked = { question: `Pay ${amount}?`, action, asked_at: new Date().toISOString() };
  return { approved: Boolean(interrupt(asked)), amount };
}

async function pay(state, config) {
  await waitWhile("slow_to_pay", config);
  if (state.approved) {
    did(state.amount ?? 10, config);
  }
  return { outcome: "Finished there." };
}

function confirm(state, config) {
  if (isOn("confirm", config)) {
    interrupt("Send a receipt?");
  }
  return {};
}

const Order = Annotation.Root({
  amount: Annotation(),
  approved: Annotation(),
  outcome: Annotation(),
});
export const priced = new StateGraph(Order)
  .addSequence({ quote, pay, confirm })
  .addEdge(START, "quote")
  .compile();
export const pricedInside = new StateGraph(Order)
  .addNode("inner", priced)
  .addEdge(START, "inner")
  .compile();

function actWithTime({ payload }, config) {
  if (interrupt({ question: `Run ${payload}?`, asked_at: new Date().toISOString() })) {
    did(payload, config);
  }
  return { acted: 1 };
}

const Branches = Annotation.Root({
  payload: Annotation(),
  acted: Annotation({ reducer: (sum, more) => sum + more, default: () => 0 }),
});

function threeBranches(node) {
  const sends = () => ["a", "b", "c"].map((payload) => new Send("act", { payload }));
  return new StateGraph(Branches).addNode("act", node).addConditionalEdges(START, sends);
}

export const stamped = threeBranches(actWithTime).compile();
export const edgeless = threeBranches(act).compile();
