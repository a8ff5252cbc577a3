"""The customers who submit runs, and the people who decide them, not always with care."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from random import Random

import httpx

from tests.chaos import journal
from tests.chaos.board import amount_of, buttons, is_outcome, item_of
from tests.chaos.evidence import Click, Submission

LOOK_SECONDS = 0.2
WAIT_SECONDS = 4  # for a card to change, before clicking it again
MOST_LOOKS = 4000
# Clicks that are made at the same moment, each by the first member, the second or the guest.
MOVES = {
    (("approve", 0),): 30,
    (("approve", 1),): 10,
    (("reject", 0),): 8,
    (("edit", 1),): 10,
    (("approve", 0), ("approve", 0)): 8,
    (("approve", 0), ("approve", 1)): 10,
    (("approve", 0), ("reject", 1)): 10,
    (("edit", 0), ("approve", 1)): 7,
    (("approve", 2),): 5,
    (("reject", 2), ("approve", 1)): 2,
}


@dataclass
class Desk:
    """Two members and a guest, who see one run through at a time: a person has only one form."""

    users: tuple[str, str, str]
    slack: object
    board: object
    cluster: object
    evidence: object
    closing: object

    def see_through(self, case):
        self._random, self._has_acted = Random(case.seed), False
        self._submit(case)
        first_seen, next_try = {}, {}
        for _ in range(MOST_LOOKS):
            now = [each.snapshot() for each in self.board.about(case.thread)]
            if any(map(is_outcome, now)):
                break
            if case.shape == "external":
                self._be_the_caller(case)
            for message in now:
                if time.monotonic() > next_try.get(message.words, 0) and (live := buttons(message)):
                    if message.ts not in first_seen:
                        self._look_back(case, first_seen)
                        first_seen[message.ts] = message
                    taken = self._deal_with(case, message, live)
                    next_try[message.words] = time.monotonic() + (WAIT_SECONDS if taken else 0.5)
            if self.closing.wait(LOOK_SECONDS):
                return
        self._look_back(case, first_seen)

    def _be_the_caller(self, case):
        """Acts once on the verdict, and reports that to any server until one takes it."""
        bot, path = self._random.choice(self.cluster.servers).bot, f"/v1/approvals/{case.thread}"
        with suppress(httpx.TransportError):
            approval = bot.http.get(path, params={"wait": LOOK_SECONDS}, timeout=3).json()
            if "resume" not in approval:
                return
            verdict, yes = approval["verdict"], bool(approval["resume"])
            facts = {
                "thread": case.thread,
                "worker": "caller",
                "item": "a",
                "gate": verdict["gate_id"],
            }
            journal.write(bot.folder, "heard", approved=yes, **facts)
            if yes and not self._has_acted:
                self._has_acted = True
                journal.write(
                    bot.folder, "paid", amount=approval["resume"]["args"]["amount"], **facts
                )
            bot.http.post(f"{path}/outcome", json={"ok": True, "text": "Settled."}, timeout=3)

    def _look_back(self, case, first_seen):
        """Someone whose screen is out of date clicks an old card, or a customer asks again."""
        for old in first_seen.values():
            if self._random.random() < 0.2:
                self._click(case, old, "retry" if "retry" in buttons(old) else "approve", 1)
        if self._random.random() < 0.15:
            self._submit(case)

    def _deal_with(self, case, message, live):
        """Whether a member's click seemed to be taken."""
        if "retry" in live:
            (self.cluster.servers[0].bot.folder / f"retried-{case.thread}").touch()
            move = [("retry", 0), ("retry", 1)][: self._random.choice([1, 2])]
        else:
            (move,) = self._random.choices(list(MOVES), list(MOVES.values()))
        ready = [self._prepare(case, message, decision, who) for decision, who in move]
        with ThreadPoolExecutor(2) as pool:
            clicks = list(pool.map(lambda make: make(), filter(None, ready)))
        return any(each.answer == "ack" and each.user != self.users[2] for each in clicks)

    def _prepare(self, case, message, decision, who):
        """The last step of a verdict, with its form already open. None if no form came."""
        if decision in ("approve", "retry"):
            return partial(self._click, case, message, decision, who)
        user = self.users[who]
        before = (modal := self.slack.modal(user)) and modal.id
        if not self.slack.click(user, message, decision.capitalize()).ok:
            return None
        for _ in range(20):
            form = self.slack.modal(user)
            if form and form.id != before and form.body["private_metadata"]:
                about = json.loads(form.body["private_metadata"])
                if (about["gate"], about["decision"]) == (_gate(message), decision):
                    return partial(self._send_form, case, message, decision, user, form)
            time.sleep(0.05)
        return None

    def _click(self, case, card, decision, who):
        user = self.users[who]
        press = partial(self.slack.click, user, card, decision.capitalize())
        amount = amount_of(card) if decision == "approve" else None
        return self._record(case, card, user, decision, amount, press)

    def _send_form(self, case, card, decision, user, form):
        amount = Decimal(self._random.randrange(1, 100)) if decision == "edit" else None
        values = {"amount": str(amount)} if amount else {"Note": "Not this one"}
        send = partial(self.slack.submit, user, values, form)
        return self._record(case, card, user, decision, amount, send)

    def _record(self, case, card, user, decision, amount, send):
        sent = time.time()
        ack = send()
        # A form that is turned down says so in its ack.
        answer = "none" if not ack.ok else "turned_down" if ack.payload else "ack"
        item = None if decision == "retry" else item_of(card)
        click = Click(
            case.thread, item, _gate(card), user, decision, amount, answer, sent, time.time()
        )
        self.evidence.clicks.append(click)
        return click

    def _submit(self, case):
        """As a client with retries does: to any server, until one takes it."""
        path, body = _request(case)
        for _ in range(MOST_LOOKS):
            status = None
            with suppress(httpx.TransportError):
                client = self._random.choice(self.cluster.servers).bot.http
                status = client.post(path, json=body, timeout=3).status_code
            self.evidence.submissions.append(Submission(case.thread, status))
            if status in (200, 202) or self.closing.wait(LOOK_SECONDS):
                return


def _gate(card):
    return buttons(card).get("approve", {}).get("gate")


def _request(case):
    if case.shape == "triage":
        return "/v1/tickets", {
            "id": case.thread,
            "body": f"Please refund order {case.order}. It arrived broken.",
            "customer_email": f"customer{case.order}@example.com",
        }
    if case.shape == "external":
        action = {"name": "pay", "args": {"item": "a", "amount": case.amounts["a"]}}
        asked = {"question": "Pay a?", "action": action, "decisions": ["approve", "edit", "reject"]}
        return "/v1/approvals", {"id": case.thread, "source": "external", "interrupt": asked}
    given = {"amounts": case.amounts}
    if case.shape in ("batched", "per_call"):
        given = {"messages": [{"role": "user", "content": json.dumps(case.amounts)}]}
    return "/v1/runs", {"graph": case.shape, "input": given, "thread_id": case.thread}
