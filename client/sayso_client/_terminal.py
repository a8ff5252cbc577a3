"""Prints messages safely for the `ask` and `hook` commands, and handles the signals that stop one.

A message can quote text that others wrote, such as a reviewer's note. Control characters in that
text could move the cursor or forge a line, so they are escaped.
"""

import re
import signal
import sys
from collections.abc import Callable
from types import FrameType

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""Matches control characters, Unicode's line breaks, and the marks that reorder text."""


def say(text: str) -> None:
    """Prints one line to standard error, with each control character written out."""
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Returns the text with each control character written as its Python escape sequence."""
    return _CONTROLS.sub(_escaped, text)


def _escaped(control: re.Match[str]) -> str:
    return ascii(control[0]).strip("'")


def on_stop_signals(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    """Handles Ctrl-C, SIGTERM and SIGHUP. Under nohup, SIGHUP stays ignored."""
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handler)
