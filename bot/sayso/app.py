"""Builds every part of a Sayso server, and connects the parts to each other.

Nothing here starts any work. `serving.py` starts and stops the `Bot` that `wire` returns.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import aiohttp
import structlog
from fastapi import FastAPI
from slack_bolt.async_app import AsyncApp
from slack_bolt.request.async_request import AsyncBoltRequest
from slack_bolt.response import BoltResponse

from sayso.api import approvals, monitoring, runs, web
from sayso.api.tokens import Tokens
from sayso.api.waiting import Waiters
from sayso.domain.rules import CurrentPolicy, Policy
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.errors import Conflict
from sayso.jobs.queue import Job
from sayso.jobs.worker import Handler, Worker
from sayso.periodic import PeriodicTasks
from sayso.reloading import Reloader
from sayso.rules_loading import api_keys, source_tokens
from sayso.runners import kinds
from sayso.runners.external import Approvals
from sayso.runners.hosted.checkpoints import Checkpoints
from sayso.runners.hosted.graph_store import DatabaseStore
from sayso.runners.hosted.graphs import HostedGraph, answer_warnings
from sayso.runners.hosted.runner import HostedRunner
from sayso.runners.remote.runner import RemoteRunner
from sayso.runners.remote.server import Server
from sayso.runners.remote.watcher import Watcher
from sayso.service.advance import Advancer
from sayso.service.chat import Chat
from sayso.service.runner import Runner
from sayso.service.status_watch import StatusWatch
from sayso.settings import BotSettings
from sayso.slack.approvers import AbsentApprovers
from sayso.slack.client import Slack
from sayso.slack.delivery import QUICK_RUN, Delivery
from sayso.slack.directory import Directory
from sayso.slack.home import Home
from sayso.slack.listeners import bolt_app
from sayso.slack.listeners.request import Services
from sayso.slack.renderer import Renderer
from sayso.slack.retired import RetiredChannels
from sayso.slack.socket import Socket
from sayso.store.database import Database
from sayso.tickets import route as ticket_route
from sayso.tickets.form import TicketForm
from sayso.tickets.submit import Intake
from sayso.webhooks import Webhooks

_UPDATE_DELAY_SECONDS = 0.05
"""How long a card's update waits if no run was queued with it. See `_wake_queues`."""

log = structlog.get_logger()


@dataclass(frozen=True)
class Setup:
    """A setup holds what `sayso serve` or `sayso dev` has loaded and checked before it starts."""

    settings: BotSettings
    graphs: Mapping[str, HostedGraph]
    policy: Policy
    """The rules at start-up. After a reload, the `Reloader` has the ones in force."""
    database: Database
    read_policy: Callable[[], Policy]
    """Reads the rules again, as `policy` was read."""
    watches_rules: bool = False
    """Whether saving the rules file reloads it."""
    on_reloaded: Callable[[Policy], None] = lambda _policy: None

    @property
    def runners(self) -> dict[str, RunnerKind]:
        """Returns the kind of runner of each graph, by the graph's name."""
        return kinds.of_graphs(self.graphs, self.policy)

    @property
    def intake(self) -> Intake | None:
        """Returns what starts runs from support tickets, or None if no graph is chosen for them."""
        return Intake.for_graphs(self.database, self.graphs)


@dataclass(frozen=True)
class GraphParts:
    """These parts run graphs, in this process or on Agent Servers."""

    checkpoints: Checkpoints
    runners: Mapping[RunnerKind, Runner[Any]]
    servers: Mapping[str, Server]
    """The Agent Server of each remote graph."""
    watchers: list[Watcher]
    advancer: Advancer

    async def read_state(self, run: Run, start: Start) -> object:
        """Returns the state of the run's graph. `start` is the input of its current turn."""
        if run.runner not in self.runners:
            raise Conflict("This is an approval, whose state is with its caller.")
        return await self.runners[run.runner].state(run, start)

    def server_problems(self) -> dict[str, str]:
        """Returns the problem of each Agent Server that has one, by its graph's name."""
        return {name: server.problem for name, server in self.servers.items() if server.problem}


