"""Editing an action's arguments: one text field for each, read back into its own type."""

import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import Enum
from typing import Any, Literal, NoReturn

from referencing.exceptions import Unresolvable

from sayso.domain import masked_edits
from sayso.domain.credentials import is_secret_name, snake_case
from sayso.domain.masking import MASK
from sayso.domain.question import Question
from sayso.domain.schemas import Schema, branches, exact, options_of, property_of, types_of
from sayso.domain.validation import in_plain_words, is_iso_date, violations
from sayso.domain.values import clean, to_json, to_text, utf16_length
from sayso.errors import SaysoError

MAX_FIELDS = 60
MAX_CHOICES, MAX_TAPS = 100, 5
# In UTF-16 units. Slack limits each field, and the size of the whole form.
MAX_FIELD_LENGTH, MAX_FORM_LENGTH = 3000, 20_000

Kind = Literal["string", "integer", "number", "choice", "date", "json"]
_NUMBER = re.compile(r"[-+]?([0-9]{1,28}(\.[0-9]{0,18})?|\.[0-9]{1,18})([eE][-+]?[0-9]{1,2})?")
_STORABLE = range(-(2**63), 2**64)  # by LangGraph's checkpoints
# JSON does not tell 120 from 120.0, so without a schema only a name says that cents are allowed.
_MONEY = re.compile(r"(^|_)(amount|price|total|cost|fee|refund|discount|budget|usd|eur|gbp)$")
_UNCHECKED = "This cannot be checked against the action's schema."


class WrongValues(SaysoError):
    def __init__(self, causes: dict[str, str]) -> None:
        super().__init__("\n".join(f"{name}: {cause}" for name, cause in causes.items()))
        self.causes = causes


@dataclass(frozen=True)
class Field:
    name: str
    kind: Kind
    initial: str
    choices: dict[str, Any]
    nullable: bool
    required: bool
    """Whether the schema requires a value that it does not have yet."""
    hint: str
    locked: str
    """Why it cannot be edited, if it cannot."""

    @property
    def choice_values(self) -> dict[str, str]:
        """Maps each menu option's value, whose length Slack limits, to its choice's label."""
        labels = enumerate(self.choices)
        return {label if len(label) <= 36 else f"#{index}": label for index, label in labels}


def fields(schema: Schema, args: dict[str, Any]) -> list[Field]:
    names = dict.fromkeys([*args, *schema.get("properties", {})])
    form, room = [], MAX_FORM_LENGTH
    for index, name in enumerate(names):
        # A field past the last one is only named, so its schema is not worth reading.
        field = _field(name, schema if index < MAX_FIELDS else {}, args)
        length = utf16_length(field.initial)
        if not field.locked and (length > min(MAX_FIELD_LENGTH, room) or index >= MAX_FIELDS):
            field = replace(field, locked="too long to edit here")
        room -= 0 if field.locked else length
        form.append(field)
    return form


def one_tap_options(question: Question) -> list[dict[str, Any]]:
    """Returns the possible answers, if there are so few and so short that each can be a button."""
    form = fields(question.schema, question.args) if question.form else []
    if len(form) != 1 or form[0].locked or not 0 < len(form[0].choices) <= MAX_TAPS:
        return []
    (field,) = form
    short = all(len(label) <= 30 and label.isprintable() for label in field.choices)
    return [{field.name: option} for option in field.choices.values()] if short else []


def read_form(schema: Schema, args: dict[str, Any], typed: Mapping[str, str]) -> dict[str, Any]:
    """Returns the arguments as the form leaves them, or raises WrongValues."""
    form = [field for field in fields(schema, args) if not field.locked]
    edited, causes, to_check = dict(args), {}, exact(args)
    for field in form:
        name, text = field.name, clean(typed.get(field.name, field.initial))
        try:
            if _is_changed(field, text):
                edited[name] = _read(field, text, args.get(name))
                to_check[name] = exact(edited[name])
            elif field.required:
                raise ValueError("This needs a value.")
        except ValueError as error:
            causes[name] = str(error)
        if field.kind == "number" and _NUMBER.fullmatch(str(to_check.get(name))):
            to_check[name] = json.loads(str(Decimal(to_check[name])), parse_float=Decimal)
    causes = _schema_causes(schema, to_check, form, args, edited) | causes
    if causes:
        raise WrongValues(causes)
    return edited


