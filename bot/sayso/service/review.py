"""Reads a page of one person's review queue, which Slack shows on the Home tab or in a message.

The queue has the pending gates and failed runs that the person may decide or has requested. It also
has their unreported runs, which are at work outside Sayso and have not said how they ended. A
`Viewer` is the person, with the rules under which they may decide.
"""

from dataclasses import dataclass
from datetime import datetime

from sayso.domain.gate import Gate, last_decided
from sayso.domain.message import Message, card_copy, failure_id
from sayso.domain.rules import is_user
from sayso.domain.run import Run
from sayso.domain.values import fingerprint
from sayso.store import queues
from sayso.store.database import Database
from sayso.store.queues import Viewer
from sayso.store.rows import Reader

GATES_A_PAGE = 10
FAILURES_A_PAGE = 5


@dataclass(frozen=True)
class Position:
    """Where a page starts. It counts by gates' numbers, so that verdicts do not shift the pages."""

    cursor: int = 0
    """The page starts after the gate with this number or, if `backwards`, ends before it."""
    backwards: bool = False
    failures_skipped: int = 0
    """How many failed runs are on earlier pages. These are paged apart from the gates."""


@dataclass(frozen=True)
class Page:
    """One page of a person's queue, with the totals of the whole queue."""

    now: datetime
    waiting: int
    """How many gates are pending in the whole queue. `oldest` is the first of them."""
    oldest: Gate | None
    gates: list[Gate]
    more_gates: bool
    failed: int
    """How many runs have failed in the whole queue. `failures` are those on this page."""
    failures: list[Run]
    failures_skipped: int
    messages: dict[str, Message]
    """The cards and the notices of failures that the page links to, by id."""
    unreported: int
    """How many runs are at work elsewhere, and have not said how they ended."""
    oldest_unreported: list[tuple[Run, Gate | None]]
    """Some of those, each with the gate that was decided last."""

    @property
    def listed_gates(self) -> list[Gate]:
        last_gates = [gate for _, gate in self.oldest_unreported if gate]
        return self.gates + last_gates

    @property
    def position(self) -> Position:
        """Returns the position at which to read this page again."""
        is_first = not self.gates or self.gates[0] == self.oldest
        cursor = 0 if is_first else self.gates[0].number - 1
        return Position(cursor, failures_skipped=self.failures_skipped)

    @property
    def fingerprint(self) -> str:
        """Returns a hash of what the page shows, apart from times, to tell if it needs a redraw."""
        gates = [(gate.id, gate.edit.revision, gate.approvers) for gate in self.gates]
        links = sorted(
            (key, message.link, message.problem) for key, message in self.messages.items()
        )
        failures = [(run.thread_id, run.failures) for run in self.failures]
        unreported = [self.unreported, *(run.thread_id for run, _ in self.oldest_unreported)]
        return fingerprint([self.waiting, self.failed, gates, failures, unreported, links])


def page(database: Database, viewer: Viewer, position: Position) -> Page:
    """Returns the page at a position or, if all that was on it has been dealt with, the first."""
    with database.read() as reader:
        cursor = _forward_cursor(reader, viewer, position)
        # One gate more than fits is read, to learn whether there is a next page.
        gates = queues.visible_gates(reader, viewer, cursor, GATES_A_PAGE + 1)
        oldest = queues.visible_gates(reader, viewer, 0, 1) if cursor else gates
        skipped = position.failures_skipped
        visible = queues.visible_to(viewer)
        failed, failures = queues.failed_runs(reader, visible, FAILURES_A_PAGE, skipped)
        is_past_the_end = (cursor and not gates) or (skipped and not failures)
        if not is_past_the_end:
            now = database.clock()
            unreported, runs = queues.unreported_runs(reader, visible, now, FAILURES_A_PAGE)
            with_gates = [(run, last_decided(reader.gates_of_turn(run))) for run in runs]
            last_gates = [gate for _, gate in with_gates if gate]
            message_ids = [failure_id(run) for run in failures]
            for gate in gates + last_gates:
                message_ids += [card_copy(gate, place).id for place in _places_for(viewer, gate)]
            return Page(
                now=now,
                waiting=queues.count_visible(reader, viewer),
                oldest=oldest[0] if oldest else None,
                gates=gates[:GATES_A_PAGE],
                more_gates=len(gates) > GATES_A_PAGE,
                failed=failed,
                failures=failures,
                failures_skipped=skipped,
                messages=reader.messages(message_ids),
                unreported=unreported,
                oldest_unreported=with_gates,
            )
    return page(database, viewer, Position())


def _forward_cursor(reader: Reader, viewer: Viewer, position: Position) -> int:
    """Returns the number after which the page's gates start."""
    if not position.backwards:
        return position.cursor
    gates = queues.visible_gates(reader, viewer, position.cursor, GATES_A_PAGE, backwards=True)
    return gates[0].number - 1 if gates else 0


def _places_for(viewer: Viewer, gate: Gate) -> list[str]:
    """Returns where the gate has a card, without the copies that were sent to other people."""
    return [
        place for place in gate.places if place in (gate.channel, viewer.user) or not is_user(place)
    ]
