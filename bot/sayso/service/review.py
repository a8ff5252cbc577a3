"""The review queue, as one person may see it."""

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

GATES_A_PAGE = 10
FAILURES_A_PAGE = 5


@dataclass(frozen=True)
class Position:
    """A position is a gate's number, so that verdicts do not shift the pages."""

    cursor: int = 0
    backwards: bool = False
    failures_skipped: int = 0


@dataclass(frozen=True)
class Page:
    now: datetime
    waiting: int
    oldest: Gate | None
    gates: list[Gate]
    more_gates: bool
    failed: int
    failures: list[Run]
    failures_skipped: int
    messages: dict[str, Message]
    unreported: int
    """How many runs are at work elsewhere, and have not said how they ended."""
    oldest_unreported: list[tuple[Run, Gate | None]]
    """Some of those, each with the gate that was decided last."""

    @property
    def listed_gates(self) -> list[Gate]:
        return [*self.gates, *(gate for _, gate in self.oldest_unreported if gate)]

    @property
    def position(self) -> Position:
        is_first = not self.gates or self.gates[0] == self.oldest
        return Position(0 if is_first else self.gates[0].number - 1, False, self.failures_skipped)

    @property
    def fingerprint(self) -> str:
        """Returns what changes when the page does, other than by the passing of time."""
        gates = [(gate.id, gate.edit.revision, gate.approvers) for gate in self.gates]
        links = sorted((key, each.link, each.problem) for key, each in self.messages.items())
        failures = [(run.thread_id, run.failures) for run in self.failures]
        unreported = [self.unreported, *(run.thread_id for run, _ in self.oldest_unreported)]
        return fingerprint([self.waiting, self.failed, gates, failures, unreported, links])


def page(database: Database, viewer: Viewer, place: Position) -> Page:
    with database.read() as reader:
        gates = []
        if place.backwards:
            gates = queues.visible_gates(reader, viewer, place.cursor, GATES_A_PAGE, backwards=True)
        cursor = gates[0].number - 1 if gates else 0 if place.backwards else place.cursor
        gates = queues.visible_gates(reader, viewer, cursor, GATES_A_PAGE + 1)
        oldest = queues.visible_gates(reader, viewer, 0, 1) if cursor else gates
        skipped = place.failures_skipped
        visible = queues.visible_to(viewer)
        failed, failures = queues.failed_runs(reader, visible, FAILURES_A_PAGE, skipped)
        if (gates or not cursor) and (failures or not skipped):
            now = database.clock()
            unreported, runs = queues.unreported_runs(reader, visible, now, FAILURES_A_PAGE)
            with_gates = [(run, last_decided(reader.gates_of_turn(run))) for run in runs]
            ids = [failure_id(run) for run in failures]
            for gate in [*gates, *(gate for _, gate in with_gates if gate)]:
                ids += [card_copy(gate, place).id for place in _places_for(viewer, gate)]
            return Page(
                now=now,
                waiting=queues.count_visible(reader, viewer),
                oldest=oldest[0] if oldest else None,
                gates=gates[:GATES_A_PAGE],
                more_gates=len(gates) > GATES_A_PAGE,
                failed=failed,
                failures=failures,
                failures_skipped=skipped,
                messages=reader.messages(ids),
                unreported=unreported,
                oldest_unreported=with_gates,
            )
    return page(database, viewer, Position())  # what was on that page has been dealt with


def _places_for(viewer: Viewer, gate: Gate) -> list[str]:
    """Returns where the gate has a card, without the copies that were sent to other people."""
    return [
        place for place in gate.places if place in (gate.channel, viewer.user) or not is_user(place)
    ]
