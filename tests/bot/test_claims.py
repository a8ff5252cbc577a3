"""Two replicas that reach for one message."""

import pytest
import sqlalchemy as sa

from sayso.domain.bodies import Card
from sayso.domain.message import Message
from sayso.runners.kinds import KINDS
from sayso.store import claims, tables
from sayso.store.database import Database
from sayso.store.message_rows import message_row

CARD = Message("card", Card(), "C1")


@pytest.fixture
def tx(database_url):
    url = database_url.replace("postgresql:", "postgresql+psycopg:")
    database = Database(sa.make_url(url), KINDS)
    tables.metadata.create_all(database.engine)
    with database.write() as tx:
        for name in "ab":
            tx.connection.execute(tables.replicas.insert().values(id=name, seen_at=tx.now))
        for name in ("card", "next"):
            tx.connection.execute(tables.messages.insert().values(message_row(CARD) | {"id": name}))
        yield tx
    database.engine.dispose()


def test_one_replica_posts_and_the_channel_keeps_its_pace(tx):
    assert claims.claim_post(tx, CARD, "a", 60)
    assert not claims.claim_post(tx, CARD, "b", 0)
    assert not claims.claim_post(tx, tx.message("card"), "b", 0)
    assert not claims.claim_post(tx, tx.message("next"), "b", 60)
    assert claims.claim_post(tx, tx.message("next"), "b", 0)


def test_an_update_that_overlapped_another_is_not_trusted_and_takes_no_claim_away(tx):
    assert claims.claim_update(tx, CARD, "a")
    tx.connection.execute(tables.replicas.delete().filter_by(id="a"))
    assert claims.claim_update(tx, CARD, "b")
    claims.release(tx, CARD, "a", "old")
    assert not claims.claim_update(tx, CARD, "a")
    claims.release(tx, CARD, "b", "new")
    assert tx.message("card").shown is None
    assert claims.claim_update(tx, CARD, "b")
    claims.release(tx, CARD, "b", "new")
    assert tx.message("card").shown == "new"


def test_a_post_that_was_found_meanwhile_is_not_recorded_again(tx):
    assert claims.mark_sent(tx, CARD, "1.1", "link", None)
    assert claims.claim_update(tx, CARD, "b")
    assert claims.mark_sent(tx, CARD, "1.1", "link", "old")
    assert (tx.message("card").sender, tx.message("card").shown) == ("b", None)
    assert not claims.mark_sent(tx, CARD, "2.2", "link", None)
