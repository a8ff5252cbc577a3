"""Small payments that a rule approves, sent in bursts so that the servers race for its limits."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from itertools import count
from random import Random

import httpx

from tests.chaos import board, journal
from tests.chaos.evidence import Submission

CHANNEL = "C0ROUTINE"
MAX_AMOUNT = 20
MAX_TOTAL = 70
MAX_COUNT = 7
PERIOD_SECONDS = 9
RULE = f"""
[source.routine_caller]

[[rule]]
name = "routine"
action = "pay"
when = "graph in ['routine', 'routine_caller'] && args.amount <= {MAX_AMOUNT}"
decide = "approve"
max_total = {{ amount = {MAX_TOTAL} }}
max_count = {MAX_COUNT}
per = "{PERIOD_SECONDS}s"
spot_check = 0.1
channel = "{CHANNEL}"
"""
_BURST = 6
_SECONDS_BETWEEN_BURSTS = 5
_MOST_TRIES = 1000


@contextmanager
def payments(cluster, evidence, seed):
    """Sends them until the block ends. Nobody clicks the cards of those that the rule leaves."""
    closing = threading.Event()

    def send_bursts():
        random = Random(seed)
        numbers = count()
        with ThreadPoolExecutor(_BURST) as pool:
            while not closing.is_set():
                sending = [
                    pool.submit(_send, cluster, evidence, next(numbers), random.randint(1, 22))
                    for _ in range(_BURST)
                ]
                for future in sending:
                    future.result()
                closing.wait(_SECONDS_BETWEEN_BURSTS)

    with ThreadPoolExecutor(1) as background:
        sender = background.submit(send_bursts)
        try:
            yield
        finally:
            closing.set()
        sender.result()


def retry_failed(slack, user):
    """Presses Retry on each payment that was killed so often that Sayso left it to a person."""
    for message in slack.messages(CHANNEL):
        if "retry" in board.buttons(message):
            assert slack.click(user, message, "Retry").ok


def _send(cluster, evidence, number, amount):
    """Every other one is a hosted run. The rest come from a caller, who pays on a yes."""
    thread = f"routine-{number}"
    if number % 2:
        body = {"graph": "routine", "input": {"amounts": {"a": amount}}, "thread_id": thread}
        _post(cluster, evidence, number, thread, "/v1/runs", body)
        return
    action = {"name": "pay", "args": {"item": "a", "amount": amount}}
    body = {"id": thread, "source": "routine_caller", "action": action}
    approval = _post(cluster, evidence, number, thread, "/v1/approvals", body)
    if approval["status"] == "approved":
        facts = {"thread": thread, "worker": "caller", "item": "a", "amount": amount}
        journal.write(cluster.servers[0].bot.folder, "paid", **facts)


def _post(cluster, evidence, number, thread, path, body):
    for attempt in range(_MOST_TRIES):
        server = cluster.servers[(number + attempt) % len(cluster.servers)]
        with suppress(httpx.TransportError):
            response = server.bot.http.post(path, json=body, timeout=3)
            evidence.submissions.append(Submission(thread, response.status_code))
            if response.is_success:
                return response.json()
        time.sleep(0.2)
    raise AssertionError(f"No server took {thread}")
