"""The kinds of message that Sayso sends to Slack or to a webhook, with one class for each.

A message is queued first, and is rendered later from the database's rows for its gate and run. Its
body holds only what those rows may no longer say by then, such as the error of a run that has since
been retried. So some bodies have no fields.

A body is stored as JSON under its `kind`: a new field needs a default, and no old one may change.
"""

from dataclasses import dataclass, field
from typing import ClassVar, Literal, NotRequired, TypedDict

from sayso.domain.gate import Remark
from sayso.domain.run import RunStatus
from sayso.domain.values import JsonObject

Cause = Remark | Literal["declined", "stopped"]
"""Why a run was cancelled. A `Remark` is a gate's own reason, such as "timed_out"."""


@dataclass(frozen=True)
class Card:
    """A card asks a gate's question, and later shows its verdict and its ending."""

    kind: ClassVar = "card"
    one_of_several: bool = False
    """Whether other gates of its run have been open beside it."""


@dataclass(frozen=True)
class Reminder:
    """A gate has waited for its rule's `remind_after`."""

    kind: ClassVar = "reminded"


@dataclass(frozen=True)
class Escalation:
    """More people may now decide a gate."""

    kind: ClassVar = "escalated"


@dataclass(frozen=True)
class VoteNote:
    """Someone has written a note with an approval that did not yet meet the quorum."""

    kind: ClassVar = "seconded"
    by: str
    text: str


@dataclass(frozen=True)
class TicketChanged:
    """A ticket has new text since its gate opened."""

    kind: ClassVar = "ticket_changed"
    text: str
    is_follow_up: bool = False


@dataclass(frozen=True)
class ToolFailed:
    """An approved tool call has come back with an error."""

    kind: ClassVar = "tool_failed"


@dataclass(frozen=True)
class Bypassed:
    """The graph has gone on without asking a gate's question again."""

    kind: ClassVar = "bypassed"


@dataclass(frozen=True)
class Swallowed:
    """A node has caught its own `interrupt()`, so that nobody was asked."""

    kind: ClassVar = "swallowed"
    node: str


@dataclass(frozen=True)
class Outcome:
    """A run's turn has ended."""

    kind: ClassVar = "outcome"
    status: RunStatus
    text: str | None
    error: str | None
    action: Literal["done", "failed", "not_done"] = "done"
    """What the agent says became of the action."""
    by: str | None = None
    """Who cancelled it."""
    cause: Cause | None = None
    at_work: bool = False
    """Whether a step was at work when it was cancelled."""


@dataclass(frozen=True)
class Answer(Outcome):
    """An answer is an outcome, as it is told in the chat that started the run."""

    kind: ClassVar = "answer"


@dataclass(frozen=True)
class Failure:
    """A run has failed. This message has Retry and Give up."""

    kind: ClassVar = "failure"
    error: str
    number: int
    """The run's count of failures, so that the Retry on an old notice does nothing."""
    closed: Literal["retried", "cancelled"] | None = None
    by: str | None = None
    """Who pressed Retry or Give up."""
    ended: bool = False
    """Whether the run has since finished."""


@dataclass(frozen=True)
class GraphNotice:
    """A graph that handles tickets has something to tell the team."""

    kind: ClassVar = "graph_notice"
    title: str
    text: str


@dataclass(frozen=True)
class Conversation:
    """This stands for a person's own message, which a chat's replies go under. It is never sent."""

    kind: ClassVar = "conversation"


@dataclass(frozen=True)
class ChatNotice:
    """A person's message has started a run, or could not."""

    kind: ClassVar = "chat_notice"
    notice: str
    """A key that chooses the words, such as "started", "not_member" or "too_fast"."""
    unread: list[str] = field(default_factory=list)
    """The names of the message's parts that the agent was not given."""


@dataclass(frozen=True)
class Asking:
    """A chat is told that people in another channel are being asked."""

    kind: ClassVar = "asking"


@dataclass(frozen=True)
class RulePaused:
    """A rule has stopped approving, because a person overruled it. This message has Resume.

    That happens in a spot check: a gate that the rule would approve, but that gets a card anyway.
    """

    kind: ClassVar = "rule_paused"
    rule: str
    by: str
    was_edited: bool
    """Whether the person edited the action, rather than refusing it."""
    resumed: bool = False
    resumed_by: str | None = None


class Backlog(TypedDict):
    """A backlog is the digest's part about one channel: what waits there, and what has failed."""

    channel: str
    waiting: int
    """How many gates are pending."""
    oldest: str | None
    """When the oldest of them opened, in ISO format."""
    stale: int
    """How many of them have waited for longer than `SAYSO_STALE_AFTER`."""
    gates: list[str]
    """The ids of the oldest stale gates."""
    failed: int
    runs: list[str]
    """The ids of a few of the `failed` runs."""
    unreported: NotRequired[int]
    """How many runs are at work outside Sayso, and are overdue with their outcome."""
    unreported_runs: NotRequired[list[str]]


def count_needing_a_look(backlog: Backlog) -> int:
    """Returns how many stale gates, failed runs and runs with no outcome it counts."""
    return backlog["stale"] + backlog["failed"] + backlog.get("unreported", 0)


class LastDay(TypedDict):
    """These are the figures of the 24 hours before a digest."""

    verdicts: dict[str, int]
    """The counts of the verdicts that came from neither a rule nor an allowance."""
    ungated: int
    """How many runs finished their turn without any gate."""
    by_allowance: NotRequired[int]


class RuleDay(TypedDict):
    """This is what one rule has decided since the last digest."""

    name: str
    approved: int
    rejected: int
    left: list[str]
    """How much is left of each of its limits, in words."""
    paused: bool


@dataclass(frozen=True)
class Digest:
    """The digest is the daily message that lists what waits."""

    kind: ClassVar = "digest"
    at: str
    parts: list[Backlog]
    last_day: LastDay
    graph_line: str | None = None
    """A line that a graph adds about its own day."""
    rules: list[RuleDay] = field(default_factory=list)


@dataclass(frozen=True)
class Event:
    """An event goes to the webhook. Its payload is fixed, so every attempt sends the same."""

    kind: ClassVar = "event"
    payload: JsonObject = field(default_factory=dict)
    failures: int = 0
    due: float = 0
    """When the next attempt may be made, in seconds since the epoch."""


AboutGate = Reminder | Escalation | VoteNote | TicketChanged | ToolFailed | Bypassed
"""These are said in the thread of a gate's card."""
InChat = ChatNotice | Asking | Answer
Body = (
    Card
    | AboutGate
    | InChat
    | Outcome
    | Failure
    | Swallowed
    | RulePaused
    | GraphNotice
    | Conversation
    | Digest
    | Event
)
