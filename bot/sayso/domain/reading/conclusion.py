"""Sums up all the uses of an answer as one `Reading`.

A `Use` is one thing that a graph's code does with the result of `interrupt()`. The `Reading` says
what kind of answer that code expects, and so whether a no can be sent to it or must cancel the run.
The first of these that holds decides the kind:

1. The code compares the answer with a word for yes: "word".
2. Some use could go wrong for a verdict: "content" if text or a number would do, or else "other".
3. The answer goes to code that cannot be read: "unknown".
4. A branch tells a yes from a no: "verdict".
5. Nothing depends on the answer: "other".
"""

from collections.abc import Collection
from dataclasses import replace

from sayso.domain.reading import (
    DETECTING_KINDS,
    YES_WORDS,
    KeyPath,
    Reading,
    Use,
    means_no,
    means_yes,
    names_a_yes,
    normalized,
    shaped,
)

_FINE_FOR_A_VERDICT = {*DETECTING_KINDS, "verdict_key", "escaped", "escaped_inside", "in_loop"}
"""The kinds of use that are not known to go wrong when the answer is a `Verdict` or `Declined`."""
_ONLY_ABOUT_A_YES = ("read", "iterated", "searched", "kept")
"""The kinds of use that bear on what a yes must hold, but not on whether a no is detected."""
_CHOICE_WORDS = ("choice", "chosen", "option", "select", "value", "answer")
"""A key whose name has one of these, such as `selected`, probably takes an option."""
_TYPES_WIDEST_FIRST = ("string", "number", "integer")


def conclude(all_uses: Collection[Use]) -> Reading:
    uses = _relevant(all_uses)
    yes_comparisons = [use for use in uses if _looks_for_a_yes(use)]
    if yes_comparisons:
        best = min(yes_comparisons, key=lambda use: YES_WORDS.index(normalized(use.detail)))
        return Reading("word", word=shaped(best.path, best.detail), fields={best.path: "string"})

    kinds = {use.kind for use in uses}
    detects_a_no = bool(kinds & DETECTING_KINDS)
    by_truth = detects_a_no and not any(use.tests_a_verdict_key for use in uses)
    reading = Reading(
        "other",
        fields=_part_for_an_option(all_uses),
        by_truth=by_truth and "compared" not in kinds,
    )
    if not kinds <= _FINE_FOR_A_VERDICT:
        fields = _content_fields(uses)
        return Reading("content", fields=fields) if fields else reading
    if "escaped" in kinds or ("escaped_inside" in kinds and not detects_a_no):
        return replace(reading, kind="unknown")
    if detects_a_no:
        return replace(
            reading, kind="verdict", hears_response="detects_no" in kinds, ignores_value=by_truth
        )
    is_kept = any(use.kind == "kept" for use in all_uses)
    return replace(reading, ignores_value=not is_kept, is_only_kept=is_kept)


def _relevant(all_uses: Collection[Use]) -> list[Use]:
    """Leaves out the uses that say nothing of how a yes is told from a no."""
    uses = [use for use in all_uses if use.kind not in _ONLY_ABOUT_A_YES]
    if any(use.kind == "detects_no" and use.path for use in uses):  # by `approved` or `decision`
        uses = [use for use in uses if use.path[:1] in [(), ("approved",), ("decision",)]]

    used_paths = {use.path for use in uses}
    relevant = []
    for use in uses:
        if use.kind != "contains":
            relevant.append(use)
        elif (*use.path, use.detail) not in used_paths:
            # `"yes" in answer` looks for a word, since the code uses no key of that name.
            relevant.append(replace(use, kind="compared"))
    return relevant


def _looks_for_a_yes(use: Use) -> bool:
    """Returns True for `reply["confirm"] is True`, but not for `reply["cancel"] is True`."""
    if use.kind != "compared" or not means_yes(use.detail):
        return False
    if use.path and normalized(use.detail) == "true":
        return names_a_yes(use.path[-1])
    return True


def _part_for_an_option(uses: Collection[Use]) -> dict[KeyPath, str]:
    """Returns where in the answer to put a chosen option, in the form of `Reading.fields`.

    Code that reads `answer["choice"]` gives `{("choice",): "string"}`, and code that reads no key
    gives `{(): "string"}`. The result is empty if the code wants a verdict.
    """
    compared = {use.path for use in uses if use.kind == "compared"}
    verdict_keys = {
        use.path for use in uses if use.kind == "verdict_key" or use.tests_a_verdict_key
    }
    used_paths = list(dict.fromkeys(use.path for use in uses if use.path))
    containers = {path[:-1] for path in used_paths}
    leaves = [path for path in used_paths if path not in containers]
    candidates = [path for path in leaves if path in compared or path not in verdict_keys]
    if ("approved",) in used_paths or (used_paths and not candidates):
        return {}
    if ("decision",) in verdict_keys - compared:
        return {}

    def likelihood(path: KeyPath) -> tuple[bool, bool]:
        key = str(path[-1]).lower()
        names_a_choice = any(word in key for word in _CHOICE_WORDS)
        return names_a_choice, path in compared

    likeliest = max(candidates, key=likelihood, default=())
    return {likeliest: "string"}


def _content_fields(uses: Collection[Use]) -> dict[KeyPath, str]:
    """Returns the JSON type of each part that is content, or nothing if it may be a decision."""
    if _may_be_a_decision(uses):
        return {}
    fields: dict[KeyPath, str] = {}
    for json_type in _TYPES_WIDEST_FIRST:  # so the narrowest that the code asks for stays
        for use in uses:
            if use.kind == "content" and use.detail == json_type:
                fields[use.path] = json_type
    for use in uses:
        if use.kind == "string_method":
            fields[use.path] = "string"
    if len(fields) > 1:  # the whole may be put into an error message beside its parts
        return {path: json_type for path, json_type in fields.items() if len(path) == 1}
    return fields


def _may_be_a_decision(uses: Collection[Use]) -> bool:
    """Returns whether the code may take the answer as a yes or a no, and not only as content."""
    kinds = {use.kind for use in uses}
    if "verdict_key" in kinds:
        return True
    if not kinds & {*DETECTING_KINDS, "compared", "tested"}:
        return False
    # A tested answer is content only where the test asks again, or a verdict would raise.
    only_validates = "content" in kinds and bool(kinds & {"in_loop", "string_method"})
    looks_for_a_no = any(means_no(use.detail) for use in uses if use.kind == "compared")
    return looks_for_a_no or not only_validates
