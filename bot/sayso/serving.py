"""Runs a Sayso server: starts the parts that `app.py` wired, waits for a signal, and stops them."""

import asyncio
import gc
import signal
import socket
import sys
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TypeVar

import aiohttp
import structlog
import uvicorn
from starlette.types import ASGIApp

from sayso.api.web import LifecycleMiddleware
from sayso.app import Bot, Setup, log_rules, wire
from sayso.errors import SaysoError, Unavailable
from sayso.periodic import every
from sayso.rules_loading import misspelt_settings
from sayso.service import rule_changes, status_watch, workspace
from sayso.slack.client import SlackError
from sayso.slack.ownership import refuse_others_cards

DRAIN_SECONDS = 20
"""How long a server that is stopping waits for the jobs that it has begun."""
SLACK_TIMEOUT = aiohttp.ClientTimeout(total=20, connect=5)
_CLOSING_SECONDS = 2
"""How much longer than DRAIN_SECONDS the whole stop may take, for its other steps."""
_BLOCKING_CALLS_AT_ONCE = 64
"""The number of Python threads for `asyncio.to_thread`, which is how the database is called."""

T = TypeVar("T")

log = structlog.get_logger()


def listen(host: str, port: int) -> socket.socket:
    """Opens the socket for HTTP requests, or raises a SaysoError if it cannot be opened."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError) as error:
        raise SaysoError(
            f"Cannot listen on {host}:{port}: {error}. Choose another --port."
        ) from error
    # Without this, a response on a kept-alive connection can wait for a delayed TCP ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


async def serve(
    setup: Setup,
    listener: socket.socket,
    *,
    other_app: ASGIApp | None,
    on_ready: Callable[[], None],
) -> None:
    """Serves until SIGINT or SIGTERM.

    `other_app`, which is the sandbox under `sayso dev`, gets the paths that the bot does not use.
    `on_ready` is called once the bot has started, just before it answers its first request.
    """
    loop = asyncio.get_running_loop()
    loop.set_default_executor(
        ThreadPoolExecutor(_BLOCKING_CALLS_AT_ONCE, thread_name_prefix="sayso")
    )
    should_stop = asyncio.Event()
    loop.add_signal_handler(signal.SIGINT, should_stop.set)
    loop.add_signal_handler(signal.SIGTERM, should_stop.set)
    had_terminal = sys.stderr.isatty()

    async with aiohttp.ClientSession(timeout=SLACK_TIMEOUT) as session:
        for warning in misspelt_settings(setup.settings):
            log.warning("unknown_setting", cause=warning)
        bot = wire(setup, session)
        loop.add_signal_handler(signal.SIGHUP, _on_hangup, bot, had_terminal, should_stop)
        lifecycle = LifecycleMiddleware(bot.web, other_app)
        web_server = _WebServer(lifecycle)
        serving = asyncio.create_task(web_server.serve([listener]))
        try:
            tasks = await _start(bot)
            log_rules(setup, setup.policy)
            await asyncio.to_thread(on_ready)
            # What is loaded by now is never freed, so the garbage collector need not walk it again.
            gc.freeze()
            lifecycle.started.set()

            await should_stop.wait()

            log.info("stopping")
            lifecycle.stopping = True
            with suppress(TimeoutError):
                await asyncio.wait_for(_stop(bot, tasks), DRAIN_SECONDS + _CLOSING_SECONDS)
        finally:
            web_server.should_exit = True
            await serving


def _on_hangup(bot: Bot, had_terminal: bool, should_stop: asyncio.Event) -> None:
    """Reloads the rules, unless the SIGHUP came because the server's terminal was closed."""
    if had_terminal and not sys.stderr.isatty():
        should_stop.set()
    else:
        bot.reloader.request()


async def _start(bot: Bot) -> list[asyncio.Task[None]]:
    """Starts the bot, and returns the tasks that run until it stops."""
    database = bot.setup.database
    tasks: list[asyncio.Task[None]] = []
    await asyncio.to_thread(bot.graphs.checkpoints.set_up)
    await _check_workspace(bot)
    if bot.slack.socket:
        await _unless_slack_is_down("SLACK_APP_TOKEN", bot.slack.socket.connect)
        tasks.append(asyncio.create_task(every(1, bot.slack.socket.keep_open)))
    await asyncio.to_thread(rule_changes.record, database, bot.setup.policy)
    await asyncio.to_thread(bot.periodic.join)
    await asyncio.to_thread(bot.periodic.digest)
    await asyncio.to_thread(database.queue.declare, bot.setup.settings.concurrency, bot.idle_jobs)
    await bot.worker.start(bot.periodic.schedules())
    tasks += bot.periodic.start()
    tasks += _start_watching(bot)
    return tasks


async def _check_workspace(bot: Bot) -> None:
    """Stops start-up if the database was used with another Slack workspace."""
    database = bot.setup.database
    identity = await _unless_slack_is_down("SLACK_BOT_TOKEN", bot.slack.client.identity)
    team = None
    if identity:
        await refuse_others_cards(database, bot.slack.client)
        team = identity.team
    await asyncio.to_thread(workspace.claim, database, bot.setup.settings.bot_token, team)


def _start_watching(bot: Bot) -> list[asyncio.Task[None]]:
    """Starts the tasks that look out for changes to runs, lists, rules and Agent Servers."""
    # `reload_on_request` and `watch_file` loop by themselves, so `every` only restarts them after a
    # failure.
    loops = [
        every(status_watch.POLL_SECONDS, bot.status_watch.poll),
        every(1, bot.slack.home.keep_current),
        every(1, bot.reloader.reload_on_request),
    ]
    for watcher in bot.graphs.watchers:
        loops.append(every(1, watcher.watch))
    if bot.setup.watches_rules:
        loops.append(every(1, bot.reloader.watch_file))
    return [asyncio.create_task(loop) for loop in loops]


async def _stop(bot: Bot, tasks: list[asyncio.Task[None]]) -> None:
    """Stops each run after its current step. The next server carries it on from there."""
    bot.waiters.release_all()
    for task in tasks:
        task.cancel()
    if bot.slack.socket:
        await bot.slack.socket.close()
    bot.slack.delivery.stopping.set()
    bot.graphs.advancer.stop()
    await bot.worker.stop(DRAIN_SECONDS)
    with suppress(Unavailable):
        await asyncio.to_thread(bot.periodic.leave)


async def _unless_slack_is_down(setting: str, call: Callable[[], Awaitable[T]]) -> T | None:
    """Returns what a call to Slack returns, or None during an outage.

    A wrong token stops start-up. An outage does not, since runs can be accepted during one.
    """
    try:
        return await call()
    except SlackError as error:
        if not error.transient:
            raise SaysoError(
                f"{setting}: {error}. Copy it again from the Slack app's page."
            ) from error
        log.warning("slack_unreachable", error=error.code, detail=error.detail)
        return None


class _WebServer(uvicorn.Server):
    """This is uvicorn without its signal handlers, since a signal must stop the whole bot."""

    def __init__(self, app: ASGIApp) -> None:
        config = uvicorn.Config(
            app,
            lifespan="off",
            log_config=None,
            access_log=False,
            timeout_graceful_shutdown=3,
            # This is long so that clients and proxies close an idle connection before Sayso does.
            # Otherwise a request could arrive just as Sayso closes the connection.
            timeout_keep_alive=75,
        )
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield
