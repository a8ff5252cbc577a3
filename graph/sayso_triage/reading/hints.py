"""Looks for hints that a ticket which names no refund may still be about getting money back.

A hint is a word such as "overcharged" or "lawyer", or text that is not in English. It is too weak
to count as a request. So it brings a card only if the customer has a payment to refund, or names an
order that cannot be found.
"""

import re

from sayso_triage.reading.descriptions import is_known

HINT = re.compile(
    r"""\b(?:
        money | cash | funds | sum | owed? | repa(?:y|id)\w* | credit(?:ed)?\b(?!\ card) | charged
      | overcharg\w+ | overpa\w+ | billed | debit\w* | charges | twice | duplicat\w+ | revers\w+
      | (?:the|a|this|that|second|extra)\ charge | undo | void | cancel\w* | return(?:s|ed|ing)?
      | (?:send|sending|sent|take|put|give|pay|post|posted|mail|mailed|ship|shipped|want|like|get
          |have)(?:\ \S+){1,5}\ back\b(?!\ in\ stock)
      | back\ (?:on|onto|to|in|into)\ (?:me|(?:my|our|the)\ (?:card|account|bank|paypal|visa))
      | (?:out\ of|from|off)\ (?:my|our)\ (?:card|account|bank|pocket) | out\ of\ pocket
      | (?:not|\w+n't|never|refuse\ to)\ (?:be\ |have\ to\ )?pay(?:ing)? | paid | rma | price
      | (?:make\ (?:it|this|me|things)|made)\ (?:right|whole|good)
      | difference | (?:discount|coupon|code)\ (?:\w+\ )?(?:not|didn't|wasn't|never)
      | disput\w+ | my\ bank | lawyer | solicitor | attorney | legal | small\ claims
      | trading\ standards | injur\w+ | hospital | scam\w* | fraud\w*
    )\b | [$€£]\ ?\d[\d.,]*(?<![.,])""",
    re.IGNORECASE | re.VERBOSE,
)
# Common in English, and rare in the other languages that are written in Latin letters.
_ENGLISH = re.compile(
    "the|and|you|your|my|it|is|are|this|that|to|of|with|have|has|not|can|could|would|please|what"
    "|when|where|how|why|does|did|from|thanks|thank|they|there|been|be|i'm|i'd|i've|it's|don't"
    "|any|our|we|need|want|just|get|out|very|all|about|it'll"
)
# A text is taken as English if at least this share of its words are in the list above.
_LEAST_ENGLISH_SHARE = 0.12


def hint(text: str) -> str | None:
    """Returns why a person should look at the ticket, if it has a hint."""
    text = text.replace("’", "'")
    words = re.findall(r"[^\W\d]+(?:'\w+)?", text.lower())
    if _seems_foreign(words):
        return "It does not seem to be in English, so it was not understood."
    match = HINT.search(text)
    if match:
        return f"It names no refund, but may be about one: it says “{match[0]}”."
    return None


def _seems_foreign(words: list[str]) -> bool:
    english = [word for word in words if _ENGLISH.fullmatch(word)]
    if len(english) >= _LEAST_ENGLISH_SHARE * len(words):
        return False
    # A short English text such as "lid missing" may have no common word. So up to three ASCII words
    # pass as English if one of them is a known word for goods or their faults.
    is_unknown = len(words) > 1 and not any(map(is_known, words))
    return len(words) > 3 or is_unknown or not "".join(words).isascii()
