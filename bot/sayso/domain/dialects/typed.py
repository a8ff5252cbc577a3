"""Reads and answers `interrupt(..., response_schema=...)`, whose schema describes the answer.

The card has Approve and Reject if a click can fill in the schema: if the schema is a boolean, or
has a boolean `approved` and needs nothing else from a person. Otherwise the card has a form, and
submitting that form is the decision "edit".
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from referencing.exceptions import Unresolvable

from sayso import Declined, Verdict
from sayso.domain.dialects import own
from sayso.domain.dialects.expiry import has_expired
from sayso.domain.dialects.limits import check_branches
from sayso.domain.question import Decision, Pause, Question
from sayso.domain.reading import REJECT_WORDS, means_no
from sayso.domain.schemas import Schema, check_schemas, options_of, property_of, resolve, types_of
from sayso.domain.validation import violations
from sayso.domain.values import JsonObject, to_json
from sayso.errors import SaysoError

ANSWER = "answer"
"""The field of a form whose answer is a single value."""

_NOTE_KEYS = ("note", "notes", "reason", "comment", "comments", "feedback", "message")
"""The names of a schema's fields that get the reviewer's note."""
_EXPIRED = "Nobody answered in time. No person decided against it."


def read(pause: Pause) -> list[Question] | None:
    """Returns the pause's one question, or None if the pause has no response schema."""
    if not pause.response_schema:
        return None
    schema = resolve(pause.response_schema, pause.response_schema)
    question = own.question(pause)
    if _is_boolean(schema, schema):
        return [replace(question, decisions=["approve", "reject"], hears_note=False)]
    if _click_suffices(schema):
        return [_with_buttons(question, schema)]
    if _has_approved(schema):
        form = as_form(question, _without_approved(schema))
    else:
        form = _with_reject_for_refusal(as_form(question, schema))
    return [replace(form, listed=["edit"], hears_note=False)]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    """Returns the verdict in the shape of the schema. The cases are those of `read`."""
    assert pause.response_schema is not None
    schema = resolve(pause.response_schema, pause.response_schema)
    (verdict,) = verdicts
    if _is_boolean(schema, schema):
        return verdict.approved
    if _click_suffices(schema):
        return _fill(schema, verdict)
    if _has_approved(schema):
        return verdict.args | {"approved": True}
    form = as_form(Question(), schema)
    # A form gets a no only if Reject replaced one of its options, and that option is then sent.
    values = verdict.args if verdict else dict.fromkeys(form.schema["properties"], _refusal(form))
    return values if schema.get("properties") else values[ANSWER]


def _with_buttons(question: Question, schema: Schema) -> Question:
    decisions: list[Decision] = ["approve", "reject"]
    if "edit" in question.decisions and "args" in schema["properties"]:
        decisions = ["approve", "edit", "reject"]
    has_note = any(key in schema["properties"] for key in _NOTE_KEYS)
    return replace(question, decisions=decisions, hears_note=has_note, defaults=_defaults(schema))


def _with_reject_for_refusal(form: Question) -> Question:
    """Replaces an option such as "deny", if the form has one, with the Reject button."""
    refusal = _refusal(form)
    if not refusal:
        return form
    ((name, spec),) = form.schema["properties"].items()
    others = [option for option in options_of(spec, form.schema) if option != refusal]
    args = {key: value for key, value in form.args.items() if value != refusal}
    schema = form.schema | {"properties": {name: {"enum": others}}, "required": [name]}
    return replace(form, schema=schema, args=args, decisions=["edit", "reject"])


def _refusal(form: Question) -> str | None:
    """Returns the option, such as "deny", that the Reject button can stand for, or None.

    The form must be a single choice among several options, of which exactly one is such a word.
    """
    specs = list(form.schema["properties"].values())
    if len(specs) != 1:
        return None
    options = options_of(specs[0], form.schema)
    refusals: list[str] = [option for option in options if means_no(option, REJECT_WORDS)]
    if len(refusals) == 1 and len(options) > 1:
        return refusals[0]
    return None


def _defaults(schema: Schema) -> JsonObject:
    """Returns the defaults of the fields that a verdict does not fill in."""
    filled_by_verdict = {*_NOTE_KEYS, *Verdict()}
    defaults = {}
    for name in schema["properties"]:
        default = property_of(schema, name, schema).get("default")
        if default is not None and name not in filled_by_verdict:
            defaults[name] = default
    return defaults


def _is_boolean(schema: Schema, root: Schema) -> bool:
    return types_of(schema, root) - {"null"} == {"boolean"}


def _has_approved(schema: Schema) -> bool:
    return _is_boolean(property_of(schema, "approved", schema), schema)


def _click_suffices(schema: Schema) -> bool:
    """Returns whether the schema accepts both a bare yes and a bare no."""
    clicks = [Verdict(True, "approve", "U0", ["U0"]), Declined()]
    if not _has_approved(schema):
        return False
    schema = to_json(schema)
    check_schemas(schema)
    check_branches(schema, {})
    try:
        answers = [_fill(schema, click) for click in clicks]
        objections = [violations(schema, filled, formats=False) for filled in answers]
        return not any(objections)
    except Unresolvable as error:
        raise SaysoError(f"The schema has a $ref that leads nowhere: {error.ref}") from error


def _fill(schema: Schema, verdict: Verdict) -> JsonObject:
    """Returns the verdict as an object with the schema's fields."""
    # These fields are often passed to a model. `note` and `reason` stay as the verdict has them.
    words = _EXPIRED if has_expired(verdict) else verdict.note
    known = dict.fromkeys(_NOTE_KEYS, words) | dict(verdict)
    filled = {name: known[name] for name in schema["properties"] if known.get(name) is not None}
    for name in schema.get("required", []):
        nullable = "null" in types_of(property_of(schema, name, schema), schema)
        filled.setdefault(name, None if nullable else "")
    return filled


def _without_approved(schema: Schema) -> Schema:
    """Removes the `approved` field, because submitting the form is the yes."""
    properties = {name: spec for name, spec in schema["properties"].items() if name != "approved"}
    required = [name for name in schema.get("required", []) if name != "approved"]
    return schema | {"properties": properties, "required": required}


def as_form(question: Question, schema: Schema) -> Question:
    """Returns the question as a form, whose fields are the schema's properties.

    A schema with no properties becomes the one field ANSWER. The fields' defaults take the place of
    `args`, and the action's own arguments move to `fixed_args`.
    """
    if not schema.get("properties"):
        defs = schema.get("$defs", {})
        schema = {"properties": {ANSWER: schema}, "required": [ANSWER], "$defs": defs}
    specs = {name: property_of(schema, name, schema) for name in schema["properties"]}
    return replace(
        question,
        args={name: spec["default"] for name, spec in specs.items() if "default" in spec},
        schema=schema,
        decisions=["edit"],
        form=True,
        fixed_args=question.args,
    )
