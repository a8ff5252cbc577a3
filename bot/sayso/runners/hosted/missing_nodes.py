"""Notices that a deploy has renamed or removed the node which a run waits in.

LangGraph would find no task to run, and take the thread for finished. But the checkpoint still
records which task asked each question. (A task is one execution of a node.) If the deployed graph
does not make that task, its node is gone, and the run fails with advice to roll back.
"""

from langgraph.types import StateSnapshot

from sayso.errors import SaysoError
from sayso.runners.hosted.checkpoints import Saver
from sayso.runners.hosted.workarounds import INTERRUPT


class NodeGone(SaysoError):
    """The waiting node is missing, which LangGraph would take for a finished thread."""


async def refuse_missing_nodes(saver: Saver, snapshot: StateSnapshot, waiting: set[str]) -> None:
    """Raises NodeGone if a question that Sayso waits on has no task, here or in a subgraph.

    `waiting` has the interrupt ids of those questions. `snapshot` is the thread's state as the
    deployed graph sees it, and `saver` is the checkpointer, which has what was stored.
    """
    unlisted = waiting - {interrupt.id for interrupt in snapshot.interrupts}
    if unlisted:
        askers = await _tasks_by_interrupt(saver, snapshot)
        task_ids = {task.id for task in snapshot.tasks}
        for pause_id in unlisted & askers.keys():
            if not askers[pause_id] & task_ids:
                raise NodeGone(
                    "The node that asked this question is no longer in the graph: a deploy renamed "
                    "or removed it. Roll back, then retry."
                )
    for task in snapshot.tasks:
        if isinstance(task.state, StateSnapshot) and task.state.created_at:
            inside = waiting & {interrupt.id for interrupt in task.interrupts}
            await refuse_missing_nodes(saver, task.state, inside)


async def _tasks_by_interrupt(saver: Saver, snapshot: StateSnapshot) -> dict[str, set[str]]:
    """Returns the ids of the tasks that the checkpoint records as raising each interrupt."""
    saved = await saver.aget_tuple(snapshot.config)
    if not saved or not saved.pending_writes:
        return {}
    askers: dict[str, set[str]] = {}
    for task_id, channel, interrupts in saved.pending_writes:
        if channel == INTERRUPT:
            for interrupt in interrupts:
                askers.setdefault(interrupt.id, set()).add(task_id)
    return askers
