"""Reads and answers the pauses of LangChain's HumanInTheLoopMiddleware in per-call mode.

In this mode each tool call has a pause of its own, whose payload is the call. The pause's response
schema is a JSON Schema union, with one branch for each decision that is allowed. The branch for
"edit" has the schema of the tool's arguments, under `edited_action.args`.
"""

from collections.abc import Sequence

from sayso import Verdict
from sayso.domain.dialects.batched import decision, tool_question
from sayso.domain.question import Pause, Question
from sayso.domain.schemas import branches, property_of, resolve
from sayso.domain.values import JsonObject


def read(pause: Pause) -> list[Question] | None:
    """Returns the call's one question, or None if the payload is not the middleware's."""
    match pause.payload, pause.response_schema:
        case {"type": "tool_approval", "name": str(), "args": dict()}, dict(root):
            branch_by_decision = {
                property_of(branch, "type", root).get("const", ""): branch
                for branch in branches(root, root)
            }
            edited = property_of(branch_by_decision.get("edit", {}), "edited_action", root)
            schema = resolve(property_of(edited, "args", root), root)
            # The arguments' schema is used apart from its root, so it needs the root's definitions.
            schema["$defs"] = root.get("$defs", {}) | schema.get("$defs", {})
            return [tool_question(pause.payload, list(branch_by_decision), schema)]
    return None


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> JsonObject:
    # In this mode, JavaScript's middleware spells its keys as Python's does.
    return decision(pause.payload, verdicts[0], ["edited_action"])
