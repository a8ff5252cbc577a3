"""Connects the triage graph to Zendesk: reads what a customer wrote, and adds replies and notes.

Zendesk's webhook is used only to learn which ticket changed. The ticket itself is then fetched
through the API, as an OAuth client. In Zendesk's words, every message on a ticket is a comment, and
the customer is the requester.
"""

import base64
import hmac
import json
import re
import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

import httpx

from sayso_triage.desks import Failed, require_success, send
from sayso_triage.desks.tasks import Task
from sayso_triage.state import Json, JsonObject

NAME = "zendesk"
_MOST_PAGES = 20  # of one ticket's comments, at 100 a page
_ASSUMED_TOKEN_SECONDS = 1800  # a token's lifetime, if Zendesk gives none
_MACHINE_GENERATED_FLAG = 4  # Zendesk's code for this, in a comment's `metadata.flags`
_SYSTEM_USER = -1  # the `author_id` of a comment that Zendesk itself adds
_CHAT_CHANNELS = (
    "chat",
    "chat_transcript",
    "native_messaging",
    "sunshine_conversations_api",
    "whatsapp",
)


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Returns whether a webhook has Zendesk's signature.

    The signature's age is not checked, since a replayed webhook only makes us fetch a ticket again.
    """
    timestamp = headers.get("x-zendesk-webhook-signature-timestamp", "").encode()
    expected = base64.b64encode(hmac.digest(secret.encode(), timestamp + body, "sha256"))
    return hmac.compare_digest(expected, headers.get("x-zendesk-webhook-signature", "").encode())


def ticket_named_in(body: bytes) -> str | None:
    """Returns the id of the ticket that a webhook's body names, or None if it names none.

    The body is either a Zendesk event, whose subject is like "zen:ticket:123", or the
    `{"ticket_id": ...}` that a Zendesk trigger was set up to send.
    """
    try:
        delivery = json.loads(body)
        if str(delivery.get("type")).startswith("zen:event-type:"):
            name = delivery.get("subject")
        else:
            name = delivery.get("ticket_id", delivery.get("id"))
    except (ValueError, AttributeError, RecursionError):
        return None
    match = re.fullmatch(r"(?:zen:ticket:)?([0-9]{1,20})", str(name))
    return match[1] if match else None


class Zendesk:
    """Calls one Zendesk account's API, and renews its access token as needed."""

    def __init__(self, url: str, client_id: str, client_secret: str) -> None:
        self._http = httpx.Client(base_url=url, timeout=10)
        self._credentials = {"client_id": client_id, "client_secret": client_secret}
        self._token = ""
        self._renew_at = 0.0

    @cached_property
    def own_id(self) -> int:
        """Returns the id of the Zendesk user as whom our comments are written."""
        return int(self._call("GET", "/api/v2/users/me")["user"]["id"])

    def customer_messages(self, ticket_id: str, order_field: int | None) -> list[JsonObject]:
        """Returns the requester's public comments and chats, oldest first, as tickets for Sayso.

        `order_field` is the id of the custom field that holds the order number. A solved or closed
        ticket gives nothing, unless the customer has written more than once.
        """
        ticket = self._call("GET", f"/api/v2/tickets/{ticket_id}")["ticket"]
        comments = [
            comment for comment in self._comments(ticket_id) if comment["author_id"] != self.own_id
        ]
        by_customer = _customer_comments(comments, ticket)
        if not by_customer:
            return []
        if ticket["status"] in ("solved", "closed") and len(by_customer) == 1:
            return []
        requester = self._call("GET", f"/api/v2/users/{ticket['requester_id']}")["user"]
        custom_fields = {field["id"]: field["value"] for field in ticket.get("custom_fields") or []}
        ticket_fields = {
            "id": ticket_id,
            "help_desk": NAME,
            "subject": ticket.get("subject"),
            "customer_email": requester.get("email"),
            "order_id": custom_fields.get(order_field),
            "needs_person": _why_it_needs_a_person(ticket, requester, by_customer, comments),
        }
        return [
            ticket_fields | {"message_id": str(comment["id"]), "body": _text(comment)}
            for comment in by_customer
        ]

    def post(self, task: Task, copies_before: Callable[[int], int]) -> None:
        """Adds the task's text to its ticket as a comment, unless an earlier attempt has done so.

        Zendesk has no idempotency key for comments, so this counts our comments that have the text.
        `copies_before` takes that count, and returns the count that the first attempt saw.

        The update names the ticket's version from before the count. If an earlier attempt lands in
        between, Zendesk therefore refuses this one with a 409.
        """
        path = f"/api/v2/tickets/{task.ticket_id}"
        ticket = self._call("GET", path)["ticket"]
        copies_now = self._count_copies(task)
        copies_at_first_attempt = copies_before(copies_now)
        if copies_now > copies_at_first_attempt:  # an earlier attempt has added it
            return
        if ticket["status"] == "closed":
            raise Failed("the ticket is closed", is_final=True)
        # Zendesk would fill in a {{placeholder}} that a customer's words brought into a note.
        body = re.sub(r"\{(?=[{%])", "{ ", task.text)
        comment = {"body": body, "public": task.kind != "note"}
        update = {"comment": comment, "safe_update": True, "updated_stamp": ticket["updated_at"]}
        self._call("PUT", path, json={"ticket": update})

    def _count_copies(self, task: Task) -> int:
        """Counts our own comments on the ticket that hold the task's text."""
        copies = 0
        for comment in self._comments(task.ticket_id):
            if comment["author_id"] != self.own_id:
                continue
            # The two need not be equal, since Zendesk may add the user's signature to a comment.
            if _letters(task.text) in _letters(_text(comment)):
                copies += 1
        return copies

    def _comments(self, ticket_id: str) -> list[JsonObject]:
        path = f"/api/v2/tickets/{ticket_id}/comments"
        comments: list[JsonObject] = []
        query = httpx.QueryParams({"page[size]": 100})
        for _ in range(_MOST_PAGES):
            page = self._call("GET", path, params=query)
            comments += page["comments"]
            if not page.get("meta", {}).get("has_more"):
                return comments
            # Only the link's query is used, so that the token goes to no other host.
            query = httpx.URL(page["links"]["next"]).params
        raise Failed(f"the ticket has over {len(comments):,} comments", is_final=True)

    def _call(self, method: str, path: str, **options: Any) -> Json:
        if time.monotonic() > self._renew_at:
            self._renew_token()
        response = self._send_with_token(method, path, **options)
        if response.status_code == 401:
            self._renew_token()
            response = self._send_with_token(method, path, **options)
        if response.status_code == 404:
            raise Failed("Zendesk has no such ticket", is_final=True)
        require_success(response)
        return response.json()

    def _send_with_token(self, method: str, path: str, **options: Any) -> httpx.Response:
        headers = {"authorization": f"Bearer {self._token}"}
        request = self._http.build_request(method, path, headers=headers, **options)
        return send(self._http, request)

    def _renew_token(self) -> None:
        grant = {
            **self._credentials,
            "grant_type": "client_credentials",
            "scope": "read tickets:write",
        }
        response = send(self._http, self._http.build_request("POST", "/oauth/tokens", json=grant))
        if not response.is_success:
            raise Failed(f"no OAuth token was granted (HTTP {response.status_code})")
        granted = response.json()
        self._token = granted["access_token"]
        lifetime = granted.get("expires_in") or _ASSUMED_TOKEN_SECONDS
        # The token is renewed early, so that it does not expire during a call.
        self._renew_at = time.monotonic() + 0.8 * lifetime


