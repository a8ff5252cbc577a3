"""Reads what an Agent Server says of a thread, whether its graph is Python or JavaScript."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sayso.domain.values import fingerprint

Json = dict[str, Any]

_INTERRUPT_ID = re.compile(r"[0-9a-f]{32}")


@dataclass(frozen=True)
class Snapshot:
    """A snapshot is taken of a thread while no run is at work on it."""

    runs: list[Json]
    """The newest comes first."""
    thread: Json
    state: Json

    @property
    def status(self) -> str:
        return str(self.thread["status"])

    @property
    def newest_run(self) -> str:
        return self.runs[0]["run_id"] if self.runs else ""

    @property
    def request(self) -> str:
        """Returns the id of the newest run that someone else made since Sayso last gave input."""
        for run in self.runs:
            has_input = run["kwargs"].get("input") is not None
            if has_input and "sayso_start" in run["metadata"]:
                return ""
            if has_input or "sayso_after" not in run["metadata"]:
                return str(run["run_id"])
        return ""

    @property
    def settings(self) -> Json:
        """Returns the run whose settings the next one keeps. A replay has only some of them."""
        return next(run for run in self.runs if "sayso_replay" not in run["metadata"])

    @property
    def left_waiting(self) -> dict[str, str]:
        """Returns the key of each pause that the newest run left unanswered, by interrupt id.

        This is known only if the run is Sayso's, and followed the one that Sayso had seen.
        """
        if not self.runs or self.was_raced(self.runs[0]):
            return {}
        return dict(self.runs[0]["metadata"].get("sayso_waiting", {}))

    @property
    def why_replay_is_unsafe(self) -> str | None:
        """Returns why a run with no answer could do more than make the waiting nodes ask again."""
        if _has_answered_task_without_result(self.state, set(self.interrupt_ids.values())):
            return "A parallel node has had its answer and updated no key, so it might run again."
        step_began = datetime.fromisoformat(self.state["created_at"])
        for run in self.runs:
            if datetime.fromisoformat(run["created_at"]) >= step_began and _resumed_without_id(run):
                return "Someone resumed this step without an id, and that answer would be reused."
        return None

    def was_raced(self, run: Json) -> bool:
        """Returns whether another run came between Sayso's look at the thread and this one."""
        earlier = self.runs[self.runs.index(run) + 1 :]
        return bool(earlier) and earlier[0]["run_id"] != run["metadata"].get("sayso_after")

    @property
    def interrupt_ids(self) -> dict[str, str]:
        """Returns the id of each interrupt that waits, by the key that its gates are kept under."""
        if listed := self.state.get("interrupts"):
            return {interrupt["id"]: interrupt["id"] for interrupt in listed}
        # A JavaScript graph's interrupts are only in its tasks, and stay there once answered.
        listed = [
            interrupt for task in self._unfinished_tasks() for interrupt in task["interrupts"]
        ]
        # One that was not answered is the same pause, even if its value has changed.
        keys = self.left_waiting
        return {
            keys.get(interrupt["id"]) or javascript_key(interrupt): interrupt["id"]
            for interrupt in listed
        }

    @property
    def errors(self) -> list[str]:
        return [_error_text(task["error"]) for task in self.state["tasks"] if task.get("error")]

    @property
    def just_finished(self) -> list[str]:
        """Returns the tasks that the newest run finished without updating any key.

        In JavaScript, the state shows such a task as if it still waited. Only the thread's summary
        tells, and only until the next run, so that run is tagged with them.
        """
        if self.status != "interrupted":
            return []
        interrupts_by_task = self.thread.get("interrupts") or {}
        return [
            task["id"]
            for task in self._tasks_without_result()
            if task["interrupts"] and interrupts_by_task.get(task["id"]) == []
        ]

    def _unfinished_tasks(self) -> list[Json]:
        finished = set(self.just_finished)
        for run in self.runs:
            finished.update(run["metadata"].get("sayso_finished", []))
        return [task for task in self._tasks_without_result() if task["id"] not in finished]

    def _tasks_without_result(self) -> list[Json]:
        return [task for task in self.state["tasks"] if task.get("result") is None]


def javascript_key(interrupt: Json) -> str:
    """Returns a key that tells a node's questions apart, even if JavaScript gives them one id."""
    return fingerprint([interrupt["id"], interrupt.get("value")])


def _resumed_without_id(run: Json) -> bool:
    """LangGraph keeps such an answer with the checkpoint, for any question that lacks one."""
    answer = (run["kwargs"].get("command") or {}).get("resume")
    is_by_id = isinstance(answer, dict) and answer and all(map(_INTERRUPT_ID.fullmatch, answer))
    return answer is not None and not is_by_id


def _has_answered_task_without_result(state: Json, waiting: set[str]) -> bool:
    """LangGraph.js runs such a task again unless it has an edge, which the state does not tell."""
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


def _error_text(error: Any) -> str:
    """Returns a task's error as text. A JavaScript graph's comes as JSON inside a string."""
    with suppress(ValueError, TypeError, KeyError):
        fields = json.loads(error)
        return f"{fields['name']}: {fields['message']}"
    return str(error)