def overlay(live: Any, shown: Any, edited: Any) -> Any:
    """Returns the graph's own value, changed only where the reviewer changed what they saw.

    That is how masked values and types that JSON lacks come through an edit.
    """
    if same(edited, shown):
        return live
    if isinstance(shown, str) and isinstance(edited, str) and MASK in shown and MASK in edited:
        return masked_edits.restore(live if isinstance(live, str) else to_text(live), shown, edited)
    if not isinstance(live, Mapping | list) and MASK in to_text(edited):
        live = to_json(live)  # a tuple or a model, whose hidden values are still needed
    if isinstance(edited, dict) and isinstance(shown, dict) and isinstance(live, Mapping):
        keys = {clean(str(key)): key for key in live}
        return {
            keys.get(k, k): overlay(live[keys[k]], shown[k], part) if k in keys else part
            for k, part in edited.items()
        }
    if all(isinstance(each, list) for each in (live, shown, edited)) and len(live) == len(edited):
        return [overlay(*parts) for parts in zip(live, shown, edited, strict=True)]
    if isinstance(live, Decimal) and _NUMBER.fullmatch(str(edited)):
        return Decimal(str(edited))
    with suppress(TypeError, ValueError):  # an emptied field stays None
        if isinstance(live, Enum):
            return type(live)(edited)
        if type(live) is date:
            return date.fromisoformat(edited)
    return edited


