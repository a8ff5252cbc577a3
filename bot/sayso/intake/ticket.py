"""A support ticket, as the API, a file and the Slack form all give it."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, model_validator

ThreadId = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=200, pattern=r"^[^\x00-\x1f\x7f]+$"
    ),
]
UserId = Annotated[str, StringConstraints(strip_whitespace=True, pattern=r"^[UW][A-Z0-9_]{1,30}$")]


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
        """A webhook's template fills a field that the ticket lacks with an empty string."""
        if not isinstance(given, dict):
            return given
        return {key: value for key, value in given.items() if value != "" or key in ("id", "body")}

    def as_input(self) -> dict[str, Any]:
        return {"ticket_id": self.id} | self.model_dump(exclude={"id"}, exclude_none=True)