@dataclass(frozen=True)
class SlackParts:
    """These parts send messages to Slack, and take its requests."""

    client: Slack
    delivery: Delivery
    absent_approvers: AbsentApprovers
    home: Home
    bolt: AsyncApp
    socket: Socket | None
    """The Socket Mode connection. Without one, Slack's requests come over HTTP."""

    async def is_listening(self) -> bool:
        return self.socket is None or await self.socket.is_connected()

    async def dispatch(self, body: str, headers: dict[str, Any]) -> BoltResponse:
        """Gives the listeners a request that came over HTTP."""
        return await self.bolt.async_dispatch(AsyncBoltRequest(body=body, headers=headers))


@dataclass(frozen=True)
class Bot:
    """A bot holds the parts of one server, connected but not started."""

    setup: Setup
    reloader: Reloader
    status_watch: StatusWatch
    """Tells the code that waits for a run when that run's status changes."""
    graphs: GraphParts
    slack: SlackParts
    worker: Worker
    idle_jobs: set[str]
    """The kinds of job that this server's settings and rules never call for."""
    periodic: PeriodicTasks
    waiters: Waiters
    """The HTTP requests that are held open until a run changes."""
    web: FastAPI


def wire(setup: Setup, session: aiohttp.ClientSession) -> Bot:
    """Builds a bot. Call this on the event loop that the bot is to run on."""
    database = setup.database
    intake = setup.intake
    reloader = _reloader(setup)
    current_policy = reloader.current
    metrics = monitoring.Metrics(database)
    status_watch = StatusWatch(database)
    waiters = Waiters(status_watch)

    graphs = _graph_parts(setup, current_policy, status_watch)
    slack = _slack_parts(setup, session, current_policy, status_watch, intake, metrics)
    worker = _worker(setup, session, graphs, slack)

    database.sends_webhooks = bool(setup.settings.webhook_url)
    database.on_run_saved = status_watch.run_saved
    database.on_jobs_queued = partial(_wake_queues, worker, graphs)

    return Bot(
        setup=setup,
        reloader=reloader,
        status_watch=status_watch,
        graphs=graphs,
        slack=slack,
        worker=worker,
        idle_jobs=_idle_jobs(setup),
        periodic=PeriodicTasks(database, current_policy, setup.settings, worker, intake),
        waiters=waiters,
        web=_web_app(setup, current_policy, graphs, slack, intake, waiters, metrics),
    )


def log_rules(setup: Setup, policy: Policy) -> None:
    """Logs which rules are now in force, and any warnings about them."""
    for warning in answer_warnings(setup.graphs, policy):
        log.warning("check_answers", cause=warning)
    has_api = bool(setup.settings.api_token)
    for warning in kinds.rule_warnings(setup.graphs, policy, has_api=has_api):
        log.warning("check_rules", cause=warning)
    log.info("rules_loaded", rules=[rule.name for rule in policy.rules], version=policy.version)


def _reloader(setup: Setup) -> Reloader:
    def on_loaded(policy: Policy) -> None:
        setup.on_reloaded(policy)
        log_rules(setup, policy)

    file = setup.settings.rules_file
    return Reloader(setup.database, setup.policy, file, setup.read_policy, on_loaded)


def _graph_parts(
    setup: Setup, current_policy: CurrentPolicy, status_watch: StatusWatch
) -> GraphParts:
    database = setup.database
    checkpoints = Checkpoints(database)
    hosted = HostedRunner(setup.graphs, current_policy, checkpoints, DatabaseStore(database))

    keys = api_keys(setup.policy)
    servers = {
        name: Server(graph, keys.get(name)) for name, graph in setup.policy.remote_graphs.items()
    }
    remote = RemoteRunner(servers, current_policy, lambda key: checkpoints.open(lock=key))

    return GraphParts(
        checkpoints=checkpoints,
        runners={kinds.HOSTED: hosted, kinds.REMOTE: remote},
        servers=servers,
        watchers=[Watcher(database, name, server) for name, server in servers.items()],
        advancer=Advancer(database, current_policy, status_watch, setup.settings.run_timeout),
    )


