"""A run is one piece of an agent's work. Its status changes only through the functions here.

Each new input to a run starts a turn. A runner, such as the one for hosted graphs, carries a run on
in attempts. Each attempt ends with a report that the run has paused, finished, failed or stopped,
unless its process dies first. The functions return a changed copy, and raise `Conflict` if `MOVES`
does not allow the change.
"""

from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any, Literal

from sayso.domain.identifiers import public_id
from sayso.domain.rules import Audience, Case
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import Json, JsonObject
from sayso.errors import Conflict

RunStatus = Literal["queued", "running", "waiting", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Start:
    """A start is what a run's current turn began with. All is None once the run is erased."""

    input: Json = None
    context: JsonObject | None = None
    config: JsonObject | None = None


@dataclass(frozen=True)
class Run:
    """A run is what Sayso knows of one `thread_id`, whichever way it came in."""

    thread_id: str
    graph: str
    """The graph's name or, for an approval, its source."""
    created_at: datetime
    updated_at: datetime
    status: RunStatus = "queued"
    requested_by: str | None = None
    outcome: str | None = None
    error: str | None = None
    conversation: str | None = None
    """The Slack channel whose message started this turn, if one did."""

    runner: RunnerKind = field(kw_only=True)
    group: str | None = None
    """The piece of work that its caller says it is a part of.

    The runs of a group share one lock, and rules see their gates as those of one run.
    """
    claim: str | None = None
    """The key that its caller sent on using its yes over HTTP. A yes can be claimed only once."""
    turn: int = 1
    rounds: int = 0
    """How often it has paused with new questions, since this turn began or was last retried."""
    rule_rounds: int = 0
    """In how many of those rounds rules decided every question."""
    attempt: int = 0
    """The number of its latest attempt, which is the only one that may report."""
    working_since: datetime | None = None
    """When it last went from queued to running."""
    failures: int = 0
    """Numbers its failure notices, so that the Retry on an old one does nothing."""
    retryable: bool = True
    unreported: int = 0
    """How many attempts in a row ended with no report, as when a process dies."""
    stalls: int = 0
    """How many of those attempts ended at the step that it is at now."""
    progress: str | None = None
    """The runner's own name for that step."""

    has_follow_up: bool = False
    """Whether input arrived while it was at work, and is kept for its next turn."""

    checkpoint: str | None = None
    """The runner's own name for the point at which it last paused or finished."""

    # Where its failure is announced, and who sees it listed and may retry it.
    channel: str = ""
    rule: str = ""
    escalated: bool = False

    @property
    def public_id(self) -> str:
        """Returns its id, as people and programs know it."""
        return public_id(self.thread_id)

    @property
    def audience(self) -> Audience:
        """Returns the key for who may retry it: its rule's name, and whether that has escalated."""
        return Audience(self.rule, self.escalated)

    @property
    def case(self) -> Case:
        """Returns what rules are matched against while it has no gate."""
        return Case(self.graph, requested_by=self.requested_by)

    @property
    def ended(self) -> bool:
        return self.status in ("done", "cancelled")


MOVES: dict[str, tuple[set[RunStatus], RunStatus]] = {
    "begin_attempt": ({"queued", "running"}, "running"),  # running, if the last attempt died
    "pause": ({"running"}, "waiting"),
    "requeue": ({"running"}, "queued"),  # between two steps, because its server is stopping
    "wake": ({"waiting"}, "queued"),
    "finish": ({"running"}, "done"),
    "fail": ({"queued", "running"}, "failed"),
    "retry": ({"failed"}, "queued"),
    "cancel": ({"queued", "running", "waiting", "failed"}, "cancelled"),
    "next_turn": ({"done"}, "queued"),
    "follow_up": ({"waiting", "done", "cancelled"}, "queued"),
    "adopt": ({"done", "cancelled", "failed"}, "queued"),  # its thread was carried on elsewhere
}
"""Every change of a run's status: the statuses that it may start from, and where it leads."""


def can(run: Run, move: str) -> bool:
    """Returns whether the run's status allows one of the `MOVES`."""
    allowed_from, _ = MOVES[move]
    return run.status in allowed_from


def begin_attempt(run: Run, now: datetime) -> Run:
    """Starts an attempt. The counts of dead attempts are reset, unless the last one died too."""
    if run.status == "queued":
        run = replace(run, unreported=0, stalls=0, progress=None, working_since=None)
    run = replace(run, working_since=run.working_since or now)
    return _move(run, "begin_attempt", attempt=run.attempt + 1)


def cut_short(run: Run, progress: str | None) -> Run:
    """Counts an attempt that ended with no report, having got as far as `progress`."""
    stalls = run.stalls + 1 if progress == run.progress else 1
    return replace(run, unreported=run.unreported + 1, stalls=stalls, progress=progress)


def requeue(run: Run) -> Run:
    return _move(run, "requeue")


def pause(run: Run, checkpoint: str | None, *, asked_more: bool) -> Run:
    """Leaves the run waiting. `asked_more` says that it has new questions, which is a new round."""
    rounds = run.rounds + 1 if asked_more else run.rounds
    return _move(run, "pause", checkpoint=checkpoint, rounds=rounds)


def wake(run: Run) -> Run:
    """Queues a waiting run, so that its runner takes it up again."""
    return _move(run, "wake")


def finish(run: Run, outcome: str, error: str | None, checkpoint: str | None) -> Run:
    return _move(run, "finish", outcome=outcome, error=error, checkpoint=checkpoint)


def fail(run: Run, error: str, *, retryable: bool) -> Run:
    return _move(run, "fail", error=error, retryable=retryable, failures=run.failures + 1)


def retry(run: Run) -> Run:
    if not run.retryable:
        raise Conflict("This run cannot be retried.")
    return _move(run, "retry", error=None, rounds=0, rule_rounds=0)


def cancel(run: Run) -> Run:
    return _move(run, "cancel", "so there is nothing left to cancel")


def next_turn(run: Run, requested_by: str | None, conversation: str | None = None) -> Run:
    # Given new input, LangGraph would silently drop a question that is still waiting.
    run = _move(run, "next_turn", "and only one that is done takes new input")
    return _new_turn(run, requested_by=requested_by, conversation=conversation)


def follow_up(run: Run) -> Run:
    """Starts a turn for the input that arrived while the run was at work."""
    return _new_turn(_move(run, "follow_up"), has_follow_up=False)


def adopt(run: Run) -> Run:
    """Starts a turn for a thread that someone has carried on outside Sayso."""
    return _new_turn(_move(run, "adopt"), requested_by=None, conversation=None)


def _new_turn(run: Run, **changes: Any) -> Run:
    return replace(
        run, turn=run.turn + 1, outcome=None, error=None, rounds=0, rule_rounds=0, **changes
    )


def _move(run: Run, move: str, why_not: str = "which does not allow that", **changes: Any) -> Run:
    if not can(run, move):
        raise Conflict(f"This run is {run.status}, {why_not}.")
    _, new_status = MOVES[move]
    return replace(run, status=new_status, **changes)
