"""Describes the Edit form: one field for each of an action's arguments.

A field's kind comes from the action's schema or, without one, from the argument's value. A field
is locked if its value is hidden, fixed by the schema, or too long for Slack. A hidden value is a
credential, which `masking.py` has replaced with MASK before the arguments get here.

If a question's whole form would be one short menu, its card shows the options as buttons instead.
`one_tap_options` decides that.
"""

import re
from dataclasses import dataclass, replace
from typing import Literal

from sayso.domain.credentials import is_secret_name, snake_case
from sayso.domain.masking import MASK
from sayso.domain.question import Question
from sayso.domain.schemas import Schema, branches, options_of, property_of, types_of
from sayso.domain.validation import is_iso_date
from sayso.domain.values import Json, JsonObject, to_text, utf16_length

MAX_FIELDS = 60
"""The most fields that can be edited. Any further ones are locked."""
MAX_CHOICES = 100  # the most options in one of Slack's menus
_MAX_OPTIONS_READ = 10 * MAX_CHOICES
"""Bounds the work on a long `enum`. It is well above MAX_CHOICES, so a cut list is too long too."""
MAX_TAPS = 5
"""The most options that a card shows as buttons."""
_LONGEST_MENU_VALUE = 36  # in characters
_LONGEST_BUTTON_LABEL = 30  # in characters
# These two are in UTF-16 units. Slack limits each field, and the size of the whole form.
MAX_FIELD_LENGTH = 3000
MAX_FORM_LENGTH = 20_000

Kind = Literal["string", "integer", "number", "choice", "date", "json"]
"""How a field is entered and read back. A "choice" is a menu, and "json" is typed as JSON text."""
_KIND_OF_TYPE: dict[str | None, Kind] = {
    "boolean": "choice",
    "object": "json",
    "array": "json",
    "integer": "integer",
    "number": "number",
}
_JSON_TYPES = {bool: "boolean", int: "number", float: "number", str: "string"}
# The end of a name in snake case that suggests money, such as `refund_amount` or `price`.
_MONEY = re.compile(r"(^|_)(amount|price|total|cost|fee|refund|discount|budget|usd|eur|gbp)$")


@dataclass(frozen=True)
class Field:
    """A field is one argument, as the form shows it."""

    name: str
    kind: Kind
    initial: str
    """The argument's current value, as the text that the field starts with."""
    choices: JsonObject
    """The values that can be chosen, by their labels."""
    nullable: bool
    """Whether the schema allows null, which is what an emptied field then means."""
    required: bool
    """Whether the argument is missing although the schema requires it, so it must be filled in."""
    hint: str
    """The schema's description of the argument."""
    locked: str
    """Why it cannot be edited, in words for the reviewer, or "" if it can."""

    @property
    def choice_values(self) -> dict[str, str]:
        """Maps the id that Slack sends back for each menu option to that option's label.

        The id is the label itself or, since Slack limits its length, a position such as "#3".
        """
        labels = {}
        for index, label in enumerate(self.choices):
            menu_value = label if len(label) <= _LONGEST_MENU_VALUE else f"#{index}"
            labels[menu_value] = label
        return labels


def fields(schema: Schema, args: JsonObject) -> list[Field]:
    """Returns a field for each argument, and then for each other property in the schema.

    A field is locked if it comes after MAX_FIELDS others, or if its text is too long for one field
    or for the room that is left in the form.
    """
    names = dict.fromkeys([*args, *schema.get("properties", {})])
    form = []
    room = MAX_FORM_LENGTH
    for index, name in enumerate(names):
        is_past_last = index >= MAX_FIELDS
        # A field past MAX_FIELDS is always locked, so its schema is not worth reading.
        field = _field(name, {} if is_past_last else schema, args)
        if not field.locked:
            length = utf16_length(field.initial)
            if is_past_last or length > min(MAX_FIELD_LENGTH, room):
                field = replace(field, locked="too long to edit here")
            else:
                room -= length
        form.append(field)
    return form


def one_tap_options(question: Question) -> list[JsonObject]:
    """Returns the possible answers, if there are so few and so short that each can be a button.

    One field `size` with two options gives `[{"size": "S"}, {"size": "M"}]`. An empty list means
    that the card has no such buttons.
    """
    if not question.form:  # it asks for permission, and not for values
        return []
    form = fields(question.schema, question.args)
    if len(form) != 1:
        return []
    (field,) = form
    if field.locked or len(field.choices) > MAX_TAPS:
        return []
    for label in field.choices:
        if len(label) > _LONGEST_BUTTON_LABEL or not label.isprintable():
            return []
    return [{field.name: option} for option in field.choices.values()]


def _field(name: str, schema: Schema, args: JsonObject) -> Field:
    """Returns the field for one argument. `schema` is that of all the arguments together."""
    spec = property_of(schema, name, root=schema)  # the schema of this argument alone
    value = args.get(name)
    types = types_of(spec, root=schema)
    options = options_of(spec, root=schema)[:_MAX_OPTIONS_READ]

    is_date = any(branch.get("format") == "date" for branch in [spec, *branches(spec, schema)])
    kind = _kind(name, value, types, is_date=is_date)
    if kind == "choice":  # only a boolean is one by its type
        options = [True, False]

    initial = "" if value is None else to_text(value, indent=2)
    choices = {_label(option): option for option in options}
    if choices and value is not None:
        choices.setdefault(_label(value), value)  # the menu starts with it, even if not listed
    # With more options than a menu takes, the value is typed, and the schema checks it.
    if 0 < len(choices) <= MAX_CHOICES:
        kind = "choice"
        initial = "" if value is None else _label(value)

    return Field(
        name=name,
        kind=kind,
        initial=initial,
        choices=choices,
        nullable="null" in types,
        required=name not in args and name in schema.get("required", []),
        hint=to_text(spec.get("description", "")),
        locked=_why_locked(name, kind, spec, args),
    )


def _why_locked(name: str, kind: Kind, spec: Schema, args: JsonObject) -> str:
    """Returns "hidden" for a credential, "fixed" if the schema allows no change, or else ""."""
    value = args.get(name)
    is_masked = isinstance(value, str) and MASK in value
    # An argument with a credential's name, such as `password`, is locked even while it is empty.
    is_secret = is_secret_name(name) and (value is None or is_masked)
    # A text with a mask in it can be edited around the mask, but a field of another kind cannot.
    if value == MASK or is_secret or (is_masked and kind != "string"):
        return "hidden"
    # A `const` that is missing from the arguments stays open, so that it can be filled in.
    if spec.get("readOnly") or ("const" in spec and name in args):
        return "fixed"
    return ""


def is_money(name: str) -> bool:
    """Returns whether a name, such as `refund_amount`, suggests an amount of money."""
    return bool(_MONEY.search(snake_case(name)))


def _kind(name: str, value: Json, types: set[str], *, is_date: bool) -> Kind:
    """Returns the kind of field that an argument gets, unless its options make it a menu."""
    # A date picker could not start with a value that is not a date.
    if is_date and (value is None or is_iso_date(value)):
        return "date"
    # JSON does not tell 120 from 120.0, so with no declared type only a name says that cents are
    # allowed. `isinstance` would take a boolean for an int.
    if not types and type(value) is int and not is_money(name):
        return "integer"
    return _kind_by_type(types - {"null"}, value)


def _kind_by_type(types: set[str], value: Json) -> Kind:
    """Returns the kind of field for the value's type, unless the schema allows only other types."""
    if isinstance(value, dict | list):
        return "json"
    json_type = _JSON_TYPES.get(type(value))
    if types and json_type not in types:
        json_type = min(types)  # any would do, and this picks the same one each time
    return _KIND_OF_TYPE.get(json_type, "string")


def _label(option: Json) -> str:
    """Returns an option's text in a menu. Slack refuses an empty one, so "" gets its quotes."""
    return to_text(option, indent=2) or '""'
