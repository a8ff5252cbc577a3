"""Reads what an Agent Server says of a thread, whether its graph is Python or JavaScript."""

import json
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sayso.domain.values import fingerprint

Json = dict[str, Any]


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
    def interrupt_ids(self) -> dict[str, str]:
        """Returns the id of each interrupt that waits, by the key that its gates are kept under."""
        if listed := self.state.get("interrupts"):
            return {interrupt["id"]: interrupt["id"] for interrupt in listed}
        # A JavaScript graph's interrupts are only in its tasks, and stay there once answered.
        listed = [
            interrupt for task in self._unfinished_tasks() for interrupt in task["interrupts"]
        ]
        return {javascript_key(interrupt): interrupt["id"] for interrupt in listed}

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
    """Returns a key that tells a node's questions apart, since JavaScript gives them one id."""
    return fingerprint([interrupt["id"], interrupt.get("value")])


def _error_text(error: Any) -> str:
    """Returns a task's error as text. A JavaScript graph's comes as JSON inside a string."""
    with suppress(ValueError, TypeError, KeyError):
        fields = json.loads(error)
        return f"{fields['name']}: {fields['message']}"
    return str(error)
