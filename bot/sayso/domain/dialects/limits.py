"""Refuses a pause that would take too much processor time to turn into cards.

A pause is one call of `interrupt()`, whose payload may come from a model or an HTTP caller. Each
check raises SaysoError if the pause is past its limit.
"""

from collections.abc import Iterator, Sequence, Sized

from sayso.domain.question import Question
from sayso.domain.schemas import Schema
from sayso.domain.values import Json
from sayso.errors import SaysoError

_MAX_QUESTIONS = 1000
_MAX_BATCH_SIZE = 5_000_000
"""The most characters in all the questions of one pause, if it has several."""
_MAX_BRANCH_VISITS = 1_000_000
"""The most that a union's branches, times the values and `$ref`s that may use it, can come to."""


def check_count(requests: Sized) -> None:
    if len(requests) > _MAX_QUESTIONS:
        raise SaysoError(f"It asks more than {_MAX_QUESTIONS:,} questions.")


def check_batch_size(asked: Sequence[Question]) -> None:
    """Refuses a large batch, which a small payload can make: each question copies its schema."""
    if len(asked) == 1:
        return
    size = 0
    for question in asked:
        size += len(repr(question))
        if size > _MAX_BATCH_SIZE:
            raise SaysoError(
                f"The interrupt's questions come to over {_MAX_BATCH_SIZE:,} characters, "
                "counting each one's schema."
            )


def check_branches(schema: Schema, args: Json) -> None:
    """Refuses a JSON Schema whose widest `anyOf` or `oneOf` would be read too many times.

    Every branch of such a union may be read for each value in `args`, and for each `$ref`.
    """
    if not schema:
        return
    objects = [part for part in _parts(schema) if isinstance(part, dict)]
    unions = [part.get("anyOf") or part.get("oneOf") for part in objects]
    widest = max((len(union) for union in unions if isinstance(union, Sized)), default=0)
    references = [part for part in objects if "$ref" in part]
    value_count = sum(1 for _ in _parts(args))
    uses = len(references) + value_count
    if widest * uses > _MAX_BRANCH_VISITS:
        raise SaysoError(
            f"The schema has a union of {widest:,} branches, and {uses:,} values and $refs. "
            f"Their product may be {_MAX_BRANCH_VISITS:,} at most."
        )


def _parts(value: Json) -> Iterator[Json]:
    """Yields the value, and each value at any depth within it."""
    waiting = [value]
    while waiting:
        part = waiting.pop()
        yield part
        if isinstance(part, dict):
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
