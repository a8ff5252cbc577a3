"""Real agents, on a model that makes the tool calls written in the user's message."""

import json

from effects import did
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import ToolException, tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Send, interrupt


class Scripted(BaseChatModel):
    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        if isinstance(messages[-1], ToolMessage):
            results = sorted(each.text for each in messages if isinstance(each, ToolMessage))
            reply = AIMessage(f"Results: {results}")
        else:
            script = json.loads(messages[-1].text.partition("\n")[2])
            calls = [{"name": n, "args": a, "id": f"{n}{i}"} for i, (n, a) in enumerate(script)]
            reply = AIMessage("I will see to it.", tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=reply)])


@tool
def refund(order: str, amount: int, api_key: str = "") -> str:
    """Refund an order."""
    if order == "closed":
        raise ToolException("That order is closed")
    did({"order": order, "amount": amount, "api_key": api_key})
    return f"refunded {amount}"


refund.handle_tool_error = True


@tool
def wipe(disk: str) -> str:
    """Wipe a disk."""
    did({"wiped": disk})
    return "wiped"


@tool
def guarded(name: str) -> str:
    """Ask from inside a tool."""
    if interrupt(f"Run {name}?"):
        did(name)
    return name


@tool
def send(to: str, action: str = "") -> str:
    """Ask from inside a tool, which may then fail."""
    if interrupt({"question": f"Send to {to}?", "action": action or None}) and to == "nobody":
        raise ToolException("No such mailbox")
    return "sent"


send.handle_tool_error = True


def agent(mode):
    gated = {"refund": True, "wipe": {"allowed_decisions": ["approve"]}}
    middleware = HumanInTheLoopMiddleware(gated, interrupt_mode=mode)
    return create_agent(Scripted(), [refund, wipe], middleware=[middleware])


batched, per_call = agent("batched"), agent("per_call")
asking_tools = create_agent(Scripted(), [guarded, send])
supervised = StateGraph(MessagesState).add_node("agent", batched).add_edge(START, "agent").compile()


def wire(tools, route=None, key="messages"):
    def model(state):
        return {key: [Scripted().invoke(state["messages"])]}

    builder = StateGraph(TwoChats).add_node(model).add_node("tools", tools).add_edge(START, "model")
    return builder.add_conditional_edges("model", route or (lambda state: "tools"))


class TwoChats(MessagesState):
    chat: list


hand_wired = wire(ToolNode([guarded]))
other_key = wire(ToolNode([guarded], messages_key="chat"), key="chat")
wrapped = wire(ToolNode([guarded]).with_config(tags=["tools"]))
one_send = wire(ToolNode([guarded]), lambda state: Send("tools", state["messages"][-1].tool_calls))


@tool
def delegate(script: str) -> str:
    """Hand the work to another agent."""
    batched.invoke({"messages": [{"role": "user", "content": f"Inner request.\n{script}"}]})
    return "All done."


delegating = create_agent(Scripted(), [delegate])
