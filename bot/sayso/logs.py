"""Logs: readable on a terminal, JSON elsewhere, and never with a secret or a ticket's text."""

import logging
import sys
import traceback
from contextlib import suppress
from typing import Any

import structlog
from structlog.typing import EventDict

from sayso.domain.masking import redact


class _StandardError:
    """Drops a line that cannot be written, so that a full disk fails no click and no job.

    The standard library's loggers do too, but a graph that configures logging can turn those off.
    """

    def __init__(self) -> None:
        self._logger = structlog.WriteLogger(sys.stderr)

    def write(self, line: str) -> None:
        with suppress(OSError):
            self._logger.msg(line)

    debug = info = warning = error = critical = write


def configure_logs(level: int = logging.INFO) -> None:
    terminal = sys.stderr.isatty()
    stream = _StandardError()
    shared: list[Any] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper(fmt="%H:%M:%S" if terminal else "iso", utc=not terminal),
        _without_error_message,
    ]
    render = structlog.dev.ConsoleRenderer() if terminal else structlog.processors.JSONRenderer()
    structlog.configure(
        processors=[*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: stream,
        cache_logger_on_first_use=True,
    )
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=render,
            foreign_pre_chain=[structlog.stdlib.add_logger_name, _first_line, *shared],
        )
    )
    handler.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # LangGraph warns of each class that it finds in a checkpoint. Ours are allowed in strict mode.
    logging.getLogger("langgraph.checkpoint.serde.jsonplus").addFilter(
        lambda record: "unregistered type sayso." not in record.getMessage()
    )
    # DBOS adds a console handler of its own to a logger that has none.
    logging.getLogger("dbos").addHandler(handler)
    logging.getLogger("dbos").propagate = False


def _without_error_message(_: Any, __: str, event: EventDict) -> EventDict:
    """Logs an exception's type and frames, but not its message, which may quote a graph's data."""
    given = event.pop("exc_info", None)
    error = sys.exception() if given is True else given[1] if isinstance(given, tuple) else given
    if error:
        frames = traceback.extract_tb(error.__traceback__)[-6:]
        event["error"] = type(error).__name__
        event["at"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return event


def _first_line(_: Any, __: str, event: EventDict) -> EventDict:
    """Keeps a library's first line only, since whole payloads and statements follow it."""
    return {**event, "event": redact(str(event["event"]).partition("\n")[0][:200])}
