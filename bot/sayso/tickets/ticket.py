"""A support ticket, as the API, a file and the Slack form all give it."""

from typing import Any

from pydantic import BaseModel, ConfigDict, model_validator

from sayso.domain.identifiers import ThreadId, UserId


class Ticket(BaseModel):
    """Help desks send ids as numbers, and fields of their own, which are dropped."""

    model_config = ConfigDict(frozen=True, coerce_numbers_to_str=True)

    id: ThreadId
    body: str
    subject: str | None = None
    customer_email: str | None = None
    order_id: str | None = None
    requested_by: UserId | None = None

    @model_validator(mode="before")
    @classmethod
    def _drop_blanks(cls, given: Any) -> Any:
        """Drops empty fields, which a webhook's template sends for whatever the ticket lacks."""
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value != "" or key in ("id", "body")}

    def as_input(self) -> dict[str, Any]:
        return {"ticket_id": self.id} | self.model_dump(exclude={"id"}, exclude_none=True)
