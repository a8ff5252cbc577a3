"""A run: one graph working on one thread."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from sayso.gates.rules import Audience

RunStatus = Literal["queued", "running", "waiting", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Start:
    """What a run's current turn was started with. All of it is None once the run is erased."""

    input: Any = None
    context: dict[str, Any] | None = None
    config: dict[str, Any] | None = None


@dataclass(frozen=True)
class Run:
    thread_id: str
    graph: str
    created_at: datetime
    updated_at: datetime
    status: RunStatus = "queued"
    requested_by: str | None = None
    outcome: str | None = None
    error: str | None = None

    turn: int = 1
    rounds: int = 0
    """How often it has paused with new questions, since this turn began or was last retried."""
    attempt: int = 0
    """Counts the times a worker took it up. Only the latest may report back."""
    failures: int = 0
    """Numbers its failure notices, so that the Retry on an old one does nothing."""
    retryable: bool = True

    checkpoint: str | None = None
    """Where it last paused or finished."""
    turn_checkpoint: str | None = None
    """Where the turn before this one finished."""

    # Where its last failure was announced, and who may retry it.
    channel: str = ""
    rule: str = ""
    escalated: bool = False

    @property
    def audience(self) -> Audience:
        return Audience(self.rule, self.escalated)

    @property
    def ended(self) -> bool:
        return self.status in ("done", "cancelled")
