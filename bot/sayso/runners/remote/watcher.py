"""Notices what others do to a graph's threads on an Agent Server: pause, answer or delete them.

The watcher polls that server for two things. It checks that each LangGraph thread which waits for a
verdict still has the same pauses (calls of `interrupt()`). And if the graph has `adopt` set in the
rules file, it adopts threads that others have started and that are paused: it makes a Sayso run for
each, so that its questions get cards.

A poll sees only the summary that the server lists for each thread, which can mislead. So nothing is
decided here. The run is woken, which means queued for `runner.py` to read the whole thread.
"""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

import structlog

from sayso.domain import run as runs
from sayso.domain.run import Run, Start
from sayso.domain.values import JsonObject, fingerprint
from sayso.errors import SaysoError, ServerDown
from sayso.runners.kinds import REMOTE
from sayso.runners.remote import tags
from sayso.runners.remote.server import Server, remote_id
from sayso.runners.remote.snapshot import Snapshot, javascript_key
from sayso.service.run_endings import close_failure, note_turn_ended
from sayso.service.start import start_turn
from sayso.store import queues
from sayso.store.database import Database
from sayso.store.transaction import Transaction

_POLL_SECONDS = 2
_REST_PER_SECOND_WORKED = 4
"""Keeps polling to a fifth of the time at most, however many threads there are."""
_NOT_REPLAYED = (
    "Two kinds of step are resumed without a replay, so a change in their question goes unseen: "
    "one that someone else has resumed without an interrupt id, and, in JavaScript, one with a "
    "parallel node that has had its answer and updated no key. See docs/limits.md."
)

log = structlog.get_logger()


