"""Defines `Reader`, which looks up runs, gates and messages, and turns a run into its row.

A run's `thread_id` is the id under which it is stored. People and programs use its `public_id`. The
two differ when a source, a program that asks over HTTP, has a token of its own: its ids are stored
behind its name, so two sources can use the same id. A group is a set of runs that their caller has
marked as one piece of work.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import islice
from typing import Any

import sqlalchemy as sa

from sayso.domain.gate import Gate
from sayso.domain.message import UNSENT, Message
from sayso.domain.rules import same_action
from sayso.domain.run import Run, RunStatus, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import Json
from sayso.errors import Conflict, NotFound
from sayso.store.gate_rows import to_gate
from sayso.store.message_rows import to_message
from sayso.store.tables import audit, gates, inputs, messages, runs

# These two leave out the columns that a Run or a Gate is not built from.
RUNS = sa.select(
    *(column for column in runs.c if column.name not in ("turn_checkpoint", "caller_id"))
)
GATES = sa.select(*(column for column in gates.c if column.name not in ("action", "waited")))

# These statements are built once, because building one costs more than running it.
_KEY = sa.bindparam("key", type_=sa.Text)
RUN = RUNS.where(runs.c.thread_id == _KEY)
_RUNS_KNOWN_AS = RUNS.where((runs.c.thread_id == _KEY) | (runs.c.caller_id == _KEY))
_INPUT = sa.select(inputs.c.input, inputs.c.context, inputs.c.config).where(
    inputs.c.thread_id == _KEY
)
_GATE = GATES.where(gates.c.id == _KEY)
_GATES_OF_RUN = GATES.where(gates.c.thread_id == _KEY).order_by(gates.c.number)
_GATES_OF_TURN = _GATES_OF_RUN.where(gates.c.turn == sa.bindparam("turn"))
_OPEN_GATES = _GATES_OF_RUN.where(gates.c.phase != "closed")
_MESSAGE = sa.select(messages).where(messages.c.id == _KEY)
_MESSAGE_FIELDS = messages.c.keys()
_RUN_FIELDS = RUNS.selected_columns.keys()
_GATE_FIELDS = GATES.selected_columns.keys()
_MESSAGE_ABOUT = (
    sa.select(*messages.c, *RUNS.selected_columns, *GATES.selected_columns)
    .outerjoin_from(messages, runs, runs.c.thread_id == messages.c.thread_id)
    .outerjoin(gates, gates.c.id == messages.c.gate_id)
    .where(messages.c.id == _KEY)
)


def run_row(run: Run) -> dict[str, Any]:
    row = vars(run) | {"runner": run.runner.name}
    row["run_group"] = row.pop("group")
    row["caller_id"] = None if run.public_id == run.thread_id else run.public_id
    return row


class Reader:
    """A reader finds runs, gates and messages on one connection."""

    def __init__(self, connection: sa.Connection, runners: Mapping[str, RunnerKind]) -> None:
        self.connection = connection
        self.runners = runners

    def execute(self, statement: sa.Executable, values: Mapping[str, Any]) -> Sequence[Any]:
        """Runs a statement, and returns its rows if it has any."""
        result = self.connection.execute(statement, values)
        return result.all() if result.returns_rows else []

    def run(self, thread_id: str) -> Run:
        """Returns the run, or raises NotFound."""
        return self._run(RUN, thread_id)

    def has_run(self, thread_id: str) -> bool:
        return bool(self.execute(RUN, {"key": thread_id}))

    def runs_known_as(self, name: str) -> list[Run]:
        """Returns the runs whose public id is `name`. One whose thread id is `name` comes first."""
        rows = self.execute(_RUNS_KNOWN_AS, {"key": name})
        candidates = [self.to_run(row) for row in rows]
        matches = [run for run in candidates if run.public_id == name]
        return sorted(matches, key=lambda run: run.thread_id != name)

    def run_known_as(self, name: str) -> Run:
        """Returns the run with this public id. Raises NotFound, or Conflict if it is ambiguous."""
        return only_match(name, self.runs_known_as(name))

    def runs_of(self, some_gates: Iterable[Gate]) -> dict[str, Run]:
        """Returns these gates' runs, by thread id."""
        thread_ids = {gate.thread_id for gate in some_gates}
        query = RUNS.where(runs.c.thread_id.in_(thread_ids))
        return {run.thread_id: run for run in self.select_runs(query)}

    def select_runs(self, query: sa.Executable) -> list[Run]:
        return [self.to_run(row) for row in self.connection.execute(query)]

    def to_run(self, row: Iterable[Any]) -> Run:
        fields = dict(zip(_RUN_FIELDS, row, strict=True))
        fields["runner"] = self.runners[fields["runner"]]
        fields["group"] = fields.pop("run_group")
        return Run(**fields)

    def requesters(self, run: Run) -> set[str]:
        """Returns everyone who has given a turn to the run, or to another in its group.

        For the first turn of a run with no group it is empty: `run.requested_by` is the only one.
        """
        if run.group:
            query = sa.select(gates.c.requested_by).filter_by(run_group=run.group)
        elif run.turn > 1:
            query = sa.select(audit.c.actor).filter_by(thread_id=run.thread_id, event="submitted")
        else:
            return set()
        return {user for user in self.connection.scalars(query.distinct()) if user}

    def start(self, thread_id: str) -> Start:
        """Returns what the run's turn was started with, which is empty once it has been erased."""
        rows = self.execute(_INPUT, {"key": thread_id})
        if not rows:
            return Start()
        return Start(*rows[0])

    def follow_up(self, thread_id: str) -> Json:
        """Returns the input that arrived during the run's turn, and is kept for its next turn."""
        return self.connection.scalar(sa.select(inputs.c.follow_up).filter_by(thread_id=thread_id))

    def gate(self, gate_id: str) -> Gate:
        matches = self._gates(_GATE, key=gate_id)
        if not matches:
            raise NotFound(f"There is no gate {gate_id!r}.")
        return matches[0]

    def gates(self, thread_id: str) -> list[Gate]:
        return self._gates(_GATES_OF_RUN, key=thread_id)

    def gates_of_turn(self, run: Run) -> list[Gate]:
        return self._gates(_GATES_OF_TURN, key=run.thread_id, turn=run.turn)

    def open_gates(self, thread_id: str) -> list[Gate]:
        """Returns the gates, decided or not, whose pause the graph is not known to have left."""
        return self._gates(_OPEN_GATES, key=thread_id)

    def gates_of_group(self, run: Run, *statuses: str) -> list[Gate]:
        """Returns the gates of the run and of the others in its group that have such a status."""
        query = GATES.where(_in_group(run), gates.c.status.in_(statuses))
        return self.select_gates(query.order_by(gates.c.number))

    def gates_with_allowances(self, run: Run, like: Gate) -> list[Gate]:
        """Returns the gates with the action and turn of `like` that carry "Allow for this run"."""
        has_allowance = sa.cast(gates.c.allowed_by, sa.Text) != "[]"
        in_turn = GATES.filter_by(turn=like.turn, request=like.origin.request)
        query = in_turn.where(_in_group(run), has_allowance).order_by(gates.c.number)
        allowed = self.select_gates(query)
        return [gate for gate in allowed if same_action(gate.question.action, like.question.action)]

    def select_gates(self, query: sa.Executable, **parameters: Any) -> list[Gate]:
        return [_to_gate(row) for row in self.connection.execute(query, parameters)]

    def message(self, message_id: str) -> Message | None:
        rows = self.execute(_MESSAGE, {"key": message_id})
        return _to_message(rows[0]) if rows else None

    def has_card_at(self, ts: str) -> bool:
        """Returns whether a card was posted with this Slack timestamp."""
        cards = sa.select(messages.c.id).filter_by(ts=ts, kind="card")
        return self.connection.execute(cards).first() is not None

    def message_about(self, message_id: str) -> tuple[Message, Run | None, Gate | None] | None:
        """Returns a message with its run and its gate, all as they were at one moment."""
        rows = self.execute(_MESSAGE_ABOUT, {"key": message_id})
        if not rows:
            return None
        values = iter(rows[0])
        message_values = list(islice(values, len(_MESSAGE_FIELDS)))
        run_values = list(islice(values, len(_RUN_FIELDS)))
        gate_values = list(values)
        # Where an outer join found no row, even its first column, the primary key, is null.
        run = None if run_values[0] is None else self.to_run(run_values)
        gate = None if gate_values[0] is None else _to_gate(gate_values)
        return _to_message(message_values), run, gate

    def messages(self, ids: Collection[str]) -> dict[str, Message]:
        rows = self.connection.execute(sa.select(messages).where(messages.c.id.in_(ids)))
        return {row.id: _to_message(row) for row in rows}

    def failing_webhooks(self) -> list[Message]:
        """Returns the webhooks that their receiver is refusing, up to 10,000 of them."""
        query = sa.select(messages).where(messages.c.problem > "").filter_by(destination="webhook")
        return [_to_message(row) for row in self.connection.execute(query.limit(10_000))]

    def statuses(self, thread_ids: Sequence[str]) -> dict[str, RunStatus]:
        query = sa.select(runs.c.thread_id, runs.c.status)
        by_thread = {}
        # Each id is a parameter of the statement, and databases limit how many there may be.
        for start in range(0, len(thread_ids), 1000):
            page = thread_ids[start : start + 1000]
            rows = self.connection.execute(query.where(runs.c.thread_id.in_(page)))
            for thread_id, status in rows:
                by_thread[thread_id] = status
        return by_thread

    def unsent_messages(self, **where: str) -> list[Message]:
        """Returns the unsent messages whose columns match `where`, as in `kind="card"`."""
        unsent = sa.select(messages).filter_by(state=UNSENT, **where)
        return [_to_message(row) for row in self.connection.execute(unsent)]

    def latest_card(self) -> Message | None:
        posted = sa.select(messages).filter_by(kind="card").where(messages.c.link.is_not(None))
        row = self.connection.execute(posted.order_by(messages.c.ts.desc()).limit(1)).first()
        return _to_message(row) if row else None

    def _gates(self, query: sa.Executable, **values: Any) -> list[Gate]:
        return [_to_gate(row) for row in self.execute(query, values)]

    def _run(self, query: sa.Executable, thread_id: str) -> Run:
        rows = self.execute(query, {"key": thread_id})
        if not rows:
            raise _no_such_run(thread_id)
        return self.to_run(rows[0])


