"""Recognises the few kinds of sentence that a ticket may hold and still be paid unattended.

They are a greeting, a plain request, an ordinary reason, an order's number and a sign-off. No list
of dangers would be complete, so whatever is not recognised here goes to a person.

The patterns see lower-case text, with SUM for each amount and ORDER for each order.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sayso_triage.reading.currencies import CURRENCY
from sayso_triage.reading.descriptions import describe, names_risky_goods, tells_of_damage
from sayso_triage.reading.hints import HINT
from sayso_triage.reading.phrases import CONTRACTIONS
from sayso_triage.reading.quotes import own_subject
from sayso_triage.reading.vocabulary import FAULTS, HAZARDS, LINKS

_MOST_SENTENCES, _LONGEST, _MOST_CLAUSES = 20, 300, 12


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_ORDER = r"(?:(?:my|our|the|this) )?(?:recent )?ORDER"
_PURCHASE = r"(?:my|our|the|this) (?:(?:full|whole|entire|recent) )?(?:order|purchase|payment|item)"
_ON_ORDER = rf" (?:for|on|of|from) (?:{_ORDER}|{_PURCHASE}|it|them|this)"
_SUM = r"(?:just )?(?:(?:the|my) )?(?:full )?SUM(?: (?:that )?i (?:paid|spent))?"
_ALL = _any(
    rf"{_ORDER}|{_PURCHASE}|it|them|this|everything|(?:my|our|the) money|what i paid",
    r"the (?:full|whole|entire) (?:amount|price|thing)|the (?:full )?purchase price",
)
# Without a sum, "for the mug" may be a part of the order.
_FOR_GOODS = rf" for GOODS(?: (?:in|from|on) {_ORDER})?"
_SUM_FOR = rf"{_SUM}(?:{_ON_ORDER}|{_FOR_GOODS})?"
_A_REFUND = _any(
    rf"an? (?:full )?(?:SUM )?refund(?:{_ON_ORDER})?(?: (?:(?:of|for) )?{_SUM})?",
    rf"an? (?:full |partial )?refund (?:of|for) (?:{_SUM_FOR}|{_ALL})|an? SUM refund{_FOR_GOODS}",
    rf"(?:(?:my|our) money|{_SUM}) (?:back|refunded)(?:{_ON_ORDER})?|{_SUM} back{_FOR_GOODS}",
    rf"(?:{_ALL}|{_SUM_FOR}) refunded",
)
_DO_IT = _any(
    rf"(?:refund|reimburse)(?: me| us)?(?: in full)?(?:(?: for)? (?:{_ALL}|{_SUM_FOR}))?"
    rf"(?: in full)?(?:{_ON_ORDER})?(?: (?:for )?{_SUM})?",
    rf"(?:issue|process|give|send|arrange|provide|sort out|organi[sz]e)(?: me| us)? {_A_REFUND}",
    rf"put {_A_REFUND} through|(?:send|give|pay)(?: me)? (?:{_SUM}|my money) back(?: to me)?",
)
_GET = _any(
    rf"(?:get|have|receive|request|ask for) {_A_REFUND}",
    rf"(?:be|get) (?:refunded|reimbursed)(?: {_SUM})?(?: in full)?(?:{_ON_ORDER})?",
)
_TO_CARD = _any(
    r"(?:my|the) (?:original |same )?(?:card|payment method|payment card|form of payment)",
    r"the (?:same )?card i (?:used|paid with)",
)
_SOON = _any(
    r"please|thanks|thank you|asap|now|as soon as possible|at your (?:earliest )?convenience",
    r"when(?:ever)? you (?:can|(?:get|have) a (?:chance|moment|minute))",
)
_END = rf"(?: in full)?(?: for me)?(?: (?:back )?(?:to|onto|on) {_TO_CARD})?(?: (?:{_SOON}))*"
_WANT = r"(?:(?:i|we) )?(?:just )?(?:would (?:just |really )?(?:like|love|appreciate)|want|need)"
_GRATEFUL = r"(?:i|we) (?:would|should) (?:be (?:very )?grateful|appreciate it) if you [cw]ould"

_GREETING = r"(?:hi|hello|hey|hiya|dear|greetings|(?:good )?(?:morning|afternoon|evening))"
_ADDRESSEE = "(?:there|team|all|folks|guys|shop|support|customer|services?|care|sirs?|madam|or)"
_SIGN_OFF = _any(
    r"(?:many )?(?:thanks|thank you|thx|ty|ta)(?: (?:so|very) much| a lot| again| in advance)?"
    r"(?: for (?:your|the) (?:help|time|assistance|understanding))?",
    r"(?:with )?(?:(?:best|kind|warm|kindest) )?(?:regards|wishes|thanks)|(?:all the )?best|cheers",
    r"(?:yours )?(?:sincerely|faithfully|truly)|warmly|take care",
    r"(?:much )?appreciated|(?:i )?appreciate (?:it|your help)",
)
_REPLACEMENT = r"(?:a replacement|another(?: one)?|a new one|an exchange)"

_CLAUSES = {
    "courtesy": _any(
        rf"{_GREETING}(?: {_ADDRESSEE}){{0,3}}|to whom it may concern|{_SIGN_OFF}|{_SOON}",
        r"(?:i )?hope (?:you are|all is) (?:doing )?well|have a (?:nice|good|great|lovely) \w*day",
        r"sorry(?: to (?:bother you|be a (?:pain|bother))| for the (?:trouble|hassle))?",
        r"sent from my (?:iphone|ipad|phone|android|galaxy)|get outlook for (?:ios|android)",
    ),
    "remark": _any(
        rf"(?:it is |it was |this is |i am writing )?(?:regarding |about |for )?{_ORDER}",
        r"(?:i paid|it (?:was|cost)|(?:the )?total was) SUM",
        r"(?:i am |honestly )?(?:really |very |so |a bit |quite |pretty )?disappoint(?:ed|ing)",
        r"(?:this|that|it) is (?:really |very |so )?(?:ridiculous|frustrating|disappointing)",
        r"unfortunately|sadly|bummer|(?:what |such )?a shame|oh well|sorry for my english",
        r"(?:i am )?not (?:very )?(?:happy|impressed|satisfied)(?: with (?:it|them|the quality))?",
        r"thanks? (?:you )?for the (?:quick|fast) (?:delivery|shipping)|i love your shop",
        r"(?:i have )?attached (?:a |some )?(?:photo|picture)s?",
        r"(?:a )?(?:photo|picture|pic)s? (?:is |are )?attached",
        rf"(?:i )?do not (?:want|need) {_REPLACEMENT}|no need (?:for|to send) {_REPLACEMENT}",
        r"no replacement (?:needed|necessary)|(?:i|we) can not (?:use|wear) (?:it|them)",
    ),
    "request": _any(
        rf"(?!refund$)(?:please )?(?:just |go ahead and )?{_DO_IT}{_END}",
        rf"{_GRATEFUL} {_DO_IT}{_END}",
        rf"{_WANT} (?:{_A_REFUND}|to {_GET}){_END}",
        rf"(?:i |i am |we are )?(?:request(?:ing)? {_A_REFUND}|writing to {_GET}){_END}",
        rf"(?:just )?(?:{_A_REFUND}|(?:full )?refund|money back),? "
        rf"(?:please|would be (?:great|lovely|(?:much )?appreciated)){_END}",
    ),
    "question": _any(
        rf"(?:please )?(?:can|could|would|will) you (?:please )?(?:just )?{_DO_IT}{_END}",
        rf"(?:please )?(?:can|could|may) (?:i|we) (?:please )?(?:just )?{_GET}{_END}",
        rf"would (?:it be possible|you be (?:able|so kind as)) to (?:{_GET}|{_DO_IT}){_END}",
        rf"(?:is there )?any chance (?:of {_A_REFUND}|(?:i|we) c(?:an|ould) {_GET}){_END}",
    ),
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _CLAUSES.items()}
_CONNECTOR = re.compile(
    r"( ?[,;:] (?:(?:and|so|but) )?| - | (?:and so|and|so|but|because|as|since) "
    r"| (?=please |can |could |i would |i want |refund |ORDER$))"
)
_SUBJECT = re.compile(
    r"\b(?:(?:requesting |request for )?(?:a )?(?:full |partial )?refund(?: request(?:ed)?)?"
    r"(?: for| needed)?|money back|please|help|(?:problem|issue) with|(?<=is )not|fit|glass)\b"
    r"|(?<!\S)\(?\d{3,}\)?"
)
_NAME = r"(?:[A-Z]\. ?){0,2}[A-ZÀ-Þ][^\W\d_A-Z]{1,19}\.?(?:[ '-][^\W\d_a-z][^\W\d_]{0,19}\.?){0,2}"
_NOT_IN_A_NAME = re.compile(r"no|not|never|or|if|\w{3,}(?:ed|ing|wise)")
_SIGNATURE = re.compile(
    rf"(?:(?P<sign_off>\b(?i:{_SIGN_OFF}))(?: kindly)?(?:[,.!]?\s+| - )|\n\s*(?:\n|-+)\s*)"
    rf"(?P<name>{_NAME})(?: x)?\s*"
    r"(?:\nSent from my \w+\s*)?\Z"
)
_BREAK = re.compile(r"(?<=[.!?])\s+|\n|(?<!\S):-?[()/](?!\S)|[🙁☹😞😢😩😔😕🙂😊🙏]\ufe0f?")
_FOR_SOMETHING = re.compile(
    r"(?<=for )(?:the|my|that|those)\b[a-z -]*?(?= to | in | from | please|$)"
)
_NUMBER = r"\d(?:[\d,]{0,8}\d)?(?:\.\d\d?)?"
_AN_AMOUNT = re.compile(
    rf"{CURRENCY} ?{_NUMBER}(?: {CURRENCY})?|\b{_NUMBER} ?{CURRENCY}|\b\d+\.\d\d\b"
)
_ID = r"(?=[a-z_-]{0,20}\d)[a-z0-9][\w-]{2,60}"
_AN_ORDER = re.compile(
    rf"\b(?:order(?: (?:number|no|id|ref|reference))?(?: is| was)?[ :#(]{{1,3}}{_ID}\)?"
    rf"|(?:ch|pi|py)_\w{{8,60}})|(?<!\w)#{_ID}"
)


class Recognised(NamedTuple):
    unrecognised: str | None
    """Holds the first sentence that is none of the plain kinds."""
    asks: bool = False
    is_about_a_part: bool = False


def recognise(subject: str, body: str) -> Recognised:
    sentences = list(_sentences(body))
    if len(sentences) > _MOST_SENTENCES:
        return Recognised(sentences[_MOST_SENTENCES])
    found = [(sentence, _kinds(sentence)) for sentence in sentences]
    told, has_asked = {kind for _, kinds in found for kind in kinds}, False
    is_risky = names_risky_goods(f"{subject[:_LONGEST]} {body}")
    for sentence, kinds in found:
        # In "I bought the charger. It is cracked", neither sentence tells of the hazard alone.
        if is_risky and tells_of_damage(sentence):
            return Recognised(sentence)
        # Details only explain a reason. After the request, "it came today" may take that back.
        is_detail = "detail" in kinds and not kinds & {"fault", "undelivered"}
        is_stray = is_detail and (has_asked or not told & {"fault", "undelivered", "part"})
        # What never came cannot also be broken.
        if not kinds or is_stray or ("fault" in kinds and "undelivered" in told):
            return Recognised(sentence)
        has_asked |= bool(kinds & {"request", "question"})
    if is_risky and tells_of_damage(subject):
        return Recognised(f"Subject: {subject}")
    topic = _SUBJECT.sub("", _simplified(subject[:_LONGEST])).strip(" -:,")
    if topic and not (own_subject(subject) and (_kinds(subject) or _clause_kinds(topic))):
        return Recognised(f"Subject: {subject}")
    return Recognised(None, has_asked, "part" in told)


def is_only_courtesy(body: str) -> bool:
    return all(_kinds(sentence) == {"courtesy"} for sentence in _sentences(body))


def _sentences(body: str) -> Iterator[str]:
    body = re.sub(r"(?<=[^\n]{50}[a-z,])\n(?=[a-z])", " ", _without_name(body))
    body = re.sub(r"(?i)\b(order no)\.", r"\1", body)
    return filter(None, map(str.strip, _BREAK.split(body)))


def _without_name(body: str) -> str:
    """Removes the name under a message, unless it could be a short last remark in capitals."""
    signed = _SIGNATURE.search(body.title() if body.isupper() else body, max(0, len(body) - 200))
    if not signed:
        return body
    name, sign_off = signed["name"].lower(), signed["sign_off"] or ""
    words = re.findall(r"\w{2,}", name)
    is_remark = (
        (body.isupper() and not (sign_off and len(words) == 1))
        or (not sign_off and re.search(r"\w\w\.", name))
        or HINT.search(name)
        or HAZARDS.intersection(words)
        or any(word in LINKS or word in FAULTS or _NOT_IN_A_NAME.fullmatch(word) for word in words)
    )
    return body if is_remark else body[: signed.start()] + sign_off


def _kinds(sentence: str) -> set[str]:
    kinds = _clause_kinds(_simplified(sentence)) if len(sentence) <= _LONGEST else set()
    return set() if "?" in sentence and "question" not in kinds else kinds


def _clause_kinds(text: str) -> set[str]:
    """Returns the kinds of a sentence's clauses, or none if any part of it is not recognised."""
    pieces = _CONNECTOR.split(text)
    if len(pieces) > 2 * _MOST_CLAUSES:
        return set()
    # A connector such as "and" can also be inside a clause, so each way of splitting is tried.
    upto: dict[int, set[str]] = {0: set()}
    for end in range(1, len(pieces) + 1, 2):
        for start, before in list(upto.items()):
            if kinds := _kinds_of_one("".join(pieces[start:end])):
                upto[end + 1] = before | kinds
                break
    return upto.get(len(pieces) + 1, set())


def _kinds_of_one(clause: str) -> set[str]:
    clause = re.sub(
        r"^(?:unfortunately|sadly|so|item:|problem:|reason:|request:) | (?:unfortunately|sadly)$",
        "",
        clause,
    )
    named = _FOR_SOMETHING.sub(_goods, clause)
    kind = next((kind for kind, pattern in _PATTERNS.items() if pattern.fullmatch(named)), None)
    return {kind} if kind else {*describe(clause)}


def _goods(phrase: re.Match[str]) -> str:
    is_goods = describe(phrase[0]) and not re.fullmatch(_ALL, phrase[0])
    return "GOODS" if is_goods else phrase[0]


def _simplified(sentence: str) -> str:
    text = re.sub("[–—]", " - ", sentence.lower().replace("’", "'"))
    for pattern, replacement in CONTRACTIONS:
        text = re.sub(pattern, replacement, text)
    text = _AN_ORDER.sub("ORDER", _AN_AMOUNT.sub("SUM", text))
    text = re.sub(r"\((ORDER|SUM)\)?", r"\1", re.sub(r"\border \(?ORDER", "ORDER", text))
    return " ".join(text.split()).rstrip(".!?, ")
