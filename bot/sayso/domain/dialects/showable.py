"""Turns a question with the graph's real values into one that may be shown and stored.

The order matters. The fingerprints, which are hashes by which Sayso notices that a question has
changed, are taken from the real values, so that a change behind a mask is noticed too. Only then
does the question get a title, and have its credentials masked.
"""

import json
from dataclasses import asdict, replace
from datetime import date
from decimal import Decimal
from enum import Enum

from sayso.domain.comparison import fingerprints
from sayso.domain.dialects import limits
from sayso.domain.masking import Masker, has_mask
from sayso.domain.question import Question
from sayso.domain.schemas import Schema
from sayso.domain.values import fingerprint, to_json, without_colours
from sayso.errors import SaysoError

MAX_QUESTION_SIZE = 2_000_000
"""The most characters in one question as JSON, without its schema."""
OTHER_VALUES = ("fixed_args", "extras", "defaults", "context")
"""The fields of a question, other than `args`, that hold the graph's values."""

_TITLE_KEYS = ("message", "instruction", "instructions", "prompt", "title", "task")
_LONGEST_TITLE = 150
"""The most characters in a text of the context that may serve as the title."""


def showable(live: Question) -> Question:
    """Returns the question with JSON values, its fingerprints, a title and masks.

    `live` has the graph's own objects. If a value of the action gets a mask, the result's
    `unmasked` holds the real question, for rules to match. Raises SaysoError if the question is too
    large.
    """
    real = _as_json(live)
    if len(json.dumps(asdict(real), ensure_ascii=False)) > MAX_QUESTION_SIZE:
        raise SaysoError(f"The interrupt's payload is over {MAX_QUESTION_SIZE:,} characters.")
    hashed = replace(real, fingerprint=_fingerprint(real), fingerprints=fingerprints(real))
    titled = _titled(hashed)

    schema = to_json(live.schema, decimals=float)
    limits.check_branches(schema, titled.args)
    shown = replace(
        _masked(titled, schema),
        payload_keys=list(titled.beside_args),
        listed=None,
        schema=_edit_schema(live, schema) if "edit" in live.decisions else {},
    )
    if has_mask([shown.args, shown.fixed_args, shown.beside_args]):
        return replace(shown, unmasked=_titled(_as_json(live)))
    return shown


def _as_json(live: Question) -> Question:
    """Leaves out the schema, which is converted apart, with its Decimals as numbers."""
    return Question(**to_json(vars(live) | {"schema": {}}))


def _masked(question: Question, schema: Schema) -> Question:
    """Masks the values first, so that the texts which quote a credential can hide it too."""
    masker = Masker()
    values = {"args": masker.value(question.args, schema)}
    for part in OTHER_VALUES:
        values[part] = masker.value(getattr(question, part))

    links = {}
    for label, url in question.links.items():
        masked_url = masker.value(url)
        if masked_url == url:
            links[label] = url
        else:
            values["context"][label] = masked_url  # with a mask in it, it is only text

    if question.fixed_args or (question.args and not question.form):
        text = masker.prose(question.text)
    else:
        # With no arguments the question says what will run, so it is masked like an argument.
        text = masker.repeats(masker.value(question.text))
    return replace(
        question,
        **masker.repeats(values),
        text=text.strip(),
        action=masker.value(question.action),
        links=links,
        rationale=masker.prose(without_colours(question.rationale)),
        alternatives=[masker.prose(alternative) for alternative in question.alternatives],
    )


def _fingerprint(asked: Question) -> str:
    """Returns a hash of what is asked. Waiting gates have it stored, so it must never change."""
    subject: list[object] = [asked.text, asked.action, asked.args]
    if not any(subject):
        # With neither a question nor an action, the context is all that a reviewer decides on.
        payload_keys = set(asked.payload_keys)
        context = {
            label: value
            for label, value in asked.context.items()
            if value is not None or label not in payload_keys
        }
        if asked.fixed_args:
            context["Arguments"] = asked.fixed_args
        subject = [asked.rationale, context]
    return fingerprint([subject, asked.listed or asked.decisions, asked.fixed_args])


def _titled(question: Question) -> Question:
    """Gives a question that has no text one from its context, or else a neutral one."""
    if question.text.strip():
        return question
    context = dict(question.context)
    for key in _TITLE_KEYS:
        if not isinstance(context.get(key), str):
            continue
        text = context[key].strip()
        # Beside an action, a message may be what the action sends.
        may_be_sent = question.action and not text.endswith("?")
        if 0 < len(text) <= _LONGEST_TITLE and not may_be_sent:
            title = context.pop(key)
            return replace(question, text=title, context=context)
    return replace(question, text=question.neutral_title)


def _edit_schema(live: Question, schema: Schema) -> Schema:
    """Adds to the graph's schema what a form must know of values that JSON has no type for."""
    properties = dict(schema.get("properties", {}))
    for name, value in live.args.items():
        keywords = _keywords_for(value)
        if not keywords:
            continue
        declared = properties.get(name)
        properties[name] = declared | keywords if isinstance(declared, dict) else keywords
    return schema | {"properties": properties}


def _keywords_for(value: object) -> Schema:
    """Returns the JSON Schema keywords for a value's type. An unknown type cannot be edited."""
    if isinstance(value, Decimal):
        return {"type": "number"}
    if isinstance(value, Enum):
        return {"enum": to_json(list(type(value)))}
    if type(value) is date:
        return {"type": "string", "format": "date"}
    if isinstance(value, str | int | float | list | dict | None):
        return {}
    return {"readOnly": True}
