"""Finds the amount of money that a support ticket states, such as "$20" or "forty-five euros".

The amount may become that of a refund, so a wrong one is worse than none. If the text has different
amounts, or one that cannot be read with certainty, the result is marked as unclear, and a person
decides.
"""

import re
from decimal import Decimal
from typing import NamedTuple

from text_to_num import alpha2digit

from sayso_triage.money import decimal_places
from sayso_triage.reading.currencies import CURRENCY, currency_codes


class StatedAmount(NamedTuple):
    """This is the amount in a text, with its possible currency codes, likeliest first.

    `unclear` says that the customer may want some other amount back.
    """

    amount: Decimal | None = None
    currencies: tuple[str, ...] = ()
    unclear: bool = False


def _pattern(text: str) -> re.Pattern[str]:
    return re.compile(text, re.IGNORECASE | re.VERBOSE)


_LONGEST_NUMBER = 15  # characters
_SCALES = {"hundred": 100, "k": 1000, "thousand": 1000, "grand": 1000, "million": 1_000_000}
_NUMBER = r"(?>[0-9]+(?:[.,'’][0-9]+)*|(?<![\w.])\.[0-9]{2}\b)"
# A number does not start inside a word, an order such as #4421, a date or a time.
_START = r"(?<![\w\#])(?<!\d[.,/:'’])"
_PERIOD = r"(?:minute|hour|day|week|month|year|time)s?\b"

_AMOUNT = _pattern(rf"""
      # $20, USD 20, $20 CAD. Only a symbol or a code comes first: "Euro 2024" is no sum.
      (?![a-z]{{4}}|yen) (?P<before>{CURRENCY})
      \ ?\$?(?P<number>{_NUMBER}) (?:\ ?(?P<also>{CURRENCY})(?!\ ?\d))?
      # 20 euros, 20,- €, 20$ CAD
    | {_START}(?P<suffixed>{_NUMBER}) (?:[.,]-)? [\ -]?(?P<after>{CURRENCY})(?!\d)
      (?:\ ?(?P<code>{CURRENCY})(?!\ ?\d))?
      # 50 cents
    | {_START}(?P<cents>[0-9]{{1,2}}) (?:[\ -]?(?:cents?|pence)\b|¢)
      # "for 84.99": two decimals after a word of payment, and no unit
    | \b(?:for|of|refund(?:ed)?|charged?|billed|paid|pay|costs?|me|the|was|total|amount|price):?
      \ (?P<bare>[0-9][0-9.,]*[.,][0-9]{{2}})
      (?![\w%/:-] | [.,]\d | \ ?(?:{CURRENCY}|%|{_PERIOD})
        | \ (?:[ap]\.?m|o'clock|[kcm]?[gml]|lbs?|oz|in(?:ch)?|[gm]b|version|update|release|percent
              |flight|train|bus|slot|appointment|rate)(?:es|s)?\b)
""")
# The end of "5 dollars and 20 cents".
_AND_CENTS = _pattern(r",?\ (?:and\ )?([0-9]{1,2})\ ?(?:cents?|pence|p|paise)\b")

# The next four patterns show that a number beside a currency is not a whole, exact amount: "between
# $5", "10 or 20 euros", "$10-20", and "weighs 3 pounds".
_VAGUE_BEFORE = _pattern(r"\b(?:few|couple(?:\ of)?|several|half\ a|quarter\ of\ a|between)\ $")
_NUMBER_BEFORE = _pattern(r"""
    (?: (?<![\w\#-])(?:\d{1,3}|\d+00)(?:,|\ and|\ point)?\  | \d\ ?(?:-|–|/|to|or)\ ? )$
""")
_NUMBER_AFTER = _pattern(rf"""
      [a-z]
    | \ ?(?:-|–|to|or)\ ?\d++(?!\ ?{_PERIOD})
    | \ \d{{2,}}+(?!\ ?{_PERIOD}|[/:.-]\d|st|nd|rd|th)
    | \ (?:and\ a\ half|billion|lakhs?|crores?|mil|mn|bn|m|accounts|cards|wallets)\b
    | (?<=[a-z]\ 1)\ of\b  # "Is EUR one of them?"
""")
_WEIGHT = _pattern(r"""
      \bweigh(?:s|ed|t|ing)?\ (?:\w+\ ){0,2}[\d.]{1,6}\ pounds?
    | \b[\d.]{1,6}[\ -]pounds?\ (?:of|bag|box|weight)\b
""")

