"""Records which replicas are alive. Times are the database's, so replicas' clocks may differ."""

from datetime import timedelta

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from sayso.store.database import Database
from sayso.store.tables import replicas


def beat(database: Database, replica: str, forget_after: timedelta | None) -> None:
    """Records that a replica is alive, and forgets those silent for `forget_after`."""
    now = sa.func.now()
    seen = insert(replicas).values(id=replica, seen_at=now)
    with database.write() as tx:
        tx.connection.execute(
            seen.on_conflict_do_update(index_elements=["id"], set_={"seen_at": now})
        )
    if forget_after:
        with database.write() as tx:
            tx.connection.execute(replicas.delete().where(replicas.c.seen_at < now - forget_after))


def alive(database: Database) -> set[str]:
    with database.read() as reader:
        return set(reader.connection.scalars(sa.select(replicas.c.id)))


def leave(database: Database, replica: str) -> None:
    with database.write() as tx:
        tx.connection.execute(replicas.delete().where(replicas.c.id == replica))
