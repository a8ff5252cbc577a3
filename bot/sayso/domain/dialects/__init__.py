"""Translates a pause into questions, and verdicts into the value that its graph expects.

A dialect is a module with `read(pause)`, which gives None for a payload that is not its own, and
`answer(pause, verdicts)`. Both see the graph's live values; only `questions` makes them showable.
"""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, Protocol

from sayso import Verdict
from sayso.domain.comparison import fingerprints
from sayso.domain.dialects import (
    batched,
    elicitation,
    inbox,
    limits,
    literal,
    per_call,
    plain,
    typed,
)
from sayso.domain.edits import overlay
from sayso.domain.gate import Gate
from sayso.domain.masking import Masker, has_mask
from sayso.domain.question import Pause, Question
from sayso.domain.schemas import check_schemas
from sayso.domain.values import fingerprint, to_json, without_colours
from sayso.errors import SaysoError

MAX_QUESTION_SIZE = 2_000_000
USER_ASKED = "The user asked"
_CHAT_SIZE = 1_000_000
"""The characters of a chat that a batch shows, shared among its cards."""


class Dialect(Protocol):
    def read(self, pause: Pause) -> list[Question] | None: ...

    def answer(self, pause: Pause, verdicts: Sequence[Verdict]) -> Any: ...


_DIALECTS: tuple[Dialect, ...] = (batched, per_call, inbox, elicitation, literal, typed, plain)
_OTHER_VALUES = ("fixed_args", "extras", "defaults", "context")
_TITLE_KEYS = ("message", "instruction", "instructions", "prompt", "title", "task")


