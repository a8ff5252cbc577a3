"""An agent to talk to in Slack, which must ask before it deletes a branch.

    SAYSO_CHAT_GRAPH=chat_agent sayso dev --graph examples/chat_agent.py:agent

Write "@Sayso clean up the stale branches", and decide its five cards as someone else. The model
is scripted and the tool deletes nothing, so it needs langchain but no key. For a real model, pass
its name.
"""

from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import tool

STALE = ["fix/login", "old-docs", "spike/search", "tmp", "try-redis"]


@tool
def delete_branch(name: str) -> str:
    """Delete a branch."""
    return f"Deleted `{name}`."


class ScriptedModel(BaseChatModel):
    """Deletes the stale branches when asked to clean up, and can say what it has done."""

    _llm_type = "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        results = [each.text for each in messages if isinstance(each, ToolMessage)]
        deleted = sum(text.startswith("Deleted") for text in results)
        if isinstance(messages[-1], ToolMessage):
            listed = "\n".join(f"- {text.splitlines()[-1]}" for text in results[-len(STALE) :])
            reply = AIMessage(f"Here is **what I did**:\n\n{listed}")
        elif "clean" in messages[-1].text.lower():
            calls = [
                {"name": "delete_branch", "args": {"name": name}, "id": f"{len(messages)}-{name}"}
                for name in STALE
            ]
            reply = AIMessage("These have had no commit for a year.", tool_calls=calls)
        else:
            reply = AIMessage(f"I have deleted {deleted} so far. Ask me to *clean up* for more.")
        return ChatResult(generations=[ChatGeneration(message=reply)])


gate = HumanInTheLoopMiddleware({"delete_branch": {"allowed_decisions": ["approve", "reject"]}})
agent = create_agent(ScriptedModel(), [delete_branch], middleware=[gate])
