"""Defines a support ticket, as the API, a file and the Slack form all give it.

The validators tidy what help desks and people send, so that a graph gets a real value or none.
"""

import re

from pydantic import BaseModel, ConfigDict, field_validator, model_validator

from sayso.domain.identifiers import ThreadId, UserId
from sayso.domain.values import Json, JsonObject

# This matches what stands in for a missing value, such as "N/A", "#N/A", "none", "--" or "?".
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


# A ticket from a help desk's export, or from a graph's own connection to a help desk.
class DeskTicket(Ticket):
    """Adds what a file or an extension knows of a ticket, beyond what the API takes."""

    message_id: str | None = None
    """The help desk's id for this message. With it, the same words sent twice are two messages."""
    help_desk: str | None = None
    """Names the help desk that the ticket came from, so that the graph can reply there."""
    needs_person: str | None = None
    """If set, says why the graph must ask a person before it does anything for the ticket."""
