"""Rules: where a gate's card goes, who may decide it, and by when."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cached_property
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, model_validator

from sayso.domain.callers import RemoteGraph, Source
from sayso.domain.durations import PositiveDuration
from sayso.domain.reading import Reading
from sayso.domain.values import fingerprint

EVERYONE = "channel"
"""This approver stands for the full members of our workspace who are in the card's channel."""
REQUESTER = "requester"
"""This approver stands for the run's `requested_by`, who may otherwise never approve it."""

Args = dict[str, Any]

_KEYS_SINCE_FORMAT_0001 = ("total_above", "allow_for_run", "at_most_once")
_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")
_LONGEST_NUMBER = 100


def _channel(given: str) -> str:
    if not re.fullmatch(r"[CG][A-Z0-9_]+", given.strip()):
        raise ValueError(
            f"{given!r} is not a channel id such as C0123ABCD. In Slack, click the channel's name: "
            "the id is at the foot of the About tab"
        )
    return given.strip()


def _approvers(given: tuple[str, ...]) -> tuple[str, ...]:
    words = (EVERYONE, REQUESTER)
    names = [word if (word := each.strip().lower()) in words else each.strip() for each in given]
    if not names:
        raise ValueError("is empty, so nobody could decide")
    for name in names:
        if name not in words and not re.fullmatch(r"[UWS][A-Z0-9_]+", name):
            raise ValueError(
                f'{name!r} is not a user id (U0123ABCD), a group id (S0123ABCD), "channel" '
                'or "requester". '
                "In Slack, open the profile or group, then ⋮ and Copy member ID or Copy group ID"
            )
    return tuple(dict.fromkeys(names))


ChannelId = Annotated[str, AfterValidator(_channel)]
Approvers = Annotated[tuple[str, ...], AfterValidator(_approvers)]


def is_user(approver: str) -> bool:
    return approver.startswith(("U", "W"))


def is_direct(channel: str) -> bool:
    """Returns whether a message to this user or channel is a direct message."""
    return is_user(channel) or channel.startswith("D")


class Rule(BaseModel):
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

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        people = {*self.approvers, *self.escalate_to}
        if all(is_user(each) or each == REQUESTER for each in people) and len(people) < self.quorum:
            raise ValueError(f"quorum: needs {self.quorum} people, but names {len(people)}")
        if bool(self.escalate_after) != bool(self.escalate_to):
            raise ValueError("escalate_after and escalate_to: give both or neither")
        for key in ("remind_after", "escalate_after"):
            if self.expire_after and (after := getattr(self, key)) and after >= self.expire_after:
                raise ValueError(f"{key}: must be shorter than expire_after")
        return self

    @cached_property
    def terms(self) -> str:
        """Returns a fingerprint of who decides, by which a rule that was renamed is recognised."""
        return fingerprint([self.channel, self.approvers, self.escalate_to, self.quorum])

    def channel_for(self, requester: str | None, conversation: str | None) -> str:
        """Returns where a card goes. A requester decides where they asked, or else in private."""
        if requester and REQUESTER in self.approvers and EVERYONE not in self.approvers:
            return conversation or requester
        return self.channel

    def matches(self, case: "Case") -> bool:
        return (
            self.graph in (None, case.graph)
            # Actions are not known at start-up, so a slip in letter case could not be reported.
            and (self.action is None or same_action(self.action, case.action))
            and (case.has_requester or self.approvers != (REQUESTER,))
            and any(self._exceeded(args, case.others) for args in case.variants)
        )

    def _exceeded(self, args: Args, others: "OtherGates") -> bool:
        """Returns True unless a value, or a total, is plainly a number within its limit."""
        for name, limit in self.above.items():
            number = as_number(args.get(name))
            if number is not None and number <= limit:
                return False
        for name, limit in self.total_above.items():
            own, rest = as_number(args.get(name)), others(name)
            if own is not None and rest is not None and max(own, Decimal(0)) + rest <= limit:
                return False
        return True


OtherGates = Callable[[str], Decimal | None]
"""Gives an argument's sum over the run's other gates of an action, or None if it is unreadable."""


