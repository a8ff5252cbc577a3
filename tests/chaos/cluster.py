"""The servers: real processes that share one database and one Slack."""

import threading
import time
from contextlib import contextmanager
from itertools import count

from tests.chaos import journal, routine
from tests.chaos.script import KILLED_ITSELF, SHAPES
from tests.support.bot import Bot
from tests.support.slack import eventually

TAKEOVER_SECONDS = 2
START_SECONDS = 90
_EXTERNAL = '[source.external]\n[graph.external]\nanswers = "verdict"\n'
GRAPHS = [
    "triage=sayso_triage.graph:graph",
    "routine=tests.chaos.graphs:routine",
    *(
        f"{shape}=tests.chaos.graphs:{shape}"
        for shape in SHAPES
        if shape not in ("triage", "external")
    ),
]


class Server:
    """One place in the cluster. Each process that fills it is a worker with a name of its own."""

    def __init__(self, bot, names):
        self.bot, self._names = bot, names
        self.frozen = False
        self.start()

    def start(self):
        self.worker = self.bot.env["CHAOS_WORKER"] = next(self._names)
        self.process, self._started = self.bot.spawn().process, False

    @property
    def started(self):
        self._started = self._started or '"ready"' in self.process.err
        return self._started


class Cluster:
    def __init__(self, slack, folder, database_url, load, without):
        (folder / journal.FILE).touch()
        (folder / "sayso.toml").write_text(_EXTERNAL + routine.RULE + "".join(map(_rule, SHAPES)))
        slack.workspace.add_channel(routine.CHANNEL, members=slack.workspace.users)
        for shape in SHAPES:
            slack.workspace.add_channel(_channel(shape), members=slack.workspace.users)
        settings = {"SAYSO_TAKEOVER_AFTER": f"{TAKEOVER_SECONDS}s", "CHAOS_WITHOUT": without or ""}
        settings["CHAOS_KILLERS"] = str(load.killers)
        names = (f"worker-{number}" for number in count(1))
        self.database_url, self.deaths = database_url, {}
        """By worker: a moment just before it was killed."""
        self.servers = [
            Server(Bot(slack, folder, database_url, GRAPHS, **settings), names)
            for _ in range(load.servers)
        ]

    def __enter__(self):
        self._lock, self._closing = threading.RLock(), threading.Event()
        self._supervisor = threading.Thread(target=self._supervise)
        self._supervisor.start()
        return self

    def _supervise(self):
        while not self._closing.wait(0.1):
            for server in self.servers:
                with self._lock:
                    if server.process.code == KILLED_ITSELF:
                        self.kill(server)

    def __exit__(self, *_):
        self._closing.set()
        self._supervisor.join()
        for server in self.servers:
            self.deaths[server.worker] = time.time()
            server.bot.close()

    def awake(self, at_least=1):
        """The servers that are at work, once there are that many."""

        def enough():
            for server in self.servers:
                with self._lock:
                    code = server.process.code
                assert code in (None, KILLED_ITSELF), (
                    f"A server exited with {code}:\n{server.process.err[-4000:]}"
                )
            found = [each for each in self.servers if each.started and not each.frozen]
            return len(found) >= at_least and found

        return eventually(enough, START_SECONDS)

    def whole(self):
        return self.awake(len(self.servers))

    def kill(self, server):
        with self._lock:
            self.deaths[server.worker] = time.time()
            server.process.kill()
            server.start()

    @contextmanager
    def none_starting(self):
        """A server that starts without its database rightly exits, so none may during an outage."""
        while True:
            self.whole()
            with self._lock:
                if all(each.started for each in self.servers):
                    yield
                    return


def _channel(shape):
    return f"C0{shape.replace('_', '').upper()}"


def _rule(shape):
    """A channel for each graph, because posts to one channel go in single file."""
    return (
        f'[[rule]]\nname = "{shape}"\ngraph = "{shape}"\nchannel = "{_channel(shape)}"\n'
        f"quorum = {2 if shape == 'quorum' else 1}\n"
    )
