"""Reads and answers the pauses of a graph for which the rules file gives literal `answers`.

With `answers = { approve = "yes", reject = "no" }`, Approve resumes the graph with "yes", and
Reject with "no". If `reject` is left out, a no cancels the run.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sayso import Verdict
from sayso.domain.dialects import own
from sayso.domain.question import Decision, Pause, Question


def read(pause: Pause) -> list[Question] | None:
    """Returns the pause's one question, or None if the rules file gives it no literal `answers`."""
    if pause.answers is None:
        return None
    # A literal has no room for an edit, a response or a note.
    both: list[Decision] = ["approve", "reject"]
    decisions = [decision for decision in both if decision in pause.answers]
    # `own.question` reads the payload. The fingerprint uses `listed`, so adding or removing
    # `reject` does not make this a different question.
    return [replace(own.question(pause), decisions=decisions, listed=both, hears_note=False)]


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> Any:
    assert pause.answers is not None
    return pause.answers["approve" if verdicts[0] else "reject"]
