"""Limits how often a step is repeated after a crash or an outage has cut it short.

An attempt is one go at carrying a run on, and a repeat is an attempt that follows one which was cut
short. A repeat can run an action twice, and a step that kills the process would otherwise do so for
ever. A run that is out of attempts fails, and a person chooses whether to retry it.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.errors import RetryLater

ATTEMPTS_AT_A_STEP = 3
"""A run fails once this many attempts were cut short at the same step (`Run.stalls`)."""
ATTEMPTS_IN_A_ROW = 10
"""A run also fails once this many in a row were cut short at any step (`Run.unreported`).

This stops a step that stores something new each time that it runs, and so seems to make progress.
"""
_CHECK = "Its action may have happened, so check that before you retry."


def why_not_again(run: Run, gates: list[Gate], policy: Policy) -> str | None:
    """Returns the error with which a run that was cut short must fail, or None if it may go on.

    It fails if it is out of attempts, or if an action under an `at_most_once` rule may have begun.
    """
    for gate in gates:
        if not _is_under_way(gate):
            continue
        # A gate stores at_most_once as it is approved. A gate from an older release did not, so
        # the rule is asked too.
        if gate.routing.at_most_once or policy.named(gate.rule).at_most_once:
            return f"The run was cut short, and the rule {gate.rule!r} is at_most_once. {_CHECK}"
    if run.stalls >= ATTEMPTS_AT_A_STEP:
        times = run.stalls
    elif run.unreported >= ATTEMPTS_IN_A_ROW:
        times = run.unreported
    else:
        return None
    return f"The run was cut short {times} times in a row, by a crash or an outage. {_CHECK}"


def _is_under_way(gate: Gate) -> bool:
    """Returns whether the agent may have been given a yes whose action has no result yet."""
    result = gate.result
    has_result = result.ran or result.error
    return gate.status == "approved" and result.phase != "asked" and not has_result


class Repeats:
    """Keeps a run's last attempt from overlapping with other runs' repeats in this process.

    A crash cuts short every run in the process, though only one may have caused it. If last
    attempts overlapped with other repeats, an innocent run could use up its attempts along with
    that one.
    """

    def __init__(self) -> None:
        self._is_last: dict[str, bool] = {}
        """For each run whose repeat is at work, by thread id, whether that is its last attempt."""
        self._lock = threading.Lock()

    @contextmanager
    def admitted(self, run: Run) -> Iterator[None]:
        """Counts the run's repeat as at work during the block, or raises RetryLater to delay it."""
        is_last = run.stalls == ATTEMPTS_AT_A_STEP - 1
        with self._lock:
            other_is_last = any(self._is_last.values())
            others_at_work = bool(self._is_last)
            if other_is_last or (is_last and others_at_work):
                raise RetryLater(1)
            self._is_last[run.thread_id] = is_last
        try:
            yield
        finally:
            with self._lock:
                del self._is_last[run.thread_id]
