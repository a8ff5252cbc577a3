"""Chat graphs that quote the user's message wherever they can."""

from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt


def repeat(state):
    request = state["messages"][-1].text
    if request.startswith("ask"):
        interrupt(
            {
                "question": f"May I do this: {request}?",
                "rationale": f"They wrote {request}",
                "context": {"Chat": request},
                "alternatives": [f"Ignore {request}"],
                "action": {"name": "note", "args": {"text": request if "copy" in request else "x"}},
            }
        )
    if "fail" in request:
        raise ValueError(f"Cannot do {request}")
    return {"messages": [("ai", f"Heard: {request}")]}


echo = StateGraph(MessagesState).add_node(repeat).add_edge(START, "repeat").compile()
