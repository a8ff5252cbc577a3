"""The fork server imports this once, so that no process forked from it repeats the work."""

import gc
import importlib
import pkgutil
from contextlib import suppress

# A server would otherwise import these on first use. One that has gone only costs that time again.
LIBRARIES = [
    "anyio._backends._asyncio",
    "dbos._sys_db_postgres",
    "dbos._sys_db_sqlite",
    "langchain.agents",
    "langchain_core.tracers.context",
    "langchain_core.tracers.stdout",
    "langgraph.cache.memory",
    "langgraph.func",
    "langgraph.store.memory",
    "sayso_triage.graph",
    "slack_bolt.listener_matcher.async_builtins",
    "sqlalchemy.dialects.postgresql.psycopg",
    "uvicorn.lifespan.off",
    "uvicorn.protocols.http.auto",
    "uvicorn.protocols.websockets.auto",
]


def _import_commands():
    commands = importlib.import_module("sayso.cli")
    for module in pkgutil.iter_modules(commands.__path__, "sayso.cli."):
        importlib.import_module(module.name)


gc.disable()
_import_commands()
for library in LIBRARIES:
    with suppress(ImportError):
        importlib.import_module(library)
# Unfrozen, these objects cost each process a quarter of a second in its first full collection.
gc.freeze()
gc.set_threshold(20_000)  # these processes are short-lived, so time matters more than memory
gc.enable()
