"""`interrupt(..., response_schema=...)`: buttons where the schema has a yes and no, else a form."""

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
from sayso.domain.values import to_json
from sayso.errors import SaysoError

ANSWER = "answer"
"""The field of a form whose answer is a single value."""

_NOTE_KEYS = ("note", "notes", "reason", "comment", "comments", "feedback", "message")
_EXPIRED = "Nobody answered in time. No person decided against it."


def read(pause: Pause) -> list[Question] | None:
    if not pause.response_schema:
        return None
    schema = resolve(pause.response_schema, pause.response_schema)
    question = own.question(pause)
    if _is_boolean(schema, schema):
        return [replace(question, decisions=["approve", "reject"], hears_note=False)]
    if _click_suffices(schema):
        editable = "edit" in question.decisions and "args" in schema["properties"]
        edit = [each for each in question.decisions if each == "edit" and editable]
        noted = any(key in schema["properties"] for key in _NOTE_KEYS)
        decisions: list[Decision] = ["approve", *edit, "reject"]
        return [
            replace(question, decisions=decisions, hears_note=noted, defaults=_defaults(schema))
        ]
    form = as_form(question, _without_approved(schema) if _has_approved(schema) else schema)
    if not _has_approved(schema) and (refusal := _refusal(form)):
        ((name, spec),) = form.schema["properties"].items()
        others = [each for each in options_of(spec, form.schema) if each != refusal]
        kept = {key: value for key, value in form.args.items() if value != refusal}
        schema = form.schema | {"properties": {name: {"enum": others}}, "required": [name]}
        form = replace(form, schema=schema, args=kept, decisions=["edit", "reject"])
    return [replace(form, listed=["edit"], hears_note=False)]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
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
    given = verdict.args if verdict else dict.fromkeys(form.schema["properties"], _refusal(form))
    return given if schema.get("properties") else given[ANSWER]


def _refusal(form: Question) -> str | None:
    """Returns the option that means Reject, if the form is one choice among others and that."""
    specs = list(form.schema["properties"].values())
    options = options_of(specs[0], form.schema) if len(specs) == 1 else []
    refusals = [each for each in options if means_no(each, REJECT_WORDS)]
    return refusals[0] if len(refusals) == 1 < len(options) else None


def _defaults(schema: Schema) -> dict[str, Any]:
    specs = {name: property_of(schema, name, schema) for name in schema["properties"]}
    given = {name: spec.get("default") for name, spec in specs.items()}
    filled = {*_NOTE_KEYS, *Verdict()}
    return {
        name: value for name, value in given.items() if value is not None and name not in filled
    }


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
        filled = [_fill(schema, each) for each in clicks]
        return not [error for each in filled for error in violations(schema, each, formats=False)]
    except Unresolvable as error:
        raise SaysoError(f"The schema has a $ref that leads nowhere: {error.ref}") from error


def _fill(schema: Schema, verdict: Verdict) -> dict[str, Any]:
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
    """Makes the schema's fields the arguments, and keeps the action's own apart."""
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
