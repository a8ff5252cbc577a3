"""Adds to the bot what the graph cannot do inside a run. See `sayso/tickets/extension.py`."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from typing import Any, ClassVar

from fastapi import APIRouter, Request, Response
from sqlalchemy.exc import SQLAlchemyError

from sayso_triage import nodes, register, wiring, wording
from sayso_triage.desks import Failed, zendesk
from sayso_triage.desks.tasks import Task, task_id
from sayso_triage.money import format_totals
from sayso_triage.policy import Proposal
from sayso_triage.reading import read
from sayso_triage.settings import Settings
from sayso_triage.state import Ticket

_MOST_BYTES = 1024 * 1024


class Extension:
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

    def tick(self, submit: Callable[[Any], object], notify: Callable[..., None]) -> None:
        settings = Settings.load()
        tasks = wiring.tasks(settings)

        def call(task: Task) -> None:
            if task.kind == "unpaid_notice":
                return notify(task.ticket_id, task.id, wording.unpaid_notice(task), task.text)
            if task.kind != "fetch":
                return wiring.post(settings, task)
            desk, field = wiring.zendesk(settings), settings.zendesk_order_field
            if messages := desk.customer_messages(task.ticket_id, field):
                submit(messages)

        def work_on(task: Task) -> None:
            task = tasks.attempt(task.id, call)
            if task.needs_announcing(tasks.clock()):
                if title := wording.task_notice(task):
                    notify(task.ticket_id, f"{task.id}:{task.state}", title, task.text)
                tasks.mark_announced(task)

        def work_on_ticket(ticket_id: str) -> None:
            """Takes its tasks one by one, since Zendesk refuses overlapping updates."""
            for task in (each for each in due if each.ticket_id == ticket_id):
                work_on(task)

        due = tasks.due()
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(work_on_ticket, dict.fromkeys(each.ticket_id for each in due)))
        if self._pruned_on != (today := wiring.now().date()):
            tasks.prune()
            self._pruned_on = today

    def digest_line(self, since: datetime) -> str | None:
        return register.summary(wiring.database(Settings.load()), since)

    def estimate(self, tickets: Sequence[Ticket]) -> str | None:
        """Returns the most that could be paid. It skips the model, which can only lower that."""
        settings = Settings.load()
        payments = wiring.payments(settings, dry_run=True)
        refunds = []
        for ticket in tickets:
            reading = read(ticket)
            if reading.intent == "refund_request" and not reading.unrecognised:
                plan = nodes.make_plan(ticket, reading, payments, settings)
                if isinstance(plan, Proposal) and plan.decision == "automatic":
                    refunds.append((plan.payment.currency, plan.amount))
        if not refunds:
            return "Nothing in this file would be refunded automatically." if tickets else None
        return (
            f"This could refund {format_totals(refunds)} automatically, on {len(refunds):,} of "
            f"{len(tickets):,} new tickets. Past {format_totals(settings.daily_cap.items())} in a "
            "day, they go to a person."
        )

    def diagnose(self) -> Iterator[tuple[str, str | None]]:
        settings = Settings.load()
        if key := settings.stripe_key:
            mode = "live: refunds move real money" if "_live_" in key else "test mode"
            yield f"Stripe key ({mode})", wiring.stripe(settings).diagnose()
        else:
            yield "Payments (the sample ledger: no money moves)", None
        if settings.zendesk_url:
            try:
                yield f"Zendesk (as user {wiring.zendesk(settings).own_id})", None
            except Failed as error:
                yield "Zendesk", f"{error}. Check ZENDESK_URL and the OAuth client."


async def _zendesk_webhook(request: Request) -> Response:
    """Only stores the ticket's id, since Zendesk waits ten seconds and does not retry a 500."""
    settings, body = Settings.load(), b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _MOST_BYTES:
            return Response("The request is over 1 MB.", 413)
    if not zendesk.is_signed(settings.zendesk_webhook_secret, request.headers, body):
        return Response("The signature does not match ZENDESK_WEBHOOK_SECRET.", 401)
    if not (ticket_id := zendesk.ticket_named_in(body)):
        return Response('Send a ticket event, or {"ticket_id": "{{ticket.id}}"}.', 422)
    now = wiring.now().timestamp()
    task = Task(task_id("fetch", ticket_id, now), "fetch", ticket_id, zendesk.NAME, now)
    try:
        await asyncio.to_thread(lambda: wiring.tasks(settings).add(task))
    except SQLAlchemyError:
        return Response("It could not be stored.", 409)  # which Zendesk sends again
    return Response()