class Case(NamedTuple):
    """A case is all that rules are matched against."""

    graph: str
    action: str | None = None
    variants: Sequence[Args] = ({},)
    """A rule applies if it matches any of these versions of the arguments."""
    others: OtherGates = lambda _: Decimal(0)
    has_requester: bool = False


def action_key(action: str | None) -> str:
    return (action or "").strip().casefold()


def same_action(one: str | None, other: str | None) -> bool:
    return action_key(one) == action_key(other)


def as_number(value: Any) -> Decimal | None:
    """Returns the value if it is plainly a finite number, or the text of one."""
    text = str(value).strip()
    is_number = type(value) in (int, float) or _PLAIN_NUMBER.fullmatch(text)
    if not is_number or len(text) > _LONGEST_NUMBER:
        return None
    number = Decimal(text)
    return number if number.is_finite() else None


Answers = dict[str, Any] | Literal["text", "verdict"]


class Audience(NamedTuple):
    """An audience is the people who may decide under a rule, before or after it escalates."""

    rule: str
    escalated: bool = False


@dataclass(frozen=True)
class Policy:
    default: Rule
    """The rule that the settings give. Its name is empty."""
    rules: tuple[Rule, ...] = ()
    answers: dict[tuple[str, str | None], Answers] = field(default_factory=dict)
    """The key is a graph's name, and a gate's name or None for all of its gates."""
    sources: dict[str, Source] = field(default_factory=dict)
    remote_graphs: dict[str, RemoteGraph] = field(default_factory=dict)
    strict_answers: bool | Literal["explicit"] = False

    def answers_for(self, graph: str, names: Sequence[str]) -> Answers | None:
        """Returns the `answers` of the first of `names` that has any, or else the graph's."""
        keys = ((graph, name) for name in [*names, None])
        return next((self.answers[key] for key in keys if key in self.answers), None)

    def reading(self, found: Reading, answers: Answers | None) -> Reading:
        """Returns the reading to go by, given the one that was `found` in the code."""
        if answers == "verdict":
            return Reading("verdict")
        if answers == "text":
            texts = dict.fromkeys(found.fields, "string") if found.kind == "content" else None
            return Reading("content", fields=texts or {(): "string"})
        if found.kind == "unknown" and self.strict_answers:
            return replace(found, kind="other")
        if found.kind == "verdict" and found.by_truth and self.strict_answers == "explicit":
            return replace(found, kind="other")
        return found

    def match(self, case: Case) -> Rule:
        return next((rule for rule in self.rules if rule.matches(case)), self.default)

    def has_totals(self, graph: str) -> bool:
        return any(rule.total_above and rule.graph in (None, graph) for rule in self.rules)

    def named(self, name: str) -> Rule:
        return next((rule for rule in self.rules if rule.name == name), self.default)

    def approvers(self, audience: Audience, requester: str | None = None) -> tuple[str, ...]:
        """Returns who may decide. The word "requester" becomes `requester`, or is left out."""
        named = (requester if each == REQUESTER else each for each in self._named_in(audience))
        return tuple(dict.fromkeys(filter(None, named)))

    def trusts_requester(self, audience: Audience) -> bool:
        return REQUESTER in self._named_in(audience)

    def _named_in(self, audience: Audience) -> tuple[str, ...]:
        rule = self.named(audience.rule)
        if rule.name != audience.rule:
            return ()  # its rule is gone, and the default's people may never have seen it
        return rule.approvers + (rule.escalate_to if audience.escalated else ())

    @cached_property
    def version(self) -> str:
        """Returns a fingerprint that each gate keeps, to find those that other rules routed."""

        def keys(rule: Rule) -> dict[str, Any]:
            # A newer key counts only if the rule uses it, so that an upgrade redraws no card.
            return {
                key: value
                for key in Rule.model_fields
                if (value := getattr(rule, key)) or key not in _KEYS_SINCE_FORMAT_0001
            }

        return fingerprint([keys(self.default), list(map(keys, self.rules))])
