"""`sayso dev`, used through what it prints and the requests that its page makes."""

import json
import re
from contextlib import contextmanager

import httpx
from websockets.sync.client import connect

from sayso.sandbox import reading
from tests.support.bot import ALICE, APPROVALS
from tests.support.postgres import free_port
from tests.support.processes import Process
from tests.support.slack import eventually


@contextmanager
def sayso_dev(folder, *flags):
    """Gives the variables that it says to export."""
    process = Process(["dev", "--port", free_port(), *flags], {}, folder)
    try:
        eventually(lambda: process.out or process.code is not None, 60)
        assert process.code is None, process.err
        yield dict(re.findall(r"(SAYSO_\w+)=(\S+)", process.out))
    finally:
        process.kill()


def approve(printed, words):
    press(printed, words, "Approve")


def reject(printed, words):
    press(printed, words, "Reject")
    with _page(printed) as live:
        form = None
        while not form:
            form = json.loads(live.recv(30))["modal"]
    _act(printed, "submit", view=form["id"])


def press(printed, words, label):
    """Presses a button on the message that has these words, once it is there."""
    with _page(printed) as live:
        found = []
        while not found:
            found = [
                {"ts": card["ts"], "block_id": block_id, "action_id": button["action_id"]}
                for card in json.loads(live.recv(30))["messages"]
                for block_id, button in reading.buttons(card["blocks"])
                if words in str(card) and reading.words(reading.drawn(button["text"])) == label
            ]
    _act(printed, "click", **found[0])


@contextmanager
def _page(printed):
    url = printed["SAYSO_URL"].replace("http", "ws", 1)
    with connect(f"{url}/sandbox/page/live", proxy=None) as live:
        live.send(json.dumps({"user": ALICE, "channel": APPROVALS}))
        yield live


def _act(printed, verb, **target):
    url = f"{printed['SAYSO_URL']}/sandbox/page/{verb}"
    assert httpx.post(url, json=target | {"user": ALICE}, trust_env=False).json() == {"error": None}
