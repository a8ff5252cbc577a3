"""Decides whether a ticket's words are simple enough for its refund to be paid without a person.

Such a ticket is called plain. It holds only greetings, a direct request, an ordinary reason, an
order's number and a sign-off: "Hi, the mug in order 4430 arrived broken. Please refund it." No list
of dangers would be complete, so whatever is not recognised here goes to a person.

The patterns see lower-case text, with SUM for each amount, ORDER for each order, and GOODS for the
name of what a refund is for. Each clause gets a kind. It is either a key of `_CLAUSES`, or one of
the descriptions of goods in `descriptions.py`: "fault", "undelivered", "part" (of the order) or
"detail" (a harmless one).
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

# Text beyond any of these limits is not plain. A sentence's length is in characters.
_MOST_SENTENCES = 20
_LONGEST_SENTENCE = 300
_MOST_CLAUSES = 12

_LONGEST_SIGNATURE = 200  # characters


def _any(*patterns: str) -> str:
    return f"(?:{'|'.join(patterns)})"


_ORDER = r"(?:(?:my|our|the|this) )?(?:recent )?ORDER"
_PURCHASE = r"(?:my|our|the|this) (?:(?:full|whole|entire|recent) )?(?:order|purchase|payment|item)"
_ON_ORDER = rf" (?:for|on|of|from) (?:{_ORDER}|{_PURCHASE}|it|them|this)"
_SUM = r"(?:just )?(?:(?:the|my) )?(?:full )?SUM(?: (?:that )?i (?:paid|spent))?"
# What stands for the whole payment: "my order", "it", "the full amount".
_ALL = _any(
    rf"{_ORDER}|{_PURCHASE}|it|them|this|everything|(?:my|our|the) money|what i paid",
    r"the (?:full|whole|entire) (?:amount|price|thing)|the (?:full )?purchase price",
)
# This is allowed only after an amount. Without one, "for the mug" may mean a part of the order.
_FOR_GOODS = rf" for GOODS(?: (?:in|from|on) {_ORDER})?"
_SUM_FOR = rf"{_SUM}(?:{_ON_ORDER}|{_FOR_GOODS})?"
# The thing asked for: "a full refund for ORDER", "my money back".
_A_REFUND = _any(
    rf"an? (?:full )?(?:SUM )?refund(?:{_ON_ORDER})?(?: (?:(?:of|for) )?{_SUM})?",
    rf"an? (?:full |partial )?refund (?:of|for) (?:{_SUM_FOR}|{_ALL})|an? SUM refund{_FOR_GOODS}",
    rf"(?:(?:my|our) money|{_SUM}) (?:back|refunded)(?:{_ON_ORDER})?|{_SUM} back{_FOR_GOODS}",
    rf"(?:{_ALL}|{_SUM_FOR}) refunded",
)
# What the shop is asked to do: "refund me SUM", "issue a refund".
_DO_IT = _any(
    rf"(?:refund|reimburse)(?: me| us)?(?: in full)?(?:(?: for)? (?:{_ALL}|{_SUM_FOR}))?"
    rf"(?: in full)?(?:{_ON_ORDER})?(?: (?:for )?{_SUM})?",
    rf"(?:issue|process|give|send|arrange|provide|sort out|organi[sz]e)(?: me| us)? {_A_REFUND}",
    rf"put {_A_REFUND} through|(?:send|give|pay)(?: me)? (?:{_SUM}|my money) back(?: to me)?",
)
# What the customer asks to have: "get a refund", "be reimbursed".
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
# What may follow a request: "in full to my card please".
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
# Where one clause may end and the next begin: punctuation, "and", or the space before "please".
_CONNECTOR = re.compile(
    r"( ?[,;:] (?:(?:and|so|but) )?| - | (?:and so|and|so|but|because|as|since) "
    r"| (?=please |can |could |i would |i want |refund |ORDER$))"
)
# Words that say nothing new in a subject line, such as "refund request" or a bare number.
_STOCK_SUBJECT_WORDS = re.compile(
    r"\b(?:(?:requesting |request for )?(?:a )?(?:full |partial )?refund(?: request(?:ed)?)?"
    r"(?: for| needed)?|money back|please|help|(?:problem|issue) with|(?<=is )not|fit|glass)\b"
    r"|(?<!\S)\(?\d{3,}\)?"
)
# A person's name of up to three capitalised words, such as "J. Smith" or "Anne-Marie".
_NAME = r"(?:[A-Z]\. ?){0,2}[A-ZÀ-Þ][^\W\d_A-Z]{1,19}\.?(?:[ '-][^\W\d_a-z][^\W\d_]{0,19}\.?){0,2}"
_NOT_IN_A_NAME = re.compile(r"no|not|never|or|if|\w{3,}(?:ed|ing|wise)")
# A name at the very end, after a sign-off, a blank line or a dash: "Thanks, Maya".
_SIGNATURE = re.compile(
    rf"(?:(?P<sign_off>\b(?i:{_SIGN_OFF}))(?: kindly)?(?:[,.!]?\s+| - )|\n\s*(?:\n|-+)\s*)"
    rf"(?P<name>{_NAME})(?: x)?\s*"
    r"(?:\nSent from my \w+\s*)?\Z"
)
# The end of a sentence: its punctuation, a new line, or a smiley.
_SENTENCE_BREAK = re.compile(r"(?<=[.!?])\s+|\n|(?<!\S):-?[()/](?!\S)|[🙁☹😞😢😩😔😕🙂😊🙏]\ufe0f?")
# The words that may name goods: "the blue mug" in "refund SUM for the blue mug please".
_FOR_SOMETHING = re.compile(
    r"(?<=for )(?:the|my|that|those)\b[a-z -]*?(?= to | in | from | please|$)"
)
_NUMBER = r"\d(?:[\d,]{0,8}\d)?(?:\.\d\d?)?"
_WRITTEN_AMOUNT = re.compile(
    rf"{CURRENCY} ?{_NUMBER}(?: {CURRENCY})?|\b{_NUMBER} ?{CURRENCY}|\b\d+\.\d\d\b"
)
_ORDER_ID = r"(?=[a-z_-]{0,20}\d)[a-z0-9][\w-]{2,60}"
# "order no 4421", "#4421", or a Stripe id such as "ch_3abc12345".
_WRITTEN_ORDER = re.compile(
    rf"\b(?:order(?: (?:number|no|id|ref|reference))?(?: is| was)?[ :#(]{{1,3}}{_ORDER_ID}\)?"
    rf"|(?:ch|pi|py)_\w{{8,60}})|(?<!\w)#{_ORDER_ID}"
)


class Recognised(NamedTuple):
    """This is what `recognise` makes of a message."""

    unrecognised: str | None
    """Holds the first sentence that is none of the plain kinds."""
    asks: bool = False
    """Every sentence is recognised, and one of them asks for a refund."""
    is_about_a_part: bool = False
    """Only some of the goods seem to be at fault, as in "one of the mugs is chipped"."""


def recognise(subject: str, body: str) -> Recognised:
    """Returns the first sentence that is not plain, or else what the plain message asks."""
    sentences = list(_sentences(body))
    if len(sentences) > _MOST_SENTENCES:
        return Recognised(unrecognised=sentences[_MOST_SENTENCES])
    kinds_by_sentence = [_kinds_in_sentence(sentence) for sentence in sentences]
    kinds_in_body = set[str]().union(*kinds_by_sentence)
    # In "I bought the charger. It is cracked", neither sentence tells of the hazard alone.
    is_risky = names_risky_goods(f"{subject[:_LONGEST_SENTENCE]} {body}")

    has_asked = False
    for sentence, kinds in zip(sentences, kinds_by_sentence, strict=True):
        if is_risky and tells_of_damage(sentence):
            return Recognised(unrecognised=sentence)
        if not kinds or _is_out_of_place(kinds, kinds_in_body, has_asked=has_asked):
            return Recognised(unrecognised=sentence)
        if "request" in kinds or "question" in kinds:
            has_asked = True

    if (is_risky and tells_of_damage(subject)) or not _is_plain_subject(subject):
        return Recognised(unrecognised=f"Subject: {subject}")
    return Recognised(unrecognised=None, asks=has_asked, is_about_a_part="part" in kinds_in_body)


def _is_out_of_place(kinds: set[str], kinds_in_body: set[str], *, has_asked: bool) -> bool:
    """Returns whether a sentence that is plain by itself does not fit the rest of the message."""
    if "fault" in kinds:
        return "undelivered" in kinds_in_body  # what never came cannot also be broken
    if "detail" in kinds and "undelivered" not in kinds:
        # Details only explain a reason. After the request, "it came today" may take that back.
        has_a_reason = bool(kinds_in_body & {"fault", "undelivered", "part"})
        return has_asked or not has_a_reason
    return False


def _is_plain_subject(subject: str) -> bool:
    """Returns whether the subject has only stock words, or is as plain as a sentence must be."""
    topic = _STOCK_SUBJECT_WORDS.sub("", _simplified(subject[:_LONGEST_SENTENCE])).strip(" -:,")
    if not topic:
        return True
    # The subject of a reply or a forward tells of earlier messages, which a person should see.
    if not own_subject(subject):
        return False
    return bool(_kinds_in_sentence(subject) or _kinds_in_simplified(topic))


def is_only_courtesy(body: str) -> bool:
    """Returns whether the message has nothing but greetings, thanks and the like."""
    return all(_kinds_in_sentence(sentence) == {"courtesy"} for sentence in _sentences(body))


def _sentences(body: str) -> Iterator[str]:
    # Joins the lines that an email program wrapped in the middle of a sentence.
    body = re.sub(r"(?<=[^\n]{50}[a-z,])\n(?=[a-z])", " ", _without_name(body))
    # The full stop in "order no. 4421" ends no sentence.
    body = re.sub(r"(?i)\b(order no)\.", r"\1", body)
    return filter(None, map(str.strip, _SENTENCE_BREAK.split(body)))


def _without_name(body: str) -> str:
    """Removes the sender's name from the end of a message, since no pattern would recognise it.

    Capitalised words that could be a last remark, as in "Thanks, Never Arrived", are kept.
    """
    text = body.title() if body.isupper() else body  # `_NAME` needs lower case after a capital
    signature = _SIGNATURE.search(text, max(0, len(body) - _LONGEST_SIGNATURE))
    if not signature:
        return body
    sign_off = signature["sign_off"] or ""
    if _may_be_a_remark(signature["name"].lower(), sign_off, is_all_capitals=body.isupper()):
        return body
    return body[: signature.start()] + sign_off


def _may_be_a_remark(name: str, sign_off: str, *, is_all_capitals: bool) -> bool:
    """Returns whether the words that stand where a name would may say something instead."""
    words = re.findall(r"\w{2,}", name)
    # Where every letter is a capital, only its place marks a name: one word after a sign-off.
    if is_all_capitals and not (sign_off and len(words) == 1):
        return True
    ends_a_sentence = re.search(r"\w\w\.", name)  # unlike the full stop of an initial
    if ends_a_sentence and not sign_off:
        return True
    return bool(HINT.search(name)) or any(map(_cannot_be_in_a_name, words))


def _cannot_be_in_a_name(word: str) -> bool:
    is_listed = word in HAZARDS or word in LINKS or word in FAULTS
    return is_listed or bool(_NOT_IN_A_NAME.fullmatch(word))


def _kinds_in_sentence(sentence: str) -> set[str]:
    """Returns the kinds of a sentence's clauses, or an empty set if the sentence is not plain."""
    if len(sentence) > _LONGEST_SENTENCE:
        return set()
    kinds = _kinds_in_simplified(_simplified(sentence))
    if "?" in sentence and "question" not in kinds:
        return set()
    return kinds


