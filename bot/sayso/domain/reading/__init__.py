"""How a graph reads the result of a plain `interrupt()`, which decides what it may be sent.

`dataflow.py` lists what the code does with that result. A no is sent only when every one of those
uses is known to be right for it, so a use that nobody has thought of cancels the run.
"""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal

KeyPath = tuple[str | int, ...]
"""The keys that lead from the answer to one part of it. The whole answer's path is empty."""

# Where code compares with several, the earliest here is the one that is sent.
YES_WORDS = (
    *("approve", "approved", "accept", "accepted", "yes", "y", "confirm", "confirmed"),
    *("ok", "okay", "proceed", "continue", "allow", "allowed", "go", "lgtm", "true"),
)
REJECT_WORDS = ("reject", "rejected", "deny", "denied", "decline", "declined")
NO_WORDS = (*REJECT_WORDS, "no", "n", "cancel", "abort", "stop", "false")

UseKind = Literal[
    "hears",  # a branch that a yes and every no take differently
    "hears_reject",  # the same, except that a response would take the branch of a yes
    "verdict_key",  # reads a key that tells a yes from a no in no reliable way, such as `note`
    "compared",  # with `detail`, a literal
    "contains",  # `detail`, a literal, as one of its keys or as part of its text
    "tested",  # any other branch on it
    "validated",  # a check of its type, its length or its range
    "replaced",  # something else takes its place when it is false
    "string_method",
    "content",  # put into text or passed on as text, or as the JSON type in `detail`
    "escaped",  # handed, just as it is, to code that cannot be read
    "escaped_inside",  # the same, as part of something else
    "in_loop",  # the question is asked again until the answer will do
    "read",  # one of its keys is looked up
    "iterated",  # taken as a collection, or looked into by a key that is not known
    "searched",  # its text is looked into
    "kept",  # stored in the state
]
_ONLY_ABOUT_A_YES = ("read", "iterated", "searched", "kept")
_CHOICE_WORDS = ("choice", "chosen", "option", "select", "value", "answer")


@dataclass(frozen=True)
class Use:
    kind: UseKind
    path: KeyPath = ()
    detail: Any = None

    @property
    def tests_a_verdict_key(self) -> bool:
        """Returns whether it tells a no by `approved` or `decision`, and not by truth."""
        lists_reject = (self.kind, self.detail) == ("verdict_key", "reject")
        return lists_reject or (bool(self.path) and self.kind in ("hears", "hears_reject"))


@dataclass(frozen=True)
class Reading:
    kind: Literal["verdict", "word", "content", "other", "unknown"]
    word: Any = None
    """For "word": the value that means yes, in the shape that the code expects."""
    fields: dict[KeyPath, str] = field(default_factory=dict)
    """For "content": the JSON type of each part of the answer that is used. For the other kinds:
    the part that takes one of the payload's options, if any can."""
    hears_response: bool = True
    """For "verdict": whether the code takes a response for a no, as it does a rejection."""
    guess: str = ""
    """A sentence that says why the yes is a guess, or nothing if the code is known to take it."""
    option_guess: str = ""
    """The same, for when one of the payload's options is sent."""
    keys: tuple[str | int, ...] = ()
    """The keys of the answer that the code reads."""
    by_truth: bool = False
    """Whether only its truth is seen to tell a no, as it would tell an empty text."""
    ignores_value: bool = False
    """Whether any answer that is true has the same effect."""
    is_only_kept: bool = False
    """Whether it is stored in the state, where no code is seen to read it."""


def conclude(all_uses: Collection[Use]) -> Reading:
    uses = _relevant(all_uses)
    kinds = {use.kind for use in uses}
    if words := [use for use in uses if _looks_for_a_yes(use)]:
        best = min(words, key=lambda use: YES_WORDS.index(_plain(use.detail)))
        return Reading("word", word=shaped(best.path, best.detail), fields={best.path: "string"})

    choice = _part_for_an_option(all_uses)
    heard = kinds & {"hears", "hears_reject"}
    by_truth = bool(heard) and not any(use.tests_a_verdict_key for use in uses)
    found = Reading("other", fields=choice, by_truth=by_truth and "compared" not in kinds)
    if not kinds <= {*heard, "verdict_key", "escaped", "escaped_inside", "in_loop"}:
        fields = _content(uses)
        return Reading("content", fields=fields) if fields else found
    if "escaped" in kinds or ("escaped_inside" in kinds and not heard):
        return replace(found, kind="unknown")
    if heard:
        return replace(
            found, kind="verdict", hears_response="hears" in heard, ignores_value=by_truth
        )
    is_kept = any(use.kind == "kept" for use in all_uses)
    return replace(found, ignores_value=not is_kept, is_only_kept=is_kept)


