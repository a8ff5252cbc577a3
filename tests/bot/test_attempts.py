"""A replica that froze goes on with an attempt, after another has made a newer one."""

from dataclasses import replace

from sayso.domain.run import Run
from sayso.runners.kinds import REMOTE
from sayso.service import attempts
from sayso.store.database import wall_clock


def test_an_older_attempt_does_not_overwrite_a_newer_checkpoint(database):
    now = wall_clock()
    newer = Run("thread", "graph", now, now, runner=REMOTE, attempt=2)
    with database.write() as tx:
        tx.add_run(newer)

    attempts.save_checkpoint(database, newer, "newer")
    attempts.save_checkpoint(database, replace(newer, attempt=1), "older")

    with database.read() as reader:
        assert reader.run("thread").checkpoint == "newer"
