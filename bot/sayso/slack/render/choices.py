"""Keeps a card from listing the options that its buttons already show.

A question can list `options` or `choices` in its context. If each has a button, listing them again
wastes the card's lines, so only what they add, such as a description, is kept.
"""

from dataclasses import replace

from sayso.domain.edits import one_tap_options
from sayso.domain.gate import Gate
from sayso.domain.options import Option, listed_in
from sayso.domain.question import Question
from sayso.domain.values import JsonObject, to_text


def without_buttons(gate: Gate) -> Gate:
    """Returns a copy of the gate to draw, without the options' labels that its buttons show.

    The option `{"label": "Refund", "description": "In full"}` becomes the row "Refund: In full".
    The gate is returned unchanged if an option has no button, or a new row's label is taken.
    """
    question = gate.question
    key = "options" if question.context.get("options") else "choices"
    # A question without `fingerprints` was stored by an earlier release. It is left alone, since
    # `details.py` reads its `payload_keys` to tell whether its rationale is an argument.
    if not isinstance(question.context.get(key), list) or not question.fingerprints:
        return gate
    options = listed_in(question.context)
    if not _have_buttons(options, question):
        return gate

    context = {label: value for label, value in question.context.items() if label != key}
    added: JsonObject = {}
    for option in options:
        added |= _beyond_label(option)
    if added.keys() & context.keys():
        return gate
    payload_keys = [label for label in question.payload_keys if label != key]
    if key in question.payload_keys:
        payload_keys += list(added)
    drawn = replace(question, context=context | added, payload_keys=payload_keys)
    return replace(gate, question=drawn)


def _have_buttons(options: list[Option], question: Question) -> bool:
    """Returns whether every option is an answer's button, or a verdict's such as Reject."""
    choices = {to_text(*answer.values()) for answer in one_tap_options(question)}
    verdicts = {"reject"} if question.form else {"reject", *question.decisions}
    labels = [to_text(option.label) for option in options]
    return all(label in choices or label.lower() in verdicts for label in labels)


def _beyond_label(option: Option) -> JsonObject:
    """Returns what an option says besides its label, as an entry for the card's context."""
    if not isinstance(option.listed, dict):
        return {}
    label = to_text(option.label)
    rest = {key: value for key, value in option.listed.items() if value != option.label}
    if len(rest) != 1:
        return {label: rest} if rest else {}
    ((key, value),) = rest.items()
    return {label if key == "description" else f"{label} ({key})": value}
