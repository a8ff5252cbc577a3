"""Records which replicas are alive, so that one can take over the jobs of another that has died.

A replica is one of several Sayso servers on a PostgreSQL database. Times come from the database's
clock, so it does not matter if the replicas' clocks differ.
"""

from datetime import timedelta

import sqlalchemy as sa
from sqlalchemy.dialects.postgresql import insert

from sayso.store.database import Database
from sayso.store.tables import replicas


def beat(database: Database, replica: str, forget_after: timedelta | None) -> None:
    """Records that a replica is alive. With `forget_after`, deletes any silent for that long."""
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
    """Returns the ids of the replicas that have neither left nor been deleted by `beat`."""
    with database.read() as reader:
        return set(reader.connection.scalars(sa.select(replicas.c.id)))


def leave(database: Database, replica: str) -> None:
    """Deletes a stopping replica's heartbeat, so that the others take over its jobs at once."""
    with database.write() as tx:
        tx.connection.execute(replicas.delete().where(replicas.c.id == replica))
