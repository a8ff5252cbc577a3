"""A short storm on each database, and one that the checker must fail."""

import pytest

from tests.chaos import checks, figures, script, storm
from tests.support.postgres import find_programs

pytestmark = pytest.mark.timeout(400)


@pytest.mark.storm
@pytest.mark.parametrize("load", script.SHORT, ids=lambda load: load.database)
def test_the_promises_hold_through_a_short_storm(load, tmp_path):
    if load.database == "postgres" and not find_programs():
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    evidence = storm.play(load, 1, tmp_path)
    assert checks.violations(evidence) == {}
    counted = figures.count(evidence, {})
    assert (counted["runs"], counted["kills"]) == (load.runs, load.kills)
    assert evidence.faulted_calls
    assert counted["  approved by rule"]
    assert counted["  past a limit"]


def test_a_bot_that_resumes_without_a_replay_is_caught(tmp_path):
    """It needs no mishap: the one run fails between two questions, and is retried."""
    load = script.Load("sqlite", servers=1, runs=1, at_once=1)
    evidence = storm.play(load, 1, tmp_path, without="replay-before-resume")
    assert "wrong_question" in checks.violations(evidence)
