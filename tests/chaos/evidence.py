"""All that the checker is given. Times are seconds since the epoch, all from one clock."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from tests.chaos.script import Case, Load


class Submission(NamedTuple):
    thread: str
    status: int | None


class Click(NamedTuple):
    """A press of Approve or Retry, or the sending of a form."""

    thread: str
    item: str | None
    gate: str | None
    user: str
    decision: str
    amount: Decimal | None
    """As the card showed it, or as it was typed."""
    answer: str
    """`ack`, `turned_down` or `none`."""
    sent: float
    answered: float


class Notice(NamedTuple):
    """A private word that a click was not recorded, or that its commit got no answer."""

    user: str
    at: float


class Post(NamedTuple):
    thread: str | None
    kind: str
    item: str | None = None
    buttons: tuple[str, ...] = ()
    shows: str | None = None
    says_done: bool = False


class Entry(NamedTuple):
    """A row of the audit trail."""

    event: str
    thread: str
    gate: str | None
    actor: str | None
    at: float
    detail: dict


@dataclass
class Evidence:
    load: Load
    cases: list[Case]
    guests: set[str]
    submissions: list[Submission] = field(default_factory=list)
    clicks: list[Click] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    posts: list[Post] = field(default_factory=list)
    audit: list[Entry] = field(default_factory=list)
    journal: list[dict] = field(default_factory=list)
    refunds: list[tuple[str, Decimal]] = field(default_factory=list)
    """The ledger: each payment, with the amount refunded."""
    unfinished_jobs: list[str] = field(default_factory=list)
    deaths: dict[str, float] = field(default_factory=dict)
    database_down: list[tuple[float, float]] = field(default_factory=list)
    faulted_calls: int = 0
    seconds: float = 0

    def entries(self, *events):
        return [each for each in self.audit if each.event in events]

    def noted(self, event):
        return [row for row in self.journal if row["event"] == event]
