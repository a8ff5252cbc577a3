"""Sends the triage graph's replies and internal notes to any help desk that can take a webhook.

Each request is signed as Standard Webhooks (standardwebhooks.com) describes. A `Task` is one stored
message, which `tasks.py` retries until it is delivered.
"""

import json
from datetime import UTC, datetime

import httpx
from standardwebhooks import Webhook

from sayso_triage.desks import require_success, send
from sayso_triage.desks.tasks import Task


class WebhookDesk:
    """Posts each message, signed, to one URL."""

    def __init__(self, url: str, secret: str) -> None:
        self._url = url
        self._signer = Webhook(secret)
        self._http = httpx.Client(timeout=10)

    def post(self, task: Task) -> None:
        """Posts the task's message, or raises Failed.

        Every attempt has the task's id as its `webhook-id`, so that the receiver can drop a repeat.
        """
        data = {
            "ticket_id": task.ticket_id,
            "customer_email": task.email,
            "public": task.kind != "note",
            "text": task.text,
        }
        body = json.dumps({"type": f"ticket.{task.kind}", "data": data})
        now = datetime.now(UTC)
        headers = {
            "content-type": "application/json",
            "webhook-id": task.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(task.id, now, body),
        }
        request = self._http.build_request("POST", self._url, content=body, headers=headers)
        require_success(send(self._http, request))
