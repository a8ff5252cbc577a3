"""Advances a run on an Agent Server: replays it, compares, and sends each verdict exactly once.

1. Replay: the graph runs with no answer, so each waiting node asks as its code would now.
2. Compare: a verdict is sent only if that question is the one that its card showed.
3. Resume: each pause gets its answer by interrupt id, in a server run of its own.
4. Report: the thread is read again, to see whether it has paused, finished or failed.

The server has no idempotency key, and a repeated resume would answer the thread's next question.
So each server run that Sayso creates is tagged (see `tags.py`), and a step is skipped if the thread
has a run with its tag.

A server run is one start, replay or resume of a LangGraph thread there. A pause is one call of
`interrupt()`, and its gates are stored under its key (see `snapshot.py`). An attempt is one pass
through the steps above, and ends in a report of where the run is. Before step 1, an attempt that
begins a turn sends the turn's input, and creates the thread if there is none.
"""

from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import Any

import structlog

from sayso.domain import dialects
from sayso.domain.dialects import wire
from sayso.domain.gate import Gate
from sayso.domain.pauses import answered, by_pause, still_asks, why_undeliverable
from sayso.domain.question import Pause
from sayso.domain.report import Failed, Finished, Observed, Paused, Report, Stopped
from sayso.domain.rules import CurrentPolicy, Policy
from sayso.domain.run import Run, Start
from sayso.domain.values import Json, JsonObject
from sayso.errors import Conflict, RetryLater, SaysoError, ServerDown
from sayso.runners import chat, outcome
from sayso.runners.remote import tags
from sayso.runners.remote.continuing import arguments_to_continue
from sayso.runners.remote.server import Server, remote_id
from sayso.runners.remote.snapshot import Snapshot
from sayso.service.runner import Attempt

_BUSY_SECONDS = 5
"""How long a job waits for the server to finish with a thread, before the job is queued again."""
_OUTAGE_RETRY_SECONDS = 3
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


@dataclass(frozen=True)
class _Position:
    """Says where a thread was at Sayso's last report. It is stored as text in `Run.checkpoint`."""

    checkpoint_id: str = ""
    server_run_id: str = ""
    """The thread's newest server run then. It shows whether a failure has been reported."""

    @classmethod
    def parse(cls, stored: str | None) -> "_Position":
        checkpoint_id, _, server_run_id = (stored or "").partition(" ")
        return cls(checkpoint_id, server_run_id)

    def __str__(self) -> str:
        return f"{self.checkpoint_id} {self.server_run_id}"


_THREAD_CREATED = _Position()
"""Is stored before the first report, only to say that the thread has been created.

Its text is one space, which is enough to make `Run.checkpoint` true.
"""


@dataclass
class RemoteRunner:
    """Carries on the runs of graphs that have an Agent Server. `servers` is by graph name."""

    servers: Mapping[str, Server]
    current_policy: CurrentPolicy
    lock: Callable[[str], AbstractAsyncContextManager[Any]]
    """Locks a thread by its id. The caller holds that lock during `advance`."""

    async def advance(self, attempt: Attempt, lock: Any) -> Report:
        """Makes one attempt. Raises RetryLater if the thread is busy or the server is down."""
        server = self.servers.get(attempt.run.graph)
        if not server:
            return Failed(
                f"The rules file has no url for {attempt.run.graph!r}. Add it, then retry."
            )
        try:
            return await _RemoteAttempt(server, self.current_policy(), attempt).advance()
        except _Deleted:
            return Stopped(set(by_pause(attempt.gates)), cause="elsewhere")
        except TimeoutError:  # the thread is still busy
            raise RetryLater from None
        except ServerDown:
            raise RetryLater(_OUTAGE_RETRY_SECONDS) from None
        except SaysoError as error:
            return Failed(str(error))
        except (TypeError, AttributeError, LookupError) as error:
            return Failed(f"The thread's state or schema is malformed: {error!r}")

    async def state(self, run: Run, start: Start) -> Json:
        """Returns the thread's state, or raises Conflict if there is no such thread."""
        server = self.servers.get(run.graph)
        thread = remote_id(run.thread_id)
        # The thread is searched for, not fetched: the JavaScript server's 404 for a missing thread
        # cannot be told from a proxy's 404.
        if not server or not await server.threads([thread]):
            raise Conflict("The Agent Server has no such thread.")
        return await server.values(thread)