_REFUND = r"\b(?:refund|reimburse|money\ back)\w{0,4}\ (?:(?:me|for|of|on|just|only|the|my)\ ){0,4}"
_SURCHARGE = r"(?:shipping|delivery|postage|tax)"
_WHOLE_PAYMENT = (
    r"(?:money|payment|charge|amount|total|purchase|cost|price|full|whole|entire|everything)"
)
# The customer wants only a share ("half", "minus shipping"), so an amount in the text may well be
# the whole price.
_SHARE = _pattern(rf"""
    \b(?:(?<!in\ )half|pro-?\ ?rat\w+|percent)\b | \d\ ?% | {_REFUND}{_SURCHARGE}
    | \b(?:minus|deduct\w*)\b
    | \b(?:less|except(?:\ for)?|excluding|apart\ from|but\ not|without)
      \ (?:the\ )?(?:{_SURCHARGE}|{CURRENCY}\ ?\d|\d)
""")
# The customer wants a part ("a partial refund"), or names an amount that `_AMOUNT` cannot read.
_UNREAD = _pattern(rf"""
      \b(?:partial(?:ly)?|difference|unused|overcharged?|(?:part|some|\d)\ of\ (?:the|my|them|it))\b
    | {_REFUND}(?:fee|tip|extra|missing|\d) | \d\ ?{CURRENCY} | {CURRENCY}\ ?\d
    | \b(?:except|excluding|apart\ from|keep(?:ing)?\ (?:the\ (?:rest|others?)|everything\ else))\b
      # "refund the blue mug from order 4430"
    | {_REFUND}(?:the|my|an?|just|only)\ (?:(?!{_WHOLE_PAYMENT})[\w-]+\ ){{1,4}}
      (?:from|in)\ (?:(?:my|the|this)\ )?order
""")

_SPACES = re.compile(r"[^\S\n]+")
# "1 200,50" and "1 000". Other digits with a space between them may be two numbers.
_SPACED_THOUSANDS = re.compile(
    r"(?<![\w#.,])\d{1,3}(?:(?: \d{3}){1,3}(?=,\d\d\b)|(?: \d{3})?(?: 0\d\d\b){1,3})"
)
# "1.5k" and "3 thousand".
_NUMBER_WITH_SCALE = re.compile(
    r"(?i)(?<![\w.,#-])([0-9]{1,4}(?:\.[0-9]{1,2})?)(?:(k)| ?(hundred|thousand|grand|million))\b"
)
# The comma would make two numbers of "one thousand, two hundred".
_COMMA_AFTER_SCALE = re.compile(r"(?i)\b(thousand|million),")
# The "a" of "a dollar back", but not of "half a dollar" or "a dollar store".
_ARTICLE_MEANING_ONE = re.compile(
    r"(?i)(?<!half )\b(?:an?|an extra|one extra|an additional) (?=(?:dollar|buck|euro|pound)"
    r"(?:[.,?!]|$| (?:and|fee|charge|extra|more|back|for|on|that|was)\b))"
)


def read_amount(text: str) -> StatedAmount:
    """Returns the text's amount, if every mention of money agrees on it and on its currency."""
    text = _WEIGHT.sub("", _in_digits(text))
    mentions = _mentions(text)
    wants_a_share = bool(_SHARE.search(text))
    if not mentions:
        return StatedAmount(unclear=wants_a_share or bool(_UNREAD.search(text)))
    amount = mentions[0].amount
    if not amount or any(mention.amount != amount for mention in mentions):
        return StatedAmount(unclear=True)
    currency_lists = [mention.currencies for mention in mentions if mention.currencies]
    currencies = _most_specific(currency_lists)
    if any(currencies[0] not in possible for possible in currency_lists):
        return StatedAmount(unclear=True)
    return StatedAmount(amount, currencies, unclear=wants_a_share)


def count_amounts(text: str) -> int:
    """Returns how many times the text mentions money."""
    return len(_mentions(_WEIGHT.sub("", _in_digits(text))))


