"""Translates a pause into questions, and verdicts into the value that its graph expects.

A dialect is a module with `read(pause)`, which gives None for a payload that is not its own, and
`answer(pause, verdicts)`. Both see the graph's live values; only `questions` makes them showable.
"""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any, Protocol

from sayso import Verdict
from sayso.errors import SaysoError
from sayso.gates.dialects import batched, inbox, literal, own, per_call, typed
from sayso.gates.edits import overlay
from sayso.gates.gate import Gate
from sayso.gates.question import Conversation, Pause, Question
from sayso.gates.schemas import check_schema
from sayso.gates.secrets import mask, secrets_in, without
from sayso.gates.values import digest, to_json

MAX_QUESTION_SIZE = 2_000_000


class Dialect(Protocol):
    def read(self, pause: Pause) -> list[Question] | None: ...

    def answer(self, pause: Pause, verdicts: Sequence[Verdict]) -> Any: ...


_DIALECTS: tuple[Dialect, ...] = (batched, per_call, inbox, literal, typed, own)


def questions(pause: Pause) -> list[Question]:
    dialect, asked = _recognise(pause)
    if dialect in (batched, per_call, inbox):
        asked = [_explained(question, pause.conversation) for question in asked]
    calls = list(pause.conversation.calls)
    # The asking call is not among them when the tool has called an agent with a chat of its own.
    calls = [call for call in calls if call["id"] == pause.call_id] or calls
    return [
        replace(_showable(each), call_id=each.call_id or _claim(each, calls) or pause.call_id)
        for each in asked
    ]


def resume_value(pause: Pause, gates: Sequence[Gate]) -> Any:
    """`gates` are the pause's own, in order, and each has its verdict."""
    dialect, asked = _recognise(pause)
    verdicts = [
        gate.verdict(overlay(live.args, gate.question.args, gate.args))
        for gate, live in zip(gates, asked, strict=True)
    ]
    return dialect.answer(pause, verdicts)


def _recognise(pause: Pause) -> tuple[Dialect, list[Question]]:
    return next((dialect, asked) for dialect in _DIALECTS if (asked := dialect.read(pause)))


def _explained(call: Question, conversation: Conversation) -> Question:
    """A tool call does not say why it is made, but the chat around it does."""
    why = {"The user asked": conversation.request, "The agent said": conversation.remark}
    return replace(call, context={label: text for label, text in why.items() if text})


def _claim(question: Question, calls: list[dict[str, Any]]) -> str | None:
    """Takes from `calls` the one that the question is about, so that twins get one each."""
    named = [call for call in calls if question.action in (None, call["name"])]
    same = [call for call in named if call["args"] == question.args]
    if not same and len(named) != 1:
        return None
    return calls.pop(calls.index((same or named)[0]))["id"]  # type: ignore[no-any-return]


def _showable(live: Question) -> Question:
    shown = Question(**to_json(vars(live) | {"schema": {}}))
    if len(json.dumps(asdict(shown), ensure_ascii=False)) > MAX_QUESTION_SIZE:
        raise SaysoError(f"The interrupt's payload is over {MAX_QUESTION_SIZE:,} characters.")
    # With neither a question nor an action, the context is all that a reviewer decides on.
    subject = [shown.text, shown.action, shown.args]
    fixed = [subject if any(subject) else [shown.rationale, shown.context], shown.decisions]
    hidden = list(secrets_in([shown.args, shown.context]))
    return replace(
        shown,
        text=without(hidden, shown.text).strip() or _default_text(shown.action),
        rationale=without(hidden, shown.rationale),
        alternatives=[without(hidden, each) for each in shown.alternatives],
        context={
            label: without(hidden, value) if isinstance(value, str) else value
            for label, value in mask(shown.context).items()
        },
        args=mask(shown.args),
        fixed_args=mask(shown.fixed_args),
        schema=_edit_schema(live) if "edit" in live.decisions else {},
        digest=digest([*fixed, shown.fixed_args]),
    )


def _default_text(action: str | None) -> str:
    return f"Run {action}?" if action else "May the agent go on?"


def _edit_schema(live: Question) -> dict[str, Any]:
    """The graph's schema, and what else the form must know of values that JSON has no type for."""
    schema: dict[str, Any] = to_json(live.schema, decimals=float)
    check_schema(schema)
    properties = dict(schema.get("properties", {}))
    for name, value in live.args.items():
        if isinstance(value, Decimal):
            extra: dict[str, Any] = {"type": "number"}
        elif not isinstance(value, str | int | float | list | dict | None):
            extra = {"readOnly": True}
        else:
            continue
        given = properties.get(name)
        properties[name] = (given if isinstance(given, dict) else {}) | extra
    return schema | {"properties": properties}