def questions(pause: Pause) -> list[Question]:
    dialect, asked = _recognise(pause)
    if dialect in (batched, per_call, inbox):
        asked = [_explained(question, pause, _CHAT_SIZE // len(asked)) for question in asked]
    limits.check_batch_size(asked)
    editable = [question for question in asked if "edit" in question.decisions]
    schemas = {id(question.schema): question.schema for question in editable}
    check_schemas(*(to_json(schema, decimals=float) for schema in schemas.values()))
    calls = list(pause.conversation.calls)
    _refuse_repeated_ids(calls)
    # The asking call is not among them when the tool has called an agent with a chat of its own.
    calls = [call for call in calls if call["id"] == pause.call_id] or calls
    return [
        replace(
            _with_unmasked(_showable(live), live),
            call_id=live.call_id or _take_call_id(live, calls) or pause.call_id,
        )
        for live in asked
    ]


def resume_value(pause: Pause, gates: Sequence[Gate]) -> Any:
    """Returns what to resume with. `gates` are the pause's own, in order, and all are decided."""
    dialect, asked = _recognise(pause)
    verdicts = [
        gate.verdict_for_agent(overlay(live.args, gate.question.args, gate.args))
        for gate, live in zip(gates, asked, strict=True)
    ]
    return dialect.answer(pause, verdicts)


def live_questions(pause: Pause) -> list[Question]:
    """Returns the questions with the graph's own values, which must not be shown or stored."""
    return _recognise(pause)[1]


def secrets(pause: Pause) -> set[str]:
    """Returns the texts that the pause's cards hide, so that an outcome can hide them too."""
    masker = Masker()
    for live in live_questions(pause):
        masker.value(to_json(live.args), to_json(live.schema))
        masker.value(to_json([getattr(live, part) for part in _OTHER_VALUES]))
    return masker.hidden


def _recognise(pause: Pause) -> tuple[Dialect, list[Question]]:
    return next((dialect, asked) for dialect in _DIALECTS if (asked := dialect.read(pause)))


def _refuse_repeated_ids(calls: list[dict[str, Any]]) -> None:
    counts = Counter(repr(call["id"]) for call in calls)
    repeated = [call["id"] for call in calls if counts[repr(call["id"])] > 1]
    if repeated:
        raise SaysoError(
            f"The model gave several tool calls the same id, {repeated[0]!r}, so the verdict on "
            "one would apply to the others. None was asked about. Each call needs an id of its own."
        )


def _explained(call: Question, pause: Pause, room: int) -> Question:
    """Adds the chat around a tool call, since the call itself does not say why it is made."""
    chat = pause.conversation
    why = {
        USER_ASKED: pause.user_request,
        "The agent was told": chat.request if chat.request != pause.user_request else "",
        "The agent said": chat.model_text,
    }
    return replace(
        call,
        context={label: _first_words(text, room) for label, text in why.items() if text},
        schema=call.schema or _tool_schema(call, pause),
    )


def _first_words(text: str, room: int) -> str:
    """Cuts only at a space, since half of a credential would not be masked."""
    if len(text) <= room:
        return text
    whole_words, _, _ = text[:room].rpartition(" ")
    return f"{whole_words}…"


def _tool_schema(call: Question, pause: Pause) -> dict[str, Any]:
    """Returns what the tool itself declares of the arguments that the call has."""
    schema = pause.tool_schemas.get(call.action or "", {})
    known = {name: spec for name, spec in schema.get("properties", {}).items() if name in call.args}
    return {"properties": known, "$defs": schema.get("$defs", {})} if known else {}


def _take_call_id(question: Question, calls: list[dict[str, Any]]) -> str | None:
    """Removes the question's call from `calls`, so that equal calls get one question each."""
    named = [call for call in calls if question.action in (None, call["name"])]
    same = [call for call in named if call["args"] == question.args]
    if not same and len(named) != 1:
        return None
    return calls.pop(calls.index((same or named)[0]))["id"]  # type: ignore[no-any-return]


def _with_unmasked(shown: Question, live: Question) -> Question:
    if not has_mask([shown.args, shown.fixed_args, shown.beside_args]):
        return shown
    return replace(shown, unmasked=_titled(Question(**to_json(vars(live) | {"schema": {}}))))


def _showable(live: Question) -> Question:
    shown = Question(**to_json(vars(live) | {"schema": {}}))
    if len(json.dumps(asdict(shown), ensure_ascii=False)) > MAX_QUESTION_SIZE:
        raise SaysoError(f"The interrupt's payload is over {MAX_QUESTION_SIZE:,} characters.")
    shown = replace(shown, fingerprint=_fingerprint(shown), fingerprints=fingerprints(shown))
    shown = _titled(shown)
    masker, schema = Masker(), to_json(live.schema, decimals=float)
    limits.check_branches(schema, shown.args)
    masked = {
        "args": masker.value(shown.args, schema),
        **{part: masker.value(getattr(shown, part)) for part in _OTHER_VALUES},
    }
    links = {label: url for label, url in shown.links.items() if masker.value(url) == url}
    masked["context"] |= {k: masker.value(url) for k, url in shown.links.items() if k not in links}
    has_arguments = shown.fixed_args or (shown.args and not shown.form)
    # With no arguments the question says what will run, so it is masked as a command is.
    text = masker.prose(shown.text) if has_arguments else masker.repeats(masker.value(shown.text))
    return replace(
        shown,
        **masker.repeats(masked),
        text=text.strip(),
        action=masker.value(shown.action),
        links=links,
        rationale=masker.prose(without_colours(shown.rationale)),
        alternatives=list(map(masker.prose, shown.alternatives)),
        payload_keys=list(shown.beside_args),
        listed=None,
        schema=_edit_schema(live, schema) if "edit" in live.decisions else {},
    )


def _fingerprint(asked: Question) -> str:
    """Returns a hash of what is asked. It is stored, so it stays as in database format 0001."""
    loose = set(asked.payload_keys)
    context = {k: v for k, v in asked.context.items() if v is not None or k not in loose}
    context |= {"Arguments": asked.fixed_args} if asked.fixed_args else {}
    subject = [asked.text, asked.action, asked.args]
    # With neither a question nor an action, the context is all that a reviewer decides on.
    subject = subject if any(subject) else [asked.rationale, context]
    return fingerprint([subject, asked.listed or asked.decisions, asked.fixed_args])


def _titled(question: Question) -> Question:
    if question.text.strip():
        return question
    context = dict(question.context)
    for key in _TITLE_KEYS:
        # Beside an action, a message may be what the action sends.
        text = context[key].strip() if isinstance(context.get(key), str) else ""
        if 0 < len(text) <= 150 and (not question.action or text.endswith("?")):
            return replace(question, text=context.pop(key), context=context)
    if question.form:
        return replace(question, text="The agent needs an answer")
    text = f"Run {question.action}?" if question.action else "May the agent go on?"
    return replace(question, text=text)


def _edit_schema(live: Question, schema: dict[str, Any]) -> dict[str, Any]:
    """Adds to the graph's schema what a form must know of values that JSON has no type for."""
    properties = dict(schema.get("properties", {}))
    for name, value in live.args.items():
        if isinstance(value, Decimal):
            extra: dict[str, Any] = {"type": "number"}
        elif isinstance(value, Enum):
            extra = {"enum": to_json(list(type(value)))}
        elif type(value) is date:
            extra = {"type": "string", "format": "date"}
        elif not isinstance(value, str | int | float | list | dict | None):
            extra = {"readOnly": True}
        else:
            continue
        given = properties.get(name)
        properties[name] = (given if isinstance(given, dict) else {}) | extra
    return schema | {"properties": properties}
