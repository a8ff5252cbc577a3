"""A tool-calling agent that must ask before it writes to more than three people.

    sayso dev --graph examples/email_agent.py:agent

Nothing here imports Sayso: this is LangChain's own middleware. The model is scripted and the
tool only prints, so it needs langchain but no key. For a real model, pass its name instead.
"""

import re

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool


@tool
def send_email(to: list[str], subject: str, body: str) -> str:
    """Send an email."""
    print(f"To {', '.join(to)}: {subject}", flush=True)
    return f"Sent {subject!r} to {len(to)} people."


class ScriptedModel(BaseChatModel):
    """Writes to the addresses in the request, then reports what the tool said."""

    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        last = messages[-1]
        if isinstance(last, ToolMessage):
            reply = AIMessage(last.text.splitlines()[-1])
        else:
            to = re.findall(r"\w+@\w+\.\w+", last.text)
            args = {"to": to, "subject": "Friday's maintenance", "body": "We are down from 6 to 7."}
            call = {"name": "send_email", "args": args, "id": f"call-{len(messages)}"}
            reply = AIMessage("They need a day's notice, so I will write now.", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])


gate = {
    "allowed_decisions": ["approve", "edit", "reject", "respond"],
    "when": lambda request: len(request.tool_call["args"]["to"]) > 3,
}
agent = create_agent(
    ScriptedModel(), [send_email], middleware=[HumanInTheLoopMiddleware({"send_email": gate})]
)


def _warn(*names):
    request = f"Warn {', '.join(f'{name}@example.com' for name in names)} about Friday."
    return {"messages": [{"role": "user", "content": request}]}


SAYSO_SAMPLES = {"to-four": _warn("ann", "bo", "cy", "di"), "to-one": _warn("ann")}
