"""The bound on repeating a step that a crash, an outage or anything else has cut short."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from sayso.domain.gate import Gate
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.errors import RetryLater

ATTEMPTS_AT_A_STEP = 3
# For a step that stores something new each time that it runs, and so seems to make progress.
ATTEMPTS_IN_A_ROW = 10
_CHECK = "Its action may have happened, so check that before you retry."


def why_not_again(run: Run, gates: list[Gate], policy: Policy) -> str | None:
    """Returns the error with which a run that was cut short must fail, if it must."""
    for gate in gates:
        result = gate.result
        has_come_back = result.ran or result.error
        is_under_way = gate.status == "approved" and result.phase != "asked" and not has_come_back
        # A gate keeps the terms that it was approved under, unless it is from an older format.
        if is_under_way and (gate.routing.at_most_once or policy.named(gate.rule).at_most_once):
            return f"The run was cut short, and the rule {gate.rule!r} is at_most_once. {_CHECK}"
    if run.stalls >= ATTEMPTS_AT_A_STEP or run.unreported >= ATTEMPTS_IN_A_ROW:
        times = run.stalls if run.stalls >= ATTEMPTS_AT_A_STEP else run.unreported
        return f"The run was cut short {times} times in a row, by a crash or an outage. {_CHECK}"
    return None


class Repeats:
    """Keeps a run's last attempt apart from other runs' repeats in this process.

    One of them may be what kills the process, and only that one should run out of attempts.
    """

    def __init__(self) -> None:
        self._is_last: dict[str, bool] = {}
        self._lock = threading.Lock()

    @contextmanager
    def admitted(self, run: Run) -> Iterator[None]:
        """Raises RetryLater if the repeat must wait."""
        is_last = run.stalls == ATTEMPTS_AT_A_STEP - 1
        with self._lock:
            if any(self._is_last.values()) or (is_last and self._is_last):
                raise RetryLater(1)
            self._is_last[run.thread_id] = is_last
        try:
            yield
        finally:
            with self._lock:
                del self._is_last[run.thread_id]
