"""Reading single runs, gates and messages, and turning them into rows and back."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import chain, islice
from typing import Any

import sqlalchemy as sa

from sayso.domain.gate import Gate
from sayso.domain.message import Message
from sayso.domain.question import Question
from sayso.domain.run import Run, RunStatus, Start
from sayso.errors import NotFound
from sayso.store import precompiled
from sayso.store.tables import gates, inputs, messages, runs

RUNS = sa.select(*(runs.c[each.name] for each in fields(Run)))
GATES = sa.select(*(column for column in gates.c if column.name not in ("action", "waited")))

_DEFAULTS = vars(Question())

# Built once: making a statement costs more than running it.
_KEY = sa.bindparam("key", type_=sa.Text)
RUN = RUNS.where(runs.c.thread_id == _KEY)
_INPUT = sa.select(inputs.c.input, inputs.c.context, inputs.c.config).where(
    inputs.c.thread_id == _KEY
)
_GATE = GATES.where(gates.c.id == _KEY)
_GATES_OF_RUN = GATES.where(gates.c.thread_id == _KEY).order_by(gates.c.number)
_GATES_OF_TURN = _GATES_OF_RUN.where(gates.c.turn == sa.bindparam("turn"))
_OPEN_GATES = _GATES_OF_RUN.where(gates.c.phase != "closed")
_MESSAGE = sa.select(messages).where(messages.c.id == _KEY)
_PARTS = (messages.c, RUNS.selected_columns, GATES.selected_columns)
_MESSAGE_FIELDS, _GATE_FIELDS = messages.c.keys(), GATES.selected_columns.keys()
_MESSAGE_ABOUT = (
    sa.select(*chain(*_PARTS))
    .outerjoin_from(messages, runs, runs.c.thread_id == messages.c.thread_id)
    .outerjoin(gates, gates.c.id == messages.c.gate_id)
    .where(messages.c.id == _KEY)
)


def gate_row(gate: Gate) -> dict[str, Any]:
    """Returns the row without its question, which is written once, and its generated number."""
    waited = gate.decided_at and (gate.decided_at - gate.created_at).total_seconds()
    row = vars(gate) | {"action": gate.question.action, "waited": waited}
    return {
        name: value for name, value in row.items() if name not in ("number", "question", "others")
    }


def question_json(question: Question) -> dict[str, Any]:
    """Returns a question as it is stored, with its fingerprint under the key "digest".

    Defaults are left out, so that an older replica can read whatever uses no newer field.
    """
    given = {key: value for key, value in vars(question).items() if value != _DEFAULTS[key]}
    return {"digest" if key == "fingerprint" else key: value for key, value in given.items()}


class Reader:
    def __init__(self, connection: sa.Connection) -> None:
        self.connection = connection

    def execute(self, statement: sa.Executable, values: Mapping[str, Any]) -> list[Any]:
        """Runs a statement that was built once. Any other goes through `connection`."""
        return precompiled.execute(self.connection, statement, values)

    def run(self, thread_id: str) -> Run:
        return self._run(RUN, thread_id)

    def has_run(self, thread_id: str) -> bool:
        return bool(self.execute(RUN, {"key": thread_id}))

    def start(self, thread_id: str) -> Start:
        return Start(*chain(*self.execute(_INPUT, {"key": thread_id})))

    def follow_up(self, thread_id: str) -> Any:
        return self.connection.scalar(sa.select(inputs.c.follow_up).filter_by(thread_id=thread_id))

    def gate(self, gate_id: str) -> Gate:
        if found := self._gates(_GATE, key=gate_id):
            return found[0]
        raise NotFound(f"There is no gate {gate_id!r}.")

    def gates(self, thread_id: str) -> list[Gate]:
        return self._gates(_GATES_OF_RUN, key=thread_id)

    def gates_of_turn(self, run: Run) -> list[Gate]:
        return self._gates(_GATES_OF_TURN, key=run.thread_id, turn=run.turn)

    def open_gates(self, thread_id: str) -> list[Gate]:
        """Returns the gates, decided or not, whose pause the graph is not known to have left."""
        return self._gates(_OPEN_GATES, key=thread_id)

    def select_gates(self, query: sa.Executable, **parameters: Any) -> list[Gate]:
        return list(map(_gate, self.connection.execute(query, parameters)))

    def message(self, message_id: str) -> Message | None:
        return next(map(_message, self.execute(_MESSAGE, {"key": message_id})), None)

    def has_card_at(self, ts: str) -> bool:
        cards = sa.select(messages.c.id).filter_by(ts=ts, kind="card")
        return self.connection.execute(cards).first() is not None

    def message_about(self, message_id: str) -> tuple[Message, Run | None, Gate | None] | None:
        """Returns a message with its run and its gate, all as they were at one moment."""
        if not (found := self.execute(_MESSAGE_ABOUT, {"key": message_id})):
            return None
        values = iter(found[0])
        message, run, gate = (list(islice(values, len(part))) for part in _PARTS)
        return (
            _message(message),
            Run(*run) if run[0] is not None else None,
            _gate(gate) if gate[0] is not None else None,
        )

    def messages(self, ids: Collection[str]) -> dict[str, Message]:
        rows = self.connection.execute(sa.select(messages).where(messages.c.id.in_(ids)))
        return {row.id: _message(row) for row in rows}

    def failing_webhooks(self) -> list[Message]:
        query = sa.select(messages).where(messages.c.problem > "").filter_by(destination="webhook")
        return list(map(_message, self.connection.execute(query.limit(10_000))))

    def statuses(self, thread_ids: Sequence[str]) -> dict[str, RunStatus]:
        query = sa.select(runs.c.thread_id, runs.c.status)
        pages = (thread_ids[at : at + 1000] for at in range(0, len(thread_ids), 1000))
        found = (self.connection.execute(query.where(runs.c.thread_id.in_(page))) for page in pages)
        return {thread_id: status for rows in found for thread_id, status in rows}

    def owed_messages(self, **where: str) -> list[Message]:
        owed = sa.select(messages).filter_by(state="owed", **where)
        return list(map(_message, self.connection.execute(owed)))

    def latest_card(self) -> Message | None:
        posted = sa.select(messages).filter_by(kind="card").where(messages.c.link.is_not(None))
        row = self.connection.execute(posted.order_by(messages.c.ts.desc()).limit(1)).first()
        return _message(row) if row else None

    def _gates(self, query: sa.Executable, **values: Any) -> list[Gate]:
        return list(map(_gate, self.execute(query, values)))

    def _run(self, query: sa.Executable, thread_id: str) -> Run:
        if found := self.execute(query, {"key": thread_id}):
            return Run(*found[0])
        raise NotFound(f"There is no run with the thread id {thread_id!r}.")


def _message(row: Iterable[Any]) -> Message:
    return Message(**dict(zip(_MESSAGE_FIELDS, row, strict=True)))


def _gate(row: Iterable[Any]) -> Gate:
    named = dict(zip(_GATE_FIELDS, row, strict=True))
    asked = {"fingerprint" if k == "digest" else k: v for k, v in named.pop("question").items()}
    return Gate(question=Question(**asked), **named)