def only_match(name: str, candidates: Sequence[Run]) -> Run:
    """Picks the run that `name` means from the result of `Reader.runs_known_as`.

    That is the run whose thread id is `name`, or else the only candidate. Raises NotFound if there
    is no candidate, and Conflict if there are several to choose from.
    """
    if not candidates:
        raise _no_such_run(name)
    if len(candidates) > 1 and candidates[0].thread_id != name:
        sources = ", ".join(sorted(run.graph for run in candidates))
        raise Conflict(
            f"Several sources have an approval {name!r}: {sources}. "
            "Choose one with ?source=NAME on a route of /v1/approvals."
        )
    return candidates[0]


def _no_such_run(name: str) -> NotFound:
    return NotFound(f"There is no run with the thread id {name!r}.")


def _in_group(run: Run) -> sa.ColumnElement[bool]:
    """Matches the gates of the run's group, or only its own if it is in none."""
    if run.group:
        return gates.c.run_group == run.group
    return gates.c.thread_id == run.thread_id


def _to_message(row: Iterable[Any]) -> Message:
    return to_message(dict(zip(_MESSAGE_FIELDS, row, strict=True)))


def _to_gate(row: Iterable[Any]) -> Gate:
    return to_gate(dict(zip(_GATE_FIELDS, row, strict=True)))
