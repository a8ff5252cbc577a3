"""Reads what an Agent Server says of a thread, whether its graph is Python or JavaScript.

"Thread" and "run" are that server's words here: a LangGraph thread, and one start, replay or resume
of it. A replay is a run with no answer, which Sayso makes so that the waiting nodes ask again, and
it can check that their questions have not changed. Sayso marks the runs that it creates with tags,
which are keys in a run's metadata:

    START      This run gave the thread its input.
    REPLAY     This run is a replay.
    AFTER      This run continued the thread. The value is the newest run that Sayso had seen.
    WAITING    The pauses that this run left unanswered.
    FINISHED   The tasks that the run before this one finished without updating any key.

A pause is one call of `interrupt()`, and its gates are stored under the pause's key. In Python the
key is the interrupt's id. JavaScript may give all of a node's questions one id, so there the key is
a fingerprint of the id and the payload. JavaScript also goes on listing an interrupt once it is
answered, so much of this file works out which ones still wait.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sayso.domain.question import Conversation
from sayso.domain.values import Json, JsonObject, fingerprint
from sayso.runners import chat
from sayso.runners.remote import tags

_INTERRUPT_ID = re.compile(r"[0-9a-f]{32}")
"""Matches the id that LangGraph gives an interrupt, which is 32 hexadecimal digits."""


class TaskInterrupt(NamedTuple):
    """Holds an interrupt, with the names of the nodes and the chat that it was raised in."""

    interrupt: JsonObject
    names: tuple[str, ...]
    """The innermost node comes first."""
    conversation: Conversation


@dataclass(frozen=True)
class Snapshot:
    """Holds all that the server said of a thread, at a moment when no run was at work on it."""

    runs: list[JsonObject]
    """The server's runs of the thread, the newest first."""
    thread: JsonObject
    """The thread's summary."""
    state: JsonObject

    @property
    def status(self) -> str:
        return str(self.thread["status"])

    @property
    def newest_run(self) -> str:
        """Returns the id of the newest run, or "" if the thread has none."""
        return self.runs[0]["run_id"] if self.runs else ""

    @property
    def checkpoint_id(self) -> str:
        checkpoint = self.state.get("checkpoint") or {}
        return checkpoint.get("checkpoint_id") or ""

    @property
    def latest_input(self) -> Json:
        for run in self.runs:
            if run["kwargs"].get("input"):
                return run["kwargs"]["input"]
        return None

    def run_tagged(self, tag: str, value: str) -> JsonObject | None:
        for run in self.runs:
            if run["metadata"].get(tag) == value:
                return run
        return None

    def interrupts_in_tasks(self) -> Iterator[TaskInterrupt]:
        """Yields every interrupt that a task lists, a subgraph's after its parent's."""
        return _interrupts(self.state, (), Conversation())

    @property
    def newest_outside_run(self) -> str:
        """Returns the id of the newest run that someone else made since Sayso last gave input.

        It is "" if there is none. The id names the request that the agent is working on, since
        others can give a thread new input without starting a turn in Sayso. After Sayso's start, a
        web app's message and Sayso's resume, it is the id of the web app's run.
        """
        for run in self.runs:
            has_input = run["kwargs"].get("input") is not None
            if has_input and tags.START in run["metadata"]:
                return ""  # Sayso's own input, so any older run belongs to an earlier turn
            is_continued_by_sayso = tags.AFTER in run["metadata"]  # a replay, resume or retry
            if has_input or not is_continued_by_sayso:
                return str(run["run_id"])
        return ""

    @property
    def run_to_copy(self) -> JsonObject:
        """Returns the run whose settings the next run should copy.

        That is the newest run other than a replay, since a replay overrides some settings.
        """
        return next(run for run in self.runs if tags.REPLAY not in run["metadata"])

    @property
    def left_waiting(self) -> dict[str, str]:
        """Returns the key of each pause that the newest run left unanswered, by interrupt id.

        This is known only if the run is Sayso's, and followed the one that Sayso had seen.
        """
        if not self.runs or self.was_raced(self.runs[0]):
            return {}
        return dict(self.runs[0]["metadata"].get(tags.WAITING, {}))

    @property
    def why_replay_is_unsafe(self) -> str | None:
        """Returns why a replay could do more than make the waiting nodes ask again, or None."""
        if _has_answered_task_without_result(self.state, set(self.interrupt_ids.values())):
            return "A parallel node has had its answer and updated no key, so it might run again."
        step_began = datetime.fromisoformat(self.state["created_at"])
        for run in self.runs:
            if datetime.fromisoformat(run["created_at"]) >= step_began and _resumed_without_id(run):
                return "Someone resumed this step without an id, and that answer would be reused."
        return None

    def was_raced(self, run: JsonObject) -> bool:
        """Returns whether another run came between Sayso's look at the thread and this one."""
        earlier = self.runs[self.runs.index(run) + 1 :]  # `runs` has the newest first
        last_seen_by_sayso = run["metadata"].get(tags.AFTER)
        return bool(earlier) and earlier[0]["run_id"] != last_seen_by_sayso

    @property
    def interrupt_ids(self) -> dict[str, str]:
        """Returns the id of each interrupt that waits, by the key that its gates are kept under."""
        listed = self.state.get("interrupts")
        if listed:
            return {interrupt["id"]: interrupt["id"] for interrupt in listed}
        # A JavaScript graph's interrupts are only in its tasks, and stay there once answered.
        tasks = self._unfinished_tasks()
        # A pause that Sayso's last run left unanswered keeps its key, even if its payload changed.
        known_keys = self.left_waiting
        ids = {}
        for task in tasks:
            for interrupt in task["interrupts"]:
                key = known_keys.get(interrupt["id"]) or javascript_key(interrupt)
                ids[key] = interrupt["id"]
        return ids

    @property
    def errors(self) -> list[str]:
        return [_error_text(task["error"]) for task in self.state["tasks"] if task.get("error")]

    @property
    def just_finished(self) -> list[str]:
        """Returns the ids of the tasks that the newest run finished without updating any key.

        In JavaScript, the state shows such a task as if it still waited. Only the thread's summary
        shows that it has finished, and only until the next run. So Sayso saves these ids in the
        next run's `tags.FINISHED`.
        """
        if self.status != "interrupted":
            return []
        interrupts_by_task = self.thread.get("interrupts") or {}
        # The summary has an empty list for a task that has finished. No entry at all says nothing.
        return [
            task["id"]
            for task in self._tasks_without_result()
            if task["interrupts"] and interrupts_by_task.get(task["id"]) == []
        ]

    def _unfinished_tasks(self) -> list[JsonObject]:
        finished = set(self.just_finished)
        for run in self.runs:
            finished.update(run["metadata"].get(tags.FINISHED, []))
        return [task for task in self._tasks_without_result() if task["id"] not in finished]

    def _tasks_without_result(self) -> list[JsonObject]:
        return [task for task in self.state["tasks"] if task.get("result") is None]


