"""Posts events to SAYSO_WEBHOOK_URL, so that other programs learn of them without polling.

Delivery follows the Standard Webhooks specification: each request is signed, and one that fails is
tried again for days. A webhook is stored as a `Message` whose body is an `Event`, which holds the
payload, the count of failures and the time of the next attempt.
"""

import asyncio
import json
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime

import aiohttp
import structlog
from standardwebhooks import Webhook

from sayso.domain.bodies import Event
from sayso.domain.message import UNSENT, Message
from sayso.domain.values import fingerprint
from sayso.proxies import proxy_for
from sayso.store.database import Database

_MINUTE = 60
_HOUR = 3600
WAITS = (
    1,
    5,
    15,
    _MINUTE,
    5 * _MINUTE,
    30 * _MINUTE,
    2 * _HOUR,
    5 * _HOUR,
    10 * _HOUR,
    14 * _HOUR,
    20 * _HOUR,
)
"""The seconds between attempts, which come to more than two days."""
_TIMEOUT = aiohttp.ClientTimeout(total=15)
_GONE = "HTTP 410"
"""A receiver gives this answer to say that it wants no further attempt."""

log = structlog.get_logger()


@dataclass
class Webhooks:
    """This handles `webhook` jobs. Each job is one attempt, and queues the next if it fails."""

    database: Database
    session: aiohttp.ClientSession
    url: str | None
    secret: str | None

    async def deliver(self, message_id: str) -> None:
        """Makes one attempt, unless the webhook has been sent or dropped, or is not due yet."""
        message = await asyncio.to_thread(self._read, message_id)
        if not message or message.state != UNSENT:
            return
        # `sayso jobs --retry` queues a new job and leaves the earlier one queued. The earlier job
        # must not add an attempt, so a job that is over a second early does nothing.
        if event_of(message).due > time.time() + 1:
            return
        problem, asked_wait = await self._send(message)
        await asyncio.to_thread(self._record, message, problem, asked_wait)

    async def _send(self, message: Message) -> tuple[str | None, float]:
        """Posts the webhook. Returns the problem or None, and the seconds of any Retry-After."""
        if not (self.url and self.secret):
            return "SAYSO_WEBHOOK_URL is not set", 0
        webhook_id = f"msg_{fingerprint(message.id)}"
        now = datetime.now(UTC)
        body = json.dumps(event_of(message).payload)
        headers = {
            "content-type": "application/json",
            "webhook-id": webhook_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": Webhook(self.secret).sign(webhook_id, now, body),
        }
        try:
            async with self.session.post(
                self.url,
                data=body,
                headers=headers,
                allow_redirects=False,
                timeout=_TIMEOUT,
                proxy=proxy_for(self.url),
            ) as response:
                problem = None if 200 <= response.status < 300 else f"HTTP {response.status}"
                return problem, _retry_after(response)
        except (aiohttp.ClientError, TimeoutError) as error:
            return type(error).__name__, 0  # its message may quote the URL, which may be secret

    def _read(self, message_id: str) -> Message | None:
        with self.database.read() as reader:
            return reader.message(message_id)

    def _record(self, message: Message, problem: str | None, asked_wait: float) -> None:
        """Marks the webhook as sent, or drops it for good, or queues its next attempt."""
        failures = event_of(message).failures
        with self.database.write() as tx:
            if not problem:
                tx.save_message(message, state="sent", problem=None, body=Event())
                return
            log.warning("webhook_failed", error=problem, thread_id=message.thread_id)
            body = replace(event_of(message), failures=failures + 1)
            if failures >= len(WAITS) or problem == _GONE:
                tx.save_message(message, state="dropped", problem=problem, body=body)
                return
            wait = max(WAITS[failures], asked_wait)
            tx.save_message(message, problem=problem, body=replace(body, due=time.time() + wait))
            tx.send(message, wait)


def _retry_after(response: aiohttp.ClientResponse) -> float:
    """Returns the seconds that the receiver asks us to wait, up to our own longest wait."""
    seconds = response.headers.get("Retry-After", "")
    if not seconds.isdecimal():
        return 0
    return min(float(seconds), WAITS[-1])


def event_of(message: Message) -> Event:
    assert isinstance(message.body, Event)
    return message.body


def send_again(database: Database, message: Message) -> None:
    """Queues a webhook at once, with its count of failures back at zero."""
    with database.write() as tx:
        body = Event(event_of(message).payload)
        unsent = tx.save_message(message, state=UNSENT, body=body)
        tx.send(unsent)
