"""Advances a run on an Agent Server: replays it, compares, and sends each verdict exactly once.

The server has no idempotency key, and a repeated resume would answer the thread's next question.
So each of its runs that Sayso creates is tagged, and the tags are looked through first.
"""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

import structlog

from sayso.domain import dialects
from sayso.domain.dialects import wire
from sayso.domain.gate import Gate
from sayso.domain.pauses import answered, by_pause, still_asks, why_undeliverable
from sayso.domain.question import Conversation, Pause
from sayso.domain.report import Failed, Finished, Observed, Paused, Report, Stopped
from sayso.domain.rules import CurrentPolicy, Policy
from sayso.domain.run import Run, Start
from sayso.errors import Conflict, RetryLater, SaysoError, ServerDown
from sayso.runners import chat, outcome
from sayso.runners.remote.server import Server, remote_id
from sayso.runners.remote.snapshot import Json, Snapshot
from sayso.service.runner import Attempt

_BUSY_SECONDS = 5
"""The seconds for which a job waits on a busy thread, before it gives up its slot for a while."""
_KEPT_CONFIG = ("tags", "recursion_limit", "run_name")
_KEPT_ARGUMENTS = ("webhook", "interrupt_before", "interrupt_after")
_CHECKPOINT_KEYS = ("checkpoint_id", "checkpoint_ns", "checkpoint_map")
"""These say where one run began. A resume that repeated them would go back there."""
_RACE = (
    "Someone else resumed this thread at the same moment, so the verdict may have answered its "
    "next question. Check what it did."
)
_NO_QUESTION = (
    "The thread has stopped without a question: at a static breakpoint, or because its run was "
    "cancelled. Any resume would pass that point, so Sayso sends none."
)

log = structlog.get_logger()


class _Deleted(Exception):
    """The server has no such thread."""


@dataclass
class RemoteRunner:
    servers: Mapping[str, Server]
    current_policy: CurrentPolicy
    lock: Callable[[str], AbstractAsyncContextManager[Any]]

    async def advance(self, attempt: Attempt, lock: Any) -> Report:
        if not (server := self.servers.get(attempt.run.graph)):
            return Failed(
                f"The rules file has no url for {attempt.run.graph!r}. Add it, then retry."
            )
        try:
            return await _RemoteAttempt(server, self.current_policy(), attempt).advance()
        except _Deleted:
            return Stopped(set(by_pause(attempt.gates)), "elsewhere")
        except TimeoutError:
            raise RetryLater from None
        except ServerDown:
            raise RetryLater(3) from None
        except SaysoError as error:
            return Failed(str(error))
        except (TypeError, AttributeError, LookupError) as error:
            return Failed(f"The thread's state or schema is malformed: {error!r}")

    async def state(self, run: Run, start: Start) -> Any:
        server, thread = self.servers.get(run.graph), remote_id(run.thread_id)
        # It is searched for, because the 404 of JavaScript's server looks like that of a proxy.
        if not server or not await server.threads([thread]):
            raise Conflict("The Agent Server has no such thread.")
        return await server.values(thread)


