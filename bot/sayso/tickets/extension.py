"""Defines what the graph that takes support tickets may add to the bot.

The graph's module sets `sayso_extension` to an instance of a subclass of `Extension`, and the bot
calls its methods. This keeps the code for help desks and payments out of the bot.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime

from fastapi import APIRouter

from sayso.domain.values import Json

Submit = Callable[[Sequence[Mapping[str, Json]]], object]
Notify = Callable[[str, str, str, str], None]


class Extension:
    """A subclass overrides the parts that it needs. This base class adds nothing."""

    sandbox_notice: str | None = None
    """A sentence that says that the graph only simulates its actions while SAYSO_SANDBOX is 1.

    `sayso dev` shows it in place of the warning that the graph acts for real, and turns LangSmith's
    tracing off. Any graph may set it, whether or not it takes tickets.
    """
    sample_rule: Mapping[str, Json] | None = None
    """The keys of a `[[rule]]` for `sayso dev` to use if it has no rules. Any graph may set it."""

    def routes(self) -> APIRouter:
        """Returns routes to serve under `/hooks`. Each must authenticate its own callers."""
        return APIRouter()

    def tick(self, submit: Submit, notify: Notify) -> None:
        """Does background work. Each Sayso server calls it once a second, in a Python thread.

        `submit(messages)` starts or continues a ticket's run, from that ticket's messages, oldest
        first. `notify(ticket_id, key, title, text)` posts in Slack, once for each key.
        """

    def digest_line(self, since: datetime) -> str | None:
        """Returns a line for the digest, about what the graph has done since that moment."""
        return None

    def estimate(self, tickets: Sequence[Mapping[str, Json]]) -> str | None:
        """Says what these tickets could do with no approval. `sayso submit` prints it first."""
        return None

    def diagnose(self) -> Iterable[tuple[str, str | None]]:
        """Makes checks for `sayso doctor`, and yields each subject with its problem or None."""
        return ()
