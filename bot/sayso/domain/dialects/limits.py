"""Refuses a pause that would take too much processor time to turn into cards.

A pause is one call of `interrupt()`, whose payload may come from a model or an HTTP caller. It asks
one question or a batch of them, such as one for each tool call, and each question becomes a gate.
Each check raises SaysoError if the pause is past its limit.
"""

from collections.abc import Iterator, Sequence, Sized

from sayso.domain.question import Question
from sayso.domain.schemas import Schema
from sayso.domain.values import Json
from sayso.errors import SaysoError

_MAX_QUESTIONS = 1000  # in one pause
_MAX_BATCH_SIZE = 5_000_000
"""The most characters in all the questions of one pause, if it has several."""
_MAX_BRANCH_VISITS = 1_000_000
"""The limit on this product: (branches of the widest union) * (values in the arguments + `$ref`s).

A union is a schema's `anyOf` or `oneOf`, and its branches are the alternatives that it lists.
"""


def check_count(questions: Sized) -> None:
    """Refuses too many questions. They are only counted, so they need not be parsed yet."""
    if len(questions) > _MAX_QUESTIONS:
        raise SaysoError(f"It asks more than {_MAX_QUESTIONS:,} questions.")


def check_batch_size(questions: Sequence[Question]) -> None:
    """Refuses a large batch, which a small payload can make: each question copies its schema."""
    if len(questions) == 1:
        return  # nothing is copied, and `showable.py` limits the size of each question
    size = 0
    for question in questions:
        size += len(repr(question))
        if size > _MAX_BATCH_SIZE:
            raise SaysoError(
                f"The interrupt's questions come to over {_MAX_BATCH_SIZE:,} characters, "
                "counting each one's schema."
            )


def check_branches(schema: Schema, args: Json) -> None:
    """Refuses a JSON Schema whose widest `anyOf` or `oneOf` would be read too many times.

    To mask the action's arguments, `args`, and to build their Edit form, Sayso looks up each value
    in the schema. It may then read every branch of a union once for each value, and once for each
    `$ref` that leads to the union.
    """
    if not schema:
        return
    subschemas = [value for value in _nested_values(schema) if isinstance(value, dict)]
    unions = [subschema.get(keyword) for subschema in subschemas for keyword in ("anyOf", "oneOf")]
    widest = max((len(union) for union in unions if isinstance(union, Sized)), default=0)
    references = [subschema for subschema in subschemas if "$ref" in subschema]
    value_count = sum(1 for _ in _nested_values(args))
    uses = len(references) + value_count
    if widest * uses > _MAX_BRANCH_VISITS:
        raise SaysoError(
            f"The schema has a union of {widest:,} branches, and {uses:,} values and $refs. "
            f"Their product may be {_MAX_BRANCH_VISITS:,} at most."
        )


def _nested_values(value: Json) -> Iterator[Json]:
    """Yields the value, and each value at any depth within it."""
    waiting = [value]
    while waiting:
        part = waiting.pop()
        yield part
        if isinstance(part, dict):
            waiting += part.values()
        elif isinstance(part, list):
            waiting += part
