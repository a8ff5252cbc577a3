"""Whatever is done to a run, it makes only the legal moves."""

from datetime import UTC, datetime
from functools import partial

from hypothesis import given
from hypothesis import strategies as st

from sayso.domain import run as runs
from sayso.errors import Conflict
from sayso.runners.kinds import HOSTED

NOW = datetime(2026, 1, 1, tzinfo=UTC)
STEPS = [
    *[partial(runs.begin_attempt, now=NOW)] * 3,
    partial(runs.pause, checkpoint="c", asked_more=True),
    runs.wake,
    runs.requeue,
    partial(runs.finish, outcome="Done.", error=None, checkpoint="c"),
    partial(runs.fail, error="Broken", retryable=True),
    partial(runs.fail, error="Unsafe", retryable=False),
    runs.retry,
    runs.cancel,
    runs.adopt,
    partial(runs.next_turn, requested_by=None),
]
LEADS_TO = {
    "queued": {"running", "failed", "cancelled"},
    "running": {"queued", "running", "waiting", "done", "failed", "cancelled"},
    "waiting": {"queued", "cancelled"},
    "failed": {"queued", "cancelled"},
    "done": {"queued"},
    "cancelled": {"queued"},
}


@given(st.lists(st.sampled_from(STEPS), min_size=40, max_size=80))
def test_no_sequence_of_moves_leaves_the_legal_ones(steps):
    run = runs.Run("t", "graph", NOW, NOW, runner=HOSTED)
    for step in steps:
        try:
            before, run = run, step(run)
        except Conflict:
            continue
        assert run.status in LEADS_TO[before.status]
        assert run.turn == before.turn + (before.ended or step is runs.adopt)
        assert run.attempt == before.attempt + (run.status == "running")
        assert run.failures == before.failures + (run.status == "failed")
        assert before.retryable or step is not runs.retry
        assert (run.outcome is not None) == (run.status == "done")
        assert run.status == "cancelled" or bool(run.error) == (run.status == "failed")
