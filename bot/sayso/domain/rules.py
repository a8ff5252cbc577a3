"""Rules: where a gate's card goes, who may decide it, and by when."""

import re
from collections.abc import Sequence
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
"""As an approver: the full members of our workspace who are in the card's channel."""

_PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]+)?")


def _channel(given: str) -> str:
    if not re.fullmatch(r"[CG][A-Z0-9_]+", given.strip()):
        raise ValueError(
            f"{given!r} is not a channel id such as C0123ABCD. In Slack, click the channel's name: "
            "the id is at the foot of the About tab"
        )
    return given.strip()


def _approvers(given: tuple[str, ...]) -> tuple[str, ...]:
    names = [EVERYONE if each.strip().lower() == EVERYONE else each.strip() for each in given]
    if not names:
        raise ValueError("is empty, so nobody could decide")
    for name in names:
        if name != EVERYONE and not re.fullmatch(r"[UWS][A-Z0-9_]+", name):
            raise ValueError(
                f'{name!r} is not a user id (U0123ABCD), a group id (S0123ABCD) or "channel". '
                "In Slack, open the profile or group, then ⋮ and Copy member ID or Copy group ID"
            )
    return tuple(dict.fromkeys(names))


ChannelId = Annotated[str, AfterValidator(_channel)]
Approvers = Annotated[tuple[str, ...], AfterValidator(_approvers)]


def is_user(approver: str) -> bool:
    return approver.startswith(("U", "W"))


class Rule(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: str
    graph: str | None = None
    action: str | None = None
    above: dict[str, Decimal] = Field(default_factory=dict)
    channel: ChannelId
    approvers: Approvers
    quorum: int = Field(1, ge=1, le=20)
    remind_after: PositiveDuration | None = None
    escalate_after: PositiveDuration | None = None
    escalate_to: Approvers = ()
    expire_after: PositiveDuration | None = None

    @model_validator(mode="after")
    def _can_be_met(self) -> Self:
        people = {*self.approvers, *self.escalate_to}
        if all(map(is_user, people)) and len(people) < self.quorum:
            raise ValueError(f"quorum: needs {self.quorum} people, but names {len(people)}")
        if bool(self.escalate_after) != bool(self.escalate_to):
            raise ValueError("escalate_after and escalate_to: give both or neither")
        for key in ("remind_after", "escalate_after"):
            if self.expire_after and (after := getattr(self, key)) and after >= self.expire_after:
                raise ValueError(f"{key}: must be shorter than expire_after")
        return self

    def matches(self, graph: str, action: str | None, args: dict[str, Any]) -> bool:
        return (
            self.graph in (None, graph)
            # Actions are not known at start-up, so a slip in letter case could not be reported.
            and (self.action is None or self.action.strip().casefold() == (action or "").casefold())
            and all(_is_above(args.get(name), limit) for name, limit in self.above.items())
        )


def _is_above(value: Any, limit: Decimal) -> bool:
    """Returns True unless the value is plainly a number within the limit."""
    plain = type(value) in (int, float) or _PLAIN_NUMBER.fullmatch(str(value).strip())
    if not plain:
        return True
    number = Decimal(str(value))
    return not number.is_finite() or number > limit


Answers = dict[str, Any] | Literal["text", "verdict"]


class Audience(NamedTuple):
    """An audience is the people who may decide under a rule, before or after it escalates."""

    rule: str
    escalated: bool = False


@dataclass(frozen=True)
class Policy:
    default: Rule
    """From the settings. Its name is empty."""
    rules: tuple[Rule, ...] = ()
    answers: dict[tuple[str, str | None], Answers] = field(default_factory=dict)
    """By graph and gate. Those for all of a graph's gates have None for a gate."""
    sources: dict[str, Source] = field(default_factory=dict)
    remote_graphs: dict[str, RemoteGraph] = field(default_factory=dict)
    strict_answers: bool = False

    def answers_for(self, graph: str, names: Sequence[str]) -> Answers | None:
        """Returns the `answers` of the first of `names` that has any, or else those of the
        graph."""
        keys = ((graph, name) for name in [*names, None])
        return next((self.answers[key] for key in keys if key in self.answers), None)

    def reading(self, found: Reading, answers: Answers | None) -> Reading:
        """Returns the reading to go by, given the one that was `found` in the code."""
        if answers == "verdict":
            return Reading("verdict")
        if answers == "text":
            texts = dict.fromkeys(found.fields, "string") if found.kind == "content" else None
            return Reading("content", fields=texts or {(): "string"})
        return (
            replace(found, kind="other")
            if found.kind == "unknown" and self.strict_answers
            else found
        )

    def match(self, graph: str, action: str | None, *readings: dict[str, Any]) -> Rule:
        """Returns the first rule that matches any of these versions of the arguments."""
        found = (r for r in self.rules for args in readings if r.matches(graph, action, args))
        return next(found, self.default)

    def named(self, name: str) -> Rule:
        return next((rule for rule in self.rules if rule.name == name), self.default)

    def approvers(self, audience: Audience) -> tuple[str, ...]:
        rule = self.named(audience.rule)
        if rule.name != audience.rule:
            return ()  # its rule is gone, and the default's people may never have seen it
        added = rule.escalate_to if audience.escalated else ()
        return tuple(dict.fromkeys(rule.approvers + added))

    @cached_property
    def version(self) -> str:
        """Returns a fingerprint that each gate keeps, to find those that other rules routed."""
        return fingerprint([self.default, self.rules])
