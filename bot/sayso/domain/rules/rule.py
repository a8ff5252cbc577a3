"""Defines one `[[rule]]` of the rules file: its keys, which go together, and what it matches.

`docs/reference/rules.md` explains each key. A rule sees a gate as a `Case`: its graph, action,
arguments and requester.

A doubt is a sentence that says why a rule could not be checked, such as a missing argument. The
methods that return `bool | str` give True, False or a doubt.
"""

from decimal import Decimal
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from sayso.domain import commands
from sayso.domain.conditions import compile_condition
from sayso.domain.durations import PositiveDuration
from sayso.domain.masking import has_mask
from sayso.domain.rules.approvers import EVERYONE, REQUESTER, Approvers, ChannelId, is_user
from sayso.domain.rules.case import Case, OtherGates, action_key, as_number, same_action
from sayso.domain.values import JsonObject, fingerprint

_ONLY_WITH = {
    "commands": "approve",
    "max_total": "approve",
    "max_count": "approve",
    "per": "approve",
    "spot_check": "approve",
    "note": "reject",
}
"""The keys that need a certain `decide`, each with that value."""


def _checked_condition(source: str) -> str:
    compile_condition(source)
    return source


def _checked_patterns(patterns: tuple[str, ...]) -> tuple[str, ...]:
    if not patterns:
        raise ValueError("is empty, so no command could match")
    for pattern in patterns:
        commands.parse_pattern(pattern)
    return patterns


class Match(NamedTuple):
    """A match says whether a rule applies to a case, and why that is in doubt, if it is."""

    applies: bool
    doubt: str = ""


def _lower_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