def _customer_comments(comments: list[JsonObject], ticket: JsonObject) -> list[JsonObject]:
    by_customer = [
        comment
        for comment in comments
        if _is_by_requester(comment, ticket) or _is_transcript(comment, ticket)
    ]
    if not by_customer and _is_from_chat(ticket):  # a bot or an agent may be given as the author
        return [comment for comment in comments if comment["public"]]
    return by_customer


def _is_by_requester(comment: JsonObject, ticket: JsonObject) -> bool:
    is_typed = _MACHINE_GENERATED_FLAG not in _flags(comment)
    return bool(comment["public"] and comment["author_id"] == ticket["requester_id"] and is_typed)


def _is_transcript(comment: JsonObject, ticket: JsonObject) -> bool:
    """Returns whether the comment is a chat, which Zendesk adds with both sides' words in it."""
    if _channel(comment) == "chat_transcript":
        return True
    if comment["author_id"] != _SYSTEM_USER or _channel(comment) == "rule":
        return False
    return bool(comment["public"]) or _is_from_chat(ticket)


def _is_from_chat(ticket: JsonObject) -> bool:
    return _channel(ticket) in _CHAT_CHANNELS


def _channel(ticket_or_comment: JsonObject) -> str:
    via = ticket_or_comment.get("via") or {}
    return str(via.get("channel"))


def _why_it_needs_a_person(
    ticket: JsonObject,
    requester: JsonObject,
    by_customer: list[JsonObject],
    comments: list[JsonObject],
) -> str | None:
    """Returns any reason in Zendesk's records why the ticket must not be paid automatically."""
    if ticket["status"] not in ("new", "open"):
        return f"The ticket is {ticket['status']} in Zendesk."
    if _is_from_chat(ticket) or any(_is_transcript(comment, ticket) for comment in by_customer):
        return "It comes from a chat, so not all of its words may be the customer's."
    if requester.get("role") != "end-user":
        return "Its requester is a member of staff."
    if any(_flags(comment) for comment in by_customer):
        return "Zendesk could not confirm who wrote it."
    if len(comments) > len(by_customer):  # our own are in neither list
        return "The ticket has other comments in Zendesk."
    if any(comment.get("attachments") for comment in by_customer):
        return "It has an attachment, which was not read."
    return None


def _flags(comment: JsonObject) -> list[int]:
    """Returns Zendesk's warnings about a comment, such as that its author was not signed in."""
    metadata = comment.get("metadata") or {}
    return metadata.get("flags") or []


def _text(comment: JsonObject) -> str:
    return str(comment.get("body") or comment.get("plain_body") or "")


def _letters(text: str) -> str:
    """Drops spacing and markup, which Zendesk may change in a comment."""
    return re.sub(r"[\W_]", "", text)