@dataclass
class Watcher:
    """A watcher polls the Agent Server of the graph called `name`."""

    database: Database
    name: str
    server: Server
    _handled: dict[str, str] = field(default_factory=dict)
    """The `updated_at` of each thread that was acted on, so that one change is acted on once."""

    async def watch(self) -> None:
        """Polls for ever. An error that repeats is logged only the first time."""
        log.warning("replay_has_limits", graph=self.name, limits=_NOT_REPLAYED)
        logged_error = None
        while True:
            began = time.monotonic()
            try:
                await self.server.check()
                woken = await self._wake_changed()
                adopted = await self._adopt_paused()
                self._handled = woken | adopted
                logged_error = None
            except SaysoError as error:
                if str(error) != logged_error:
                    log.warning("agent_server_unavailable", graph=self.name, cause=str(error))
                logged_error = str(error)
            # Time spent waiting for a server that is down does not lengthen the rest.
            seconds_worked = 0 if self.server.problem else time.monotonic() - began
            await asyncio.sleep(_POLL_SECONDS + _REST_PER_SECOND_WORKED * seconds_worked)

    async def _wake_changed(self) -> dict[str, str]:
        """Wakes each waiting run whose thread has changed. Returns when each of those changed."""
        handled: dict[str, str] = {}
        last_id = ""
        while True:
            page = await asyncio.to_thread(self._waiting_pauses, last_id)
            if not page:
                return handled
            threads = await self.server.threads([remote_id(thread_id) for thread_id in page])
            for thread_id, pauses in page.items():
                thread = threads.get(remote_id(thread_id))
                if thread and _waits_at(thread, pauses):
                    continue
                changed_at = thread["updated_at"] if thread else "deleted"
                handled[thread_id] = changed_at
                if self._handled.get(thread_id) != changed_at:
                    await asyncio.to_thread(self._wake, thread_id)
            last_id = list(page)[-1]

    async def _adopt_paused(self) -> dict[str, str]:
        """Adopts the paused threads that have no live run. Returns when each of those changed."""
        handled: dict[str, str] = {}
        if not self.server.graph.adopt:
            return handled
        async for page in self.server.interrupted():
            paused = {_sayso_id(thread): thread for thread in page if _interrupts(thread)}
            statuses = await asyncio.to_thread(self._statuses, list(paused))
            for thread_id, thread in paused.items():
                has_live_run = statuses.get(thread_id) not in (None, "done", "cancelled", "failed")
                if has_live_run:
                    continue
                changed_at = thread["updated_at"]
                with suppress(TimeoutError):  # the thread is busy, so a later poll takes it
                    if self._handled.get(thread_id) != changed_at:
                        await self._adopt_if_new(thread_id, thread)
                    handled[thread_id] = changed_at
        return handled

    async def _adopt_if_new(self, thread_id: str, thread: JsonObject) -> None:
        """Adopts a paused thread, unless Sayso already has gates for all of its pauses."""
        known = await asyncio.to_thread(self._known_pauses, thread_id)
        pauses = _pause_keys(thread, known)
        if known and pauses - known:
            # A JavaScript pause's key depends on its payload, which a replay can change. So an old
            # pause may look new in the summary. Sayso's tags on the server's runs have its old key.
            snapshot = await self._snapshot_if_readable(thread)
            if snapshot:
                pauses = set(snapshot.interrupt_ids)
        await asyncio.to_thread(self._adopt, thread_id, thread, pauses)

    async def _snapshot_if_readable(self, thread: JsonObject) -> Snapshot | None:
        """Returns None if the thread is gone, or if the server refuses to show it."""
        try:
            return await self.server.snapshot(thread["thread_id"], seconds=0)
        except ServerDown:
            raise
        except SaysoError:
            return None  # its runner will fail the run, and say why

    def _known_pauses(self, thread_id: str) -> set[str]:
        with self.database.read() as reader:
            return {gate.interrupt_id for gate in reader.gates(thread_id)}

    def _waiting_pauses(self, after: str) -> dict[str, set[str]]:
        with self.database.read() as reader:
            return queues.waiting_pauses(reader, REMOTE, self.name, after)

    def _statuses(self, thread_ids: list[str]) -> dict[str, runs.RunStatus]:
        with self.database.read() as reader:
            return reader.statuses(thread_ids)

    def _wake(self, thread_id: str) -> None:
        with self.database.write() as tx:
            run = tx.lock_run(thread_id)
            if runs.can(run, "wake"):
                tx.advance(tx.save_run(runs.wake(run)))

    def _adopt(self, thread_id: str, thread: JsonObject, pauses: set[str]) -> None:
        """Starts a turn with no input, in which the runner reports the thread's pauses."""
        with self.database.write() as tx:
            run = Run(thread_id, self.name, tx.now, tx.now, runner=REMOTE)
            is_first_run = tx.add_run(run)
            if not is_first_run:
                run = tx.lock_run(thread_id)
                if not self._may_adopt_again(tx, run, thread, pauses):
                    return
                adoption = fingerprint(["adopt", thread_id, pauses])
                was_adopted_before = tx.record_request(adoption, thread_id)
                if was_adopted_before:
                    return
                if run.status == "failed":
                    close_failure(tx, run, "retried", None)
                    note_turn_ended(tx, run, "replaced")
                run = tx.save_run(runs.adopt(run))
            start_turn(tx, run, Start())

    def _may_adopt_again(
        self, tx: Transaction, run: Run, thread: JsonObject, pauses: set[str]
    ) -> bool:
        """Returns whether a run of this graph is over, and its thread has paused anew."""
        # Known pauses do not count: where a no could not be sent, its question stays on the thread.
        known = {gate.interrupt_id for gate in tx.gates(run.thread_id)}
        moved_on = datetime.fromisoformat(thread["updated_at"]) > run.updated_at
        is_over = run.ended or (run.status == "failed" and moved_on)
        is_of_this_graph = run.graph == self.name and run.runner == REMOTE
        return bool(pauses - known) and is_over and is_of_this_graph


def _waits_at(thread: JsonObject, pauses: set[str]) -> bool:
    """Returns whether the thread is paused at just these pauses."""
    return thread["status"] == "interrupted" and _pause_keys(thread, known=pauses) == pauses


def _interrupts(thread: JsonObject) -> list[JsonObject]:
    by_task = thread.get("interrupts") or {}
    return [interrupt for listed in by_task.values() for interrupt in listed]


def _pause_keys(thread: JsonObject, known: set[str]) -> set[str]:
    """Returns the keys that the gates of a thread's pauses are stored under.

    A key is the interrupt's id for a Python graph, and `javascript_key` for a JavaScript one. The
    summary does not say which the graph is, so an id is taken as the key if it is among the
    `known`.
    """
    return {
        interrupt["id"] if interrupt["id"] in known else javascript_key(interrupt)
        for interrupt in _interrupts(thread)
    }


def _sayso_id(thread: JsonObject) -> str:
    """Returns Sayso's id for a thread. Anyone can set metadata, so an id there is checked."""
    named = (thread.get("metadata") or {}).get(tags.THREAD_ID)
    is_ours = isinstance(named, str) and remote_id(named) == thread["thread_id"]
    return str(named if is_ours else thread["thread_id"])
