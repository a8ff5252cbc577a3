"""Fills the sandbox of `sayso dev` with a MADE-UP history of refunds, to try rules on.

It asks for each refund over HTTP, and presses a button for it as the sandbox's page does. Small
refunds are always approved, and larger ones often rejected.
See docs/how-to/let-small-refunds-through.md.
"""

import json
import os
import random
import sys
import uuid

import httpx
from websockets.sync.client import connect

CHANNEL = "C0APPROVALS"
REVIEWERS = ["U0ALICE", "U0BOB", "U0CAROL"]
SMALL, LARGER = 120, 12


class Reviewer:
    """A reviewer is one of the sandbox's people, with its page open."""

    def __init__(self, http: httpx.Client, live, user: str) -> None:
        self.http = http
        self.live = live
        self.user = user

    def press(self, cards: list[dict], order: str, label: str) -> None:
        card = next(card for card in cards if order in str(card))
        block = next(block for block in card["blocks"] if block["type"] == "actions")
        button = next(button for button in block["elements"] if label in str(button["text"]))
        self.act("click", ts=card["ts"], block_id=block["block_id"], action_id=button["action_id"])
        if label == "Reject":
            form = self.wait_for(lambda screen: screen["modal"])["modal"]
            self.act("submit", view=form["id"])

    def act(self, verb: str, **target: str) -> None:
        answer = self.http.post(f"/sandbox/page/{verb}", json={"user": self.user, **target})
        if error := answer.raise_for_status().json()["error"]:
            sys.exit(error)

    def wait_for(self, is_ready, limit: int = 1) -> dict:
        """Returns the first screen that is ready, of those that are sent from now on."""
        focus = {"user": self.user, "channel": CHANNEL, "limit": limit, "target": uuid.uuid4().hex}
        self.live.send(json.dumps(focus))
        while True:
            screen = json.loads(self.live.recv(timeout=60))
            if screen["focus"]["target"] == focus["target"] and is_ready(screen):
                return screen


def made_up_refunds() -> dict[str, tuple[float, str]]:
    """Returns each order's amount, and the button to press for it."""
    chance = random.Random(1)
    refunds = [(chance.randint(200, 2000) / 100, "Approve") for _ in range(SMALL)]
    refunds += [(25.0 + 10 * step, "Approve" if step % 2 else "Reject") for step in range(LARGER)]
    chance.shuffle(refunds)
    return {f"A-{uuid.uuid4().hex[:8]}": refund for refund in refunds}


def ask(http: httpx.Client, order: str, amount: float) -> None:
    args = {"order": order, "amount": amount, "currency": "USD"}
    question = f"Refund ${amount:.2f} on order {order}? (made up)"
    body = {"id": order, "question": question, "action": {"name": "issue_refund", "args": args}}
    if http.post("/v1/approvals", json=body).raise_for_status().json()["status"] != "pending":
        sys.exit("A rule already decides these refunds, so people can give no verdict on them.")


def main() -> None:
    url, token = os.environ.get("SAYSO_URL"), os.environ.get("SAYSO_API_TOKEN")
    if not (url and token):
        sys.exit("Start `sayso dev --no-rate-limits` here, and paste the line that it prints.")
    http = httpx.Client(
        base_url=url, headers={"Authorization": f"Bearer {token}"}, timeout=60, trust_env=False
    )
    # Only the sandbox has this address, so nothing made up can reach a real workspace.
    with connect(
        f"ws{url.removeprefix('http')}/sandbox/page/live", proxy=None, max_size=None
    ) as live:
        reviewers = [Reviewer(http, live, user) for user in REVIEWERS]
        refunds = made_up_refunds()
        print("This takes seconds under `sayso dev --no-rate-limits`, and else three minutes.")
        for order, (amount, _) in refunds.items():
            ask(http, order, amount)

        def has_every_card(screen: dict) -> bool:
            text = str(screen["messages"])
            return all(order in text for order in refunds)

        cards = reviewers[0].wait_for(has_every_card, limit=2 * len(refunds))["messages"]
        for number, (order, (_, label)) in enumerate(refunds.items()):
            reviewers[number % len(reviewers)].press(cards, order, label)
            status = http.get(f"/v1/approvals/{order}", params={"wait": 30}).json()["status"]
            if status == "approved":
                http.post(f"/v1/approvals/{order}/claim", json={"will_report": False})
    print(f"Made up {len(refunds)} verdicts. Next: sayso rules suggest --dev")


if __name__ == "__main__":
    main()
