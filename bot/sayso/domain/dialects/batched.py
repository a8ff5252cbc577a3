"""LangChain's HumanInTheLoopMiddleware in batched mode: one pause for all of a turn's calls."""

import re
from collections.abc import Sequence
from typing import Any

from sayso import Verdict
from sayso.domain.masking import masked_text
from sayso.domain.question import DECISIONS, Pause, Question

# The default description only repeats the arguments, with their secrets unmasked.
_BOILERPLATE = re.compile(r"(^Tool execution requires approval)?\n\nTool: .*\nArgs: .*", re.DOTALL)


def read(pause: Pause) -> list[Question] | None:
    match pause.payload:
        case {"action_requests": [*calls], "review_configs": [*configs]} if all(
            isinstance(call, dict) and "name" in call and isinstance(call.get("args"), dict)
            for call in calls
        ):
            by_tool = {each.get("action_name"): each for each in configs if isinstance(each, dict)}
            return [_with_config(call, by_tool.get(call["name"], {})) for call in calls]
    return None


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    calls = pause.payload["action_requests"]
    return {"decisions": [decision(*pair) for pair in zip(calls, verdicts, strict=True)]}


def _with_config(call: dict[str, Any], config: dict[str, Any]) -> Question:
    allowed = config.get("allowed_decisions", ["approve", "reject"])
    return tool_question(call, allowed, config.get("args_schema") or {})


def tool_question(call: dict[str, Any], allowed: Sequence[str], schema: dict[str, Any]) -> Question:
    return Question(
        rationale=_BOILERPLATE.sub("", masked_text(call.get("description") or "")),
        action=str(call["name"]),
        args=call["args"],
        schema=schema,
        decisions=[each for each in DECISIONS if each in allowed],
        call_id=call.get("tool_call_id"),
    )


def decision(call: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    if verdict.decision == "edit":
        # The middleware would run whichever tool an edit names, so the name is the call's own.
        return {"type": "edit", "edited_action": {"name": call["name"], "args": verdict.args}}
    if not verdict and verdict.note:
        return {"type": verdict.decision, "message": verdict.note}
    return {"type": verdict.decision}
