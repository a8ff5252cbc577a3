"""Reads what a finished storm left in the database and in Slack."""

from contextlib import contextmanager
from datetime import datetime
from decimal import Decimal

import sqlalchemy as sa

from sayso_triage.database import sample_refunds
from tests.chaos.evidence import Entry, Notice


@contextmanager
def _connect(url):
    url = url.replace("postgresql:", "postgresql+psycopg:")
    with sa.create_engine(url, poolclass=sa.NullPool).connect() as connection:
        yield connection


def unfinished_jobs(url):
    """The status of each. DBOS keeps them in a schema of its own where there are schemas."""
    table = "workflow_status" if url.startswith("sqlite") else "dbos.workflow_status"
    query = f"SELECT status FROM {table} WHERE name = 'job' AND status != 'SUCCESS'"
    with _connect(url) as connection:
        return list(connection.scalars(sa.text(query)))


def refunds(url):
    with _connect(url) as connection:
        if not sa.inspect(connection).has_table(sample_refunds.name):
            return []
        rows = connection.execute(sa.select(sample_refunds))
        return [(row.payment_id, Decimal(row.amount)) for row in rows]


def audit(bot):
    return [
        Entry(
            row["event"],
            row["thread_id"],
            row["gate_id"],
            row["actor"],
            datetime.fromisoformat(row["at"]).timestamp(),
            row["detail"],
        )
        for row in bot.audit()
    ]


def notices(slack):
    return [
        Notice(user, float(message.ts))
        for user in slack.workspace.users
        for message in slack.private(user)
        if "not recorded" in message.words or "may have been recorded" in message.words
    ]
