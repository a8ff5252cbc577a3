"""Waiting on a check that makes a server work, such as an HTTP request or a query."""

import functools
import time

from tests.support.slack import eventually


def poll(check, timeout=15):
    """Return what `check` returns once that is truthy, asking less often as the wait goes on.

    At the pace of `eventually`, answering would take the processor from the work that is awaited.
    """
    __tracebackhide__ = True
    began = time.monotonic()

    @functools.wraps(check)
    def check_then_pause():
        if not (result := check()):
            time.sleep(min(0.02 + (time.monotonic() - began) / 10, 0.2))
        return result

    return eventually(check_then_pause, timeout)
