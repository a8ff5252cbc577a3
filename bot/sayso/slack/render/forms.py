"""The modals that people fill in, and reading what they filled in."""

from collections.abc import Mapping
from itertools import islice
from typing import Any

from sayso.domain.edits import MAX_FIELDS, Field, fields
from sayso.domain.gate import Gate
from sayso.domain.question import Decision
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block

NOTE = "note"


def verdict_form(gate: Gate, decision: Decision, revision: int, *, from_list: bool) -> Block:
    title = decision.capitalize()
    if decision == "edit":
        # The form shows the arguments as they are now, whatever the clicked card showed.
        inputs, revision = _edit_inputs(gate), gate.revision
        title, submit = ("Answer", "Send") if gate.question.form else (title, "Save and approve")
    elif decision == "respond":
        hint = "The action will not run. The agent will take this text as its result."
        inputs, submit = [b.field(NOTE, "Response", b.text_box(), hint)], "Send"
    else:
        hint = _fate_of_note(gate)
        inputs, submit = [b.field(NOTE, "Note", b.text_box(), hint, optional=True)], "Reject"
    about = {"gate": gate.id, "decision": decision, "revision": revision, "from_list": from_list}
    return b.modal(
        title,
        [b.section(b.plain(gate.question.text, 500)), *inputs],
        callback_id="verdict",
        submit=b.plain(submit),
        private_metadata=b.pack(about),
    )


def _fate_of_note(gate: Gate) -> str:
    if "reject" not in gate.question.decisions:
        return "Rejecting cancels the run."
    if gate.question.hears_note:
        return "The agent is given this note."
    return "This note is for the card and the audit trail. The agent hears only the no."


def notice(title: str, words: str) -> Block:
    return b.modal(title, [b.section(b.markup(words))])


def entries(view: Mapping[str, Any]) -> dict[str, str]:
    """Returns what was typed or chosen, by block id."""
    return {
        block_id: entry.get("value") or (entry.get("selected_option") or {}).get("value") or ""
        for block_id, by_action in view["state"]["values"].items()
        for entry in by_action.values()
    }


def block_ids(gate: Gate) -> dict[str, str]:
    """Returns each argument's block id. A name may be too long for one, so they are numbered."""
    form = fields(gate.question.schema, gate.args)
    return {field.name: f"argument_{place}" for place, field in enumerate(form) if not field.locked}


def _edit_inputs(gate: Gate) -> list[Block]:
    form, ids = fields(gate.question.schema, gate.args), block_ids(gate)
    blocks = [b.context(b.plain(f"Action: {gate.question.action}", 200))] * bool(
        gate.question.action
    )
    for field in (field for field in form if not field.locked):
        blocks += [*_long_choices(field), _argument(ids[field.name], field)]
    kept = [
        f"{b.one_line(field.name, 40)}: {b.one_line(field.initial, 40)} ({field.locked})"
        for field in form[: MAX_FIELDS + 5]
        if field.locked
    ]
    return blocks + [b.context(b.plain("\n".join(["Kept as it is:", *kept])))] * bool(kept)


def _numbered(field: Field, label: str) -> str:
    """Numbers long labels, since a menu cuts them, which can leave two alike."""
    fit = all(b.length(each) <= 75 for each in field.choices)
    return label if fit else f"{list(field.choices).index(label) + 1}. {label}"


def _long_choices(field: Field) -> list[Block]:
    cut = [_numbered(field, label) for label in field.choices if b.length(label) > 70]
    return [b.section(b.plain(piece)) for piece in islice(b.pieces("\n".join(cut)), 10)]


def _argument(block_id: str, field: Field) -> Block:
    if field.kind == "choice":
        options = {
            label: {"text": b.plain(b.one_line(_numbered(field, label), 75)), "value": value}
            for value, label in field.choice_values.items()
        }
        element: Block = {"type": "static_select", "options": list(options.values())}
        element |= {"initial_option": options[field.initial]} if field.initial in options else {}
    else:
        long = field.kind == "json" or "\n" in field.initial or len(field.initial) > 60
        element = b.text_box(multiline=long) | (
            {"initial_value": field.initial} if field.initial else {}
        )
    hint = field.hint or ("JSON" if field.kind == "json" else "")
    optional = field.nullable or not field.initial.strip()
    return b.field(block_id, field.name, element, hint, optional=optional and not field.required)
