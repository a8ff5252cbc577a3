"""Explains why a yes may not be understood by the code that it is sent to.

A `Use` is one thing that a graph's code does with the result of `interrupt()`, and a `Reading` sums
up the uses as the kind of answer to send.

A yes is trusted only where all of its uses are known. Otherwise it is a guess: code that reads
`answer["amount"]`, for one, would fail on a verdict, which has no such key. The sentences that are
made here are shown to people, as in the warnings of `sayso check`.
"""

from collections.abc import Collection
from dataclasses import replace

from sayso import Verdict
from sayso.domain.reading import Reading, Use, means_no

_MAX_KEYS_NAMED = 3


def with_guesses(reading: Reading, uses: Collection[Use]) -> Reading:
    """Returns the reading with the keys that the code reads, and two warnings, each maybe empty.

    `guess` is about the yes that Approve sends. `option_guess` is about sending one of the
    payload's options instead.
    """
    keys = tuple(dict.fromkeys(use.path[0] for use in uses if use.path))
    reading = replace(reading, keys=keys)
    return replace(
        reading, guess=_about_a_yes(reading, uses), option_guess=_about_an_option(reading, uses)
    )


def _about_a_yes(reading: Reading, uses: Collection[Use]) -> str:
    sends_the_verdict = reading.kind not in ("word", "content")
    sent_keys = set(Verdict()) if sends_the_verdict else _first_keys(reading)
    missing = [key for key in reading.keys if key not in sent_keys]
    if missing:
        return f"The code reads {_named(missing)}, which a yes does not have."
    if reading.kind == "content":
        return ""
    if any(_searches_text(use, reading) for use in uses):
        return "The code searches the answer, and may not find what it looks for in a yes."
    if any(use.kind == "iterated" and not use.path for use in uses):
        return "The code reads items of the answer that a yes may not have."
    if not sends_the_verdict or any(use.tests_a_verdict_key for use in uses):
        return ""
    if "reason" in reading.keys and reading.kind != "verdict":
        return "The code reads `reason`, where a yes has only the approver's note."
    return _about_other_uses(uses)


def _about_other_uses(uses: Collection[Use]) -> str:
    kinds = {use.kind for use in uses}
    if kinds & {"content", "string_method", "validated"}:
        return "The code uses the answer as text or as a number, and a yes is neither."
    compared = [use.detail for use in uses if use.kind == "compared"]
    looks_only_for_a_no = bool(compared) and all(map(means_no, compared))
    if kinds & {"compared", "tested"} and not looks_only_for_a_no:
        return "The code tests the answer in a way that a yes may not pass."
    return ""


def _about_an_option(reading: Reading, uses: Collection[Use]) -> str:
    if any(use.kind == "iterated" and use.path in reading.fields for use in uses):
        return "The code may expect several values, and only one option is sent."
    missing = [key for key in reading.keys if key not in _first_keys(reading)]
    if missing:
        return f"The code reads {_named(missing)}, which a chosen option does not have."
    if reading.ignores_value:
        return "The code does not tell the options apart, so each of them is a yes."
    return ""


def _searches_text(use: Use, reading: Reading) -> bool:
    """Returns whether the use looks for something in the answer, as `"ok" in answer` does.

    `"approved" in answer` does not count if the code reads that key, since it only asks whether the
    key is there.
    """
    is_a_key = use.kind == "contains" and not use.path and use.detail in reading.keys
    return use.kind in ("contains", "searched") and not is_a_key


def _first_keys(reading: Reading) -> set[str | int]:
    """Returns the top-level keys of an answer that is built from the reading's fields."""
    return {path[0] for path in reading.fields if path}


def _named(keys: list[str | int]) -> str:
    names = [f"`{key}`" if isinstance(key, str) else f"item {key}" for key in keys]
    ending = " and more" if len(names) > _MAX_KEYS_NAMED else ""
    return ", ".join(names[:_MAX_KEYS_NAMED]) + ending
