"""The dialect of a graph that tests for values of its own, which `answers` in the rules name."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso import Verdict
from sayso.domain.dialects import own
from sayso.domain.question import Decision, Pause, Question


def read(pause: Pause) -> list[Question] | None:
    if pause.answers is None:
        return None
    # A literal has no room for an edit, a response or a note.
    both: list[Decision] = ["approve", "reject"]
    decisions = [decision for decision in both if decision in pause.answers]
    return [replace(own.question(pause), decisions=decisions, listed=both, hears_note=False)]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    assert pause.answers is not None
    return pause.answers["approve" if verdicts[0] else "reject"]
