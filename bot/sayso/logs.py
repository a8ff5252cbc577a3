"""Sets up logging: readable lines on a terminal, and JSON elsewhere.

Exceptions' messages are left out and libraries' lines are cut short, because either may quote a
secret or a ticket's text.
"""

import logging
import sys
import traceback
from contextlib import suppress

import structlog
from structlog.typing import EventDict, Processor

from sayso.domain.masking import redact

_FRAMES_LOGGED = 6
_LONGEST_LIBRARY_LINE = 200
_LONGEST_REDACTED = 10_000


class _StderrLogger:
    """This logger writes to stderr, and drops a line if it cannot, as when the disk is full.

    Otherwise the error would fail the click or the job that was logging. The standard library's
    loggers are not used for this, because a graph that configures logging can turn them off.
    """

    def __init__(self) -> None:
        self._logger = structlog.WriteLogger(sys.stderr)

    def write(self, line: str) -> None:
        with suppress(OSError):
            self._logger.msg(line)

    debug = info = warning = error = critical = write


def configure_logs(level: int = logging.INFO) -> None:
    render: Processor
    if sys.stderr.isatty():
        add_time = structlog.processors.TimeStamper(fmt="%H:%M:%S", utc=False)
        render = structlog.dev.ConsoleRenderer()
    else:
        add_time = structlog.processors.TimeStamper(fmt="iso", utc=True)
        render = structlog.processors.JSONRenderer()
    shared: list[Processor] = [structlog.processors.add_log_level, add_time, _without_error_message]
    stream = _StderrLogger()
    structlog.configure(
        processors=[*shared, render],
        wrapper_class=structlog.make_filtering_bound_logger(level),
        logger_factory=lambda *_: stream,
        cache_logger_on_first_use=True,
    )
    _configure_library_logs(shared, render)


def _configure_library_logs(shared: list[Processor], render: Processor) -> None:
    """Gives the warnings and errors of the standard library's loggers the same form as ours."""
    handler = logging.StreamHandler()
    handler.setFormatter(
        structlog.stdlib.ProcessorFormatter(
            processor=render,
            foreign_pre_chain=[structlog.stdlib.add_logger_name, _first_line, *shared],
        )
    )
    handler.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    # LangGraph warns that its strict mode would refuse each unregistered class in a checkpoint.
    # Sayso's own classes are allowed in that mode, so the warning about them is dropped.
    logging.getLogger("langgraph.checkpoint.serde.jsonplus").addFilter(
        lambda record: "unregistered type sayso." not in record.getMessage()
    )
    # DBOS adds a console handler of its own to a logger that has none.
    logging.getLogger("dbos").addHandler(handler)
    logging.getLogger("dbos").propagate = False


def _without_error_message(_logger: object, _method: str, event: EventDict) -> EventDict:
    """Logs an exception's type and frames, but not its message, which may quote a graph's data."""
    error = event.pop("exc_info", None)
    if error is True:
        error = sys.exception()
    elif isinstance(error, tuple):
        error = error[1]  # the tuple is that of sys.exc_info()
    if error:
        frames = traceback.extract_tb(error.__traceback__)[-_FRAMES_LOGGED:]
        event["error"] = type(error).__name__
        event["at"] = [f"{frame.filename}:{frame.lineno} {frame.name}" for frame in frames]
    return event


def _first_line(_logger: object, _method: str, event: EventDict) -> EventDict:
    """Keeps a library's first line only, since whole payloads and SQL statements follow it."""
    first_line = str(event["event"]).partition("\n")[0]
    # It is cut after it is redacted, since half of a credential might not be recognised.
    redacted = redact(first_line[:_LONGEST_REDACTED])
    return {**event, "event": redacted[:_LONGEST_LIBRARY_LINE]}
