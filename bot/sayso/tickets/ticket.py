"""Defines a support ticket, as the API, a file and the Slack form all give it."""

import re

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from sayso.domain.identifiers import ThreadId, UserId
from sayso.domain.values import Json, JsonObject

_PLACEHOLDER = re.compile(r"\s*(#?n/?a|n\.a\.?|none|null|unknown|not applicable|[-–—?]*)\s*", re.I)


class Ticket(BaseModel):
    """Takes an id as text or a number, and drops any fields of the help desk's own."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: ThreadId
    body: str
    subject: str | None = None
    customer_email: str | None = None
    order_id: str | None = None
    requested_by: UserId | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, sent: Json) -> Json:
        """Drops empty fields, which a webhook's template sends for whatever the ticket lacks."""
        if not isinstance(sent, dict):
            return sent
        return {key: value for key, value in sent.items() if value != "" or key in ("id", "body")}

    @field_validator("customer_email", "order_id")
    @classmethod
    def _drop_placeholder(cls, value: str | None) -> str | None:
        """Drops what people type in place of a value, such as "N/A"."""
        if value is None or _PLACEHOLDER.fullmatch(value[:100]):
            return None
        return value

    @field_validator("customer_email")
    @classmethod
    def _drop_name(cls, value: str | None) -> str | None:
        """Takes the address out of "Name <address>"."""
        named = re.fullmatch(r"[^<>]*<([^<>]*)>\s*", value or "")
        return named[1].strip() if named else value

    def as_input(self) -> JsonObject:
        """Returns the ticket as a graph's input."""
        fields = self.model_dump(exclude={"id", "message_id"}, exclude_none=True)
        return {"ticket_id": self.id} | fields


class DeskTicket(Ticket):
    """Adds what a file or an extension knows of a ticket, beyond what the API takes."""

    message_id: str | None = None
    """Tells a repeated delivery from a customer who repeats themselves."""
    help_desk: str | None = None
    needs_person: str | None = None
    """Says why nothing may be done for the ticket without asking."""
