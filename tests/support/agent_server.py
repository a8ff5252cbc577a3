"""The real development servers, which `make agent-server agent-server-js` installs."""

import json
import os
import signal
import subprocess
import uuid
from contextlib import suppress
from pathlib import Path

import httpx
import pytest

from sayso.runners.remote.server import remote_id
from tests.support.bot import GRAPHS, Run
from tests.support.postgres import free_port
from tests.support.processes import clean_environment
from tests.support.slack import eventually

JAVASCRIPT = GRAPHS / "javascript"
OFFLINE = {
    "LANGGRAPH_CLI_NO_ANALYTICS": "1",
    "LANGGRAPH_NO_VERSION_CHECK": "true",
    "LANGSMITH_TRACING": "false",
    "OTEL_ENABLED": "false",
}


class AgentServer:
    """Serves the `langgraph.json` in `folder`."""

    program = Path(__file__).parents[2] / ".venv-agent-server/bin/langgraph"
    make_target = "agent-server"

    def __init__(self, folder):
        if not self.program.exists():
            pytest.skip(f"{self.program.name} is not installed: run make {self.make_target}")
        self.folder, self.port = folder, free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=30, trust_env=False)

    def __enter__(self):
        flags = ["--port", str(self.port), "--no-browser", "--no-reload", *self._own_flags()]
        with (self.folder / "server.log").open("a") as log:
            self._process = subprocess.Popen(
                [self.program, "dev", "--host", "127.0.0.1", "--n-jobs-per-worker", "10", *flags],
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

    def effects(self, run):
        """Returns what the graph really did."""
        file = self.folder / "effects.jsonl"
        rows = map(json.loads, file.read_text().splitlines() if file.exists() else [])
        return [row["effect"] for row in rows if row["thread_id"] == remote_id(run.id)]

    def started(self, bot, graph, *switches, **more):
        thread_id = uuid.uuid4().hex[:12]
        for name in switches:
            (self.folder / f"{name}-{remote_id(thread_id)}").write_text("on")
        return bot.start(graph, {"messages": []}, thread_id=thread_id, **more)

    def paused_by_another(self, bot, graph="plain", given=None, **more):
        thread = self.http.post("/threads", json={}).json()["thread_id"]
        body = {"assistant_id": graph, "input": given or {"messages": []}} | more
        self.http.post(f"/threads/{thread}/runs", json=body).raise_for_status()
        return Run(bot, thread)

    def forked_by_another(self, bot, graph, configurable):
        """Returns a thread whose last run began at an earlier checkpoint, and then paused."""
        thread = self.http.post("/threads", json={}).json()["thread_id"]
        first = {"assistant_id": graph, "input": {"payload": "Forked?"}, "interrupt_before": "*"}
        self.http.post(f"/threads/{thread}/runs/wait", json=first).raise_for_status()
        checkpoint = self.http.get(f"/threads/{thread}/state").json()["checkpoint"]
        origin = {key: checkpoint[key] for key in ("checkpoint_id", "checkpoint_ns")}
        fork = {"assistant_id": graph, "config": {"configurable": configurable | origin}}
        self.http.post(f"/threads/{thread}/runs", json=fork).raise_for_status()
        return Run(bot, thread)

    def _own_flags(self):
        return ["--allow-blocking"]

    def _answers(self):
        assert self._process.poll() is None, (self.folder / "server.log").read_text()[-3000:]
        with suppress(httpx.TransportError):
            return self.http.get("/ok").is_success


class JavaScriptServer(AgentServer):
    """Serves the `langgraph.json` in `folder` with `langgraphjs dev`."""

    program = JAVASCRIPT / "node_modules/.bin/langgraphjs"
    make_target = "agent-server-js"

    def _own_flags(self):
        return ["--studio-url", self.url]  # or it would look up LangSmith's
