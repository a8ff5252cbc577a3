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
    """Presses Approve on the card that has these words, once it is there."""
    page = f"{printed['SAYSO_URL']}/sandbox/page"
    with connect(f"{page.replace('http', 'ws', 1)}/live", proxy=None) as live:
        live.send(json.dumps({"user": ALICE, "channel": APPROVALS}))
        found = []
        while not found:
            found = [
                {"ts": card["ts"], "block_id": block_id, "action_id": button["action_id"]}
                for card in json.loads(live.recv(30))["messages"]
                for block_id, button in reading.buttons(card["blocks"])
                if words in str(card) and reading.words(reading.drawn(button["text"])) == "Approve"
            ]
    clicked = httpx.post(f"{page}/click", json=found[0] | {"user": ALICE}, trust_env=False)
    assert clicked.json() == {"error": None}
