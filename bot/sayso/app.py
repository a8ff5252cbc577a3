"""All the wiring, and a server's life from start to SIGTERM."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import aiohttp
import structlog
import uvicorn
from fastapi import FastAPI
from slack_bolt.request.async_request import AsyncBoltRequest

from sayso.api import approvals, monitoring, runs, web
from sayso.api.tokens import Tokens
from sayso.api.waiting import Waiters
from sayso.domain.rules import Policy
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.errors import Conflict, SaysoError, Unavailable
from sayso.jobs.queue import Job
from sayso.jobs.worker import Worker
from sayso.periodic import PeriodicTasks, every
from sayso.reloading import Reloader
from sayso.runners import kinds
from sayso.runners.external import Approvals
from sayso.runners.hosted.checkpoints import Checkpoints
from sayso.runners.hosted.graph_store import DatabaseStore
from sayso.runners.hosted.graphs import HostedGraph, answer_warnings
from sayso.runners.hosted.runner import HostedRunner
from sayso.runners.remote.runner import RemoteRunner
from sayso.runners.remote.server import Server
from sayso.runners.remote.watcher import Watcher
from sayso.service import rule_changes, status_watch, workspace
from sayso.service.advance import Advancer
from sayso.service.chat import Chat
from sayso.service.runner import Runner
from sayso.settings import BotSettings, api_keys, misspelt_settings, source_tokens
from sayso.slack.approvers import AbsentApprovers
from sayso.slack.client import Slack, SlackError
from sayso.slack.delivery import QUICK_RUN, Delivery
from sayso.slack.directory import Directory
from sayso.slack.home import Home
from sayso.slack.listeners import bolt_app
from sayso.slack.listeners.request import Services
from sayso.slack.ownership import refuse_others_cards
from sayso.slack.renderer import Renderer
from sayso.slack.retired import RetiredChannels
from sayso.slack.socket import Socket
from sayso.store.database import Database
from sayso.tickets import route as ticket_route
from sayso.tickets.form import TicketForm
from sayso.tickets.submit import Intake
from sayso.webhooks import Webhooks

DRAIN_SECONDS = 20
SLACK_TIMEOUT = aiohttp.ClientTimeout(total=20, connect=5)

log = structlog.get_logger()


@dataclass(frozen=True)
class Setup:
    """Holds everything that was checked before start-up."""

    settings: BotSettings
    graphs: Mapping[str, HostedGraph]
    policy: Policy
    database: Database
    read_policy: Callable[[], Policy]
    """Reads the rules again, as `policy` was read."""
    watches_rules: bool = False
    """Whether saving the rules file reloads it."""
    on_reloaded: Callable[[Policy], None] = lambda _policy: None

    @property
    def runners(self) -> dict[str, RunnerKind]:
        return kinds.of_graphs(self.graphs, self.policy)

    @property
    def intake(self) -> Intake | None:
        return Intake.for_graphs(self.database, self.graphs)


class Bot:
    def __init__(self, setup: Setup, session: aiohttp.ClientSession) -> None:
        settings, policy, database = setup.settings, setup.policy, setup.database
        self._database, self._token = database, settings.bot_token
        self._tasks: list[asyncio.Task[None]] = []
        self._setup = setup
        self.reloader = Reloader(
            database, policy, settings.rules_file, setup.read_policy, self._on_reloaded
        )
        current_policy = self.reloader.current

        self._checkpoints = checkpoints = Checkpoints(database)
        self._hosted = HostedRunner(
            setup.graphs, current_policy, checkpoints, DatabaseStore(database)
        )
        keys = api_keys(policy)
        servers = {
            name: Server(each, keys.get(name)) for name, each in policy.remote_graphs.items()
        }
        self._remote = RemoteRunner(servers, current_policy, lambda key: checkpoints.open(lock=key))
        self._runners: dict[RunnerKind, Runner[Any]] = {
            kinds.HOSTED: self._hosted,
            kinds.REMOTE: self._remote,
        }
        self._watchers = [Watcher(database, *each) for each in servers.items()]
        self._watch = watch = status_watch.StatusWatch(database)
        database.on_run_saved = watch.run_saved
        self._advancer = advancer = Advancer(database, current_policy, watch, settings.run_timeout)

        self._slack = slack = Slack(session, settings.bot_token, settings.api_url)
        directory = Directory(slack, database.clock)
        renderer = Renderer(database, current_policy, directory, settings.command)
        self._delivery = Delivery(
            database,
            slack,
            renderer,
            settings.post_interval,
            RetiredChannels(database, current_policy, settings.digest_channel),
            retract_after=4 * settings.takeover_after.total_seconds(),
            watch=watch,
        )
        webhooks = Webhooks(database, session, settings.webhook_url, settings.webhook_secret)
        database.sends_webhooks = bool(settings.webhook_url)
        self._worker = Worker(
            database.url,
            database.queue,
            {
                **{
                    kind.job: partial(advancer.advance, runner)
                    for kind, runner in self._runners.items()
                    if kind.job
                },
                "post": self._delivery.post,
                "redraw": self._delivery.redraw,
                "retract": self._delivery.retract,
                "find_approvers": AbsentApprovers(database, current_policy, directory).send_copies,
                "webhook": webhooks.deliver,
            },
        )
        database.on_jobs_queued = self._wake_queues
        self._concurrency = settings.concurrency
        self._idle_jobs = set() if settings.webhook_url else {"webhook"}
        if not servers and kinds.REMOTE.job:
            self._idle_jobs.add(kinds.REMOTE.job)
        intake = setup.intake
        self._periodic = PeriodicTasks(database, current_policy, settings, self._worker, intake)

        self._home = Home(database, slack, directory, current_policy)
        metrics = monitoring.Metrics(database)
        services = Services(
            database=database,
            current_policy=current_policy,
            slack=slack,
            directory=directory,
            renderer=renderer,
            home=self._home,
            command=settings.command,
            on_ack=metrics.ack_seconds.observe,
        )
        form = TicketForm(intake)
        bolt = bolt_app(
            services,
            settings.signing_secret,
            chat=Chat(database, name, setup.runners[name], settings.chat_in_shared_channels)
            if (name := settings.chat_graph)
            else None,
            subcommands={"new": form.open},
            forms={"ticket": form.submit},
        )
        self._socket = Socket(bolt, slack, settings.app_token) if settings.app_token else None

        async def dispatch(body: str, headers: dict[str, Any]) -> Any:
            return await bolt.async_dispatch(AsyncBoltRequest(body=body, headers=headers))

        self._waiters = waiters = Waiters(watch)
        tokens = Tokens(settings.api_token, source_tokens(settings, policy))
        self.web: FastAPI = web.web_app(
            web.v1(
                tokens.require_full,
                runs.routes(database, setup.runners, waiters, self._read_state),
                ticket_route.routes(database, intake),
            ),
            web.v1(
                tokens.scope, approvals.routes(Approvals(database, current_policy), tokens, waiters)
            ),
            monitoring.routes(database, metrics, self._is_listening, self._server_problems),
            *([web.hooks(intake.extension.routes())] if intake else []),
            *([] if self._socket else [web.slack_events(dispatch)]),
        )

    async def start(self) -> None:
        await asyncio.to_thread(self._checkpoints.set_up)
        me = await _unless_slack_is_down("SLACK_BOT_TOKEN", self._slack.identity)
        if me:
            await refuse_others_cards(self._database, self._slack)
        await asyncio.to_thread(
            workspace.claim, self._database, self._token, me.team if me else None
        )
        if self._socket:
            await _unless_slack_is_down("SLACK_APP_TOKEN", self._socket.connect)
            self._tasks.append(asyncio.create_task(every(1, self._socket.keep_open)))
        await asyncio.to_thread(rule_changes.record, self._database, self._setup.policy)
        await asyncio.to_thread(self._periodic.join)
        await asyncio.to_thread(self._periodic.digest)
        await asyncio.to_thread(self._database.queue.declare, self._concurrency, self._idle_jobs)
        await self._worker.start(self._periodic.schedules())
        self._tasks += self._periodic.start()
        loops = [
            every(status_watch.POLL_SECONDS, self._watch.poll),
            every(1, self._home.keep_current),
            every(1, self.reloader.reload_on_request),
            *(every(1, watcher.watch) for watcher in self._watchers),
        ]
        if self._setup.watches_rules:
            loops.append(every(1, self.reloader.watch_file))
        self._tasks += map(asyncio.create_task, loops)

    async def stop(self) -> None:
        """Runs stop after their current step, and whoever serves next carries on from there."""
        self._waiters.release_all()
        for task in self._tasks:
            task.cancel()
        if self._socket:
            await self._socket.close()
        self._delivery.stopping.set()
        self._advancer.stop()
        await self._worker.stop(DRAIN_SECONDS)
        with suppress(Unavailable):
            await asyncio.to_thread(self._periodic.leave)

    def _on_reloaded(self, policy: Policy) -> None:
        self._setup.on_reloaded(policy)
        _log_rules(self._setup, policy)

    def _wake_queues(self, jobs: list[Job]) -> None:
        """Has cards' updates wait a moment, for a quick run to end and its outcome to go first."""
        updates = [job for job in jobs if job.kind == "redraw"]
        self._worker.wake(job for job in jobs if job.kind != "redraw")
        goes_on = any(job.kind == kind.job for job in jobs for kind in self._runners)
        self._worker.wake(updates, after=QUICK_RUN.total_seconds() if goes_on else 0.05)

    async def _read_state(self, run: Run, start: Start) -> Any:
        if run.runner not in self._runners:
            raise Conflict("This is an approval, whose state is with its caller.")
        return await self._runners[run.runner].state(run, start)

    def _server_problems(self) -> dict[str, str]:
        return {name: each.problem for name, each in self._remote.servers.items() if each.problem}

    async def _is_listening(self) -> bool:
        return not self._socket or await self._socket.is_connected()


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise SaysoError(
            f"Cannot listen on {host}:{port}: {error}. Choose another --port."
        ) from error
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def serve(
    setup: Setup,
    listener: socket.socket,
    *,
    beside: Any = None,
    on_ready: Callable[[], None] = lambda: None,
) -> None:
    """Serves until SIGINT or SIGTERM. `beside` is an ASGI app that gets the paths we do not use."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    loop.set_default_executor(ThreadPoolExecutor(64, thread_name_prefix="sayso"))
    for signum in (signal.SIGINT, signal.SIGTERM):
        loop.add_signal_handler(signum, stop.set)
    had_terminal = sys.stderr.isatty()

    def on_hangup() -> None:
        # A terminal that is closed sends SIGHUP too, and nobody wants the server to outlive that.
        if had_terminal and not sys.stderr.isatty():
            stop.set()
        else:
            bot.reloader.request()

    async with aiohttp.ClientSession(timeout=SLACK_TIMEOUT) as session:
        for warning in misspelt_settings(setup.settings):
            log.warning("unknown_setting", cause=warning)
        bot = Bot(setup, session)
        loop.add_signal_handler(signal.SIGHUP, on_hangup)
        lifecycle = web.LifecycleMiddleware(bot.web, beside)
        config = uvicorn.Config(
            lifecycle,
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=3,
            # Longer than clients and proxies keep theirs, or a request can meet a closing socket.
            timeout_keep_alive=75,
        )
        server = _Server(config)
        serving = asyncio.create_task(server.serve([listener]))
        try:
            await bot.start()
            _log_rules(setup, setup.policy)
            await asyncio.to_thread(on_ready)
            # What is loaded by now lives for good, and full collections need not walk it again.
            gc.freeze()
            lifecycle.started.set()
            await stop.wait()
            log.info("stopping")
            lifecycle.stopping = True
            with suppress(TimeoutError):
                await asyncio.wait_for(bot.stop(), DRAIN_SECONDS + 2)
        finally:
            server.should_exit = True
            await serving


def _log_rules(setup: Setup, policy: Policy) -> None:
    for warning in answer_warnings(setup.graphs, policy):
        log.warning("check_answers", cause=warning)
    has_api = bool(setup.settings.api_token)
    for warning in kinds.rule_warnings(setup.graphs, policy, has_api=has_api):
        log.warning("check_rules", cause=warning)
    log.info("rules_loaded", rules=[rule.name for rule in policy.rules], version=policy.version)


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # `serve` has them, since it must stop more than the web server


async def _unless_slack_is_down(setting: str, call: Callable[[], Any]) -> Any:
    """Stops start-up for a wrong token, but not for an outage, during which runs can be taken."""
    try:
        return await call()
    except SlackError as error:
        if not error.transient:
            raise SaysoError(
                f"{setting}: {error}. Copy it again from the Slack app's page."
            ) from error
        log.warning("slack_unreachable", error=error.code, detail=error.detail)
