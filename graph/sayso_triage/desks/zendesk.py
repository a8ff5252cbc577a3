"""Reads a Zendesk ticket's comments and writes to it, as an OAuth client."""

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

NAME = "zendesk"
_MOST_PAGES = 20
_MACHINE_GENERATED = 4
_SYSTEM_USER = -1
_CHAT_CHANNELS = (
    "chat",
    "chat_transcript",
    "native_messaging",
    "sunshine_conversations_api",
    "whatsapp",
)


def is_signed(secret: str, headers: Mapping[str, str], body: bytes) -> bool:
    """Checks the signature but not its age: a replayed delivery only prompts another fetch."""
    timestamp = headers.get("x-zendesk-webhook-signature-timestamp", "").encode()
    expected = base64.b64encode(hmac.digest(secret.encode(), timestamp + body, "sha256"))
    return hmac.compare_digest(expected, headers.get("x-zendesk-webhook-signature", "").encode())


def ticket_named_in(body: bytes) -> str | None:
    """Returns the id in a ticket event, or in a trigger's `{"ticket_id": ...}`."""
    try:
        given = json.loads(body)
        is_event = str(given.get("type")).startswith("zen:event-type:")
        named = given.get("subject") if is_event else given.get("ticket_id", given.get("id"))
    except (ValueError, AttributeError, RecursionError):
        return None
    found = re.fullmatch(r"(?:zen:ticket:)?([0-9]{1,20})", str(named))
    return found[1] if found else None


class Zendesk:
    def __init__(self, url: str, client_id: str, client_secret: str) -> None:
        self._http = httpx.Client(base_url=url, timeout=10)
        self._client = {"client_id": client_id, "client_secret": client_secret}
        self._token, self._renew_at = "", 0.0

    @cached_property
    def own_id(self) -> int:
        return int(self._call("GET", "/api/v2/users/me")["user"]["id"])

    def customer_messages(self, ticket_id: str, order_field: int | None) -> list[dict[str, Any]]:
        """Returns the requester's public comments and chats, oldest first, as tickets."""
        ticket = self._call("GET", f"/api/v2/tickets/{ticket_id}")["ticket"]
        comments = [each for each in self._comments(ticket_id) if each["author_id"] != self.own_id]
        theirs = [
            comment
            for comment in comments
            if _is_by_requester(comment, ticket) or _is_transcript(comment, ticket)
        ]
        if not theirs and _is_from_chat(ticket):  # a bot or an agent may be given as the author
            theirs = [comment for comment in comments if comment["public"]]
        if not theirs or (ticket["status"] in ("solved", "closed") and len(theirs) == 1):
            return []
        requester = self._call("GET", f"/api/v2/users/{ticket['requester_id']}")["user"]
        custom = {each["id"]: each["value"] for each in ticket.get("custom_fields") or []}
        common = {
            "id": ticket_id,
            "help_desk": NAME,
            "subject": ticket.get("subject"),
            "customer_email": requester.get("email"),
            "order_id": custom.get(order_field),
            "needs_person": _needs_person(ticket, requester, theirs, comments),
        }
        return [common | {"message_id": str(each["id"]), "body": _text(each)} for each in theirs]

    def post(self, task: Task, copies_before: Callable[[int], int]) -> None:
        """Adds a comment once. Zendesk has no idempotency key for that, so it looks first.

        The write names the ticket's version as it was before that look, so an earlier attempt that
        lands in between makes this one fail with 409.
        """
        path = f"/api/v2/tickets/{task.ticket_id}"
        ticket = self._call("GET", path)["ticket"]
        ours = [each for each in self._comments(task.ticket_id) if each["author_id"] == self.own_id]
        # Zendesk may add the user's signature to a comment.
        copies = sum(_letters(task.text) in _letters(_text(each)) for each in ours)
        if copies > copies_before(copies):
            return
        if ticket["status"] == "closed":
            raise Failed("the ticket is closed", is_final=True)
        # Zendesk would fill in a {{placeholder}} that a customer's words brought into a note.
        comment = {"body": re.sub(r"\{(?=[{%])", "{ ", task.text), "public": task.kind != "note"}
        update = {"comment": comment, "safe_update": True, "updated_stamp": ticket["updated_at"]}
        self._call("PUT", path, json={"ticket": update})

    def _comments(self, ticket_id: str) -> list[dict[str, Any]]:
        path, comments = f"/api/v2/tickets/{ticket_id}/comments", []
        query: Any = {"page[size]": 100}
        for _ in range(_MOST_PAGES):
            page = self._call("GET", path, params=query)
            comments += page["comments"]
            if not page.get("meta", {}).get("has_more"):
                return comments
            # Only its query is used, so that the token goes to no other host.
            query = httpx.URL(page["links"]["next"]).params
        raise Failed(f"the ticket has over {len(comments):,} comments", is_final=True)

    def _call(self, method: str, path: str, **options: Any) -> Any:
        for is_stale in (time.monotonic() > self._renew_at, True):
            if is_stale:
                self._renew_token()
            headers = {"authorization": f"Bearer {self._token}"}
            response = send(
                self._http, self._http.build_request(method, path, headers=headers, **options)
            )
            if response.status_code != 401:
                break
        if response.status_code == 404:
            raise Failed("Zendesk has no such ticket", is_final=True)
        require_success(response)
        return response.json()

    def _renew_token(self) -> None:
        grant = self._client | {"grant_type": "client_credentials", "scope": "read tickets:write"}
        response = send(self._http, self._http.build_request("POST", "/oauth/tokens", json=grant))
        if not response.is_success:
            raise Failed(f"no OAuth token was granted (HTTP {response.status_code})")
        granted = response.json()
        self._token = granted["access_token"]
        self._renew_at = time.monotonic() + 0.8 * (granted.get("expires_in") or 1800)


