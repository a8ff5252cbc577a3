"""The one place where Sayso reaches into LangGraph's internals."""

from collections.abc import Generator
from typing import Any

from langgraph.pregel._loop import PregelLoop


class _NothingToWaitFor:
    def result(self) -> None:
        return None

    def __await__(self) -> Generator[Any, None, None]:
        yield from ()


def allow_subgraphs_without_checkpoints() -> None:
    """Under durability="sync", LangGraph 1.3.6 waits after each step for that step's checkpoint.

    A subgraph compiled with checkpointer=False inherits the setting, never starts a checkpoint,
    and so fails with an AttributeError even if it asks nothing. This gives it one to wait for.
    """
    PregelLoop._put_checkpoint_fut = _NothingToWaitFor()  # type: ignore[assignment]
