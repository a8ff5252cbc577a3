"""Slack's channels as people read them: which messages are about which run, and what they show."""

import json
import re
import threading
import time
from collections import defaultdict
from decimal import Decimal

from sayso.sandbox import reading
from tests.chaos.evidence import Post

REFRESH_SECONDS = 0.1


class Board:
    def __init__(self, slack):
        self._slack = slack
        self._lock = threading.Lock()
        self._by_thread = defaultdict(list)
        self._seen, self._read_at = 0, 0

    def about(self, thread):
        """A run's cards and failure notices, oldest first."""
        with self._lock:
            if time.monotonic() - self._read_at > REFRESH_SECONDS:
                for message in self._slack.messages()[self._seen :]:
                    self._by_thread[thread_of(message)].append(message)
                    self._seen += 1
                self._read_at = time.monotonic()
            tops = list(self._by_thread[thread])
        return [each for top in tops for each in (top, *self._slack.thread(top))]


def thread_of(message):
    return _find(r"· thread (\w+-\d+)", message.words)


def buttons(message):
    """What each button that decides is about, by its action."""
    found = reading.buttons([block for block in message.blocks if block["type"] == "actions"])
    return {
        button["action_id"]: json.loads(button["value"])
        for _, button in found
        if button["action_id"] not in ("show_all", "open_approve")
    }


def item_of(card):
    return _find(r"\bitem: (\w+)", card.words) or "refund"


def amount_of(card):
    return Decimal(_find(r"\bamount: ([\d.]+)", card.words))


def is_outcome(message):
    return message.thread_ts is not None and "🏁 Outcome" in message.words


def posts(slack):
    """Everything in the channels now."""
    return [
        _post(each, thread_of(top))
        for top in slack.messages()
        for each in (top, *slack.thread(top))
    ]


def _post(message, thread):
    words, live = message.words, tuple(buttons(message))
    if words == "(Posted twice.)":
        return Post(thread, "retracted", buttons=live)
    if is_outcome(message):
        return Post(thread, "outcome")
    if "Action" in words:
        shows = _find(r"(Approved|Rejected)(?: with edits)? by", words) or "Pending"
        # A rule's yes has no card, so the notice of its run's failure shows the action instead.
        endings = ("run is done", "The caller reports:", "The retry succeeded.")
        says_done = any(ending in words for ending in endings)
        return Post(thread, "card", item_of(message), live, shows.lower(), says_done)
    return Post(thread, "failure" if "The run failed" in words else "other", buttons=live)


def _find(pattern, words):
    return (match := re.search(pattern, words)) and match[1]