def _slack_parts(
    setup: Setup,
    session: aiohttp.ClientSession,
    current_policy: CurrentPolicy,
    status_watch: StatusWatch,
    intake: Intake | None,
    metrics: monitoring.Metrics,
) -> SlackParts:
    settings = setup.settings
    database = setup.database
    client = Slack(session, settings.bot_token, settings.api_url)
    directory = Directory(client, database.clock)
    renderer = Renderer(database, current_policy, directory, settings.command)
    delivery = Delivery(
        database,
        client,
        renderer,
        settings.post_interval,
        RetiredChannels(database, current_policy, settings.digest_channel),
        # This is the wait before a search for a second copy of a message, which a frozen replica
        # may still post after its jobs have been taken over.
        retract_after=4 * settings.takeover_after.total_seconds(),
        watch=status_watch,
    )
    home = Home(database, client, directory, current_policy)
    services = Services(
        database=database,
        current_policy=current_policy,
        slack=client,
        directory=directory,
        renderer=renderer,
        home=home,
        command=settings.command,
        on_ack=metrics.ack_seconds.observe,
    )
    form = TicketForm(intake)
    bolt = bolt_app(
        services,
        settings.signing_secret,
        chat=_chat(setup),
        subcommands={"new": form.open},
        forms={"ticket": form.submit},
    )
    return SlackParts(
        client=client,
        delivery=delivery,
        absent_approvers=AbsentApprovers(database, current_policy, directory),
        home=home,
        bolt=bolt,
        socket=Socket(bolt, client, settings.app_token) if settings.app_token else None,
    )


def _chat(setup: Setup) -> Chat | None:
    graph = setup.settings.chat_graph
    if not graph:
        return None
    return Chat(setup.database, graph, setup.runners[graph], setup.settings.chat_in_shared_channels)


def _worker(
    setup: Setup, session: aiohttp.ClientSession, graphs: GraphParts, slack: SlackParts
) -> Worker:
    """Returns a worker that has a handler for each kind of job."""
    settings = setup.settings
    database = setup.database
    webhooks = Webhooks(database, session, settings.webhook_url, settings.webhook_secret)
    handlers: dict[str, Handler] = {}
    for kind, runner in graphs.runners.items():
        if kind.job:
            handlers[kind.job] = partial(graphs.advancer.advance, runner)
    handlers["post"] = slack.delivery.post
    handlers["redraw"] = slack.delivery.redraw
    handlers["retract"] = slack.delivery.retract
    handlers["find_approvers"] = slack.absent_approvers.send_copies
    handlers["webhook"] = webhooks.deliver
    return Worker(database.url, database.queue, handlers)


def _idle_jobs(setup: Setup) -> set[str]:
    idle = set()
    if not setup.settings.webhook_url:
        idle.add("webhook")
    if not setup.policy.remote_graphs and kinds.REMOTE.job:
        idle.add(kinds.REMOTE.job)
    return idle


def _wake_queues(worker: Worker, graphs: GraphParts, jobs: list[Job]) -> None:
    """Wakes the queues of new jobs, so that the jobs do not wait for the next poll.

    Updates of cards (`redraw` jobs) wait a moment, so that a quick run can end and have its outcome
    posted first.
    """
    updates = [job for job in jobs if job.kind == "redraw"]
    others = [job for job in jobs if job.kind != "redraw"]
    worker.wake(others)
    run_jobs = {kind.job for kind in graphs.runners}
    advances_a_run = any(job.kind in run_jobs for job in jobs)
    delay = QUICK_RUN.total_seconds() if advances_a_run else _UPDATE_DELAY_SECONDS
    worker.wake(updates, after=delay)


def _web_app(
    setup: Setup,
    current_policy: CurrentPolicy,
    graphs: GraphParts,
    slack: SlackParts,
    intake: Intake | None,
    waiters: Waiters,
    metrics: monitoring.Metrics,
) -> FastAPI:
    database = setup.database
    tokens = Tokens(setup.settings.api_token, source_tokens(setup.settings, setup.policy))
    run_routes = runs.routes(database, setup.runners, waiters, graphs.read_state)
    ticket_routes = ticket_route.routes(database, intake)
    approval_routes = approvals.routes(Approvals(database, current_policy), tokens, waiters)
    routers = [
        web.v1(tokens.require_full, run_routes, ticket_routes),
        web.v1(tokens.scope, approval_routes),
        monitoring.routes(database, metrics, slack.is_listening, graphs.server_problems),
    ]
    if intake:
        routers.append(web.hooks(intake.extension.routes()))
    if not slack.socket:
        routers.append(web.slack_events(slack.dispatch))
    return web.web_app(*routers)
