"""Recognises a currency in a ticket's text, such as "€", "bucks" or "CAD", and gives its codes.

The codes are those of ISO 4217. A name such as "$" fits several, which are listed likeliest first.
"""

import re

_DOLLARS = "USD CAD AUD NZD SGD HKD MXN"
_NAMES = {
    r"us ?\$|u\.?s\.? dollars?|american dollars?": "USD",
    r"ca?\$|canadian dollars?": "CAD",
    r"au?\$|australian dollars?": "AUD",
    r"nz\$|new zealand dollars?": "NZD",
    r"sg?\$|singapore dollars?": "SGD",
    r"hk\$|hong kong dollars?": "HKD",
    r"r\$|reais": "BRL",
    r"mx\$|mexican pesos?": "MXN",
    r"\$|doll[ae]rs?|bucks?": _DOLLARS,
    r"€|euros?": "EUR",
    r"£|(?:british )?pounds?(?: sterling)?|quid|sterling": "GBP",
    r"¥": "JPY CNY",
    r"円|(?:japanese )?yen": "JPY",
    r"(?:chinese )?yuan|rmb": "CNY",
    r"₹|rs\.?|(?:indian )?rupees?": "INR PKR LKR",
    r"₩|korean won": "KRW",
    r"(?:swiss )?francs?": "CHF",
    r"(?:swedish )?kronor": "SEK",
    r"(?:icelandic )?kr[oó]nur": "ISK",
    r"kr\.?|kron[ae]r?": "SEK NOK DKK ISK",
    r"zł|zlotys?": "PLN",
    r"pesos?": "MXN PHP ARS CLP COP",
    r"kd|(?:kuwaiti )?dinars?": "KWD BHD JOD TND",
    r"dirhams?": "AED MAD",
    r"₪|shekels?": "ILS",
    r"₺|lira": "TRY",
    r"₽|ro?ubles?": "RUB",
    r"฿|baht": "THB",
    r"₦|naira": "NGN",
    r"rand": "ZAR",
}
_CODES = (
    "USD|EUR|GBP|JPY|CAD|AUD|NZD|SGD|HKD|MXN|BRL|CHF|CNY|INR|KRW|SEK|NOK|DKK|ISK|PLN|CZK|HUF|ZAR|"
    "AED|ILS|THB|MYR|IDR|VND|TWD|NGN|KES|UGX|EGP|PKR|CLP|KWD|BHD|JOD|OMR|TND|QAR"
)
# These count only in capitals, so that "try 20" is not read as Turkish lira.
_CODES_THAT_ARE_WORDS = "TRY|RUB|RON|COP|PEN|MAD|SAR|ARS"

# A pattern for other patterns to include. It matches any name or code above that is not part of a
# longer word. It sets its own flags, so that it ignores case and keeps its spaces even in a verbose
# pattern.
CURRENCY = (
    rf"(?i-x:(?<![a-z])(?:{'|'.join(_NAMES)}|{_CODES}|(?-i:{_CODES_THAT_ARE_WORDS}))(?![a-z]))"
)


def currency_codes(name: str) -> tuple[str, ...]:
    """Returns the codes for text that `CURRENCY` matched: "¥" gives ("JPY", "CNY")."""
    for pattern, codes in _NAMES.items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return tuple(codes.split())
    return (name.upper(),)