def _is_by_requester(comment: Any, ticket: Any) -> bool:
    is_typed = _MACHINE_GENERATED not in _flags(comment)
    return bool(comment["public"] and comment["author_id"] == ticket["requester_id"] and is_typed)


def _is_transcript(comment: Any, ticket: Any) -> bool:
    """Zendesk itself adds a chat to its ticket, as one comment with both sides' words."""
    if _channel(comment) == "chat_transcript":
        return True
    if comment["author_id"] != _SYSTEM_USER or _channel(comment) == "rule":
        return False
    return bool(comment["public"]) or _is_from_chat(ticket)


def _is_from_chat(ticket: Any) -> bool:
    return _channel(ticket) in _CHAT_CHANNELS


def _channel(ticket_or_comment: Any) -> str:
    return str((ticket_or_comment.get("via") or {}).get("channel"))


def _needs_person(
    ticket: Any, requester: Any, theirs: list[Any], comments: list[Any]
) -> str | None:
    if ticket["status"] not in ("new", "open"):
        return f"The ticket is {ticket['status']} in Zendesk."
    if _is_from_chat(ticket) or any(_is_transcript(comment, ticket) for comment in theirs):
        return "It comes from a chat, so not all of its words may be the customer's."
    if requester.get("role") != "end-user":
        return "Its requester is a member of staff."
    if any(map(_flags, theirs)):
        return "Zendesk could not confirm who wrote it."
    if len(comments) > len(theirs):
        return "The ticket has other comments in Zendesk."
    if any(each.get("attachments") for each in theirs):
        return "It has an attachment, which was not read."
    return None


def _flags(comment: Any) -> list[int]:
    return (comment.get("metadata") or {}).get("flags") or []


def _text(comment: Any) -> str:
    return str(comment.get("body") or comment.get("plain_body") or "")


def _letters(text: str) -> str:
    """Drops spacing and markup, which Zendesk may change in a comment."""
    return re.sub(r"[\W_]", "", text)
