"""LangChain's HumanInTheLoopMiddleware in per-call mode, whose schema says what is allowed."""

from collections.abc import Sequence
from typing import Any

from sayso import Verdict
from sayso.domain.dialects.batched import decision, tool_question
from sayso.domain.question import Pause, Question
from sayso.domain.schemas import branches, property_of, resolve


def read(pause: Pause) -> list[Question] | None:
    match pause.payload, pause.response_schema:
        case {"type": "tool_approval", "name": str(), "args": dict()}, dict(root):
            allowed = {
                property_of(each, "type", root).get("const", ""): each
                for each in branches(root, root)
            }
            edited = property_of(allowed.get("edit", {}), "edited_action", root)
            schema = resolve(property_of(edited, "args", root), root)
            schema["$defs"] = root.get("$defs", {}) | schema.get("$defs", {})
            return [tool_question(pause.payload, list(allowed), schema)]
    return None


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    # In this mode, JavaScript's middleware spells its keys as Python's does.
    return decision(pause.payload, verdicts[0], ["edited_action"])