def _relevant(uses: Collection[Use]) -> list[Use]:
    """Leaves out the uses that say nothing of how a yes is told from a no."""
    uses = [use for use in uses if use.kind not in _ONLY_ABOUT_A_YES]
    if any(use.kind == "hears" and use.path for use in uses):  # by `approved` or `decision`
        uses = [use for use in uses if use.path[:1] in [(), ("approved",), ("decision",)]]
    keys = {use.path for use in uses}
    return [
        replace(use, kind="compared") if use.kind == "contains" else use
        for use in uses
        if use.kind != "contains" or (*use.path, use.detail) not in keys
    ]


def _looks_for_a_yes(use: Use) -> bool:
    """Returns True for `reply["confirm"] is True`, but not for `reply["cancel"] is True`."""
    is_flag = use.path and _plain(use.detail) == "true"
    return (
        use.kind == "compared"
        and means_yes(use.detail)
        and (not is_flag or names_a_yes(use.path[-1]))
    )


def names_a_yes(key: str | int) -> bool:
    return means_yes(str(key).removeprefix("is_"))


def word_starting_with(start: Any) -> Any:
    """Returns the word for yes that `start` abbreviates, or else `start`."""
    may_be = isinstance(start, str) and len(start) > 2 and not means_yes(start)
    return next((word for word in YES_WORDS if may_be and word.startswith(start)), start)


def means_yes(word: Any) -> bool:
    return isinstance(word, str | bool) and _plain(word) in YES_WORDS


def means_no(word: Any, among: Collection[str] = NO_WORDS) -> bool:
    return isinstance(word, str | bool) and _plain(word) in among


def shaped(path: KeyPath, value: Any) -> Any:
    """Returns the smallest answer that has `value` at `path`."""
    for key in reversed(path):
        value = {key: value} if isinstance(key, str) else [value]
    return value


def _plain(word: str | bool) -> str:
    return str(word).strip().lower()


def _part_for_an_option(uses: Collection[Use]) -> dict[KeyPath, str]:
    """Returns the likeliest part to take an option, or nothing if the code wants a verdict."""
    compared = {use.path for use in uses if use.kind == "compared"}
    verdict_keys = {
        use.path for use in uses if use.kind == "verdict_key" or use.tests_a_verdict_key
    }
    read = list(dict.fromkeys(use.path for use in uses if use.path))
    leaves = [path for path in read if not any(other[:-1] == path for other in read)]
    parts = [path for path in leaves if path in compared or path not in verdict_keys]
    if ("approved",) in read or (read and not parts):
        return {}
    if ("decision",) in verdict_keys - compared:
        return {}

    def likelihood(path: KeyPath) -> tuple[bool, bool]:
        return any(word in str(path[-1]).lower() for word in _CHOICE_WORDS), path in compared

    return {max(parts, key=likelihood, default=()): "string"}


def _content(uses: Collection[Use]) -> dict[KeyPath, str]:
    """Returns the parts that are content, or nothing if the answer is, or may be, a decision."""
    kinds = {use.kind for use in uses}
    if kinds & {"hears", "hears_reject", "compared", "tested"}:
        # A tested answer is content only where the test asks again, or a verdict would raise.
        validates = "content" in kinds and kinds & {"in_loop", "string_method"}
        if not validates or any(means_no(use.detail) for use in uses if use.kind == "compared"):
            return {}
    if "verdict_key" in kinds:
        return {}
    fields = {
        use.path: kind
        for kind in ("string", "number", "integer")  # the narrowest type that the code asks for
        for use in uses
        if (use.kind, use.detail) == ("content", kind)
    }
    fields |= {use.path: "string" for use in uses if use.kind == "string_method"}
    if len(fields) > 1:  # the whole may be put into an error message beside its parts
        fields = {path: kind for path, kind in fields.items() if len(path) == 1}
    return fields
