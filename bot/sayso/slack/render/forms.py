"""Draws the forms that decide one gate, and reads what people have entered in a form.

A gate is one request for a verdict, and each decision has its form: approve, edit, reject, or
respond with text in place of the action. `gate.question.form` is something else. It says that the
agent wants values filled in, not permission, and the form for Edit is then called Answer.
"""

from collections.abc import Mapping, Sequence
from itertools import islice

from sayso.domain.edits import Field, fields
from sayso.domain.edits.form import MAX_CHOICES
from sayso.domain.gate import Gate
from sayso.domain.masking import MASK
from sayso.domain.question import Decision
from sayso.domain.rules import Rule
from sayso.domain.values import Json, JsonObject, clean, utf16_length
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block
from sayso.slack.render.details import action_rows
from sayso.slack.render.pages import paged
from sayso.slack.render.rows import Row, reads_as_code
from sayso.slack.render.text import head, height, visible, width

NOTE = "note"
"""The block id of the field for a note or a response."""
_ONE_LINE_FIELD = 30
"""How many characters a phone shows in a field of one line."""
_LONGEST_OPTION = 75
"""Slack's limit for an option in a menu."""
_LONGEST_NUMBERED_CHOICE = _LONGEST_OPTION - len(f"{MAX_CHOICES}. ")
_MOST_WARNINGS = 3
_TALLEST_FIELD = 12
"""How many of a phone's lines a field is taken to show without scrolling."""
_MASK_HINT = f"Leave {MASK} where it is. The real value is put back before this runs."
_APPROVE_HINT = (
    "For the card and the audit trail. The agent may be given it too, under a key such as "
    '"note" or "reason", and may pass it on.'
)


def verdict_form(
    gate: Gate,
    decision: Decision,
    revision: int,
    *,
    from_list: bool,
    page: int = 0,
    overdue: Sequence[Rule] = (),
) -> Block:
    """Returns a page of the form, which can be submitted only from its last page.

    A form that says yes shows the whole action before its fields. `revision` is the gate's count of
    edits on the card that was clicked. `from_list` says that the form was opened from a modal,
    which shows the card again afterwards.

    An edit can make another rule match. If the gate is older than that rule's expiry, the edit is
    refused. `overdue` are such rules, so that Edit can warn of them first.
    """
    if decision in ("approve", "edit"):
        # If someone has edited it since, the new arguments must be read from their first page.
        if revision != gate.edit.revision:
            revision = gate.edit.revision
            page = 0
        rows = [
            Row("", visible(gate.title)),
            *action_rows(gate, _shown_by_own_field(gate, decision)),
        ]
    else:
        rows = [Row("", head(visible(gate.title), lines=6))]
    about = {"gate": gate.id, "decision": decision, "revision": revision, "from_list": from_list}
    title, submit = _title_and_submit(gate, decision)
    inputs = _inputs(gate, decision, about, overdue)
    blocks, is_last = paged(rows, page, "form", about)
    if not is_last:
        return b.modal(title, blocks)
    return b.modal(
        title,
        blocks + inputs,
        callback_id="verdict",
        submit=b.plain(submit),
        private_metadata=b.pack(about),
    )


def _title_and_submit(gate: Gate, decision: Decision) -> tuple[str, str]:
    title = decision.capitalize()
    if decision == "edit" and gate.question.form:
        return "Answer", "Send"
    if decision == "edit":
        return title, "Save and approve"
    if decision == "respond":
        return title, "Send"
    return title, title


def _inputs(
    gate: Gate, decision: Decision, about: JsonObject, overdue: Sequence[Rule]
) -> list[Block]:
    """Returns the fields for a decision: the arguments for Edit, and otherwise one for text."""
    if decision == "edit":
        warnings = [b.section(b.plain(f"⚠️ {too_late(rule)}")) for rule in overdue[:_MOST_WARNINGS]]
        return warnings + _edit_inputs(gate)
    if decision == "respond":
        hint = "The action will not run. The agent will take this text as its result."
        return [b.field(NOTE, "Response", b.text_box(), hint)]
    hint = _reject_hint(gate) if decision == "reject" else _APPROVE_HINT
    inputs = [b.field(NOTE, "Note", b.text_box(), hint, optional=True)]
    # A person can always reject, and `decisions` lists what the agent can be told. If it cannot be
    # told a no, rejecting ends the run anyway.
    if decision == "reject" and "reject" in gate.question.decisions:
        stop = b.button("Stop run", "stop_run", about, "danger")
        offer = b.plain("Or reject it and end the run, so that nothing more is asked.")
        inputs.append(b.section(offer, stop))
    return inputs


def too_late(rule: Rule) -> str:
    """Returns why an edit cannot move the gate under this rule, whose expiry has passed."""
    name = f'the rule "{rule.name}"' if rule.name else "the default rule"
    return f"Under {name} this would have expired, so it cannot take values that fall under it."


