"""Runs `sayso` in real processes, forked from one that has already imported the libraries."""

import faulthandler
import multiprocessing
import os
import resource
import signal
import sys
import tempfile
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path

_FORK = multiprocessing.get_context("forkserver")
_FORK.set_forkserver_preload([__name__, "tests.support.preload"])
_OURS = ("SAYSO_", "SLACK_", "TRIAGE_", "STRIPE_", "ZENDESK_", "LANGSMITH_", "LANGCHAIN_")


def clean_environment():
    """Without the developer's own settings, so that no test can reach a real service."""
    return {name: value for name, value in os.environ.items() if not name.startswith(_OURS)}


def _shifted_clock(file):
    return datetime.now(UTC) + timedelta(seconds=float(file.read_text() if file.exists() else 0))


def _main(arguments, env, folder, out, err):
    from sayso import cli
    from sayso.store import opening
    from sayso_triage import wiring

    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    for file, stream in ((out, 1), (err, 2)):
        os.dup2(os.open(file, os.O_WRONLY | os.O_APPEND), stream)
    faulthandler.enable()
    wiring.now = clock = partial(_shifted_clock, Path("clock").resolve())
    opening.open_database.__defaults__ = (clock,)
    sys.argv = ["sayso", *arguments]
    cli.main()


class Process:
    """Its clock runs ahead by the seconds in its folder's file `clock`."""

    def __init__(self, arguments, env, folder):
        output = Path(tempfile.mkdtemp(prefix="output-", dir=folder))
        self._out, self._err = output / "out", output / "err"
        self._out.touch()
        self._err.touch()
        given = ([str(each) for each in arguments], clean_environment() | env, folder)
        self._process = _FORK.Process(
            target=_main, args=(*given, self._out, self._err), daemon=True
        )
        self._process.start()

    @property
    def out(self):
        return self._out.read_text()

    @property
    def err(self):
        return self._err.read_text()

    @property
    def pid(self):
        return self._process.pid

    @property
    def code(self):
        """None while it runs."""
        return self._process.exitcode

    def wait(self, timeout=40):
        self._process.join(timeout)
        if self.code is None:
            self.kill()
            raise AssertionError(f"It was still running after {timeout} s:\n{self.err}")
        return self

    def signal(self, number):
        if self.code is None:
            os.kill(self._process.pid, number)

    def limit_files(self, size=resource.RLIM_INFINITY):
        """Writes past this offset of any file fail, as on a full disk."""
        if self.code is None:
            limits = (size, resource.RLIM_INFINITY)
            resource.prlimit(self._process.pid, resource.RLIMIT_FSIZE, limits)

    def fill_log(self):
        """Writes to the log fail, and those to any smaller file do not."""
        os.truncate(self._err, 2**24)
        self.limit_files(2**24)

    def kill(self):
        self.signal(signal.SIGKILL)
        self._process.join()