def _most_specific(currency_lists: list[tuple[str, ...]]) -> tuple[str, ...]:
    # "$" fits several currencies and "CAD" only one, so the shortest list says the most.
    return min(currency_lists, key=len, default=())


def _mentions(text: str) -> list[StatedAmount]:
    """Returns each mention of money in the text. One that cannot be read has no amount."""
    mentions: list[StatedAmount] = []
    position = 0
    while True:
        match = _AMOUNT.search(text, position)
        if not match:
            return mentions
        mention, position = _amount_and_end(match)
        mentions.append(mention)


def _amount_and_end(match: re.Match[str]) -> tuple[StatedAmount, int]:
    """Returns the matched amount, with any cents that follow it, and where it ends in the text."""
    currency_names = match.group("before", "also", "after", "code")
    currencies = _most_specific([currency_codes(name) for name in currency_names if name])
    if match["cents"]:
        amount: Decimal | None = Decimal(match["cents"]).scaleb(-2)
    else:
        amount = _number(match["number"] or match["suffixed"] or match["bare"], currencies)
    end = match.end()
    cents = _AND_CENTS.match(match.string, end)
    if amount is not None and cents:
        amount += Decimal(cents[1]).scaleb(-2)
        end = cents.end()
    if _is_not_the_whole_sum(match, end):
        return StatedAmount(), end
    return StatedAmount(amount, currencies), end


def _is_not_the_whole_sum(match: re.Match[str], end: int) -> bool:
    """Returns whether the words around the match make it vague, a range, or no money at all."""
    text = match.string
    start = match.start()
    before = text[max(0, start - 20) : start]
    starts_with_number = match["suffixed"] or match["cents"]
    return bool(
        _VAGUE_BEFORE.search(before)
        or (starts_with_number and _NUMBER_BEFORE.search(before))
        or before[-1:].isdigit()  # 12€50
        or _NUMBER_AFTER.match(text, end)
    )


def _number(written: str, currencies: tuple[str, ...]) -> Decimal | None:
    """Parses a number in which "." and "," may each be the decimal or the thousands separator.

    "1,200.50" and "1.200,50" give the same. Returns None if the number is malformed, too long, or
    ambiguous, as "1.200" is in dollars.
    """
    currency = currencies[0] if currencies else "USD"
    written = re.sub("['’](?=[0-9]{3})", "", written)  # the Swiss write 1'200
    if len(written) > _LONGEST_NUMBER:
        return None
    if re.fullmatch(r"[0-9]{1,3}[.,][0-9]{3}", written):  # 1,200 or 1.200
        if decimal_places(currency) == 3:
            return Decimal(written) if "." in written else None
        if written.startswith("0") or ("." in written and currency in ("USD", "GBP")):
            return None
    most_decimals = max(2, decimal_places(currency))
    for thousands, decimal in [(",", "."), (".", ",")]:
        whole = rf"[0-9]*|[0-9]{{1,3}}(?:[{thousands}][0-9]{{2,3}})*[{thousands}][0-9]{{3}}"
        if re.fullmatch(rf"(?:{whole})(?:[{decimal}][0-9]{{1,{most_decimals}}})?", written):
            return Decimal(written.replace(thousands, "").replace(decimal, "."))
    return None


def _in_digits(text: str) -> str:
    """Writes "1 200,50", "1.5k", "3 thousand", "a dollar" and "forty-five" as plain numbers."""
    text = _SPACES.sub(" ", text)
    text = _SPACED_THOUSANDS.sub(lambda match: match[0].replace(" ", ""), text)
    text = _NUMBER_WITH_SCALE.sub(_multiplied_out, text)
    text = _COMMA_AFTER_SCALE.sub(r"\1", text)
    text = _ARTICLE_MEANING_ONE.sub("1 ", text)
    text = text.encode(errors="replace").decode()  # alpha2digit takes no lone surrogates
    # The threshold of 0 makes it convert even a small number that stands alone, such as "two".
    return str(alpha2digit(text, "en", 0))


def _multiplied_out(match: re.Match[str]) -> str:
    scale = match[2] or match[3]
    number = Decimal(match[1]) * _SCALES[scale.lower()]
    return f"{number.normalize():f}"
