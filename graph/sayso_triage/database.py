"""Defines the triage graph's own tables, and connects to the database that holds them.

Amounts are stored as text because SQLite has no exact decimals.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import sqlalchemy as sa

# PostgreSQL names an advisory lock by a number. This one is the bytes of "triage".
_ADVISORY_LOCK_ID = int.from_bytes(b"triage")
# Both are ten seconds: PostgreSQL's client takes the first in seconds, the second in milliseconds.
_TIMEOUTS = {"connect_timeout": 10, "tcp_user_timeout": 10_000}
_tables = sa.MetaData()

# The automatic refunds that count towards the limits for a customer and for a day. See
# `reservations.py`.
reservations = sa.Table(
    "triage_reservations",
    _tables,
    sa.Column("ticket_id", sa.Text, primary_key=True),
    sa.Column("payment_id", sa.Text, primary_key=True),
    sa.Column("customer", sa.Text, nullable=False, index=True),
    sa.Column("amount", sa.Text, nullable=False),
    sa.Column("currency", sa.Text, nullable=False),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False, index=True),
)

# Which refund attempt has the right to make a payment's next refund. See `reservations.py`.
claims = sa.Table(
    "triage_claims",
    _tables,
    sa.Column("payment_id", sa.Text, primary_key=True),
    # How many refunds the payment had when the claim was made.
    sa.Column("refunds_before", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False),
    sa.Column("at", sa.DateTime(timezone=True), nullable=False),
)

# The refunds of the fictional shop that stands in for Stripe. See `payments/sample.py`.
sample_refunds = sa.Table(
    "triage_sample_refunds",
    _tables,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("payment_id", sa.Text, nullable=False, index=True),
    sa.Column("amount", sa.Text, nullable=False),
    sa.Column("made_on", sa.Date, nullable=False),
)

# Every refund that was made or begun. See `register.py`.
register = sa.Table(
    "triage_register",
    _tables,
    sa.Column("key", sa.Text, primary_key=True),
    sa.Column("at", sa.Float, nullable=False, index=True),
    sa.Column("ticket", sa.Text),
    sa.Column("order", sa.Text),
    sa.Column("payment", sa.Text),
    sa.Column("refund", sa.Text),
    sa.Column("status", sa.Text),
    sa.Column("amount", sa.Text),
    sa.Column("currency", sa.Text),
    sa.Column("approved_by", sa.Text),
    sa.Column("rule", sa.Text),
)

# The calls to a help desk, with their retries. See `desks/tasks.py`.
tasks = sa.Table(
    "triage_tasks",
    _tables,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("ticket_id", sa.Text, nullable=False, index=True),
    sa.Column("help_desk", sa.Text, nullable=False),
    sa.Column("email", sa.Text),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("created_at", sa.Float, nullable=False, index=True),
    sa.Column("state", sa.Text, nullable=False),
    sa.Column("attempts", sa.Integer, nullable=False),
    sa.Column("due_at", sa.Float, index=True),
    sa.Column("problem", sa.Text),
    sa.Column("copies_before", sa.Integer),
    sa.Column("is_announced", sa.Boolean, nullable=False),
)


class Database:
    """Connects to SQLite or PostgreSQL, and creates the tables if they are missing."""

    def __init__(self, address: str) -> None:
        url = sa.make_url(address)
        self._is_sqlite = url.drivername == "sqlite"
        if self._is_sqlite:
            Path(url.database or "").parent.mkdir(parents=True, exist_ok=True)
            # The timeout is how many seconds to wait for another writer's lock.
            self._engine = sa.create_engine(url, connect_args={"timeout": 30})
        else:
            url = url.set(drivername="postgresql+psycopg")
            # One connection is enough, since writers take turns under one lock. Sayso also allows
            # for only one when it counts the PostgreSQL connections that it needs.
            self._engine = sa.create_engine(
                url, pool_size=1, max_overflow=0, pool_pre_ping=True, connect_args=_TIMEOUTS
            )
        with self.exclusive_transaction() as connection:
            _tables.create_all(connection)

    def connect(self) -> sa.Connection:
        return self._engine.connect()

    @contextmanager
    def exclusive_transaction(self) -> Iterator[sa.Connection]:
        """Opens a transaction that makes every other writer of these tables wait, so keep it short.

        The lock is in the database, so it also holds between Sayso's replicas.
        """
        with self._engine.begin() as connection:
            if self._is_sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            else:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK_ID})")
            yield connection
