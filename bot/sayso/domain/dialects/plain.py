"""A plain `interrupt()`, which is answered according to how its code reads the result."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso import Verdict
from sayso.domain.dialects import own
from sayso.domain.dialects.typed import ANSWER, as_form
from sayso.domain.edits import MAX_FIELD_LENGTH, same
from sayso.domain.question import DECISIONS, Decision, Pause, Question
from sayso.domain.reading import REJECT_WORDS, Reading, means_no, means_yes, shaped
from sayso.domain.values import to_json, utf16_length

# The words in a payload's key that mark its text as the thing to correct, the likeliest first.
_DRAFT_WORDS = ("default", "draft", "text", "content", "current", "generated", "body", "value")

VERDICT_AS_JSON = Reading("verdict", hears_response=False)
"""The reading of code that gets its verdict as JSON, where a no is `false` and holds no text."""


def read(pause: Pause) -> list[Question]:
    asked, reading = own.question(pause), pause.reading
    if options := _options(asked, reading):
        return [as_form(asked, {"enum": to_json(options)})]
    if reading.kind == "content":
        return [_as_text_form(asked, reading)]
    heard = _decisions_heard(reading)
    decisions = [each for each in asked.decisions if each in heard]
    if reading.kind == "word":
        decisions = ["approve"]
    hears_note = reading is not VERDICT_AS_JSON
    return [replace(asked, decisions=decisions, listed=asked.decisions, hears_note=hears_note)]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    (verdict,), reading = verdicts, pause.reading
    options = _options(own.question(pause), reading)
    if options or reading.kind == "content":
        if len(reading.fields) > 1:
            return verdict.args
        given = verdict.args[ANSWER]
        chosen = next((each for each in options if same(to_json(each), given)), given)
        return shaped(next(iter(reading.fields)), chosen)
    if reading.kind == "word":
        return reading.word
    return dict(verdict) if verdict else verdict  # some graphs decline whatever is not a dict


def _decisions_heard(reading: Reading) -> list[Decision]:
    if reading.kind not in ("verdict", "unknown"):
        return ["approve", "edit"]
    return [each for each in DECISIONS if each != "respond" or reading.hears_response]


def _options(asked: Question, reading: Reading) -> list[Any]:
    given = asked.context.get("options") or asked.context.get("choices")
    if len(reading.fields) != 1 or not isinstance(given, list | tuple | dict):
        return []
    if reading.kind != "content" and any(map(means_yes, given)):
        return []  # they are a yes and a no, and the code was not seen to look for the yes
    return [each for each in given if not means_no(each, REJECT_WORDS)]  # Reject stands for those


def _as_text_form(asked: Question, reading: Reading) -> Question:
    if len(reading.fields) > 1:
        specs = {str(path[0]): {"type": kind} for path, kind in reading.fields.items()}
        offered = {name: name for name, spec in specs.items() if spec["type"] == "string"}
    else:
        specs = {ANSWER: {"type": next(iter(reading.fields.values()))}}
        offered = {ANSWER: _draft_key(asked)} if specs[ANSWER]["type"] == "string" else {}
    context = dict(asked.context)
    for name, key in offered.items():
        draft = context.get(key)
        if isinstance(draft, str) and utf16_length(draft) < MAX_FIELD_LENGTH - 1:
            specs[name]["default"] = context.pop(key)
    return as_form(replace(asked, context=context), {"properties": specs, "required": list(specs)})


def _draft_key(asked: Question) -> str:
    texts = [key for key, value in asked.context.items() if isinstance(value, str)]
    keys = (k for word in _DRAFT_WORDS for k in texts if word in re.split(r"[\W_]+", k.lower()))
    return next(keys, "")
