"""Counts what a rules file would have decided about past gates, for `sayso rules replay`.

It shows where people decided otherwise, so that a rule that approves or rejects can be judged
before it is put in force.

A `PastVerdict` is a gate that people decided. Its `case` has the facts that rules are matched
against, such as the graph, the action and the arguments. Credentials in those arguments were masked
before they were stored. An edit counts as a disagreement with any rule, since people wanted neither
the action as it was nor a plain no.
"""

from collections import deque
from typing import NamedTuple

from sayso.domain.history.verdicts import Outcome, PastVerdict
from sayso.domain.masking import has_mask
from sayso.domain.rules import Policy, Rule
from sayso.domain.values import shorten, to_text

MAX_EXAMPLES = 100
"""How many disagreements are kept for each rule. Those added last are kept."""


class Disagreement(NamedTuple):
    """A disagreement is a gate that people decided otherwise than a rule would have."""

    day: str
    thread_id: str
    """The run's id as people know it, which is the gate's `public_id`."""
    outcome: Outcome
    by: str | None
    args: str
    note: str


class Tally:
    """A tally holds what people did with the gates that one rule would have decided."""

    def __init__(self, rule: Rule) -> None:
        self.rule = rule
        self.of_its_kind = 0
        """The number of verdicts on the rule's graph and action, whatever their arguments."""
        self.outcomes: dict[Outcome, int] = {"approved": 0, "edited": 0, "rejected": 0}
        self.examples: deque[Disagreement] = deque(maxlen=MAX_EXAMPLES)

    @property
    def gates(self) -> int:
        return sum(self.outcomes.values())

    @property
    def contrary(self) -> dict[Outcome, int]:
        """Returns the counts of the outcomes that differ from the rule's verdict."""
        return {name: number for name, number in self.outcomes.items() if self._is_contrary(name)}

    def add(self, past: PastVerdict) -> None:
        self.outcomes[past.outcome] += 1
        if self._is_contrary(past.outcome):
            example = Disagreement(
                day=past.verdict.at.date().isoformat(),
                thread_id=past.gate.public_id,
                outcome=past.outcome,
                by=past.verdict.by,
                args=shorten(to_text(past.args), 200),
                note=shorten(past.verdict.note or "", 100),
            )
            self.examples.append(example)

    def _is_contrary(self, outcome: Outcome) -> bool:
        outcome_of_rule = "approved" if self.rule.decide == "approve" else "rejected"
        return outcome != outcome_of_rule


class Replay:
    """A replay tries a policy on one past verdict at a time, in constant memory.

    It ignores the rules' limits and spot checks, which send some gates to people all the same. So
    its counts are the most that a rule could have decided.
    """

    def __init__(self, policy: Policy) -> None:
        self.policy = policy
        self.tallies = {rule.name: Tally(rule) for rule in policy.deciding_rules}
        self.verdicts = 0
        self.doubts = 0
        """The number of gates that would go to a person because a rule could not be checked."""
        self.masked_doubts = 0
        """How many of those have masked arguments, whose real values a running rule would see."""
        self.latest_doubt = ""

    def add(self, past: PastVerdict) -> None:
        self.verdicts += 1
        for tally in self.tallies.values():
            if tally.rule.is_for(past.case):
                tally.of_its_kind += 1
        if not past.is_yes_or_no:  # it asked for text or a choice, which no rule can give
            return
        judgement = self.policy.judge(past.case)
        if judgement.may_decide:  # the first rule that matches would give the verdict itself
            self.tallies[judgement.rule.name].add(past)
        elif judgement.doubt:
            self.doubts += 1
            self.latest_doubt = judgement.doubt
            if has_mask(past.args):
                self.masked_doubts += 1
