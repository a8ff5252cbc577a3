"""Translates a pause into questions, and verdicts into the value that its graph expects.

A pause is one call of `interrupt()`. A dialect is a shape of its payload, with the shape of the
answer, such as that of LangChain's middleware. Each dialect has a module in this package.

Dialects see "live" values: the graph's own objects, with no credential masked. Only the function
`questions` returns something that may be shown or stored.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

from sayso import Verdict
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
from sayso.domain.dialects.showable import OTHER_VALUES, showable
from sayso.domain.edits import overlay
from sayso.domain.gate import Gate
from sayso.domain.masking import Masker
from sayso.domain.question import Pause, Question
from sayso.domain.schemas import check_schemas
from sayso.domain.values import JsonObject, to_json
from sayso.errors import SaysoError

USER_ASKED = "The user asked"
"""The label of the user's request, in the context of a question about a tool call."""
_CHAT_SIZE = 1_000_000
"""The characters of each chat message that a pause shows, shared equally among its cards."""


class Dialect(Protocol):
    """A dialect is a module with these two functions."""

    def read(self, pause: Pause) -> list[Question] | None:
        """Returns what the pause asks, or None if its payload is not in this dialect."""

    def answer(self, pause: Pause, verdicts: Sequence[Verdict]) -> Any:
        """Returns the value to resume with, given one verdict for each question."""


_DIALECTS: tuple[Dialect, ...] = (batched, per_call, inbox, elicitation, literal, typed, plain)
"""They are tried in this order. The last takes any payload."""
_DIALECTS_OF_TOOL_CALLS = (batched, per_call, inbox)


def questions(pause: Pause) -> list[Question]:
    """Returns what the pause asks, ready for cards. Raises SaysoError if it is past a limit."""
    dialect, asked = _recognise(pause)
    if dialect in _DIALECTS_OF_TOOL_CALLS:
        room = _CHAT_SIZE // len(asked)
        asked = [_explained(question, pause, room) for question in asked]
    limits.check_batch_size(asked)
    _check_edit_schemas(asked)

    calls = _candidate_calls(pause)
    shown_questions = []
    for live in asked:
        shown = showable(live)
        call_id = live.call_id or _take_call_id(live, calls) or pause.call_id
        shown_questions.append(replace(shown, call_id=call_id))
    return shown_questions


def resume_value(pause: Pause, gates: Sequence[Gate]) -> Any:
    """Returns what to resume with. `gates` are the pause's own, in order, and all are decided."""
    dialect, asked = _recognise(pause)
    verdicts = []
    for gate, live in zip(gates, asked, strict=True):
        # The gate's copy of the arguments is masked, so only its edits go onto the live ones.
        args = overlay(live.args, gate.question.args, gate.args)
        verdicts.append(gate.verdict_for_agent(args))
    return dialect.answer(pause, verdicts)


def live_questions(pause: Pause) -> list[Question]:
    """Returns the questions with the graph's own values, which must not be shown or stored."""
    _, asked = _recognise(pause)
    return asked


def secrets(pause: Pause) -> set[str]:
    """Returns the texts that the pause's cards hide, so that an outcome can hide them too."""
    masker = Masker()
    for live in live_questions(pause):
        masker.value(to_json(live.args), to_json(live.schema))
        masker.value(to_json([getattr(live, part) for part in OTHER_VALUES]))
    return masker.hidden


def _recognise(pause: Pause) -> tuple[Dialect, list[Question]]:
    for dialect in _DIALECTS:
        asked = dialect.read(pause)
        if asked:
            return dialect, asked
    raise AssertionError("The plain dialect takes any payload.")


def _check_edit_schemas(asked: list[Question]) -> None:
    editable = [question for question in asked if "edit" in question.decisions]
    # The calls of one tool share a schema, which is converted only once.
    schemas = {id(question.schema): question.schema for question in editable}
    check_schemas(*(to_json(schema, decimals=float) for schema in schemas.values()))


def _candidate_calls(pause: Pause) -> list[JsonObject]:
    """Returns a new list of the tool calls that the pause's questions may be about."""
    calls = list(pause.conversation.calls)
    _refuse_repeated_ids(calls)
    asking = [call for call in calls if call["id"] == pause.call_id]
    # The asking call is not among them when the tool has called an agent with a chat of its own.
    return asking or calls


def _refuse_repeated_ids(calls: list[JsonObject]) -> None:
    counts = Counter(repr(call["id"]) for call in calls)
    repeated = [call["id"] for call in calls if counts[repr(call["id"])] > 1]
    if repeated:
        raise SaysoError(
            f"The model gave several tool calls the same id, {repeated[0]!r}, so the verdict on "
            "one would apply to the others. None was asked about. Each call needs an id of its own."
        )


def _explained(call: Question, pause: Pause, room: int) -> Question:
    """Adds the chat around a tool call, since the call itself does not say why it is made.

    Each message is cut to `room` characters. A call with no schema gets that of its tool.
    """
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


def _tool_schema(call: Question, pause: Pause) -> JsonObject:
    """Returns what the tool itself declares of the arguments that the call has."""
    schema = pause.tool_schemas.get(call.action or "", {})
    known = {name: spec for name, spec in schema.get("properties", {}).items() if name in call.args}
    return {"properties": known, "$defs": schema.get("$defs", {})} if known else {}


def _take_call_id(question: Question, calls: list[JsonObject]) -> str | None:
    """Returns the id of the tool call that the question is about, or None if that is unclear.

    The call is removed from `calls`, so that identical calls get one question each.
    """
    with_same_name = [call for call in calls if question.action in (None, call["name"])]
    with_same_args = [call for call in with_same_name if call["args"] == question.args]
    if with_same_args:
        own_call = with_same_args[0]
    elif len(with_same_name) == 1:
        own_call = with_same_name[0]
    else:
        return None
    calls.remove(own_call)
    call_id: str | None = own_call["id"]
    return call_id
