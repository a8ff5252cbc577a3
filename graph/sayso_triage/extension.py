"""Does the triage graph's work that happens outside any run, such as retrying a reply.

Sayso finds an `Extension` under the name `sayso_extension` in a graph's module, and calls its
methods. `sayso/tickets/extension.py` defines that interface. A task, here, is a stored call to a
help desk that is repeated until it works (`desks/tasks.py`).
"""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from functools import partial
from typing import ClassVar

from fastapi import APIRouter, Request, Response
from sqlalchemy.exc import SQLAlchemyError

from sayso_triage import nodes, register, wiring, wording
from sayso_triage.desks import Failed, zendesk
from sayso_triage.desks.tasks import Task, task_id
from sayso_triage.money import format_totals
from sayso_triage.policy import Proposal
from sayso_triage.reading import read
from sayso_triage.settings import Settings
from sayso_triage.state import Json, Ticket

_MOST_BYTES = 1024 * 1024  # in the body of a webhook from Zendesk
_TICKETS_AT_ONCE = 4

Submit = Callable[[Json], object]
"""Hands the bot tickets to start runs for."""
Notify = Callable[..., None]
"""Posts in Slack. It takes a ticket's id, a key that prevents repeats, a title and a text."""


class Extension:
    """Receives Zendesk's webhook, retries help-desk calls, and adds to the bot's reports."""

    # `sayso dev` shows this notice, and uses the rule below while the user has no rules.
    sandbox_notice = "The bundled graph moves no money here, and sends nothing."
    sample_rule: ClassVar = {
        "name": "large refunds",
        "action": "issue_refund",
        "above": {"amount": 200},
        "quorum": 2,
    }

    def __init__(self) -> None:
        self._pruned_on: date | None = None

    def routes(self) -> APIRouter:
        router = APIRouter()
        if Settings.load().zendesk_url:
            router.post("/zendesk")(_zendesk_webhook)
        return router

    def tick(self, submit: Submit, notify: Notify) -> None:
        """Attempts the tasks that are due, and tells Slack of those that keep failing.

        Sayso calls this once a second. Once a day it also deletes old, finished tasks.
        """
        settings = Settings.load()
        tasks = wiring.tasks(settings)
        perform = partial(_perform, settings, submit, notify)

        def work_in_order(tasks_of_ticket: list[Task]) -> None:
            for due_task in tasks_of_ticket:
                task = tasks.attempt(due_task.id, perform)
                if task.needs_announcing(tasks.clock()):
                    _announce(task, notify)
                    tasks.mark_announced(task)

        # One Python thread takes all of a ticket's tasks, since Zendesk refuses overlapping
        # updates.
        by_ticket: dict[str, list[Task]] = {}
        for task in tasks.due():
            by_ticket.setdefault(task.ticket_id, []).append(task)
        with ThreadPoolExecutor(_TICKETS_AT_ONCE) as threads:
            list(threads.map(work_in_order, by_ticket.values()))  # `list` raises their errors

        today = wiring.now().date()
        if self._pruned_on != today:
            tasks.prune()
            self._pruned_on = today

    def digest_line(self, since: datetime) -> str | None:
        return register.summary(wiring.database(Settings.load()), since)

    def estimate(self, tickets: Sequence[Ticket]) -> str | None:
        """Says how much importing these tickets could refund without asking anyone.

        The chat model is not consulted. It can only send more tickets to a person, so the figure is
        an upper bound.
        """
        settings = Settings.load()
        payments = wiring.payments(settings, dry_run=True)
        if not tickets:
            return None
        refunds = []
        for ticket in tickets:
            reading = read(ticket)
            if reading.intent == "refund_request" and not reading.unrecognised:
                plan = nodes.make_plan(ticket, reading, payments, settings)
                if isinstance(plan, Proposal) and plan.decision == "automatic":
                    refunds.append((plan.payment.currency, plan.amount))
        if not refunds:
            return "Nothing in this file would be refunded automatically."
        return (
            f"This could refund {format_totals(refunds)} automatically, on {len(refunds):,} of "
            f"{len(tickets):,} new tickets. Past {format_totals(settings.daily_cap.items())} in a "
            "day, they go to a person."
        )

    def diagnose(self) -> Iterator[tuple[str, str | None]]:
        """Yields each service that `sayso doctor` should list, with its problem or None."""
        settings = Settings.load()
        if settings.stripe_key:
            is_live = "_live_" in settings.stripe_key
            mode = "live: refunds move real money" if is_live else "test mode"
            yield f"Stripe key ({mode})", wiring.stripe(settings).diagnose()
        else:
            yield "Payments (the sample ledger: no money moves)", None
        if settings.zendesk_url:
            try:
                yield f"Zendesk (as user {wiring.zendesk(settings).own_id})", None
            except Failed as error:
                yield "Zendesk", f"{error}. Check ZENDESK_URL and the OAuth client."


def _perform(settings: Settings, submit: Submit, notify: Notify, task: Task) -> None:
    """Does one task: posts a notice in Slack, fetches a Zendesk ticket, or sends a message."""
    if task.kind == "unpaid_notice":
        notify(task.ticket_id, task.id, wording.unpaid_notice(task), task.text)
    elif task.kind == "fetch":
        desk = wiring.zendesk(settings)
        messages = desk.customer_messages(task.ticket_id, settings.zendesk_order_field)
        if messages:
            submit(messages)
    else:
        wiring.post(settings, task)


def _announce(task: Task, notify: Notify) -> None:
    title = wording.task_notice(task)
    if title:
        notify(task.ticket_id, f"{task.id}:{task.state}", title, task.text)


async def _zendesk_webhook(request: Request) -> Response:
    """Stores a task to fetch the ticket that Zendesk says has changed.

    The fetch is left for `tick`, since Zendesk waits only ten seconds for an answer and does not
    retry after a 500.
    """
    settings = Settings.load()
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _MOST_BYTES:
            return Response("The request is over 1 MB.", 413)
    if not zendesk.is_signed(settings.zendesk_webhook_secret, request.headers, body):
        return Response("The signature does not match ZENDESK_WEBHOOK_SECRET.", 401)
    ticket_id = zendesk.ticket_named_in(body)
    if not ticket_id:
        return Response('Send a ticket event, or {"ticket_id": "{{ticket.id}}"}.', 422)
    now = wiring.now().timestamp()
    task = Task(
        id=task_id("fetch", ticket_id, now),
        kind="fetch",
        ticket_id=ticket_id,
        help_desk=zendesk.NAME,
        created_at=now,
    )
    try:
        await asyncio.to_thread(lambda: wiring.tasks(settings).add(task))
    except SQLAlchemyError:
        return Response("It could not be stored.", 409)  # Zendesk retries after a 409
    return Response()