class Rule(BaseModel):
    """A rule says which gates it is for, and either who decides them or what its verdict is."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    graph: str | None = None
    action: str | None = None
    above: dict[str, Decimal] = Field(default_factory=dict)
    total_above: dict[str, Decimal] = Field(default_factory=dict)
    channel: ChannelId
    approvers: Approvers
    quorum: int = Field(1, ge=1, le=20)
    remind_after: PositiveDuration | None = None
    escalate_after: PositiveDuration | None = None
    escalate_to: Approvers = ()
    expire_after: PositiveDuration | None = None
    allow_for_run: bool = False
    at_most_once: bool = False
    when: Annotated[str, AfterValidator(_checked_condition)] | None = None
    decide: Annotated[Literal["ask", "approve", "reject"], BeforeValidator(_lower_case)] = "ask"
    commands: Annotated[tuple[str, ...], AfterValidator(_checked_patterns)] | None = None
    max_total: dict[str, Annotated[Decimal, Field(gt=0)]] = Field(default_factory=dict)
    max_count: int | None = Field(None, ge=1, strict=True)
    per: PositiveDuration | None = None
    spot_check: float = Field(0.0, ge=0, le=1, strict=True)
    note: str | None = Field(None, max_length=2000)

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        people = {*self.approvers, *self.escalate_to}
        has_no_group = all(is_user(name) or name == REQUESTER for name in people)
        if has_no_group and len(people) < self.quorum:
            raise ValueError(f"quorum: needs {self.quorum} people, but names {len(people)}")
        if bool(self.escalate_after) != bool(self.escalate_to):
            raise ValueError("escalate_after and escalate_to: give both or neither")
        for key in ("remind_after", "escalate_after"):
            after = getattr(self, key)
            if after and self.expire_after and after >= self.expire_after:
                raise ValueError(f"{key}: must be shorter than expire_after")
        return self

    @model_validator(mode="after")
    def _keys_suit_its_verdict(self) -> Self:
        for key, verdict in _ONLY_WITH.items():
            if getattr(self, key) and self.decide != verdict:
                raise ValueError(f'{key}: is only for a rule with decide = "{verdict}"')
        has_limit = bool(self.max_total or self.max_count)
        if has_limit and not self.per:
            raise ValueError('per: max_total and max_count need a period, such as per = "24h"')
        if self.per and not has_limit:
            raise ValueError("per: needs max_total or max_count")
        if self.decide != "approve":
            return self
        if not (self.graph or action_key(self.action)):
            raise ValueError("decide: a rule that approves must name a graph or an action")
        for key in ("above", "total_above"):
            if getattr(self, key):
                raise ValueError(
                    f"{key}: matches a value that cannot be read, so a rule that approves may not "
                    "use it. Use when"
                )
        return self

    @cached_property
    def terms(self) -> str:
        """Returns a fingerprint of who decides, by which a rule that was renamed is recognised."""
        return fingerprint([self.channel, self.approvers, self.escalate_to, self.quorum])

    def channel_for(self, requester: str | None, conversation: str | None) -> str:
        """Returns the channel, or the user, to which a card is posted.

        If the requester is an approver, and "channel" is not, the card goes to `conversation`, the
        Slack channel in which they asked, or else to them as a direct message.
        """
        if requester and REQUESTER in self.approvers and EVERYONE not in self.approvers:
            return conversation or requester
        return self.channel

    @cached_property
    def result_key(self) -> str:
        """Returns the key under which a gate stores this rule's `result`, in `Case.known`.

        Only `when` and `commands` go into it, so a stored result outlasts a change of other keys.
        """
        return fingerprint([self.when, self.commands])

    @property
    def reads_arguments(self) -> bool:
        return bool(self.above or self.total_above or self.when or self.commands)

    def is_for(self, case: Case) -> bool:
        """Returns whether it could match the case, given the right arguments."""
        fits_graph = self.graph in (None, case.graph)
        # Letter case is ignored: actions are not known at start-up, so a slip would go unreported.
        fits_action = self.action is None or same_action(self.action, case.action)
        has_someone_to_ask = bool(case.requested_by) or self.approvers != (REQUESTER,)
        return fits_graph and fits_action and has_someone_to_ask

    def matches(self, case: Case) -> bool:
        return self.match(case).applies

    def match(self, case: Case) -> Match:
        """Returns whether the rule applies to the case, with any doubt.

        In doubt, a rule that approves does not apply, and any other rule does.
        """
        if not self.is_for(case):
            return Match(applies=False)
        # The variants are versions of the arguments, where a form's field shares a name with one.
        results = [self._all_conditions_hold(args, case) for args in case.variants]
        doubts = [result for result in results if isinstance(result, str)]
        if doubts:
            return Match(applies=self.decide != "approve", doubt=doubts[0])
        if self.decide == "approve":
            return Match(applies=bool(results) and all(results))
        return Match(applies=any(results))

    def result(self, args: JsonObject, case: Case) -> bool | str:
        """Returns whether its `commands` and `when` hold of these arguments, or else a doubt."""
        if not (self.when or self.commands):
            return True
        # A stored result was worked out before masking, so it is better than a new one.
        if self.result_key in case.known and _is_same(args, case.variants[0]):
            return case.known[self.result_key]
        args = case.beside | args  # the payload's other keys count as arguments too
        if self.commands:
            command = args.get("command")
            if case.masked and has_mask(command):
                return "Part of the command is masked."
            if not commands.is_allowed(command, self.commands):
                return False
        if not self.when:
            return True
        variables = {
            "args": args,
            "action": case.action,
            "graph": case.graph,
            "requested_by": case.requested_by,
        }
        return compile_condition(self.when).evaluate(variables, masked=case.masked)

    def _all_conditions_hold(self, args: JsonObject, case: Case) -> bool | str:
        """Returns whether all of the rule's conditions hold of these arguments, or else a doubt."""
        exceeded = self._limits_exceeded(args, case.others)
        if exceeded is False:
            return False
        result = self.result(args, case)
        # A number that cannot be read counts as over the limit for a rule that asks. A rule that
        # rejects would be guessing, so it gives the doubt.
        if result is True and self.decide == "reject":
            return exceeded
        return result

    def _limits_exceeded(self, args: JsonObject, others: OtherGates) -> bool | str:
        """Returns whether each value and total is over its limit, or a doubt if it may be."""
        exceeded: bool | str = True
        for name, limit in self.above.items():
            number = as_number(args.get(name))
            if number is None:
                exceeded = f"The argument {name} is missing, or is not plainly a number."
            elif number <= limit:
                return False
        for name, limit in self.total_above.items():
            own = as_number(args.get(name))
            rest = others(name)
            if own is None or rest is None:
                exceeded = f"The total of {name} includes a value that is not plainly a number."
            # A negative value must not make room for the others.
            elif max(own, Decimal(0)) + rest <= limit:
                return False
        return exceeded


def _is_same(first: JsonObject, second: JsonObject) -> bool:
    # To Python, though not to a condition, 1 and True are equal.
    return first is second or fingerprint(first) == fingerprint(second)
