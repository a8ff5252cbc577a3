"""A replica that froze goes on with a message, after another has taken its job over."""

import pytest

from sayso.domain.bodies import Card
from sayso.domain.message import Message
from sayso.store import deliveries, tables
from sayso.store.message_rows import message_row

CARD = Message("card", Card(), "C1")


@pytest.fixture
def tx(database):
    with database.write() as tx:
        tx.connection.execute(tables.messages.insert().values(message_row(CARD)))
        yield tx


def test_only_one_of_two_attempts_that_read_the_same_row_may_post(tx):
    assert deliveries.begin_post(tx, CARD)
    assert not deliveries.begin_post(tx, CARD)
    assert deliveries.begin_post(tx, tx.message("card"))


def test_a_message_that_has_been_posted_is_not_posted_again(tx):
    assert deliveries.mark_sent(tx, CARD, "1.1", "link", None)
    assert not deliveries.begin_post(tx, tx.message("card"))


def test_the_first_post_to_be_recorded_stands(tx):
    assert deliveries.mark_sent(tx, CARD, "1.1", "link", None)
    assert deliveries.mark_sent(tx, CARD, "1.1", "link", "old")
    assert tx.message("card").shown is None
    assert not deliveries.mark_sent(tx, CARD, "2.2", "link", None)
    assert tx.message("card").ts == "1.1"
