"""What goes wrong. Each method is a step of the script; freezes and outages outlast their step."""

import signal
import threading
import time
from contextlib import contextmanager

from tests.chaos import journal
from tests.chaos.cluster import TAKEOVER_SECONDS

FREEZE_SECONDS = 2.5 * TAKEOVER_SECONDS
DOWN_SECONDS = 3
STALL_SECONDS = 12  # past the time limits on statements and on checkpoints
AIM_SECONDS = 0.5


class Mishaps:
    def __init__(self, cluster, slack, postgres, folder, random):
        self._cluster, self._slack, self._postgres = cluster, slack, postgres
        self._folder, self._random = folder, random
        self._timers = []
        self.database_down = []
        """When each outage of the database began and ended."""

    def kill(self):
        """Half are aimed inside a node. The rest land wherever the server happens to be."""
        self._cluster.kill(self._victim(aimed=self._random.random() < 0.5))

    def freeze(self):
        server = self._victim(aimed=True)
        server.frozen = True
        server.process.signal(signal.SIGSTOP)

        def thaw():
            server.process.signal(signal.SIGCONT)
            server.frozen = False

        self._later(FREEZE_SECONDS, thaw)

    def restart(self):
        with self._database_outage():
            self._postgres.stop()
            # The word that a click was not recorded can itself go astray.
            self._slack.fail("response_url", status=503, times=2)
            time.sleep(DOWN_SECONDS)
            self._postgres.start()

    def failover(self):
        """The database answers, but takes no writes."""
        with self._database_outage():
            self._postgres.set_read_only(self._cluster.database_url, True)
            time.sleep(DOWN_SECONDS)
            self._postgres.set_read_only(self._cluster.database_url, False)

    def drop(self):
        """Every connection is closed, while a node is at work if one is."""
        self._victim(aimed=True)
        with self._database_outage():
            self._postgres.disconnect(self._cluster.database_url)

    def stall(self):
        """The database answers nothing, and then carries out what it had been sent."""
        with self._database_outage(), self._postgres.frozen():
            time.sleep(STALL_SECONDS)

    def full_disk(self):
        """Neither SQLite nor the log can be written."""
        with self._database_outage():
            process = self._cluster.servers[0].process
            process.limit_files(0)
            time.sleep(DOWN_SECONDS)
            process.limit_files()

    def outage(self):
        self._slack.fail("*", status=503, times=None)
        fault = self._slack.sandbox.api.faults[-1]
        self._slack.drop_sockets()
        # Not heal(), which would also clear the faults that have yet to strike.
        self._later(DOWN_SECONDS, lambda: setattr(fault, "times", 0))

    def rate_limit(self):
        self._slack.fail(self._method(), status=429, retry_after=1, times=2)

    def server_error(self):
        self._slack.fail(self._method(), status=self._random.choice([500, 502, 503]), times=3)

    def lost_reply(self):
        self._lose_replies("chat.postMessage")

    def lost_update(self):
        self._lose_replies("chat.update")

    def dropped_sockets(self):
        self._slack.drop_sockets()

    def end(self):
        for timer in self._timers:
            timer.join()
        self._slack.heal()

    @contextmanager
    def _database_outage(self):
        with self._cluster.none_starting():
            began = time.time()
            yield
            self.database_down.append((began, time.time()))

    def _lose_replies(self, method):
        """The call takes effect. Then comes an error, a hang-up, or a hang-up after a wait."""
        how = self._random.choice([{"status": 500}, {}, {"delay": 0.5}])
        self._slack.fail(method, after_effect=True, times=3, **how)

    def _method(self):
        methods = ["chat.postMessage", "chat.update", "conversations.history", "users.info"]
        return self._random.choice(methods)

    def _victim(self, aimed):
        # Most of the cluster is left standing, or nothing would be at work for the next to hit.
        awake = self._cluster.awake(len(self._cluster.servers) // 2 + 1)
        by_worker, chance = {each.worker: each for each in awake}, self._random.random()
        start = (self._folder / journal.FILE).stat().st_size
        deadline = time.monotonic() + AIM_SECONDS * aimed
        while time.monotonic() < deadline:
            for row in journal.read(self._folder, start):
                if row["event"] in ("enter", "paid") and row["worker"] in by_worker:
                    return by_worker[row["worker"]]
            time.sleep(0.003)
        return awake[int(chance * len(awake))]

    def _later(self, seconds, action):
        self._timers.append(threading.Timer(seconds, action))
        self._timers[-1].start()
