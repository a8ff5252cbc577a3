"""A gate is one question that a paused run asks, with all that has become of it.

Its parts are small frozen values: who asked (`Origin`), what the rules say (`Routing`), what people
did (`Edit`, `Vote`, `GateVerdict`), and what the agent did afterwards (`Result`).
"""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal, Self

from sayso import Declined, Verdict
from sayso.domain.edited_titles import edited_title
from sayso.domain.identifiers import public_id
from sayso.domain.masking import mask, redact
from sayso.domain.question import Decision, Question
from sayso.domain.rules import Audience
from sayso.domain.values import JsonObject

GateStatus = Literal["pending", "approved", "rejected", "responded", "expired", "withdrawn"]
Remark = Literal[
    "cancelled",  # its run was cancelled before the agent got a verdict
    "timed_out",  # its caller's timeout passed first
    "changed",  # the agent asks something else now
    "unstable",  # the agent has changed its question for a second time
    "unaccepted",  # the agent refused the answer, and asks again
    "bypassed",  # the agent went on without asking again
    "unheard",  # the agent has no way to receive its no
    "elsewhere",  # someone else answered or deleted its thread
    "followed_up",  # newer input has arrived, which its card does not show
    "cut_short",  # its run was cancelled after the agent may have got the yes
    "not_done",  # the agent says that it did not carry out the action
    "partly_done",  # the agent says that it did not carry out one of several actions
    "unreported",  # the agent took the yes, and said that it will report nothing
]
"""A remark says why a verdict did not take effect in the usual way. The spellings are stored."""


@dataclass(frozen=True)
class Origin:
    """An origin says who wanted the action, and as part of what."""

    requested_by: str | None = None
    earlier_requesters: tuple[str, ...] = ()
    """The others who have given input to the same run. The agent may be acting on their words."""
    conversation: str | None = None
    """The Slack channel in which its requester is talking to the agent."""
    group: str | None = None
    """The group of its run, if that has one."""
    request: str = ""
    """The agent's own name for the input that it is working on, where Sayso did not send that."""
    deadline: datetime | None = None
    """When its caller stops waiting."""


@dataclass(frozen=True)
class Routing:
    """A routing is what the rules say of a gate. It stays as it is once the gate is decided."""

    policy: str = ""
    """The `version` of the policy that routed it."""
    rule: str = ""
    terms: str = ""
    """A fingerprint of its rule's channel, approvers and quorum. See `Rule.terms`."""
    at_most_once: bool = False
    """Whether its rule forbids a second attempt at the action."""
    channel: str = ""
    """Where its card is: a channel, or the user who decides it in a direct message."""
    copied_to: tuple[str, ...] = ()
    """The users and channels that have a copy, because its approvers there cannot see the card."""
    reminded: bool = False
    escalated: bool = False
    due_at: datetime | None = None
    """When its next reminder, escalation, expiry or timeout falls due."""
    doubt: str = ""
    """Why its rule, or an earlier one in the file, could not be checked."""
    referral: str = ""
    """Why a rule that can decide by itself has left this gate to people, such as a limit."""
    spot_check: str | None = None
    """A fingerprint of its request, if its rule would approve it but it gets a card as a sample."""
    known: dict[str, bool | str] | None = None
    """The results of rules' conditions on the real arguments, which may be stored only masked."""


@dataclass(frozen=True)
class Edit:
    """An edit holds the arguments that reviewers have changed."""

    values: JsonObject = field(default_factory=dict)
    by: str | None = None
    revision: int = 0
    """Counts edits. A click names the revision that it saw."""


@dataclass(frozen=True)
class Vote:
    """A vote is one person's yes. `votes.py` says for how long it counts."""

    user: str
    revision: int
    terms: str
    """A fingerprint of who could decide when it was cast. See `Rule.terms`."""
    groups: tuple[str, ...] | None
    """The groups and the channel that could decide when it was cast.

    It is empty if the rule named this person, and None in older formats, which did not keep it.
    """
    source: Literal["click", "allowance"] = "click"
    allowed_at: datetime | None = None
    """When this person pressed "Allow for this run", unless that has been revoked."""


@dataclass(frozen=True)
class GateVerdict:
    """A gate's verdict says how it was settled. An expiry is a rejection by nobody."""

    decision: Decision
    by: str | None
    at: datetime
    note: str | None = None
    rule: str | None = None
    """The rule that gave it, where no person did."""


@dataclass(frozen=True)
class Result:
    """A result holds what is known of a gate after its verdict. `ending.py` puts it in words."""

    phase: Literal["asked", "handed", "closed"] = "asked"
    """The agent waits for the verdict ("asked"), may have got it ("handed"), or has moved on."""
    remark: Remark | None = None
    ran: bool = False
    """Whether the approved action is known to have come back without an error."""
    error: str | None = None
    """What the approved action came back with, if it failed."""
    retried: bool = False
    """Whether its run has been retried since it was asked."""
    turn_ended: Literal["cancelled", "finished_anyway", "replaced"] | None = None
    """How its turn ended, if not by finishing. The run forgets that when its next turn starts."""


