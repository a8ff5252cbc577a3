"""Reads and answers pauses that were written for Agent Inbox, LangChain's app for reviewers.

The payload is a `HumanInterrupt` or a list of them, and each becomes a question:

    {"action_request": {"action": "send_email", "args": {...}}, "config": {"allow_accept": True}}

The answer is always a list, with one response for each.
"""

from collections.abc import Sequence
from typing import Any

from sayso import Verdict
from sayso.domain.dialects.limits import check_count
from sayso.domain.masking import masked_text
from sayso.domain.question import Decision, Pause, Question
from sayso.domain.values import Json, JsonObject

_FLAGS: dict[Decision, str] = {
    "approve": "allow_accept",
    "edit": "allow_edit",
    "reject": "allow_ignore",
    "respond": "allow_respond",
}
"""The key of a request's `config` that allows each of Sayso's decisions."""


def read(pause: Pause) -> list[Question] | None:
    """Returns a question for each request, or None if any is not in Agent Inbox's shape."""
    asked = [_question(request) for request in _requests(pause)]
    if not all(asked):
        return None
    check_count(asked)
    return [question for question in asked if question]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> list[JsonObject]:
    pairs = zip(_requests(pause), verdicts, strict=True)
    return [_response(request, verdict) for request, verdict in pairs]


def _requests(pause: Pause) -> list[Any]:
    return pause.payload if isinstance(pause.payload, list) else [pause.payload]


def _question(request: Json) -> Question | None:
    match request:
        case {"action_request": {"action": str(name), "args": dict(args)}, "config": dict(config)}:
            return Question(
                rationale=masked_text(request.get("description") or ""),
                action=name,
                args=args,
                decisions=[decision for decision, flag in _FLAGS.items() if config.get(flag)],
                hears_note=False,  # "ignore", which is Agent Inbox's no, carries no text
            )
    return None


def _response(request: JsonObject, verdict: Verdict) -> JsonObject:
    if verdict:
        action = {"action": request["action_request"]["action"], "args": verdict.args}
        return {"type": "edit" if verdict.decision == "edit" else "accept", "args": action}
    if verdict.decision == "respond":
        return {"type": "response", "args": verdict.note}
    return {"type": "ignore", "args": None}
