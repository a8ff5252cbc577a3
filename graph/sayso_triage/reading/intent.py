"""Classifies whether an English text asks for a refund, using the patterns in `phrases.py`.

Each sentence is given a kind, and the kinds together give the intent. That decides whether a ticket
gets a card. To be paid without one, it must also pass `plain.py`.
"""

import re
from difflib import get_close_matches
from typing import Literal

from sayso_triage.reading import phrases

Intent = Literal["refund_request", "refund_status", "other", "unsure"]
_Kind = Literal["request", "status", "refusal", "policy", "maybe"]


def read_intent(subject: str, body: str, *, is_plain: bool) -> Intent:
    """Returns the text's intent. `is_plain` says that `plain.py` has found a request in it."""
    subject, body = _normalise(subject), _normalise(body)
    if is_plain:
        return "unsure" if phrases.SECOND_THOUGHTS.search(body) else "refund_request"
    kinds = _kinds(body)
    if not kinds - {"maybe"}:  # a subject is often picked from a menu, so the body comes first
        kinds |= {"maybe" if kind == "request" else kind for kind in _kinds(subject)}
    if "request" in kinds:
        doubted = kinds & {"status", "refusal"} or phrases.SECOND_THOUGHTS.search(body)
        return "unsure" if doubted else "refund_request"
    if "status" in kinds:
        return "refund_status"
    if "refusal" in kinds:
        return "other"
    if "maybe" in kinds or phrases.MAY_WANT_MONEY.search(f"{subject}\n{body}"):
        return "unsure"
    return "other"


def _kinds(text: str) -> set[_Kind]:
    sentences = re.split(r"[.!?;]+(?!\d)|\n", text)
    return {
        kind for each in sentences if "refund" in each for kind in _sentence_kinds(each.strip())
    }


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
    text = re.sub(r"(?<=[^\n]{60}[a-z,])\n(?=[a-zI])", " ", text)
    text = re.sub(r"[^\S\n]+", " ", text.lower().replace("’", "'"))
    text = re.sub(r"\br[a-z]{4,13}\b", _respell, text)
    for pattern, replacement in phrases.REWRITES:
        text = re.sub(pattern, replacement, text)
    return text


def _respell(word: re.Match[str]) -> str:
    spellings = ["refund", "refunds", "refunded", "refunding", "refundable"]
    spellings += ["reimburse", "reimbursed", "reimbursement"]
    return next(iter(get_close_matches(word[0], spellings, n=1, cutoff=0.83)), word[0])
