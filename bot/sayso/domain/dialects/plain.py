"""Reads and answers a plain `interrupt()`: one whose payload does not say what to answer with.

`pause.reading` is what Sayso has learnt from the graph's source about how the answer is used. Its
`kind` says whether the code wants a "verdict", a "word" such as "yes", or "content" such as text.
It is "unknown" if the code cannot be read, and otherwise "other". The card is one of three:

- A choice, if the payload lists options that the code can be sent.
- A form, if the code uses the answer as text or as another value.
- Approve and Reject. A no is sent only to code that is known to take it for a no.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from sayso import Verdict
from sayso.domain.dialects import own
from sayso.domain.dialects.typed import ANSWER, as_form
from sayso.domain.edits import MAX_FIELD_LENGTH, same
from sayso.domain.options import Option, listed_in, may_be_settings
from sayso.domain.question import DECISIONS, Decision, Pause, Question
from sayso.domain.reading import Reading, means_no, means_yes, shaped
from sayso.domain.values import Json, to_json, to_text, utf16_length

# The words in a payload's key that mark its text as the thing to correct, the likeliest first.
_DRAFT_WORDS = ("default", "draft", "text", "content", "current", "generated", "body", "value")

VERDICT_AS_JSON = Reading("verdict", hears_response=False)
"""The reading of code that gets its verdict as JSON, where a no is `false` and holds no text."""


def read(pause: Pause) -> list[Question]:
    """Returns the pause's one question. If its decisions lack "reject", a no cancels the run."""
    asked = own.question(pause)
    reading = pause.reading
    options = _sendable_options(asked, reading)
    if _is_a_choice(options, reading):
        return [_as_choice(asked, options, reading)]
    if reading.kind == "content":
        return [replace(_as_text_form(asked, reading), guess=reading.guess)]

    receivable = _receivable_decisions(reading)
    decisions = [decision for decision in asked.decisions if decision in receivable]
    if reading.kind == "word" or options:
        decisions = ["approve"]
    question = replace(
        asked,
        decisions=decisions,
        listed=asked.decisions,
        hears_note=reading is not VERDICT_AS_JSON,
        guess=reading.option_guess if options else _warning_about_approve(pause, asked),
    )
    return [question]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    """Returns the value to resume with: an option, a form's values, a word or the verdict."""
    (verdict,) = verdicts
    reading = pause.reading
    options = _sendable_options(own.question(pause), reading)
    if _is_a_choice(options, reading) and ANSWER in verdict.args:
        return _sent_for(_chosen(options, verdict.args[ANSWER]), reading)
    if reading.kind == "content":
        if len(reading.fields) > 1:
            return verdict.args
        (path,) = reading.fields
        return shaped(path, verdict.args[ANSWER])
    if reading.kind == "word":
        return reading.word
    if not verdict:  # a no is false
        return verdict
    yes = _yes_among(options)
    if yes:
        return _sent_for(yes, reading)
    return dict(verdict)  # some graphs decline whatever is not a dict


def _receivable_decisions(reading: Reading) -> list[Decision]:
    """Returns the decisions that can be sent to the code without a no being taken for a yes."""
    if reading.kind not in ("verdict", "unknown"):
        return ["approve", "edit"]
    if reading.hears_response:
        return list(DECISIONS)
    return ["approve", "edit", "reject"]


def _warning_about_approve(pause: Pause, asked: Question) -> str:
    """Returns the first reason to doubt that Approve sends what the code wants, if there is one."""
    return (
        pause.reading.guess
        or _warning_about_note(pause, asked)
        or _warning_about_unsent_options(asked, pause.reading)
    )


def _warning_about_note(pause: Pause, asked: Question) -> str:
    """Warns of code that may look for one of its own values where a verdict has its note."""
    own_keys = own.payload_keys(pause) | set(asked.args)
    for key in ("note", "reason"):
        if key in pause.reading.keys and key in own_keys:
            return (
                f"The code reads `{key}`, where a yes has the approver's note, "
                f"not the `{key}` on this card."
            )
    return ""


def _warning_about_unsent_options(asked: Question, reading: Reading) -> str:
    """Warns if the payload lists options, and the card can send none of them."""
    options = _listed_options(asked, reading)
    has_a_yes = any(means_yes(option.label) or means_yes(option.value) for option in options)
    if has_a_yes or all(map(_is_a_no, options)):
        return ""
    return "The code has no place for an option, so Approve chooses none of them."


def _listed_options(asked: Question, reading: Reading) -> list[Option]:
    """Returns the payload's options, except one called "reject", which the Reject button replaces.

    A dict such as `{"options": {"force": True}}` may be settings, so it counts as options only if
    the code may want a choice.
    """
    is_unused = reading.ignores_value or reading.is_only_kept
    may_want_a_choice = reading.kind in ("content", "other") and not is_unused
    if may_be_settings(asked.context) and not may_want_a_choice:
        return []
    return [option for option in listed_in(asked.context) if not means_no(option.label, ["reject"])]