def javascript_key(interrupt: JsonObject) -> str:
    """Returns a key that tells a node's questions apart, even if JavaScript gives them one id."""
    return fingerprint([interrupt["id"], interrupt.get("value")])


def _interrupts(
    state: JsonObject, outer_names: tuple[str, ...], outer_conversation: Conversation
) -> Iterator[TaskInterrupt]:
    conversation = chat.conversation(state["values"])
    if conversation == Conversation():  # this subgraph has no chat of its own
        conversation = outer_conversation
    for task in state["tasks"]:
        names = (task["name"], *outer_names)
        for interrupt in task["interrupts"]:
            yield TaskInterrupt(interrupt, names, conversation)
        if task.get("state") and "tasks" in task["state"]:
            yield from _interrupts(task["state"], names, conversation)


def _resumed_without_id(run: JsonObject) -> bool:
    """Returns whether the run carried a bare answer, and not answers by interrupt id.

    LangGraph keeps such an answer with the checkpoint, and gives it to any question that has none.
    """
    command = run["kwargs"].get("command") or {}
    answer = command.get("resume")
    if isinstance(answer, dict) and answer:
        return not all(map(_INTERRUPT_ID.fullmatch, answer))
    return answer is not None


def _has_answered_task_without_result(state: JsonObject, waiting: set[str]) -> bool:
    """Returns whether a task has had its answer and updated no key, here or in a subgraph.

    LangGraph.js runs such a task again, unless an edge of the graph leads on from its node. The
    state does not say whether one does.
    """
    for task in state["tasks"]:
        if task.get("result") is not None:
            continue
        asked = {interrupt["id"] for interrupt in task["interrupts"]}
        if asked and not asked & waiting:
            return True
        inner = task.get("state") or {}
        if "tasks" in inner and _has_answered_task_without_result(inner, waiting):
            return True
    return False


def _error_text(error: Json) -> str:
    """Returns a task's error as text. A JavaScript graph's comes as JSON inside a string."""
    with suppress(ValueError, TypeError, KeyError):
        fields = json.loads(error)
        return f"{fields['name']}: {fields['message']}"
    return str(error)
