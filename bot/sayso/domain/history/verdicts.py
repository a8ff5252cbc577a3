"""Pairs a verdict that people gave with the gate as rules would have seen it, which is a `Case`.

Replaying a rules file and suggesting rules both work from these pairs.
"""

from dataclasses import replace
from typing import Literal, NamedTuple, Self

from sayso.domain.gate import Edit, Gate, GateVerdict
from sayso.domain.question import Decision
from sayso.domain.rules import Case
from sayso.domain.totals import Totals
from sayso.domain.values import JsonObject

Outcome = Literal["approved", "edited", "rejected"]

_OUTCOMES: dict[Decision, Outcome] = {
    "approve": "approved",
    "edit": "edited",
    "reject": "rejected",
    "respond": "rejected",  # an answer in words does not let the action run
}


class PastVerdict(NamedTuple):
    """A past verdict is a gate that a person decided, with its arguments as they were asked."""

    gate: Gate
    verdict: GateVerdict
    case: Case

    @classmethod
    def of(cls, gate: Gate) -> Self:
        """Returns the pair for a decided gate, without its edits, since a rule decides first."""
        assert gate.verdict is not None
        # An empty `Totals` leaves out the run's other gates. Stored arguments may have masks.
        as_asked = Totals().case(replace(gate, edit=Edit()))
        return cls(gate, gate.verdict, as_asked._replace(masked=True))

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES[self.verdict.decision]

    @property
    def args(self) -> JsonObject:
        """Returns the action's arguments as the agent asked them, with credentials masked."""
        return self.case.variants[0]

    @property
    def is_yes_or_no(self) -> bool:
        """Returns False for a gate that wanted text or a choice, which no rule decides."""
        question = self.gate.question
        return not question.form and "approve" in question.decisions
