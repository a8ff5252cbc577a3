"""Fakes the part of Zendesk that Sayso uses, as its API reference describes it."""

import base64
import hmac
import itertools
import json
from urllib.parse import parse_qsl

import httpx

from tests.triage.fakes import Server

US, COLLEAGUE = 1, 2
PAGE = 2


class FakeZendesk(Server):
    def __init__(self):
        self.tickets, self.comments = {}, {}
        self.users = {
            US: {"id": US, "role": "admin"},
            COLLEAGUE: {"id": COLLEAGUE, "role": "agent"},
        }
        self.tokens = set()  # clear it to let them expire
        self.status = None  # the answer to every call, while it is down
        self.after_writing = []  # answers given in place of the next writes' own
        self.webhook_url = None
        self._ids = itertools.count(100)

    @property
    def env(self):
        return {
            "ZENDESK_URL": self.url,
            "ZENDESK_CLIENT_ID": "sayso",
            "ZENDESK_CLIENT_SECRET": "client-secret",
            "ZENDESK_WEBHOOK_SECRET": "webhook-secret",
        }

    def open(self, body, email="ada@example.com", **comment):
        requester, ticket_id = next(self._ids), str(next(self._ids))
        self.users[requester] = {"id": requester, "email": email, "role": "end-user"}
        ticket = {"id": int(ticket_id), "requester_id": requester, "status": "new", "subject": ""}
        self.tickets[ticket_id], self.comments[ticket_id] = ticket, []
        self.comment(ticket_id, body, **comment)
        return ticket_id

    def comment(self, ticket_id, body, **more):
        ticket = self.tickets[ticket_id]
        comment = {"id": next(self._ids), "author_id": ticket["requester_id"], "public": True}
        self.comments[ticket_id].append(comment | {"body": body} | more)
        ticket["updated_at"] = f"stamp-{comment['id']}"

    def deliver(self, ticket_id, secret="webhook-secret", body=None):
        event = {
            "type": "zen:event-type:ticket.comment_added",
            "subject": f"zen:ticket:{ticket_id}",
        }
        content, timestamp = json.dumps(body or event), "2026-12-26T10:00:00Z"
        signature = hmac.digest(secret.encode(), (timestamp + content).encode(), "sha256")
        headers = {
            "X-Zendesk-Webhook-Signature": base64.b64encode(signature).decode(),
            "X-Zendesk-Webhook-Signature-Timestamp": timestamp,
        }
        return httpx.post(self.webhook_url, content=content, headers=headers, verify=False)

    def ours(self, ticket_id, *, public=True):
        written = [each for each in self.comments[ticket_id] if each["author_id"] == US]
        return [each["body"] for each in written if each["public"] == public]

    def answer(self, method, url, headers, body):
        if self.status:
            return self.status, {}
        if url.path == "/oauth/tokens":
            return self._grant(json.loads(body))
        if headers.get("authorization", "").removeprefix("Bearer ") not in self.tokens:
            return 401, {"error": "invalid_token"}
        match method, url.path.split("/")[3:]:
            case "GET", ["users", user]:
                return 200, {"user": self.users[US if user == "me" else int(user)]}
            case "GET", ["tickets", ticket_id] if ticket_id in self.tickets:
                return 200, {"ticket": self.tickets[ticket_id]}
            case "GET", ["tickets", ticket_id, "comments"]:
                return self._page(ticket_id, url)
            case "PUT", ["tickets", ticket_id]:
                return self._update(ticket_id, json.loads(body)["ticket"])
        return 404, {"error": "RecordNotFound"}

    def _grant(self, grant):
        if (grant["grant_type"], grant["client_secret"]) != ("client_credentials", "client-secret"):
            return 401, {"error": "invalid_client"}
        self.tokens.add(token := f"token-{next(self._ids)}")
        return 200, {"access_token": token, "expires_in": 1800}

    def _page(self, ticket_id, url):
        start, comments = (
            int(dict(parse_qsl(url.query)).get("page[after]", 0)),
            self.comments[ticket_id],
        )
        return 200, {
            "comments": comments[start : start + PAGE],
            "meta": {"has_more": start + PAGE < len(comments)},
            "links": {"next": f"{self.url}{url.path}?page[size]=100&page[after]={start + PAGE}"},
        }

    def _update(self, ticket_id, update):
        ticket = self.tickets[ticket_id]
        if ticket["status"] == "closed":
            return 422, {"error": "RecordInvalid"}
        if update.get("safe_update") and update["updated_stamp"] != ticket["updated_at"]:
            return 409, {"error": "UpdateConflict"}
        comment = update["comment"]
        self.comment(ticket_id, comment["body"], author_id=US, public=comment["public"])
        return self.after_writing.pop() if self.after_writing else (200, {"ticket": ticket})
