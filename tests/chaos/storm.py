"""Plays a script against real servers, waits for calm, and collects the evidence."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from queue import SimpleQueue
from random import Random

from tests.chaos import board, journal, records, routine, script
from tests.chaos.cluster import Cluster
from tests.chaos.evidence import Evidence
from tests.chaos.mishaps import Mishaps
from tests.chaos.people import Desk
from tests.support.postgres import Postgres
from tests.support.slack import Slack

PATIENCE_SECONDS = 60  # with no run finishing; well past the bot's longest wait between tries


def play(load, seed, folder, without=None):
    began, steps = time.monotonic(), script.write(load, seed)
    teams = [(f"U0FIRST{n}", f"U0SECOND{n}", f"U0GUEST{n}") for n in range(load.at_once)]
    cases = [step for step in steps if isinstance(step, script.Case)]
    evidence = Evidence(load, cases, guests={guest for *_, guest in teams})
    with ExitStack() as stack:
        # A server of its own, because it gets restarted.
        postgres = stack.enter_context(Postgres()) if load.database == "postgres" else None
        url = postgres.new_database() if postgres else f"sqlite:///{folder}/sayso.db"
        slack = stack.enter_context(Slack())
        for user in (user for team in teams for user in team):
            slack.workspace.add_user(user, guest=user in evidence.guests)
        with Cluster(slack, folder, url, load, without) as cluster:
            cluster.whole()
            mishaps = Mishaps(cluster, slack, postgres, folder, Random(seed))
            shared = (slack, board.Board(slack), cluster, evidence)
            with routine.payments(cluster, evidence, seed):
                _perform(steps, mishaps, teams, shared)
            cluster.whole()
            _await_calm(url)
            routine.retry_failed(slack, teams[0][0])
            evidence.unfinished_jobs = _await_calm(url)
        evidence.audit = records.audit(cluster.servers[0].bot)
        evidence.refunds = records.refunds(url)
        evidence.posts, evidence.notices = board.posts(slack), records.notices(slack)
        evidence.faulted_calls = sum(call.error is not None for call in slack.calls())
    evidence.journal = journal.read(folder)
    exits = {row["worker"]: row["at"] for row in evidence.noted("exit")}
    evidence.deaths, evidence.database_down = cluster.deaths | exits, mishaps.database_down
    evidence.seconds = time.monotonic() - began
    return evidence


def _perform(steps, mishaps, teams, shared):
    closing, free, begun, at_work = threading.Event(), SimpleQueue(), [], set()
    for team in teams:
        free.put(Desk(team, *shared, closing))

    def see_through(case):
        desk = free.get()
        try:
            desk.see_through(case)
        finally:
            free.put(desk)

    with ThreadPoolExecutor(len(teams)) as pool:
        try:
            for step in steps:
                if not isinstance(step, script.Case):
                    getattr(mishaps, step)()
                    continue
                if not _thin_out(at_work, len(teams) - 1):
                    break  # every desk is stuck, and the checker will say on what
                begun.append(pool.submit(see_through, step))
                at_work.add(begun[-1])
            _thin_out(at_work, 0)
        finally:
            closing.set()
            mishaps.end()
    for each in begun:
        each.result()


def _thin_out(at_work, most):
    """Waits until no more than `most` runs are unfinished. False if they stop finishing."""
    while len(at_work) > most:
        done, _ = wait(at_work, PATIENCE_SECONDS, "FIRST_COMPLETED")
        if not done:
            return False
        at_work -= done
    return True


def _await_calm(url):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (jobs := records.unfinished_jobs(url)) and time.monotonic() < deadline:
        time.sleep(0.2)
    return jobs
