"""The real `langgraph dev`, from the environment of its own that `make agent-server` installs."""

import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from tests.support.postgres import free_port
from tests.support.processes import clean_environment
from tests.support.slack import eventually

PROGRAM = Path(__file__).parents[2] / ".venv-agent-server/bin/langgraph"
OFFLINE = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    "OTEL_ENABLED": "false",
}


class AgentServer:
    """Serves the `langgraph.json` in `folder`."""

    def __init__(self, folder):
        if not PROGRAM.exists():
            pytest.skip("langgraph dev is not installed: run make agent-server")
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)

    def __enter__(self):
        flags = ["--port", str(self.port), "--no-browser", "--no-reload", "--allow-blocking"]
        with (self.folder / "server.log").open("a") as log:
            self._process = subprocess.Popen(
                [PROGRAM, "dev", "--host", "127.0.0.1", "--n-jobs-per-worker", "10", *flags],
                cwd=self.folder,
                env=clean_environment() | OFFLINE,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        try:
            eventually(self._answers, 90)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _answers(self):
        assert self._process.poll() is None, (self.folder / "server.log").read_text()[-3000:]
        with suppress(httpx.TransportError):
            return self.http.get("/ok").is_success
