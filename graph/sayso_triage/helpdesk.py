"""Sends replies and notes to a help desk as Standard Webhooks (standardwebhooks.com)."""

import hashlib
import json
import time
from datetime import UTC, datetime
from typing import Literal

import httpx
from standardwebhooks import Webhook

from sayso_triage.state import Ticket

_DELAYS = (0, 0.5, 2)  # seconds before each attempt


class HelpDesk:
    def __init__(self, url: str, secret: str) -> None:
        self._url = url
        self._signer = Webhook(secret)
        self._http = httpx.Client(timeout=10)

    def send(
        self, ticket: Ticket, kind: Literal["holding_reply", "reply", "note"], text: str
    ) -> str | None:
        """Returns an error message or None. Raising would hide a refund behind a failed run."""
        data = {
            "ticket_id": ticket["ticket_id"],
            "customer_email": ticket.get("customer_email"),
            "public": kind != "note",
            "text": text,
        }
        body = json.dumps({"type": f"ticket.{kind}", "data": data})
        for delay in _DELAYS:
            time.sleep(delay)
            try:
                response = self._http.post(self._url, content=body, headers=self._headers(body))
            except httpx.HTTPError as error:
                problem = f"no answer ({type(error).__name__})"  # its text may hold the URL
                continue
            if response.is_success:
                return None
            problem = f"HTTP {response.status_code}"
            if not response.is_server_error and response.status_code not in (408, 429):
                break
        return problem

    def _headers(self, body: str) -> dict[str, str]:
        # A replayed node sends the same body, and so the same id, which the receiver can drop.
        delivery_id = f"msg_{hashlib.sha256(body.encode()).hexdigest()[:32]}"
        now = datetime.now(UTC)
        return {
            "content-type": "application/json",
            "webhook-id": delivery_id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(delivery_id, now, body),
        }
