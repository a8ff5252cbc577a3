"""Threads that share a connection each keep a lock of their own, and write only under it."""

from concurrent.futures import ThreadPoolExecutor, wait

import psycopg
import pytest
from langgraph.checkpoint.base import empty_checkpoint

from sayso.errors import RetryLater
from sayso.runners.hosted.checkpoints import Checkpoints
from sayso.runners.kinds import KINDS
from sayso.settings import Settings
from sayso.store.connection_budget import FEWEST_CONNECTIONS
from sayso.store.opening import open_database
from tests.support.polling import poll

pytestmark = pytest.mark.storm


@pytest.fixture
def url(new_migrated_postgres):
    return new_migrated_postgres()


@pytest.fixture
def database(url):
    """Has one connection for checkpoints, which every thread must then share."""
    parsed = Settings(database_url=url).database_url
    return open_database(parsed, KINDS, connections=FEWEST_CONNECTIONS)


@pytest.fixture
def replica(database):
    checkpoints = Checkpoints(database)
    checkpoints.set_up()
    return checkpoints


def config(thread_id):
    return {"configurable": {"thread_id": thread_id, "checkpoint_ns": ""}}


def write(saver, thread_id):
    saver.put(config(thread_id), empty_checkpoint(), {}, {})


def is_locked(replica, thread_id):
    try:
        with replica.saver(thread_id):
            return False
    except RetryLater:
        return True


def test_a_lock_excludes_all_others_and_outlasts_another_threads_error(database, replica):
    other = Checkpoints(database)
    with replica.saver("a"):
        with replica.saver("b") as saver, pytest.raises(psycopg.errors.DivisionByZero):
            saver.with_connection(lambda connection: connection.execute("SELECT 1 / 0"))
        assert is_locked(replica, "a")
        assert is_locked(other, "a")
        assert not is_locked(other, "b")
    assert not is_locked(other, "a")


def test_after_a_drop_only_the_thread_that_was_taken_cannot_write(postgres, url, database):
    dropped, other = Checkpoints(database), Checkpoints(database)
    other.set_up()
    with ThreadPoolExecutor() as nodes, dropped.saver("a") as taken, dropped.saver("b") as kept:
        postgres.disconnect(url)
        poll(lambda: not is_locked(other, "a"))
        with other.saver("a") as successor:
            late = nodes.submit(write, taken, "a")
            write(kept, "b")
            assert not wait([late], timeout=0.6).done
            assert not successor.get_tuple(config("a"))
            assert is_locked(other, "b")
        late.result()  # the successor began no attempt, so the result is still wanted


def test_idle_locks_are_taken_back_after_a_drop(postgres, url, replica):
    locks = """SELECT pid FROM pg_locks JOIN pg_database ON oid = database
        WHERE locktype = 'advisory' AND datname = current_database()"""

    def holders():
        with psycopg.connect(url) as connection:
            return connection.execute(locks).fetchall()

    with replica.saver("a"), replica.saver("b"):
        before = holders()
        postgres.disconnect(url)
        poll(lambda: len(now := holders()) == 2 and now != before)


def test_a_savers_other_methods_take_their_turn_too(replica):
    with replica.saver("a") as saver:
        write(saver, "a")
    with replica.saver() as saver:
        assert len(list(saver.list(config("a")))) == 1
    with replica.saver() as saver:
        assert "x" in saver.get_delta_channel_history(config=config("a"), channels=["x"])