@dataclass(frozen=True)
class Gate:
    """A gate is changed only by the functions in `transitions.py`, apart from its `result`."""

    id: str
    thread_id: str
    turn: int
    graph: str
    interrupt_id: str
    """The id of its pause: the call of `interrupt()` that asked it, perhaps with other gates."""
    question: Question
    created_at: datetime
    origin: Origin = Origin()
    number: int = 0
    """The database numbers gates in the order in which they open."""

    status: GateStatus = "pending"
    routing: Routing = Routing()
    edit: Edit = field(default_factory=Edit)
    votes: tuple[Vote, ...] = ()
    verdict: GateVerdict | None = None
    result: Result = Result()

    def with_routing(self, **changes: Any) -> Self:
        return replace(self, routing=replace(self.routing, **changes))

    def with_result(self, **changes: Any) -> Self:
        return replace(self, result=replace(self.result, **changes))

    @property
    def public_id(self) -> str:
        """Returns its run's id, as people and programs know it."""
        return public_id(self.thread_id)

    @property
    def pending(self) -> bool:
        return self.status == "pending"

    @property
    def declined(self) -> bool:
        """Returns whether its verdict is any kind of no."""
        return self.status in ("rejected", "responded", "expired")

    @property
    def decision(self) -> Decision | None:
        return self.verdict.decision if self.verdict else None

    @property
    def decided_by(self) -> str | None:
        return self.verdict.by if self.verdict else None

    @property
    def decided_by_rule(self) -> str | None:
        return self.verdict.rule if self.verdict else None

    @property
    def has_card(self) -> bool:
        return self.decided_by_rule is None

    @property
    def requested_by(self) -> str | None:
        return self.origin.requested_by

    @property
    def requesters(self) -> set[str]:
        """Returns the people who may not approve it, unless its rule trusts the requester."""
        return {user for user in (self.requested_by, *self.origin.earlier_requesters) if user}

    @property
    def rule(self) -> str:
        return self.routing.rule

    @property
    def channel(self) -> str:
        return self.routing.channel

    @property
    def places(self) -> tuple[str, ...]:
        """Returns each channel and user that has its card."""
        return (self.channel, *self.routing.copied_to) if self.has_card else ()

    @property
    def audience(self) -> Audience:
        """Returns the key for who may decide it: its rule's name, and whether it has escalated."""
        return Audience(self.rule, self.routing.escalated)

    @property
    def approvers(self) -> list[str]:
        """Returns the people who have said yes so far, and not all those who may."""
        return [vote.user for vote in self.votes]

    @property
    def allowed_by(self) -> list[str]:
        """Returns the voters whose yes is an "Allow for this run" that has not been revoked."""
        return [vote.user for vote in self.votes if vote.allowed_at]

    @property
    def by_allowance(self) -> bool:
        """Returns whether one of its votes came from "Allow for this run" on an earlier gate."""
        return any(vote.source == "allowance" for vote in self.votes)

    @property
    def args(self) -> JsonObject:
        """Returns the arguments with the reviewers' edits applied."""
        return self.question.args | self.edit.values

    @property
    def shown_edits(self) -> JsonObject:
        """Returns the edits with any credential that a reviewer typed hidden."""
        masked: JsonObject = mask(self.edit.values, self.question.schema)
        return masked

    @property
    def shown_args(self) -> JsonObject:
        return self.question.args | self.shown_edits

    @property
    def shown_note(self) -> str | None:
        """Returns the verdict's note with any credential hidden. The agent gets it as typed."""
        note = self.verdict.note if self.verdict else None
        return redact(note) if note else note

    @property
    def action_values(self) -> JsonObject:
        """Returns all that a yes allows, as the card shows it."""
        return self.question.fixed_values | self.shown_args

    @property
    def title(self) -> str:
        """Returns the question or, after an edit, a title that gives the new values.

        The question may quote a value that the edit has replaced, as "Refund $120?" does.
        """
        question = self.question
        edits = self.edit.values
        if not edits:
            return question.text
        replaced = [question.args[name] for name in edits if name in question.args]
        if question.form and all(isinstance(value, str | bool) for value in replaced):
            return question.text
        return edited_title(question, self.shown_edits)

    @property
    def has_unsent_verdict(self) -> bool:
        """Returns whether it has a verdict that its agent still waits for."""
        return self.verdict is not None and self.result.phase == "asked"

    @property
    def cancels_run(self) -> bool:
        """Returns whether it was answered with a no that its graph has no way to receive."""
        return self.decision == "reject" and "reject" not in self.question.decisions

    def verdict_for_agent(self, args: JsonObject) -> Verdict:
        """Returns a decided gate's verdict in its public form, as `sayso.ask()` returns it."""
        assert self.verdict is not None
        approved = self.status == "approved"
        verdict_class = Verdict if approved else Declined
        return verdict_class(
            approved=approved,
            decision=self.verdict.decision,
            approver=self.verdict.by,
            approvers=self.approvers if approved else [],
            note=self.verdict.note,
            reason=self.verdict.note,
            args=args,
            gate_id=self.id,
            rule=self.verdict.rule,
        )


GateChange = tuple[Gate, Gate]
"""A gate as it was, and as it is to be saved."""


def last_decided(gates: list[Gate]) -> Gate | None:
    """Returns the gate with the latest verdict or, if none has one, the latest gate."""

    def recency(gate: Gate) -> tuple[bool, datetime, int]:
        at = gate.verdict.at if gate.verdict else gate.created_at
        return gate.verdict is not None, at, gate.number

    return max(gates, key=recency, default=None)