class _RemoteAttempt:
    def __init__(self, server: Server, policy: Policy, attempt: Attempt) -> None:
        self._server, self._policy, self._attempt = server, policy, attempt
        self._run, self._thread = attempt.run, remote_id(attempt.run.thread_id)
        # A remote run's `checkpoint` holds a checkpoint's id, a space, and a server run's id.
        self._checkpoint, _, self._reported_run = (attempt.run.checkpoint or "").partition(" ")
        self._snapshot: Snapshot
        self._secrets: set[str] = set()

    async def advance(self) -> Report:
        await self._start()
        has_failed = self._snapshot.status == "error"
        if has_failed and self._snapshot.newest_run != self._reported_run:
            return await self._report()
        if stopped := self._undeliverable_no():
            return stopped
        if self._needs_replay():
            await self._replay()
        elif has_failed:
            await self._continue({})  # someone has pressed Retry
        for key, gates in answered(self._attempt.gates).items():
            if self._snapshot.status == "error":
                break
            if stopped := self._undeliverable_no():
                return stopped
            pause = self._pauses().get(key)
            if pause and not self._sent(gates):
                await self._resume(pause, gates)
        return await self._report()

    def _unsent(self) -> dict[str, list[Gate]]:
        """Returns the gates of each pause whose verdicts are all in, and have not been sent."""
        ready = answered(self._attempt.gates)
        return {key: gates for key, gates in ready.items() if not self._sent(gates)}

    def _undeliverable_no(self) -> Stopped | None:
        pauses, left_waiting = self._pauses(), self._snapshot.left_waiting.values()
        for key, gates in self._unsent().items():
            if key in pauses:
                if why := why_undeliverable(gates, dialects.questions(pauses[key])):
                    return Stopped({key}, why)
            elif key in left_waiting and any(gate.declined for gate in gates):
                return Stopped({key}, "bypassed")
        return None

    def _needs_replay(self) -> bool:
        # With no question waiting, a replay would pass a static breakpoint.
        if not self._unsent().keys() & self._snapshot.interrupt_ids.keys():
            return False
        if self._tagged("sayso_replay", self._replay_tag):
            return False
        if cause := self._snapshot.why_replay_is_unsafe:
            log.warning("not_replayed", thread_id=self._run.thread_id, cause=cause)
            return False
        return True

    @property
    def _replay_tag(self) -> str:
        """Is the same for all attempts until the next report, so one replay serves them all."""
        return str(self._run.working_since)

    async def _replay(self) -> None:
        """Runs the graph with no answer, so that each waiting node asks as it would now."""
        # The thread's owner is waiting to hear of a result, and a replay has none.
        arguments: Json = {"webhook": None}
        if any(gate.declined for gates in self._unsent().values() for gate in gates):
            # If a deploy has removed the refused question, no later step may start.
            arguments["interrupt_after"] = "*"
        await self._continue({"sayso_replay": self._replay_tag}, **arguments)

    async def _resume(self, pause: Pause, gates: list[Gate]) -> None:
        if still_asks(gates, dialects.questions(pause)) and await self._attempt.may_resume(gates):
            self._secrets |= dialects.secrets(pause)
            answers = {pause.id: wire.resume_value(pause, gates)}
            await self._continue({"sayso_gate": gates[0].id}, command={"resume": answers})

    async def _start(self) -> None:
        start, run = self._attempt.start, self._run
        if start.input is None or self._attempt.gates:  # it was adopted, or is under way
            return await self._read()
        if not run.checkpoint:  # or a thread that was deleted would be started all over again
            await self._server.create_thread(self._thread, {"sayso_thread_id": run.thread_id})
            await self._attempt.save_checkpoint(" ")
        await self._read()
        tag = f"{run.created_at.isoformat()} {run.turn}"
        if self._tagged("sayso_start", tag):
            return None
        if self._snapshot.interrupt_ids:
            raise SaysoError(
                "The thread is paused on the server, and new input would drop its question."
            )
        config = dict(start.config or {})
        metadata = config.pop("metadata", {}) | {"sayso_start": tag}
        await self._create(
            self._server.graph.assistant,
            input=start.input,
            config=config,
            context=start.context or {},
            metadata=metadata,
        )

    async def _continue(self, tags: Json, **arguments: Any) -> None:
        """Continues with the last run's settings, all of which a resume would otherwise lose."""
        last = self._snapshot.settings
        given = last["kwargs"]
        config = given.get("config") or {}
        kept = {key: config[key] for key in _KEPT_CONFIG if key in config}
        # Python's server copies `configurable` into the context. JavaScript's thread keeps it.
        context = given.get("context") or {}
        theirs = {k: v for k, v in last["metadata"].items() if not k.startswith("sayso_")}
        if finished := self._snapshot.just_finished:
            tags = tags | {"sayso_finished": finished}
        answers = arguments.get("command", {}).get("resume", {})
        unanswered = [
            key for key, gates in by_pause(self._attempt.gates).items() if not self._sent(gates)
        ]
        waiting = {
            pause_id: key
            for key, pause_id in self._snapshot.interrupt_ids.items()
            if key in unanswered and pause_id not in answers
        }
        tags = tags | {"sayso_after": self._snapshot.newest_run, "sayso_waiting": waiting}
        arguments = {key: given[key] for key in _KEPT_ARGUMENTS if given.get(key)} | arguments
        await self._create(
            last["assistant_id"],
            config=kept,
            context={key: value for key, value in context.items() if key not in _CHECKPOINT_KEYS},
            metadata=theirs | tags,
            **arguments,
        )

    async def _create(self, assistant: str, **arguments: Any) -> None:
        if self._attempt.should_stop():
            raise RetryLater
        if not await self._server.create_run(self._thread, assistant, **arguments):
            raise RetryLater
        await self._read()

    async def _read(self) -> None:
        if not (snapshot := await self._server.snapshot(self._thread, _BUSY_SECONDS)):
            raise _Deleted
        self._snapshot = snapshot

    def _tagged(self, tag: str, value: str) -> Json | None:
        return next((run for run in self._snapshot.runs if run["metadata"].get(tag) == value), None)

    def _sent(self, gates: list[Gate]) -> Json | None:
        return self._tagged("sayso_gate", gates[0].id)

    def _pauses(self) -> dict[str, Pause]:
        request = chat.user_request(self._attempt.start.input or self._first_input())
        found = {}
        for each, names, conversation in _interrupts(self._snapshot.state, (), Conversation()):
            schema = each.get("response_schema")
            pause = Pause(each["id"], each.get("value"), schema, conversation, user_request=request)
            found[pause.id] = wire.unread(pause, self._policy, self._run.graph, names)
        return {key: found[pause_id] for key, pause_id in self._snapshot.interrupt_ids.items()}

    def _first_input(self) -> Any:
        return next(filter(None, (run["kwargs"].get("input") for run in self._snapshot.runs)), None)

    async def _report(self) -> Report:
        state, pauses, waiting = self._snapshot.state, self._pauses(), by_pause(self._attempt.gates)
        sent = {key: run for key, gates in waiting.items() if (run := self._sent(gates))}
        newest = self._snapshot.newest_run
        gone = waiting.keys() - pauses.keys() - sent.keys()
        observed = Observed(
            resumed=set(sent),
            # One that went in a run of Sayso's own was answered by nobody.
            answered_elsewhere=gone - set(self._snapshot.left_waiting.values()),
            tool_results=dict(chat.tool_results(state["values"])),
            secrets=self._secrets,
        )
        checkpoint = f"{(state.get('checkpoint') or {}).get('checkpoint_id') or ''} {newest}"
        if any(map(self._snapshot.was_raced, sent.values())):
            return Failed(_RACE, True, set(pauses), checkpoint, observed)
        if self._snapshot.status == "error":
            error = "\n".join(self._snapshot.errors) or "The run failed on the Agent Server."
            # The state still lists a question whose node failed after it was answered.
            asking = pauses.keys() - sent.keys()
            return Failed(error, True, asking, f"{self._checkpoint} {newest}", observed)
        if pauses:
            questions = {key: dialects.questions(pause) for key, pause in pauses.items()}
            return Paused(questions, checkpoint, self._snapshot.request, observed)
        if state["tasks"]:
            return Failed(_NO_QUESTION, False, set(), checkpoint, observed)
        values, before = state["values"], []
        if self._checkpoint:
            before.append(await self._server.values(self._thread, self._checkpoint))
        text = outcome.stated_outcome(values, before, ())
        text = text or outcome.account(before, values, with_values=True)
        return Finished(text, outcome.what_became_of_action(values, text), checkpoint, observed)


def _interrupts(
    state: Json, outer: tuple[str, ...], conversation: Conversation
) -> Iterator[tuple[Json, tuple[str, ...], Conversation]]:
    """Yields each interrupt with its nodes' names and its chat, a subgraph's after its parent's."""
    if (own := chat.conversation(state["values"])) != Conversation():
        conversation = own
    for task in state["tasks"]:
        names = (task["name"], *outer)
        yield from ((each, names, conversation) for each in task["interrupts"])
        if task.get("state") and "tasks" in task["state"]:
            yield from _interrupts(task["state"], names, conversation)