def same(one: Any, other: Any) -> bool:
    """Compares two JSON values. 120 is the same as 120.0, but true is not the same as 1."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return bool(one == other) and isinstance(one, bool) == isinstance(other, bool)


def _field(name: str, schema: Schema, args: dict[str, Any]) -> Field:
    spec, value = property_of(schema, name, schema), args.get(name)
    types = types_of(spec, schema)
    options = options_of(spec, schema)[: 10 * MAX_CHOICES]  # far more than a menu takes
    kind = _kind(types - {"null"}, value)
    if not types and type(value) is int and not _MONEY.search(snake_case(name)):
        kind = "integer"
    is_date = any(each.get("format") == "date" for each in [spec, *branches(spec, schema)])
    if is_date and (value is None or is_iso_date(value)):
        kind = "date"
    if kind == "choice":
        options = [True, False]
    initial = "" if value is None else to_text(value, indent=2)
    choices = {to_text(option, indent=2) or '""': option for option in options}
    if choices and value is not None:
        choices.setdefault(initial, value)
    # Beyond this Slack has no menu for it, and the schema checks what is typed.
    if 0 < len(choices) <= MAX_CHOICES:
        kind = "choice"
    is_masked = isinstance(value, str) and MASK in value
    is_secret = is_secret_name(name) and (value is None or is_masked)
    if value == MASK or is_secret or (is_masked and kind != "string"):
        locked = "hidden"
    elif spec.get("readOnly") or ("const" in spec and name in args):
        locked = "fixed"
    else:
        locked = ""
    hint = to_text(spec.get("description", ""))
    required = name not in args and name in schema.get("required", [])
    return Field(name, kind, initial, choices, "null" in types, required, hint, locked)


def _kind(types: set[str], value: Any) -> Kind:
    current = {bool: "boolean", int: "number", float: "number", str: "string"}.get(type(value))
    if isinstance(value, dict | list):
        return "json"
    name = current if current in types or not types else min(types)
    kinds: dict[str | None, Kind] = {"boolean": "choice", "object": "json", "array": "json"}
    kinds |= {"integer": "integer", "number": "number"}
    return kinds.get(name, "string")


def _is_changed(field: Field, text: str) -> bool:
    typed = text.strip()  # Slack's clients may trim what they send
    initial = field.initial.strip()
    # Other text is compared as it is written, since version 1.10 is not version 1.1.
    is_sum = field.kind == "string" and _MONEY.search(snake_case(field.name))
    is_number = is_sum or field.kind in ("integer", "number")
    if is_number and _NUMBER.fullmatch(typed) and _NUMBER.fullmatch(initial):
        return Decimal(typed) != Decimal(initial)
    return typed != initial


def _read(field: Field, text: str, current: Any) -> Any:
    if not text.strip() and field.nullable:
        return None
    if field.kind in ("string", "date"):
        _check_masks(current, text)
        return text
    if field.kind == "json":
        return _read_json(text, current)
    if field.kind == "choice":
        if text not in field.choice_values:
            raise ValueError("Choose one of the options.")
        return field.choices[field.choice_values[text]]
    if not _NUMBER.fullmatch(text.strip()):
        raise ValueError("Enter a number, such as 1200.50, with no symbol or thousands separator.")
    number = Decimal(text)
    if field.kind == "integer" and number != int(number):
        raise ValueError("Enter a whole number.")
    if isinstance(current, str):  # a Decimal, or a number that the graph keeps as text
        return f"{number:f}"
    whole = number == int(number) and (field.kind == "integer" or not isinstance(current, float))
    return _storable(number, whole=whole)


def _storable(number: Decimal, *, whole: bool) -> int | float:
    """Returns the number as an int or a float, or raises if that would change it."""
    if whole and int(number) in _STORABLE:
        return int(number)
    if whole or Decimal(repr(float(number))) != number:
        raise ValueError(f"{str(number)[:30]} has too many digits to be kept exactly.")
    return float(number)


def _read_json(text: str, current: Any) -> Any:
    def refuse(word: str) -> NoReturn:
        raise ValueError(f"{word[:30]} is not a number that can be stored.")

    def number(digits: str) -> int | float:
        return _storable(Decimal(digits), whole=digits.lstrip("-").isdigit())

    try:
        value = to_json(
            json.loads(text, parse_constant=refuse, parse_int=number, parse_float=number)
        )
    except json.JSONDecodeError as error:
        raise ValueError(f"This is not JSON: {error.msg}, on line {error.lineno}.") from error
    except (RecursionError, SaysoError) as error:
        raise ValueError("This is nested too deeply.") from error
    if isinstance(current, dict | list) and type(value) is not type(current):
        raise ValueError(f"This must stay a JSON {'list' if type(current) is list else 'object'}.")
    _check_masks(current, value)
    if _may_swap_secrets(current, value):
        raise ValueError("Hidden values stay in place, so only one item that has one can change.")
    return value


def _check_masks(shown: Any, edited: Any) -> None:
    """Raises ValueError unless `overlay` can put a hidden value in the place of each mask."""
    if same(shown, edited):
        return
    if isinstance(shown, str) and isinstance(edited, str) and MASK in shown:
        is_replaced = shown == MASK and "•" not in edited
        if not is_replaced:
            masked_edits.check(shown, edited)
    elif isinstance(shown, dict) and isinstance(edited, dict):
        for key, part in edited.items():
            _check_masks(shown.get(key), part)
    elif isinstance(shown, list) and isinstance(edited, list) and len(shown) == len(edited):
        for parts in zip(shown, edited, strict=True):
            _check_masks(*parts)
    elif MASK in to_text(edited):
        raise ValueError("A hidden value cannot be moved. Leave it where it was.")


def _may_swap_secrets(shown: Any, edited: Any) -> bool:
    """Returns whether items with masks may have moved. Masks look alike, so that cannot be seen."""
    if isinstance(shown, dict) and isinstance(edited, dict):
        return any(_may_swap_secrets(shown[key], edited[key]) for key in shown.keys() & edited)
    if isinstance(shown, list) and isinstance(edited, list):
        pairs = zip(shown, edited, strict=False)
        changed = [(old, new) for old, new in pairs if MASK in to_text(new) and not same(old, new)]
        return len(changed) > 1 or any(_may_swap_secrets(*pair) for pair in changed)
    return False


def _schema_causes(
    schema: Schema, to_check: Any, form: list[Field], args: dict[str, Any], edited: dict[str, Any]
) -> dict[str, str]:
    """Returns the schema's objections to the values that the reviewer changed, and to no others."""
    changed = [f.name for f in form if not same(args.get(f.name), edited.get(f.name))]
    causes: dict[str, str] = {}
    try:
        errors = violations(schema, to_check)
    except (Unresolvable, ArithmeticError, RecursionError):
        return dict.fromkeys(changed, _UNCHECKED)
    except SaysoError as refusal:
        return dict.fromkeys(changed, f"{_UNCHECKED} {refusal}")
    for error in errors:
        name = error.absolute_path[0] if error.absolute_path else next(iter(changed), None)
        was_missing = not error.absolute_path and error.validator == "required"
        is_masked = isinstance(error.instance, str) and MASK in error.instance
        is_unknown = error.instance == MASK or (is_masked and error.validator == "minLength")
        if name in changed and not was_missing and not is_unknown:
            causes.setdefault(str(name), in_plain_words(error))
    return causes
