"""What the use cases need of whatever carries a run on."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeVar

from sayso.domain.gate import Gate, Remark
from sayso.domain.question import Question
from sayso.domain.run import Run, Start
from sayso.errors import RetryLater

Lock = TypeVar("Lock")


@dataclass(frozen=True)
class Attempt:
    run: Run
    start: Start
    gates: list[Gate]
    """Those whose pause the run is not known to have left, with any verdicts that they have."""
    may_resume: Callable[[list[Gate]], Awaitable[bool]]
    """To be awaited before a pause's verdicts are sent. If it returns False, they must not be."""
    save_checkpoint: Callable[[str], Awaitable[None]]
    """Stores the run's `checkpoint` at once, for what must be known even if no report follows."""
    should_stop: Callable[[], bool]
    """Once this is true, the runner stops as soon as it safely can, and raises RetryLater."""
    must_stop: Callable[[], bool]
    """Once this is true too, it stops even where going on later will repeat a part of a step."""


class SetAside(RetryLater):
    """The run has stopped between two steps. Any other RetryLater counts as an attempt at one."""


@dataclass(frozen=True)
class Report:
    """A report says where an attempt left the run: paused, finished, failed or stopped."""

    questions: dict[str, list[Question]] = field(default_factory=dict)
    """By pause."""
    outcome: str | None = None
    outcome_is_failure: bool = False
    """Whether the outcome says that the approved action failed. The run is done all the same."""
    error: str | None = None
    retryable: bool = True
    asking: set[str] | None = None
    """The pauses that still wait, if that is known."""
    resumed: set[str] = field(default_factory=set)
    tool_results: dict[str, str | None] = field(default_factory=dict)
    """The tool calls that have come back, each with its error if it failed."""
    secrets: set[str] = field(default_factory=set, repr=False)
    """The values that were hidden on its cards, which its outcome or errors may quote."""
    checkpoint: str | None = None
    unheard: dict[str, Remark] = field(default_factory=dict)
    """The pauses whose no cannot be given to the graph, and why. The run must stop."""
    swallowed: list[str] = field(default_factory=list)
    """The nodes that caught an `interrupt()` of their own, so that nobody was asked."""
    answered_elsewhere: set[str] = field(default_factory=set)
    """The pauses that another of the thread's users has answered or removed."""
    deleted: bool = False
    """Whether another of the thread's users has deleted it."""


class Runner(Protocol[Lock]):
    @property
    def lock(self) -> Callable[[str], AbstractAsyncContextManager[Lock]]:
        """Keeps every other replica off a thread, or raises RetryLater if one is on it."""

    async def advance(self, attempt: Attempt, lock: Lock) -> Report:
        """Takes the run as far as it goes with the attempt's verdicts.

        The run's own failure is reported. Only RetryLater and Unavailable are raised.
        """

    async def state(self, run: Run, start: Start) -> Any:
        """Returns the graph's current values."""
