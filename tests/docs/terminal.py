"""The terminals in which a reader types a page's commands."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.docs.pages import ROOT
from tests.support.postgres import free_port
from tests.support.processes import clean_environment
from tests.support.slack import eventually

_SERVER = re.compile(r"(\w+=\S+ )*sayso (dev|serve)\b")
_CHANGES_THE_SHELL = ("cd ", "export ", "source ")


class Command:
    """A command runs in bash, with its output and its errors in one file."""

    def __init__(self, line, folder, env):
        self._log = tempfile.NamedTemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", line],
            cwd=folder,
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
        )

    @property
    def output(self):
        return Path(self._log.name).read_text()

    @property
    def is_running(self):
        return self._process.poll() is None

    def finish(self):
        assert self._process.wait(240) == 0, self.output

    def stop(self):
        if self.is_running:
            os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()


class Terminal:
    """A terminal starts in a stand-in for a clone, and has at most one server running beside it."""

    def __init__(self, folder):
        shutil.copytree(ROOT / "examples", folder / "examples")
        shutil.copy(ROOT / ".env.example", folder)
        (folder / ".venv").symlink_to(sys.prefix)
        self.folder = folder
        self.server = None
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        self._pasted = {}
        self._commands = []
        self._env = clean_environment() | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "PYTHONPATH": str(ROOT / "client"),
            "LOGNAME": "dave",  # cards show it, and so do the pictures
            "NO_PROXY": "127.0.0.1",
        }

    def localised(self, text):
        """Returns the text with this terminal's port in place of the default one."""
        return text.replace("http://127.0.0.1:8000", self.url)

    def enter(self, line):
        """Starts a command, and returns it. A server is ready by then, and `cd` has happened."""
        line = self.localised(line).replace("make dev", "sayso dev")
        if _SERVER.match(line):
            return self._start_server(line)
        if line.startswith(_CHANGES_THE_SHELL):
            return self._change_shell(line)
        return self._start(line)

    def stop_server(self):
        if self.server:
            self.server.stop()
        self.server = None
        self._pasted = {}

    def close(self):
        for command in self._commands:
            command.stop()

    def _start(self, line):
        command = Command(line, self.folder, self._env | self._pasted)
        self._commands.append(command)
        return command

    def _start_server(self, line):
        self.stop_server()
        server = self._start(f"{line} --port {self._port}")
        eventually(
            lambda: re.search('export .*\n|"ready"', server.output) or not server.is_running, 60
        )
        assert server.is_running, server.output
        self.server = server
        self._pasted = dict(re.findall(r"(SAYSO_\w+)=(\S+)", server.output))
        return server

    def _change_shell(self, line):
        with tempfile.NamedTemporaryFile("r") as saved:
            command = self._start(f"{line} && env -0 > {saved.name}")
            command.finish()
            variables = dict(pair.split("=", 1) for pair in saved.read().split("\0") if pair)
        self.folder = Path(variables["PWD"])
        self._env = {name: value for name, value in variables.items() if name not in self._pasted}
        return command
