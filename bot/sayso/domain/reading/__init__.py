"""Reads a graph's source to learn what a plain `interrupt()` may safely be answered with.

An `interrupt()` is plain if neither its payload nor a schema says what the answer should be. It
returns whatever it is sent. Sayso's no is a `Declined`, and code can mistake that for a yes:

    if interrupt("Refund?"):          # tells them apart, since `Declined` is false
        refund()
    if interrupt("Refund?") != "no":  # would take `Declined` for a yes
        refund()

So a no is sent only when every use of the answer is known to be right for it. Any other use, even
one that nobody has thought of, makes a no cancel the run.

Start at `dataflow.read`. It has `flow.py` list each `Use` of the answer, `conclusion.py` sum them
up as one `Reading`, and `guesses.py` add what is uncertain about a yes. This file has those two
types, and the words that mean yes and no.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from sayso.domain.values import Json

KeyPath = tuple[str | int, ...]
"""The keys that lead from the answer to one part of it. The whole answer's path is empty."""

# If code compares the answer with several of these words, the earliest here is sent as the yes.
YES_WORDS = (
    *("approve", "approved", "accept", "accepted", "yes", "y", "confirm", "confirmed"),
    *("ok", "okay", "proceed", "continue", "allow", "allowed", "go", "lgtm", "true"),
)
REJECT_WORDS = ("reject", "rejected", "deny", "denied", "decline", "declined")
NO_WORDS = (*REJECT_WORDS, "no", "n", "cancel", "abort", "stop", "false")

# What code can do with the answer ("it"). A response is a reviewer's text in place of the action,
# and counts as a no.
UseKind = Literal[
    "detects_no",  # a branch that a yes and every no take differently
    "detects_reject",  # the same, except that a response would take the branch of a yes
    "verdict_key",  # reads a verdict's key, such as `note`, without telling a yes from a no
    "compared",  # it is compared with the literal in `detail`
    "contains",  # the literal in `detail` is looked for among its keys, or in its text
    "tested",  # any other branch on it
    "validated",  # a check of its type, its length or its range
    "replaced",  # something else takes its place when it is false
    "string_method",  # a method such as `lower` is called on it, which a verdict does not have
    "content",  # put into text or passed on as text, or as the JSON type in `detail`
    "escaped",  # passed, just as it is, to code that cannot be read
    "escaped_inside",  # the same, as part of something else
    "in_loop",  # the question is asked again until the answer will do
    "read",  # one of its keys is looked up
    "iterated",  # taken as a collection, or looked into by a key that is not known
    "searched",  # its text is looked into
    "kept",  # stored in the state
]
DETECTING_KINDS = frozenset({"detects_no", "detects_reject"})


@dataclass(frozen=True)
class Use:
    """A use is one thing that the code does with the answer, or with the part at `path`.

    `answer["choice"] == "yes"` is `Use("compared", ("choice",), "yes")`.
    """

    kind: UseKind
    path: KeyPath = ()
    detail: Any = None

    @property
    def tests_a_verdict_key(self) -> bool:
        """Returns whether it tells a no by `approved` or `decision`, and not by truth."""
        if self.kind == "verdict_key":
            return bool(self.detail == "reject")
        return self.kind in DETECTING_KINDS and bool(self.path)


@dataclass(frozen=True)
class Reading:
    """A reading says what kind of answer the code after one `interrupt()` expects."""

    kind: Literal[
        "verdict",  # it tells a `Verdict` from `Declined`
        "word",  # it compares the answer with a word for yes
        "content",  # it uses the answer as text or as a number
        "other",  # it is none of those, so a no cannot be sent
        "unknown",  # the answer goes to code that cannot be read
    ]
    word: Json = None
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
    """Whether the code detects a no only by `if answer:`, which may be a test for an empty text."""
    ignores_value: bool = False
    """Whether any answer that is true has the same effect."""
    is_only_kept: bool = False
    """Whether it is stored in the state, where no code is seen to read it."""


def names_a_yes(key: str | int) -> bool:
    """Returns True for a key such as "confirmed" or "is_ok"."""
    return means_yes(str(key).removeprefix("is_"))


def word_starting_with(start: object) -> object:
    """Returns the word for yes that `start` abbreviates ("appr" gives "approve"), or else
    `start`."""
    if not isinstance(start, str) or len(start) <= 2 or means_yes(start):
        return start
    for word in YES_WORDS:
        if word.startswith(start):
            return word
    return start


def means_yes(word: object) -> bool:
    return isinstance(word, str | bool) and normalized(word) in YES_WORDS


def means_no(word: object, among: Collection[str] = NO_WORDS) -> bool:
    return isinstance(word, str | bool) and normalized(word) in among


def shaped(path: KeyPath, value: Json) -> Json:
    """Returns the smallest answer with `value` at `path`: `("choice",)` gives
    `{"choice": value}`."""
    for key in reversed(path):
        value = {key: value} if isinstance(key, str) else [value]
    return value


def normalized(word: str | bool) -> str:
    return str(word).strip().lower()
