"""The modals that people fill in, and reading what they filled in."""

from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from sayso.domain.edits import Field, fields
from sayso.domain.gate import Gate
from sayso.domain.masking import MASK
from sayso.domain.question import Decision
from sayso.domain.rules import Rule
from sayso.domain.values import utf16_length
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block
from sayso.slack.render.details import action_rows
from sayso.slack.render.pages import paged
from sayso.slack.render.rows import Row, reads_as_code
from sayso.slack.render.text import head, height, visible, width

NOTE = "note"
_ONE_LINE_FIELD = 30
"""How many characters a phone shows in a field of one line."""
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
    """Returns the form. One that says yes shows the whole action, and ends on its last page."""
    title, rows = decision.capitalize(), [Row("", head(visible(gate.title), 6))]
    if decision in ("approve", "edit"):
        # The form shows the arguments as they are now, whatever the clicked card showed.
        page, revision = page if revision == gate.edit.revision else 0, gate.edit.revision
        rows = [Row("", visible(gate.title)), *action_rows(gate, _plain_in_fields(gate, decision))]
    if decision == "edit":
        inputs = [b.section(b.plain(f"⚠️ {too_late(rule)}")) for rule in overdue[:3]]
        inputs += _edit_inputs(gate)
        title, submit = ("Answer", "Send") if gate.question.form else (title, "Save and approve")
    elif decision == "respond":
        hint = "The action will not run. The agent will take this text as its result."
        inputs, submit = [b.field(NOTE, "Response", b.text_box(), hint)], "Send"
    else:
        hint = _reject_hint(gate) if decision == "reject" else _APPROVE_HINT
        inputs, submit = [b.field(NOTE, "Note", b.text_box(), hint, optional=True)], title
    about = {"gate": gate.id, "decision": decision, "revision": revision, "from_list": from_list}
    if decision == "reject" and "reject" in gate.question.decisions:
        stop = b.button("Stop run", "stop_run", about, "danger")
        offer = b.plain("Or reject it and end the run, so that nothing more is asked.")
        inputs += [b.section(offer, stop)]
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


def too_late(rule: Rule) -> str:
    name = f'the rule "{rule.name}"' if rule.name else "the default rule"
    return f"Under {name} this would have expired, so it cannot take values that fall under it."


def _plain_in_fields(gate: Gate, decision: Decision) -> set[str]:
    """Returns the arguments that a field shows whole, with nothing invisible or scrolled away."""
    form = fields(gate.question.schema, gate.shown_args) if decision == "edit" else []
    return {
        field.name
        for field in form
        if not field.locked
        and not _is_code(field)
        and visible(field.initial, exact=True) == field.initial
        and (height(field.initial) <= 12 or gate.question.form)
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


def entries(view: Mapping[str, Any]) -> dict[str, str]:
    """Returns what was typed or chosen, by block id."""
    return {
        block_id: (entry.get("selected_option") or entry).get("value")
        or entry.get("selected_date")
        or ""
        for block_id, by_action in view["state"]["values"].items()
        for entry in by_action.values()
    }


def block_ids(gate: Gate) -> dict[str, str]:
    """Returns each argument's block id. A name may be too long for one, so they are numbered."""
    form = fields(gate.question.schema, gate.shown_args)
    return {field.name: f"argument_{index}" for index, field in enumerate(form) if not field.locked}


def _edit_inputs(gate: Gate) -> list[Block]:
    form, ids = fields(gate.question.schema, gate.shown_args), block_ids(gate)
    kept = [f"{b.one_line(field.name, 40)} ({field.locked})" for field in form if field.locked]
    blocks = [b.context(b.plain(f"Kept as it is: {', '.join(kept)}", 300))] * bool(kept)
    for field in (field for field in form if not field.locked):
        blocks += [*_long_choices(field), _argument(ids[field.name], field)]
    return blocks


def _numbered(field: Field, label: str) -> str:
    """Numbers long labels, since a menu cuts them, which can leave two alike."""
    fit = all(utf16_length(each) <= 75 for each in field.choices)
    return label if fit else f"{list(field.choices).index(label) + 1}. {label}"


def _long_choices(field: Field) -> list[Block]:
    cut = [_numbered(field, label) for label in field.choices if utf16_length(label) > 70]
    return [b.section(b.plain(piece)) for piece in islice(b.pieces("\n".join(cut)), 10)]


def _argument(block_id: str, field: Field) -> Block:
    if field.kind == "choice":
        options = {
            label: {"text": b.plain(b.one_line(_numbered(field, label), 75)), "value": value}
            for value, label in field.choice_values.items()
        }
        element: Block = {"type": "static_select", "options": list(options.values())}
        element |= {"initial_option": options[field.initial]} if field.initial in options else {}
    elif field.kind == "date":
        element = {"type": "datepicker"}
        element |= {"initial_date": field.initial} if field.initial else {}
    else:
        is_long = "\n" in field.initial or width(field.initial) > _ONE_LINE_FIELD
        element = b.text_box(multiline=is_long or field.kind == "json" or _is_code(field))
        element |= {"initial_value": field.initial} if field.initial else {}
    hint = field.hint or ("JSON" if field.kind == "json" else "")
    if MASK in field.initial:
        hint = f"{_MASK_HINT} {hint}".strip()
    optional = field.nullable or not field.initial.strip()
    return b.field(block_id, field.name, element, hint, optional=optional and not field.required)
