import json
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from tests.support.processes import clean_environment

CLIENT = Path(__file__).parents[2] / "client"


class Hook:
    """A hook's process, whose answer is read as the agents read it."""

    def __init__(self, process):
        self.process = process

    def send(self, event):
        self.process.stdin.write(event if isinstance(event, bytes) else json.dumps(event).encode())
        self.process.stdin.close()

    def denial(self):
        status, out, err = self._ending()
        assert (status, out) == (2, "")
        assert err.strip()
        return err

    def answer(self):
        """What it printed for a call that goes on."""
        status, out, err = self._ending()
        assert (status, err) == (0, "")
        return json.loads(out) if out else None

    def _ending(self):
        status = self.process.wait(40)
        return status, self.process.stdout.read().decode(), self.process.stderr.read().decode()


@pytest.fixture
def start_hook(old_python, tmp_path):
    """Starts hooks in an environment that has nothing of the server's."""
    with ExitStack() as running:

        def start(url, event, *arguments, program=("-m", "sayso_client"), **settings):
            python = sys.executable if program == ("-m", "sayso") else old_python
            env = clean_environment() | {"PYTHONPATH": str(CLIENT)}
            env |= {"SAYSO_URL": url, "SAYSO_API_TOKEN": "test-token"}
            env |= {"XDG_STATE_HOME": str(tmp_path / "state")} | settings
            pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
            command = [python, *program, "hook", *arguments]
            process = running.enter_context(
                subprocess.Popen(command, env=env, cwd=tmp_path, **pipes)
            )
            running.callback(process.kill)
            hook = Hook(process)
            if event is not None:
                hook.send(event)
            return hook

        yield start
