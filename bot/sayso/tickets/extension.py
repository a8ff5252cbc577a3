"""Defines what a ticket graph may add to the bot, as `sayso_extension` in its module.

This keeps the code for help desks and payments out of the bot.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from fastapi import APIRouter

from sayso.domain.values import Json

Submit = Callable[[Sequence[Mapping[str, Json]]], object]
Notify = Callable[[str, str, str, str], None]


class Extension:
    """A graph overrides the parts that it needs. As it stands, an extension adds nothing."""

    sandbox_notice: str | None = None
    """Set this if the graph does nothing for real while SAYSO_SANDBOX is 1, and say so in it.

    `sayso dev` shows it in place of its warning, and turns tracing off. Any graph may set it.
    """
    sample_rule: Mapping[str, Json] | None = None
    """Holds the keys of a `[[rule]]` for any graph, which `sayso dev` uses if there is no other."""

    def routes(self) -> APIRouter:
        """Returns routes to serve under `/hooks`. They check their callers themselves."""
        return APIRouter()

    def tick(self, submit: Submit, notify: Notify) -> None:
        """Does work in the background. Each server calls it once a second, in a thread.

        `submit` takes a ticket's messages, oldest first. `notify(ticket_id, key, title, text)`
        posts in Slack, once for each key.
        """

    def digest_line(self, since: datetime) -> str | None:
        """Returns a line for the digest, about what the graph has done since that moment."""
        return None

    def estimate(self, tickets: Sequence[Mapping[str, Json]]) -> str | None:
        """Says what importing these tickets could do without asking anyone."""
        return None

    def diagnose(self) -> Iterable[tuple[str, str | None]]:
        """Yields what `sayso doctor` has checked, each with its problem or None."""
        return ()
