"""A report says where an attempt has left a run: paused, finished, failed or stopped.

An attempt is one go at carrying a run on, by the runner for its way in: a hosted graph, an Agent
Server or HTTP. Every runner ends with one of these four reports, so the code that records them is
shared. A pause is one call of `interrupt()`, and is named here by its id.
"""

from dataclasses import dataclass, field
from typing import Literal

from sayso.domain.gate import Remark
from sayso.domain.question import Question


@dataclass(frozen=True)
class Observed:
    """These are the things that a runner has seen during an attempt, however that ended."""

    resumed: set[str] = field(default_factory=set)
    """The pauses that were sent their verdicts."""
    answered_elsewhere: set[str] = field(default_factory=set)
    """The pauses that were answered or removed outside Sayso."""
    tool_results: dict[str, str | None] = field(default_factory=dict)
    """The tool calls that have come back, each with its error if it failed."""
    swallowed: list[str] = field(default_factory=list)
    """The nodes that caught an `interrupt()` of their own, so that nobody was asked."""
    secrets: set[str] = field(default_factory=set, repr=False)
    """The values that were hidden on the run's cards, which its outcome or errors may quote."""


@dataclass(frozen=True)
class Paused:
    """The agent waits for verdicts."""

    questions: dict[str, list[Question]]
    """The questions of each pause."""
    checkpoint: str | None = None
    """The runner's own name for the point that the run has reached."""
    request: str = ""
    """Names the input that the agent is working on, if others than Sayso can give it one."""
    observed: Observed = field(default_factory=Observed)


@dataclass(frozen=True)
class Finished:
    """The agent has come to the end of its turn."""

    outcome: str
    action: Literal["done", "failed", "not_done"] = "done"
    """What the agent says became of the action. The run is done all the same."""
    checkpoint: str | None = None
    observed: Observed = field(default_factory=Observed)


@dataclass(frozen=True)
class Failed:
    """The agent cannot go on until a person has looked."""

    error: str
    retryable: bool = True
    asking: set[str] | None = None
    """The pauses that still wait, if that is known."""
    checkpoint: str | None = None
    observed: Observed = field(default_factory=Observed)


@dataclass(frozen=True)
class Stopped:
    """The run must end: the agent cannot be given a no, or its LangGraph thread is gone."""

    pauses: set[str]
    cause: Remark
    """Why, such as "unheard" for a no that the agent has no way to receive."""
    observed: Observed = field(default_factory=Observed)


Report = Paused | Finished | Failed | Stopped
