"""The MCP relay's cost, in front of the reference servers that `make agents` installs."""

import json
import os
import subprocess
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from statistics import median

from tests.bench.rig import ROOT, rig
from tests.mcp.wire import sayso_environment
from tests.support.processes import clean_environment
from tests.support.slack import eventually

RELAY = [ROOT / ".venv-client/bin/sayso-client", "mcp", "--allow-read-only", "--hold", "10m", "--"]
FILESYSTEM = ROOT / ".venv-agents/node_modules/.bin/mcp-server-filesystem"
HELD = 100


class Client:
    """It does as little as a client can, since its own work would hide the relay's."""

    def __init__(self, process):
        self.process = process
        self._ids = count()

    def send(self, **message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0"} | message).encode() + b"\n")
        self.process.stdin.flush()

    def round_trip(self, method, params):
        started = time.perf_counter()
        self.send(id=next(self._ids), method=method, params=params)
        line = self.process.stdout.readline()
        seconds = time.perf_counter() - started
        assert not json.loads(line)["result"].get("isError"), line
        return seconds

    def megabytes(self):
        pages = int(Path(f"/proc/{self.process.pid}/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE") / 1e6


@contextmanager
def connected(command, env):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=clean_environment() | env, **pipes) as process:
        client = Client(process)
        about = {"capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
        client.round_trip("initialize", {"protocolVersion": "2025-11-25"} | about)
        client.send(method="notifications/initialized")
        client.round_trip("tools/list", {})
        yield client


def mcp_relay(postgres):
    with rig(postgres) as one, tempfile.TemporaryDirectory() as folder:
        env = sayso_environment(one.bot, Path(folder))
        server = [FILESYSTEM, folder]
        file = Path(folder, "notes.txt")
        file.write_text("A line of notes.\n" * 50)
        read = {"name": "read_text_file", "arguments": {"path": str(file)}}
        with connected(server, {}) as direct, connected([*RELAY, *server], env) as relayed:
            yield _compared("a ping", direct, relayed, "ping", {})
            yield _compared("a list of tools", direct, relayed, "tools/list", {})
            yield _compared("a read-only call", direct, relayed, "tools/call", read)
            for number in range(HELD):
                write = {"path": f"{folder}/{number}.txt", "content": "A new line.\n" * 50}
                params = {"name": "write_file", "arguments": write}
                relayed.send(id=f"held-{number}", method="tools/call", params=params)
            eventually(lambda: len(one.slack.messages()) == HELD, 120)
            size = relayed.megabytes()
            yield f"MCP relay's memory, {HELD} calls held", f"{size:.0f} MB", "under 60", size < 60


def _compared(what, direct, relayed, method, params):
    """In alternating rounds, so that both meet the same machine."""
    times = {direct: [], relayed: []}
    for client in (direct, relayed) * 10:
        times[client] += [client.round_trip(method, params) for _ in range(100)]
    ours = 1000 * median(times[relayed])
    theirs = 1000 * median(times[direct])
    figure = f"{ours:.2f} ms / {theirs:.2f} ms = {ours / theirs:.1f}"
    return f"MCP relay's round trip, {what}", figure, "2 or less", ours <= 2 * theirs
