"""Defines what Sayso needs of a runner, which executes an agent from one pause to the next.

`runners/hosted/` runs a graph in this process, and `runners/remote/` drives one on an Agent Server.
`advance.py` calls them. An attempt is one such call, and ends in a report: Paused, Finished, Failed
or Stopped. A runner raises RetryLater to have its background job run again later.
"""

from collections.abc import Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Protocol, TypeVar

from sayso.domain.gate import Gate
from sayso.domain.report import Report
from sayso.domain.run import Run, Start
from sayso.domain.values import Json
from sayso.errors import RetryLater

Lock = TypeVar("Lock")
"""Whatever a runner's `lock` yields, which is handed back to its `advance`."""


@dataclass(frozen=True)
class Attempt:
    """What a runner is given for one attempt at a run."""

    run: Run
    start: Start
    """The input, context and config with which the run's turn began."""
    gates: list[Gate]
    """The gates whose pause the run is not known to have left, with any verdicts that they have."""
    may_resume: Callable[[list[Gate]], Awaitable[bool]]
    """To be awaited before a pause's verdicts are sent. If it returns False, they must not be."""
    save_checkpoint: Callable[[str], Awaitable[None]]
    """Stores the run's `checkpoint` at once, for what must be known even if no report follows."""
    should_stop: Callable[[], bool]
    """Once this is true, the runner stops as soon as it safely can, and raises RetryLater."""
    must_stop: Callable[[], bool]
    """Once this is true too, it stops even where going on later will repeat a part of a step."""


class Requeue(RetryLater):
    """The run has stopped safely between two steps.

    Any other RetryLater counts towards the limit on repeating a step.
    """


class Runner(Protocol[Lock]):
    """Takes runs forward, in jobs. Its `RunnerKind` says how it differs from other runners."""

    @property
    def lock(self) -> Callable[[str], AbstractAsyncContextManager[Lock]]:
        """Locks a run by its thread id, or raises RetryLater if another replica holds the lock."""

    async def advance(self, attempt: Attempt, lock: Lock) -> Report:
        """Takes the run as far as it goes with the attempt's verdicts.

        An error in the agent is returned as a Failed report. Only RetryLater and Unavailable, which
        means an outage, are raised.
        """

    async def state(self, run: Run, start: Start) -> Json:
        """Returns the graph's current values."""
