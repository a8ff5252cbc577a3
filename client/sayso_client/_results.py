"""Defines the verdict that `Client.ask` returns, and the errors that the client may raise."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """A verdict is true for a yes, and false for a rejection, a response or an expiry."""

    id: str
    """The approval's id, which `report` takes."""
    status: Literal["approved", "rejected", "responded", "expired"]
    args: dict[str, Any]
    """Act on these arguments, because a reviewer may have edited them."""
    approver: str | None
    """The Slack id of the person who decided, if a person did."""
    approvers: list[str]
    """The Slack ids of those who said yes, since a rule may need several."""
    note: str | None
    """What the reviewer wrote. If the status is "responded", this is their answer."""
    gate_id: str
    """The gate's id is the same whenever the approval is read, so use it as an idempotency key."""
    rule: str | None = None
    """The name of the rule that decided it, or None if no rule did."""

    def __bool__(self) -> bool:
        return self.status == "approved"


class SaysoError(Exception):
    """Every error of this package is one of these."""


class Refused(SaysoError):
    """The server refused the request, and `status` is its HTTP status."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message, status)  # both, so that the error can be pickled
        self.status = status

    def __str__(self) -> str:
        return str(self.args[0])


class TimedOut(SaysoError):
    """No verdict came within the timeout."""


class Withdrawn(SaysoError):
    """The card was withdrawn before anyone decided it."""


class Spent(SaysoError):
    """An earlier call has taken the yes, so its action may have run already."""


class Stopped(SaysoError):
    """The graph stays paused, because it has no way to receive `verdict`."""

    def __init__(self, verdict: Verdict) -> None:
        super().__init__(verdict)
        self.verdict = verdict

    def __str__(self) -> str:
        return (
            f"The approval {self.verdict.id} is {self.verdict.status}, and Sayso has no value to "
            "resume the graph with, so it stays paused."
        )