class _RemoteAttempt:
    """Makes one attempt. It waits for each server run that it creates, then rereads the thread."""

    def __init__(self, server: Server, policy: Policy, attempt: Attempt) -> None:
        self._server = server
        self._policy = policy
        self._attempt = attempt
        self._run = attempt.run
        self._thread = remote_id(attempt.run.thread_id)
        self._reported = _Position.parse(attempt.run.checkpoint)
        self._snapshot: Snapshot
        """What the server last said of the thread. It is set by `_read_thread`."""
        self._secrets: set[str] = set()
        """The secret values in the pauses that were answered, which no report may show."""

    async def advance(self) -> Report:
        await self._start()
        has_failed = self._snapshot.status == "error"
        is_reported = self._snapshot.newest_run == self._reported.server_run_id
        if has_failed and not is_reported:
            return await self._report()
        stopped = self._undeliverable_no()
        if stopped:
            return stopped
        # A replay also runs a failed step again, so it serves as the retry.
        if self._needs_replay():
            await self._replay()
        elif has_failed:
            await self._continue(own_tags={})  # the failure was reported, so this is a Retry

        for key, gates in answered(self._attempt.gates).items():
            if self._snapshot.status == "error":
                break
            # The replay, or the resume before this one, may have changed what the graph asks.
            stopped = self._undeliverable_no()
            if stopped:
                return stopped
            pause = self._pauses().get(key)
            if pause and not self._server_run_that_sent(gates):
                await self._resume(pause, gates)
        return await self._report()

    def _unsent(self) -> dict[str, list[Gate]]:
        """Returns the gates of each pause whose verdicts are all in, and have not been sent."""
        ready = answered(self._attempt.gates)
        return {key: gates for key, gates in ready.items() if not self._server_run_that_sent(gates)}

    def _undeliverable_no(self) -> Stopped | None:
        """Returns a report that stops the run if a no cannot reach the graph, and otherwise None.

        That is so if the graph has no way to receive the no, or has stopped asking the question.
        """
        pauses = self._pauses()
        left_waiting = self._snapshot.left_waiting.values()  # by Sayso's own latest server run
        for key, gates in self._unsent().items():
            if key in pauses:
                why = why_undeliverable(gates, dialects.questions(pauses[key]))
                if why:
                    return Stopped({key}, why)
            elif key in left_waiting and any(gate.declined for gate in gates):
                # The question is gone though nobody answered it, so the graph has skipped it.
                return Stopped({key}, cause="bypassed")
        return None

    def _needs_replay(self) -> bool:
        """Returns whether a verdict is ready to send, and a replay is both still to do and safe."""
        # With no question waiting, a replay would pass a static breakpoint.
        still_asked = self._unsent().keys() & self._snapshot.interrupt_ids.keys()
        if not still_asked:
            return False
        if self._snapshot.run_tagged(tags.REPLAY, self._replay_tag):
            return False
        cause = self._snapshot.why_replay_is_unsafe
        if cause:
            log.warning("not_replayed", thread_id=self._run.thread_id, cause=cause)
            return False
        return True

    @property
    def _replay_tag(self) -> str:
        """Returns one tag for all attempts until the next report, so one replay serves them all."""
        return str(self._run.working_since)

    async def _replay(self) -> None:
        """Runs the graph with no answer, so that each waiting node asks as it would now."""
        # The webhook tells whoever started the thread of a result, and a replay has no result.
        arguments: JsonObject = {"webhook": None}
        if any(gate.declined for gates in self._unsent().values() for gate in gates):
            # If a deploy has removed the refused question, no later step may start.
            arguments["interrupt_after"] = "*"  # stop after any node
        await self._continue({tags.REPLAY: self._replay_tag}, **arguments)

    async def _resume(self, pause: Pause, gates: list[Gate]) -> None:
        """Sends a pause its verdicts, unless its question has changed or `may_resume` refuses.

        A changed question is left waiting, so the report lists it and it gets a card of its own.
        """
        if not still_asks(gates, dialects.questions(pause)):
            return
        if not await self._attempt.may_resume(gates):
            return
        self._secrets |= dialects.secrets(pause)
        answers = {pause.id: wire.resume_value(pause, gates)}
        await self._continue({tags.GATE: gates[0].id}, answers=answers)

    async def _start(self) -> None:
        """Reads the thread, after creating it and sending the turn's input if need be."""
        run = self._run
        # There is nothing to start if someone else started the thread, or if it has asked already.
        if self._attempt.start.input is None or self._attempt.gates:
            await self._read_thread()
            return
        # The thread is created only once, so that one which somebody deletes is not started again.
        if not run.checkpoint:
            await self._server.create_thread(self._thread, {tags.THREAD_ID: run.thread_id})
            await self._attempt.save_checkpoint(str(_THREAD_CREATED))
        await self._read_thread()
        # The time tells this run's turns from those of any earlier run with the same thread id.
        turn = f"{run.created_at.isoformat()} {run.turn}"
        if self._snapshot.run_tagged(tags.START, turn):
            return  # an earlier attempt has sent the input
        await self._send_input(turn)

    async def _send_input(self, turn: str) -> None:
        """Creates the server run that begins a turn, with `turn` as the value of its tag."""
        start = self._attempt.start
        if self._snapshot.interrupt_ids:
            raise SaysoError(
                "The thread is paused on the server, and new input would drop its question."
            )
        config = dict(start.config or {})
        metadata = config.pop("metadata", {}) | {tags.START: turn}
        await self._create_server_run(
            self._server.graph.assistant,
            input=start.input,
            config=config,
            context=start.context or {},
            metadata=metadata,
        )

    async def _continue(
        self, own_tags: JsonObject, answers: JsonObject | None = None, **overrides: Json
    ) -> None:
        """Creates a server run that goes on from where the thread is, with these tags.

        It has the settings of the last server run that was not a replay, except for `overrides`.
        With `answers`, which are by interrupt id, it is a resume.
        """
        earlier_run = self._snapshot.run_to_copy
        metadata = dict(own_tags)
        # Three more tags record what the thread will not show once this server run has begun: which
        # tasks had just finished, which server run was the newest, and which pauses got no answer.
        if self._snapshot.just_finished:
            metadata[tags.FINISHED] = self._snapshot.just_finished
        metadata[tags.AFTER] = self._snapshot.newest_run
        metadata[tags.WAITING] = self._left_waiting_by(answers or {})
        arguments = arguments_to_continue(earlier_run, metadata) | overrides
        if answers:
            arguments["command"] = {"resume": answers}
        await self._create_server_run(earlier_run["assistant_id"], **arguments)

    def _left_waiting_by(self, answers: JsonObject) -> dict[str, str]:
        """Returns the key of each pause that these answers leave waiting, by interrupt id."""
        unanswered = by_pause(self._attempt.gates).keys() - self._server_runs_that_sent().keys()
        return {
            pause_id: key
            for key, pause_id in self._snapshot.interrupt_ids.items()
            if key in unanswered and pause_id not in answers
        }

    async def _create_server_run(self, assistant: str, **arguments: Json) -> None:
        """Creates a server run and waits for it. Raises RetryLater if told to stop, or if busy."""
        if self._attempt.should_stop():
            raise RetryLater
        is_created = await self._server.create_run(self._thread, assistant, **arguments)
        if not is_created:
            raise RetryLater
        await self._read_thread()

    async def _read_thread(self) -> None:
        """Waits until the thread is idle, and reads it. Raises TimeoutError if it stays busy."""
        snapshot = await self._server.snapshot(self._thread, _BUSY_SECONDS)
        if not snapshot:
            raise _Deleted
        self._snapshot = snapshot

    def _server_run_that_sent(self, gates: list[Gate]) -> JsonObject | None:
        """Returns the server run that carried the verdicts of one pause's gates, if any has."""
        # A pause's verdicts are sent together, so its first gate stands for all of them.
        return self._snapshot.run_tagged(tags.GATE, gates[0].id)

    def _pauses(self) -> dict[str, Pause]:
        """Returns the pauses that wait, by the key that their gates are kept under."""
        # A thread that someone else started has its input only on the server.
        request = chat.user_request(self._attempt.start.input or self._snapshot.latest_input)
        by_id = {}
        for interrupt, names, conversation in self._snapshot.interrupts_in_tasks():
            pause = Pause(
                interrupt["id"],
                interrupt.get("value"),
                interrupt.get("response_schema"),
                conversation,
                user_request=request,
            )
            # The graph's code is not here to be read, so the rules file says how to answer it.
            by_id[pause.id] = wire.unread(pause, self._policy, self._run.graph, names)
        return {key: by_id[pause_id] for key, pause_id in self._snapshot.interrupt_ids.items()}

    async def _report(self) -> Report:
        """Returns where the thread is: failed, paused at questions, or finished."""
        snapshot = self._snapshot
        pauses = self._pauses()
        sent = self._server_runs_that_sent()
        observed = self._observed(asked=set(pauses), resumed=set(sent))
        position = str(_Position(snapshot.checkpoint_id, snapshot.newest_run))
        # A resume was raced if someone else's server run came between Sayso's read and that resume.
        if any(map(snapshot.was_raced, sent.values())):
            return Failed(_RACE, asking=set(pauses), checkpoint=position, observed=observed)
        if snapshot.status == "error":
            error = "\n".join(snapshot.errors) or "The run failed on the Agent Server."
            # The state still lists a question whose node failed after it was answered.
            asking = pauses.keys() - sent.keys()
            # The earlier checkpoint is kept, since a retry's outcome is what changed after it.
            position = str(_Position(self._reported.checkpoint_id, snapshot.newest_run))
            return Failed(error, asking=asking, checkpoint=position, observed=observed)
        if pauses:
            questions = {key: dialects.questions(pause) for key, pause in pauses.items()}
            return Paused(
                questions, position, request=snapshot.newest_outside_run, observed=observed
            )
        if snapshot.state["tasks"]:  # it has work left, and asks nothing
            return Failed(
                _NO_QUESTION, retryable=False, asking=set(), checkpoint=position, observed=observed
            )
        values = snapshot.state["values"]
        text = await self._outcome(values)
        return Finished(text, outcome.what_became_of_action(values, text), position, observed)

    def _observed(self, asked: set[str], resumed: set[str]) -> Observed:
        """Returns what became of the pauses and the tool calls. Both sets hold pauses' keys."""
        snapshot = self._snapshot
        # These pauses have gates, but are not asked any more, and Sayso did not answer them.
        gone = by_pause(self._attempt.gates).keys() - asked - resumed
        return Observed(
            resumed=resumed,
            # A pause that vanished during one of Sayso's own server runs was answered by nobody.
            answered_elsewhere=gone - set(snapshot.left_waiting.values()),
            tool_results=dict(chat.tool_results(snapshot.state["values"])),
            secrets=self._secrets,
        )

    def _server_runs_that_sent(self) -> dict[str, JsonObject]:
        """Returns the server run that answered each pause, for those that have been answered."""
        by_key = {}
        for key, gates in by_pause(self._attempt.gates).items():
            server_run = self._server_run_that_sent(gates)
            if server_run:
                by_key[key] = server_run
        return by_key

    async def _outcome(self, values: Json) -> str:
        """Returns what the graph has said or done since the last report."""
        before = []
        if self._reported.checkpoint_id:
            before.append(await self._server.values(self._thread, self._reported.checkpoint_id))
        stated = outcome.stated_outcome(values, before, rewritten=())
        # If the graph states no outcome, the keys that changed are listed instead.
        return stated or outcome.account(before, values, with_values=True)
