"""A graph that tests for values of its own, which `answers` in the rules file names."""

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
    given = [each for each in both if each in pause.answers]
    return [replace(own.question(pause), decisions=given, listed=both, hears_note=False)]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    assert pause.answers is not None
    return pause.answers["approve" if verdicts[0] else "reject"]
