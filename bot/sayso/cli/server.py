"""Runs `sayso serve`, the bot against real Slack. `sayso dev` shares `run` with it."""

import os
import resource
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import structlog
import uvloop
from starlette.types import ASGIApp

from sayso import serving
from sayso.app import Setup
from sayso.cli.environment import prepare_environment
from sayso.cli.project import check_secrets, load_project
from sayso.logs import configure_logs
from sayso.rules_loading import load_policy
from sayso.runners import kinds
from sayso.settings import BotSettings, load_settings
from sayso.store.opening import only_server, open_database


def serve(specs: list[str], host: str, port: int) -> None:
    """Loads and checks everything, and serves until stopped. `specs` are the `--graph` values."""
    # SIGHUP asks for a reload of the rules. It must not kill a server that is still starting.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    prepare_environment(dev=False)
    configure_logs()
    settings = load_settings(BotSettings)
    graphs, policy = load_project(settings, specs)
    check_secrets(settings, policy)
    database = open_database(
        settings.database_url,
        kinds.KINDS,
        connections=settings.database_connections,
        for_server=True,
    )

    def announce() -> None:
        mode = "socket" if settings.app_token else "http"
        structlog.get_logger().info(
            "ready", host=host, port=port, slack=mode, graphs=[*graphs, *policy.remote_graphs]
        )

    with only_server(database):  # refuses a second Sayso server on the same SQLite file
        setup = Setup(settings, graphs, policy, database, lambda: load_policy(settings, graphs))
        run(setup, serving.listen(host, port), on_ready=announce)


def run(
    setup: Setup,
    listener: socket.socket,
    *,
    on_ready: Callable[[], None],
    other_app: ASGIApp | None = None,
) -> NoReturn:
    """Serves until a signal comes, and then ends the process."""
    # Each waiting HTTP request holds a socket, and the usual soft limit is 1,024 open files.
    _, hard_limit = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard_limit, hard_limit))
    # The bot uses uvloop, which takes the GIL less often than asyncio's loop when it wakes for a
    # worker thread's result. Graphs run on a separate, ordinary asyncio loop, which libraries such
    # as nest_asyncio expect.
    loop = uvloop.new_event_loop()
    loop.run_until_complete(serving.serve(setup, listener, other_app=other_app, on_ready=on_ready))
    # An ordinary exit would wait for any sync node that is still running in a thread.
    sys.stdout.flush()
    os._exit(0)