def _shown_by_own_field(gate: Gate, decision: Decision) -> set[str]:
    """Returns the names of the arguments that their own field shows well enough to approve.

    They need not be shown again above the fields. That excludes code, text with invisible
    characters and, unless the question is a form, text so tall that its field would scroll.
    """
    arguments = fields(gate.question.schema, gate.shown_args) if decision == "edit" else []
    return {
        field.name
        for field in arguments
        if not field.locked
        and not _is_code(field)
        and visible(field.initial, exact=True) == field.initial
        and (height(field.initial) <= _TALLEST_FIELD or gate.question.form)
    }


def _is_code(field: Field) -> bool:
    return field.kind == "string" and reads_as_code(field.name, field.initial)


def _reject_hint(gate: Gate) -> str:
    if "reject" not in gate.question.decisions:
        return "Rejecting sends the agent nothing, so it goes no further."
    if gate.question.hears_note:
        return "The agent is given this note."
    return "This note is for the card and the audit trail. The agent hears only the no."


def notice(title: str, words: str) -> Block:
    return b.modal(title, [b.section(b.markup(words))])


def entries(view: Mapping[str, Json]) -> dict[str, str]:
    """Returns what was typed or chosen, by block id."""
    typed = {}
    for block_id, by_action in view["state"]["values"].items():
        for entry in by_action.values():
            # A menu has its value inside the chosen option, and a text box has it directly.
            holder = entry.get("selected_option") or entry
            typed[block_id] = holder.get("value") or entry.get("selected_date") or ""
    return typed


def note_in(typed: Mapping[str, str]) -> str | None:
    """Returns the note among a form's `entries`, or None if it is blank."""
    return clean(typed.get(NOTE, "")).strip() or None


def block_ids(gate: Gate) -> dict[str, str]:
    """Returns each argument's block id. A name may be too long for one, so they are numbered."""
    arguments = fields(gate.question.schema, gate.shown_args)
    return {
        field.name: f"argument_{index}" for index, field in enumerate(arguments) if not field.locked
    }


def _edit_inputs(gate: Gate) -> list[Block]:
    arguments = fields(gate.question.schema, gate.shown_args)
    ids = block_ids(gate)
    blocks = []
    kept = [f"{b.one_line(field.name, 40)} ({field.locked})" for field in arguments if field.locked]
    if kept:
        blocks.append(b.context(b.plain(f"Kept as it is: {', '.join(kept)}", 300)))
    for field in arguments:
        if not field.locked:
            blocks += _long_choices(field)
            blocks.append(_argument_input(ids[field.name], field))
    return blocks


def _numbered(field: Field, label: str) -> str:
    """Numbers a choice if any in its menu is too long, since two cut labels can look alike."""
    if all(utf16_length(choice) <= _LONGEST_OPTION for choice in field.choices):
        return label
    number = list(field.choices).index(label) + 1
    return f"{number}. {label}"


def _long_choices(field: Field) -> list[Block]:
    """Returns up to ten blocks with the full text of the choices that the menu may cut."""
    long = [label for label in field.choices if utf16_length(label) > _LONGEST_NUMBERED_CHOICE]
    text = "\n".join(_numbered(field, label) for label in long)
    return [b.section(b.plain(piece)) for piece in islice(b.pieces(text), 10)]


def _menu(field: Field) -> Block:
    options = {}
    for value, label in field.choice_values.items():
        text = b.one_line(_numbered(field, label), _LONGEST_OPTION)
        options[label] = {"text": b.plain(text, _LONGEST_OPTION), "value": value}
    menu: Block = {"type": "static_select", "options": list(options.values())}
    if field.initial in options:
        menu["initial_option"] = options[field.initial]
    return menu


def _date_picker(field: Field) -> Block:
    picker = {"type": "datepicker"}
    if field.initial:
        picker["initial_date"] = field.initial
    return picker


def _text_box(field: Field) -> Block:
    is_long = "\n" in field.initial or width(field.initial) > _ONE_LINE_FIELD
    box = b.text_box(multiline=is_long or field.kind == "json" or _is_code(field))
    if field.initial:
        box["initial_value"] = field.initial
    return box


def _argument_input(block_id: str, field: Field) -> Block:
    if field.kind == "choice":
        element = _menu(field)
    elif field.kind == "date":
        element = _date_picker(field)
    else:
        element = _text_box(field)
    hint = field.hint or ("JSON" if field.kind == "json" else "")
    if MASK in field.initial:
        hint = f"{_MASK_HINT} {hint}".strip()
    # A field that starts empty may stay so, unless the schema requires a value for it.
    may_be_empty = field.nullable or not field.initial.strip()
    return b.field(
        block_id, field.name, element, hint, optional=may_be_empty and not field.required
    )
