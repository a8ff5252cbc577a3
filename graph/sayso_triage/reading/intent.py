"""Classifies whether an English ticket asks for a refund, using the patterns in `phrases.py`.

Each sentence that mentions a refund is given a kind, and the kinds together give the ticket's
intent, which the refund policy acts on. To be paid without a person, the ticket must also pass the
stricter check of its every sentence in `plain.py`.
"""

import re
from difflib import get_close_matches
from typing import Literal

from sayso_triage.reading import phrases

Intent = Literal["refund_request", "refund_status", "other", "unsure"]
_Kind = Literal["request", "status", "refusal", "policy", "maybe"]
"""Says what a sentence does.

It asks for a refund, asks after an earlier one, turns one down, asks about the shop's terms, or
mentions a refund in some unclear way.
"""

_REFUND_WORDS = (
    "refund",
    "refunds",
    "refunded",
    "refunding",
    "refundable",
    "reimburse",
    "reimbursed",
    "reimbursement",
)


def read_intent(subject: str, body: str, *, is_plain: bool) -> Intent:
    """Returns the ticket's intent, which is "unsure" if its sentences conflict or only suggest one.

    `is_plain` says that `plain.py` recognised every sentence and found a request. Then only second
    thoughts, such as "never mind", can put the request in doubt.
    """
    subject = _normalise(subject)
    body = _normalise(body)
    if is_plain:
        return "unsure" if phrases.SECOND_THOUGHTS.search(body) else "refund_request"
    kinds = _kinds(body)
    # A subject is often picked from a menu, so it counts only where the body is not clear.
    if kinds <= {"maybe"}:
        for kind in _kinds(subject):
            kinds.add("maybe" if kind == "request" else kind)
    if "request" in kinds:
        if "status" in kinds or "refusal" in kinds or phrases.SECOND_THOUGHTS.search(body):
            return "unsure"
        return "refund_request"
    if "status" in kinds:
        return "refund_status"
    if "refusal" in kinds:
        return "other"
    if "maybe" in kinds or phrases.MAY_WANT_MONEY.search(f"{subject}\n{body}"):
        return "unsure"
    return "other"


def _kinds(text: str) -> set[_Kind]:
    kinds: set[_Kind] = set()
    for sentence in re.split(r"[.!?;]+(?!\d)|\n", text):
        if "refund" in sentence:
            kinds |= _sentence_kinds(sentence.strip())
    return kinds


def _sentence_kinds(sentence: str) -> set[_Kind]:
    if phrases.REFUSAL.search(sentence):
        rest = phrases.REFUSAL.sub("", sentence)
        return {"refusal", "request"} if phrases.REQUEST.search(rest) else {"refusal"}
    asks = phrases.REQUEST.search(sentence)
    if phrases.STATUS.search(sentence):
        return {"status", "request"} if asks else {"status"}
    if phrases.IN_GENERAL.search(sentence):
        return {"policy"}
    if asks:
        return {"maybe"} if phrases.HEDGE.search(sentence) else {"request"}
    if phrases.POLICY.search(sentence) and not phrases.OWN_PURCHASE.search(sentence):
        return {"policy"}
    return {"maybe"}


def _normalise(text: str) -> str:
    """Lowers the case, undoes contractions and line wraps, and rewrites synonyms of "refund"."""
    # A long line that stops in mid-sentence was wrapped by an email program.
    text = re.sub(r"(?<=[^\n]{60}[a-z,])\n(?=[a-zI])", " ", text)
    text = re.sub(r"[^\S\n]+", " ", text.lower().replace("’", "'"))
    text = re.sub(r"\br[a-z]{4,13}\b", _respell, text)
    for pattern, replacement in phrases.REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _respell(match: re.Match[str]) -> str:
    """Corrects a misspelling such as "refnud", and leaves any other word as it is."""
    word = match[0]
    # A swap of two letters in "refund" scores 5/6, which is just above the cutoff.
    closest = get_close_matches(word, _REFUND_WORDS, n=1, cutoff=0.83)
    return closest[0] if closest else word
