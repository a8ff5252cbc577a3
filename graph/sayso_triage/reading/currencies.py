"""Maps the ways in which people write a currency to ISO 4217 codes, likeliest first."""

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
_CODES_THAT_ARE_WORDS = "TRY|RUB|RON|COP|PEN|MAD|SAR|ARS"

CURRENCY = (
    rf"(?i-x:(?<![a-z])(?:{'|'.join(_NAMES)}|{_CODES}|(?-i:{_CODES_THAT_ARE_WORDS}))(?![a-z]))"
)


def currency_codes(name: str) -> tuple[str, ...]:
    for pattern, codes in _NAMES.items():
        if re.fullmatch(pattern, name, re.IGNORECASE):
            return tuple(codes.split())
    return (name.upper(),)
