"""`interrupt(..., response_schema=...)`: buttons where the schema has a yes and no, else a form."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso import Declined, Verdict
from sayso.gates.dialects import own
from sayso.gates.question import Pause, Question
from sayso.gates.schemas import property_of, resolve, types_of, violations

_NOTE_KEYS = ("note", "notes", "reason", "comment", "comments", "feedback", "message")


def read(pause: Pause) -> list[Question] | None:
    if not pause.response_schema:
        return None
    schema = resolve(pause.response_schema, pause.response_schema)
    (question,) = own.read(pause)
    if _is_boolean(schema, schema):
        return [replace(question, decisions=["approve", "reject"], hears_note=False)]
    if _click_suffices(schema):
        editable = "edit" in question.decisions and "args" in schema["properties"]
        edit = [each for each in question.decisions if each == "edit" and editable]
        noted = any(key in schema["properties"] for key in _NOTE_KEYS)
        return [replace(question, decisions=["approve", *edit, "reject"], hears_note=noted)]
    return [_as_form(question, schema)]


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
    return verdict.args if schema.get("properties") else verdict.args["answer"]


def _is_boolean(schema: dict[str, Any], root: dict[str, Any]) -> bool:
    return types_of(schema, root) - {"null"} == {"boolean"}


def _has_approved(schema: dict[str, Any]) -> bool:
    return _is_boolean(property_of(schema, "approved", schema), schema)


def _click_suffices(schema: dict[str, Any]) -> bool:
    """A yes and a no, with no note, are both answers that the schema takes."""
    clicks = [Verdict(True, "approve", "U0", ["U0"]), Declined()]
    return _has_approved(schema) and not [
        error for each in clicks for error in violations(schema, _fill(schema, each))
    ]


def _fill(schema: dict[str, Any], verdict: Verdict) -> dict[str, Any]:
    known = dict.fromkeys(_NOTE_KEYS, verdict.note) | dict(verdict)
    filled = {name: known[name] for name in schema["properties"] if known.get(name) is not None}
    for name in schema.get("required", []):
        nullable = "null" in types_of(property_of(schema, name, schema), schema)
        filled.setdefault(name, None if nullable else "")
    return filled


def _as_form(question: Question, schema: dict[str, Any]) -> Question:
    """The form's values take the arguments' place, so the action's own go into the context."""
    if not schema.get("properties"):
        defs = schema.get("$defs", {})
        schema = {"properties": {"answer": schema}, "required": ["answer"], "$defs": defs}
    if _has_approved(schema):  # submitting the form is the yes, so it has no field for one
        properties = {
            name: spec for name, spec in schema["properties"].items() if name != "approved"
        }
        required = [name for name in schema.get("required", []) if name != "approved"]
        schema = schema | {"properties": properties, "required": required}
    specs = {name: property_of(schema, name, schema) for name in schema["properties"]}
    return replace(
        question,
        context=question.context | ({"Arguments": question.args} if question.args else {}),
        args={name: spec["default"] for name, spec in specs.items() if "default" in spec},
        schema=schema,
        decisions=["edit"],
        fixed_args=question.args,
    )