def _sendable_options(asked: Question, reading: Reading) -> list[Option]:
    """Returns the payload's options that the code can be sent."""
    options = _listed_options(asked, reading)
    are_read_whole = all(_has_every_key_read(option, reading) for option in options)
    if are_read_whole and reading.fields:
        return options
    if not options or len(reading.fields) != 1:
        return []
    if (reading.by_truth or reading.ignores_value) and _yes_among(options):
        # The code would take the option "no" for a yes, so the card gets Approve and Reject.
        return []
    if reading.ignores_value:
        return [option for option in options if not _is_a_no(option)]
    if reading.kind == "word":
        return _with_the_word(options, reading)
    return options


def _with_the_word(options: list[Option], reading: Reading) -> list[Option]:
    """Adds the word that the code takes for a yes, such as "approve", if no option has it."""
    # `reading.word` is a whole answer, such as `{"action": "approve"}`, with the word at `path`.
    word = reading.word
    (path,) = reading.fields
    for key in path:
        word = word[key]
    if any(str(word).lower() in to_text(to_json(option.value)).lower() for option in options):
        return options
    # With several keys, options that lack the word are for another key.
    if len(reading.keys) > 1:
        return []
    return [Option(label=word, value=word, listed=word), *options]


def _is_a_choice(options: list[Option], reading: Reading) -> bool:
    """Returns whether the card needs a menu. An only option that means yes becomes Approve."""
    is_approve = len(options) == 1 and _yes_among(options) and reading.kind != "content"
    return bool(options) and not is_approve


def _yes_among(options: list[Option]) -> Option | None:
    for option in options:
        if means_yes(option.value):
            return option
    return None


def _is_a_no(option: Option) -> bool:
    return means_no(option.value) or means_no(option.label)


def _as_choice(asked: Question, options: list[Option], reading: Reading) -> Question:
    form = as_form(asked, {"enum": [option.label for option in options]})
    # A card that an earlier release stored (database format 0002) has Approve in place of this
    # menu. `listed` keeps the question's fingerprint the same, so that its Approve still works.
    had_approve = reading.kind == "word" or (reading.kind != "content" and _yes_among(options))
    listed = asked.decisions if had_approve else None
    return replace(form, listed=listed, guess=_warning_about_choice(options, reading))


def _warning_about_choice(options: list[Option], reading: Reading) -> str:
    if _has_every_key_read(options[0], reading):
        return ""
    if reading.is_only_kept and any(map(_is_a_no, options)):
        return "No code was seen to read the choice, so the run goes on whichever is chosen."
    return reading.option_guess


def _chosen(options: list[Option], choice: Json) -> Option:
    """Finds the option by its label, or by its whole entry, as database format 0002 stored it."""
    for option in options:
        if same(to_json(option.label), choice) or same(to_json(option.listed), choice):
            return option
    return Option(label=choice, value=choice, listed=choice)


def _has_every_key_read(option: Option, reading: Reading) -> bool:
    """Returns whether the option is a dict with every key that the code reads of the answer."""
    entry = option.listed
    return isinstance(entry, Mapping) and bool(reading.keys) and set(reading.keys) <= set(entry)


def _sent_for(option: Option, reading: Reading) -> Any:
    """Returns the answer for an option: its whole entry, or its value where the code looks."""
    if _has_every_key_read(option, reading):
        return option.listed
    paths = list(reading.fields)
    path = paths[0] if paths else ()
    return shaped(path, option.value)


def _as_text_form(asked: Question, reading: Reading) -> Question:
    """Returns a form with a field for each part that the code uses, filled in with any draft."""
    if len(reading.fields) > 1:
        specs = {str(path[0]): {"type": kind} for path, kind in reading.fields.items()}
        draft_keys = {name: name for name, spec in specs.items() if spec["type"] == "string"}
    else:
        (json_type,) = reading.fields.values()
        specs = {ANSWER: {"type": json_type}}
        draft_keys = {ANSWER: _draft_key(asked)} if json_type == "string" else {}
    context = dict(asked.context)
    for name, key in draft_keys.items():
        draft = context.get(key)
        if isinstance(draft, str) and utf16_length(draft) < MAX_FIELD_LENGTH - 1:
            specs[name]["default"] = context.pop(key)
    return as_form(replace(asked, context=context), {"properties": specs, "required": list(specs)})


def _draft_key(asked: Question) -> str:
    """Returns the payload's key that most likely holds the text to correct, or "" if none does."""
    text_keys = [key for key, value in asked.context.items() if isinstance(value, str)]
    for word in _DRAFT_WORDS:
        for key in text_keys:
            if word in re.split(r"[\W_]+", key.lower()):
                return key
    return ""
