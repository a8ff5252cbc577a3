"""Describes how the ways of running an agent differ, so that other code need not test for each.

A runner carries a run on. There are three kinds: for a hosted graph, for a graph on an Agent
Server, and for a program that asks over HTTP. `runners/kinds.py` has the `RunnerKind` of each.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import timedelta


@dataclass(frozen=True, eq=False)
class RunnerKind:
    """A runner kind answers each question that depends on how a run came in."""

    name: str
    """The name that is stored with each run."""
    job: str | None
    """The kind of job that carries a run on, or None if the run's caller does that."""
    queue: str | None
    """The queue of that job."""
    runs_here: bool
    """Whether its steps run in Sayso's process, with their checkpoints in Sayso's database.

    Only then can Sayso stop the agent, and only then does a crash of Sayso cut a step short.
    """
    undeliverable_no: str
    """What a card says of Reject when the agent has no way to receive a no."""
    new_thread_id: Callable[[], str]
    allowance_lasts: timedelta | None = None
    """The longest that "Allow for this run" lasts, where Sayso cannot see the end of a turn."""
    caveats: Mapping[str, str] = field(default_factory=dict)
    """The keys of a rule that it cannot honour in full, each with the reason."""

    @property
    def reports_itself(self) -> bool:
        """Returns whether the agent fetches its verdicts, and reports its outcome, over HTTP."""
        return self.job is None
