"""What the commands need of their terminal: messages, and the signals that stop them."""

import re
import signal
import sys
from collections.abc import Callable
from types import FrameType

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def say(text: str) -> None:
    """Prints one line to standard error, with each control character written out."""
    print(printable(text), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    return _CONTROLS.sub(_escaped, text)


def _escaped(control: re.Match[str]) -> str:
    return ascii(control[0]).strip("'")


def on_stop_signals(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    """Handles Ctrl-C, SIGTERM and SIGHUP. Under nohup, SIGHUP stays ignored."""
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handler)
