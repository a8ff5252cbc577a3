"""Reads the Edit form in which a reviewer has changed an action's arguments.

Each typed text is turned back into a value of its argument's own type. The values that changed are
then checked against the action's schema, and each problem is reported beside its field.
"""

import json
from collections.abc import Mapping
from decimal import Decimal
from typing import NoReturn

from referencing.exceptions import Unresolvable

from sayso.domain.edits.form import Field, fields, is_money
from sayso.domain.edits.live_values import NUMBER, check_masks, may_swap_secrets, same
from sayso.domain.masking import MASK
from sayso.domain.schemas import Schema, exact
from sayso.domain.validation import in_plain_words, violations
from sayso.domain.values import Json, JsonObject, clean, to_json
from sayso.errors import SaysoError

_STORABLE = range(-(2**63), 2**64)  # the integers that LangGraph's checkpoints can hold
_UNCHECKED = "This cannot be checked against the action's schema."


class WrongValues(SaysoError):
    """A form cannot be accepted. `causes` has a sentence for each field that is wrong."""

    def __init__(self, causes: dict[str, str]) -> None:
        super().__init__("\n".join(f"{name}: {cause}" for name, cause in causes.items()))
        self.causes = causes


def read_form(schema: Schema, args: JsonObject, typed: Mapping[str, str]) -> JsonObject:
    """Returns the arguments as the form leaves them, or raises WrongValues.

    `args` are the arguments that the form showed, and `typed` has each field's text by its name.
    """
    form = [field for field in fields(schema, args) if not field.locked]
    edited = dict(args)
    causes = {}
    to_check = exact(args)  # the schema's copy, with Decimals for floats
    for field in form:
        name = field.name
        text = clean(typed.get(name, field.initial))
        try:
            if _is_changed(field, text):
                edited[name] = _read(field, text, args.get(name))
                to_check[name] = exact(edited[name])
            elif field.required:
                raise ValueError("This needs a value.")
        except ValueError as error:
            causes[name] = str(error)
        if field.kind == "number" and NUMBER.fullmatch(str(to_check.get(name))):
            # The graph may keep a number as text, and the schema must see it as a number.
            to_check[name] = json.loads(str(Decimal(to_check[name])), parse_float=Decimal)
    causes = _schema_causes(schema, to_check, form, args, edited) | causes
    if causes:
        raise WrongValues(causes)
    return edited


def _is_changed(field: Field, text: str) -> bool:
    typed = text.strip()  # Slack's clients may trim what they send
    initial = field.initial.strip()
    # Text is compared as a number only if it is money, since version 1.10 is not version 1.1.
    is_amount = field.kind == "string" and is_money(field.name)
    is_number = is_amount or field.kind in ("integer", "number")
    if is_number and NUMBER.fullmatch(typed) and NUMBER.fullmatch(initial):
        return Decimal(typed) != Decimal(initial)
    return typed != initial


def _read(field: Field, text: str, current: Json) -> Json:
    """Returns the value that a field's text stands for, or raises ValueError with the reason."""
    if not text.strip() and field.nullable:
        return None
    if field.kind in ("string", "date"):
        check_masks(current, text)
        return text
    if field.kind == "json":
        return _read_json(text, current)
    if field.kind == "choice":
        if text not in field.choice_values:
            raise ValueError("Choose one of the options.")
        return field.choices[field.choice_values[text]]
    return _read_number(field, text, current)


def _read_number(field: Field, text: str, current: Json) -> int | float | str:
    if not NUMBER.fullmatch(text.strip()):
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


def _read_json(text: str, current: Json) -> Json:
    """Parses a JSON field, or raises ValueError if it cannot take the place of `current`."""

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
        shape = "list" if type(current) is list else "object"
        raise ValueError(f"This must stay a JSON {shape}.")
    check_masks(current, value)
    if may_swap_secrets(current, value):
        raise ValueError("Hidden values stay in place, so only one item that has one can change.")
    return value


def _schema_causes(
    schema: Schema, to_check: Json, form: list[Field], args: JsonObject, edited: JsonObject
) -> dict[str, str]:
    """Returns the schema's objections to the values that the reviewer changed, and to no others."""
    changed = [
        field.name for field in form if not same(args.get(field.name), edited.get(field.name))
    ]
    causes: dict[str, str] = {}
    try:
        errors = violations(schema, to_check)
    except (Unresolvable, ArithmeticError, RecursionError):
        return dict.fromkeys(changed, _UNCHECKED)
    except SaysoError as refusal:
        return dict.fromkeys(changed, f"{_UNCHECKED} {refusal}")
    for error in errors:
        # An objection to the arguments as a whole is shown at the first field that was changed.
        path = error.absolute_path or changed
        if not path:
            continue
        name = path[0]
        was_missing = not error.absolute_path and error.validator == "required"
        is_masked = isinstance(error.instance, str) and MASK in error.instance
        # The schema saw a mask and not the credential, so its objection may be untrue.
        is_unknown = error.instance == MASK or (is_masked and error.validator == "minLength")
        if name in changed and not was_missing and not is_unknown:
            causes.setdefault(str(name), in_plain_words(error))
    return causes