def _kinds_in_simplified(text: str) -> set[str]:
    """Returns the kinds of a sentence's clauses, or none if any part of it is not recognised.

    A connector such as "and" can also be inside a clause, so each way of splitting is tried.
    """
    pieces = _CONNECTOR.split(text)  # text is at the even indexes, and connectors at the odd ones
    if len(pieces) > 2 * _MOST_CLAUSES:
        return set()
    # Each key is an index before which all is recognised, and its value the kinds found there.
    kinds_before: dict[int, set[str]] = {0: set()}
    for end in range(1, len(pieces) + 1, 2):
        for start in list(kinds_before):
            kinds = _kinds_of_clause("".join(pieces[start:end]))
            if kinds:
                kinds_before[end + 1] = kinds_before[start] | kinds
                break
    return kinds_before.get(len(pieces) + 1, set())


def _kinds_of_clause(clause: str) -> set[str]:
    clause = re.sub(
        r"^(?:unfortunately|sadly|so|item:|problem:|reason:|request:) | (?:unfortunately|sadly)$",
        "",
        clause,
    )
    with_goods_marked = _FOR_SOMETHING.sub(_mark_goods, clause)
    for kind, pattern in _PATTERNS.items():
        if pattern.fullmatch(with_goods_marked):
            return {kind}
    return set(describe(clause))


def _mark_goods(match: re.Match[str]) -> str:
    """Replaces a name of goods with GOODS, but leaves a phrase such as "the whole order"."""
    phrase = match[0]
    if describe(phrase) and not re.fullmatch(_ALL, phrase):
        return "GOODS"
    return phrase


def _simplified(sentence: str) -> str:
    """Returns the sentence as the patterns expect it: in lower case, with SUM and ORDER."""
    text = re.sub("[–—]", " - ", sentence.lower().replace("’", "'"))
    for pattern, replacement in CONTRACTIONS:
        text = re.sub(pattern, replacement, text)
    text = _WRITTEN_AMOUNT.sub("SUM", text)
    text = _WRITTEN_ORDER.sub("ORDER", text)
    text = re.sub(r"\border \(?ORDER", "ORDER", text)
    text = re.sub(r"\((ORDER|SUM)\)?", r"\1", text)
    return " ".join(text.split()).rstrip(".!?, ")
