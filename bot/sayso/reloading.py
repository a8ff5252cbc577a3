"""Holds the rules in force, and reads their file again so that a change needs no restart.

A SIGHUP requests a reload. Under `sayso dev`, so does saving the file. A `Policy` is the whole set
of rules, as read from the file and the settings.
"""

import asyncio
from collections.abc import Callable
from pathlib import Path

import structlog

from sayso.domain.rules import Policy
from sayso.errors import SaysoError
from sayso.service import rule_changes, sweep
from sayso.store.database import Database

_WATCH_SECONDS = 0.3

log = structlog.get_logger()


class Reloader:
    """A reloader holds the rules in force. If a new file has any fault, the old rules stay."""

    def __init__(
        self,
        database: Database,
        policy: Policy,
        file: Path,
        read_policy: Callable[[], Policy],
        on_loaded: Callable[[Policy], None],
    ) -> None:
        self._database = database
        self._policy = policy
        self._file = file
        self._read_policy = read_policy
        self._on_loaded = on_loaded
        self._had_file = file.exists()
        self._is_requested = asyncio.Event()

    def current(self) -> Policy:
        return self._policy

    def request(self) -> None:
        self._is_requested.set()

    async def reload_on_request(self) -> None:
        while True:
            await self._is_requested.wait()
            self._is_requested.clear()
            await asyncio.to_thread(self._reload)

    async def watch_file(self) -> None:
        """Requests a reload once a changed file has stopped changing."""
        previous = self._saved_at()
        requested = previous
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            latest = self._saved_at()
            has_settled = latest == previous
            if has_settled and latest != requested:
                requested = latest
                self.request()
            previous = latest

    def _saved_at(self) -> int | None:
        """Returns when the file was last modified, in nanoseconds, or None if it is unreadable."""
        try:
            return self._file.stat().st_mtime_ns
        except OSError:
            return None

    def _reload(self) -> None:
        """Puts the file's rules in force, and applies them to the gates that are waiting."""
        try:
            policy = self._read_new_policy()
            # The change is audited before it takes effect, so that no verdict is given under rules
            # that the audit trail lacks.
            rule_changes.record(self._database, policy)
        except SaysoError as error:
            log.error("rules_not_reloaded", cause=str(error), effect="The old rules stay.")
            return
        self._policy = policy
        self._had_file = self._file.exists()
        self._on_loaded(policy)
        sweep.reroute(self._database, policy)

    def _read_new_policy(self) -> Policy:
        """Reads the rules, and refuses a change that a running server cannot safely follow.

        A file that has vanished would otherwise count as empty, and drop every rule. Remote graphs
        and tokens are set up only once, at start-up.
        """
        if self._had_file and not self._file.exists():
            raise SaysoError(f"{self._file} is gone. To have no rules, leave it empty.")
        policy = self._read_policy()
        if policy.remote_graphs != self._policy.remote_graphs:
            raise SaysoError(f"{self._file}: a change to a remote graph needs a restart.")
        if _token_variables(policy) != _token_variables(self._policy):
            raise SaysoError(f"{self._file}: a change to a source's token_env needs a restart.")
        return policy


def _token_variables(policy: Policy) -> dict[str, str]:
    """Returns the variable that holds the token of each source (a program that asks over HTTP)."""
    return {name: source.token_env for name, source in policy.sources.items() if source.token_env}
