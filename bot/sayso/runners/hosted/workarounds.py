"""The one place where Sayso reaches into LangGraph's internals.

Four functions here patch LangGraph, and each says why. The patches apply to the whole process, so
those that concern one run find it through a context variable, which `execution.py` sets.
LangGraph's minor version is pinned because of them.

A task is one execution of a node. A drain is a stop between two steps, which a graph makes when its
`RunControl` tells it to.
"""

import sys
from collections.abc import Generator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass
from functools import cache
from typing import Any

from langgraph._internal._constants import CONFIG_KEY_CACHE, PUSH, TASKS
from langgraph.checkpoint.base import Checkpoint
from langgraph.config import get_config
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt import ToolNode
from langgraph.pregel import _runner
from langgraph.pregel._loop import PregelLoop
from langgraph.types import Interrupt, PregelTask, interrupt

from sayso.domain.values import JsonObject
from sayso.runners.chat import conversation

INTERRUPT = "__interrupt__"
"""The key of a stream's update, and the channel of a checkpoint, that holds interrupts."""

# A node that asks would be cached with its verdict, and the next run would get that yes unasked.
# In the config, this turns off the subgraphs' own caches too.
NO_CACHE = {CONFIG_KEY_CACHE: None}


class _NothingToWaitFor:
    """Stands for a future that is already done, whether it is awaited or asked for its result."""

    def result(self) -> None:
        return None

    def __await__(self) -> Generator[Any, None, None]:
        yield from ()


def allow_subgraphs_without_checkpoints() -> None:
    """Keeps a subgraph compiled with checkpointer=False from failing with an AttributeError.

    Under durability="sync", LangGraph 1.3.6 waits after each step for that step's checkpoint. Such
    a subgraph inherits the setting but never starts a checkpoint, so this gives it one to wait for.
    """
    PregelLoop._put_checkpoint_fut = _NothingToWaitFor()  # type: ignore[assignment]


@dataclass(frozen=True)
class Raised:
    """Records one exception that `interrupt()` raised."""

    error: GraphInterrupt
    """Its traceback shows who called `interrupt()`, and where the exception ended."""
    namespace: tuple[str, ...]
    """The tasks that it was raised in, outermost first, each as its name, a colon and its id."""

    @property
    def names(self) -> tuple[str, ...]:
        """Returns the names of the task and nodes that it was raised in, innermost first."""
        return tuple(part.rpartition(":")[0] for part in reversed(self.namespace) if ":" in part)


raised: ContextVar[dict[str, Raised]] = ContextVar("raised")
"""While this is set, each exception that `interrupt()` raises is put into it, by interrupt id."""


@cache
def record_interrupts() -> None:
    """Patches GraphInterrupt so that each one that `interrupt()` makes is put into `raised`.

    Sayso needs its traceback to find the code that asked. A LangChain callback would miss the
    interrupts that a node catches itself.
    """
    initialise = GraphInterrupt.__init__

    def recording(error: GraphInterrupt, interrupts: Sequence[Interrupt] = ()) -> None:
        initialise(error, interrupts)
        record = raised.get(None)
        # LangGraph makes this exception in other places too. Frame 1 is the code that made it.
        if record is not None and sys._getframe(1).f_code is interrupt.__code__:
            parts = get_config()["configurable"]["checkpoint_ns"].split("|")
            record[interrupts[0].id] = Raised(error, tuple(parts))

    GraphInterrupt.__init__ = recording  # type: ignore[assignment]


answering_several = ContextVar("answering_several", default=False)
"""Whether the current resume answers more than one pause."""


@cache
def let_answered_tasks_finish() -> None:
    """Keeps the failure of one task from cancelling others that were answered in the same resume.

    LangGraph cancels a step's other tasks when one fails, and then runs them again on a retry.
    Where several were given a yes at once, that would repeat actions which had not failed.
    """
    should_stop = _runner._should_stop_others

    def unless_answering(*arguments: Any, **options: Any) -> bool:
        return not answering_several.get() and should_stop(*arguments, **options)

    _runner._should_stop_others = unless_answering


@dataclass(frozen=True)
class Place:
    """Identifies a graph or a subgraph that is between two of its steps."""

    namespace: tuple[str, ...]
    """The tasks that it runs inside, outermost first. It is empty for the outermost graph."""
    nodes: Mapping[str, Any]
    """Its nodes, which tell apart two graphs that have the same namespace."""


deciding: ContextVar[Place | None] = ContextVar("deciding", default=None)
"""The place that is deciding whether to take another step."""
drained: ContextVar[list[Place]] = ContextVar("drained")
"""While this is set, each place that stops for a drain is put into it."""


@cache
def record_drains() -> None:
    """Sets `deciding` while a graph decides on its next step, and fills `drained`.

    A graph and its subgraphs share one RunControl, which is not told which of them is asking it.
    `drain.py` needs to know, since only some of them can stop safely.
    """
    tick = PregelLoop.tick

    def recording(loop: PregelLoop) -> bool:
        place = Place(loop.checkpoint_ns, loop.nodes)
        token = deciding.set(place)
        try:
            return tick(loop)
        finally:
            deciding.reset(token)
            if loop.status == "draining":
                drained.get([]).append(place)

    PregelLoop.tick = recording  # type: ignore[assignment]


def calls_given_to(
    tools: ToolNode, task: PregelTask, values: Any, checkpoint: Checkpoint
) -> list[JsonObject]:
    """Returns the tool calls that this task of a ToolNode runs side by side.

    The node's input is the state, `values`, unless a `Send` gave it another. That input is either a
    list of tool calls, or has a chat whose last calls are still to run.
    """
    if task.path[0] == PUSH:  # a `Send` started it, with an input of its own
        values = checkpoint["channel_values"][TASKS][task.path[1]].arg
    if isinstance(values, list) and all(
        isinstance(item, dict) and "args" in item for item in values
    ):
        return values
    key = tools._messages_key
    chat = values.get(key) if isinstance(values, dict) else getattr(values, key, values)
    return conversation(chat).calls
