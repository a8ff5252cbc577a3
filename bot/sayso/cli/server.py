"""`sayso serve`."""

import os
import resource
import signal
import socket
import sys
from contextlib import suppress
from typing import Any, NoReturn

import structlog
import uvloop

from sayso import app
from sayso.cli.environment import prepare_environment
from sayso.cli.project import check_secrets, load_project
from sayso.logs import configure_logs
from sayso.runners import kinds
from sayso.settings import BotSettings, load_policy, load_settings
from sayso.store.opening import only_server, open_database


def serve(specs: list[str], host: str, port: int) -> None:
    signal.signal(signal.SIGHUP, signal.SIG_IGN)  # until the server is there to reload its rules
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

    with only_server(database):
        setup = app.Setup(settings, graphs, policy, database, lambda: load_policy(settings, graphs))
        run(setup, app.listen(host, port), on_ready=announce)


def run(setup: app.Setup, listener: socket.socket, **options: Any) -> NoReturn:
    # Each waiting request holds a socket, and the usual soft limit is 1,024.
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    # uvloop takes the GIL less often to wake for a thread's result. Graphs keep asyncio's own
    # loop, which libraries such as nest_asyncio expect.
    uvloop.new_event_loop().run_until_complete(app.serve(setup, listener, **options))
    # An ordinary exit would wait for any sync node that has outlived the drain.
    sys.stdout.flush()
    os._exit(0)
