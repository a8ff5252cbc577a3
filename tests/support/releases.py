"""Runs an earlier release, taken from this repository's history, as a real process."""

import io
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from tests.support.bot import Bot
from tests.support.processes import clean_environment

ROOT = Path(__file__).parents[2]
RELEASES = {"0001": "4fc3707", "0002": "fa2cd23"}


class OldProcess:
    """Offers as much of `Process` as a `Bot` needs."""

    def __init__(self, source, arguments, env, folder):
        self._log = source / "log"
        path = f"{source}/bot:{source}/graph:{ROOT}"
        with self._log.open("w") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-m", "sayso", *map(str, arguments)],
                env=clean_environment() | env | {"PYTHONPATH": path},
                cwd=folder,
                stdout=log,
                stderr=log,
            )

    @property
    def err(self):
        return self._log.read_text()

    @property
    def code(self):
        return self._process.poll()

    def stop(self):
        self._process.terminate()
        self._process.wait(40)

    def kill(self):
        self._process.kill()
        self._process.wait()


class OldBot(Bot):
    def __init__(self, stored_format, *arguments, **settings):
        super().__init__(*arguments, **settings)
        self._source = self.folder / f"release-{stored_format}"
        archive = subprocess.run(
            ["git", "archive", RELEASES[stored_format], "bot", "graph"],
            cwd=ROOT,
            capture_output=True,
        )
        if archive.returncode:
            pytest.skip("The releases are not in this checkout's history")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(self._source, filter="data")

    def spawn(self):
        flags = [part for graph in self.graphs for part in ("--graph", graph)]
        arguments = ["serve", "--port", self.port, *flags]
        self.process = OldProcess(self._source, arguments, self.env, self.folder)
        return self
