"""Converts and formats amounts of money, following Stripe's rules for each currency.

The triage graph holds an amount as a Decimal in major units, such as 12.50 dollars. Stripe's API
takes an integer in minor units, such as 1250 cents.
"""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

# Stripe's own lists (docs.stripe.com/currencies), which differ from ISO 4217.
_ZERO_DECIMAL = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF"
_WHOLE_BUT_SENT_IN_HUNDREDTHS = ("ISK", "UGX")
_THREE_DECIMAL = "BHD JOD KWD OMR TND"

_API_PLACES = dict.fromkeys(_ZERO_DECIMAL.split(), 0) | dict.fromkeys(_THREE_DECIMAL.split(), 3)
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}


def decimal_places(currency: str) -> int:
    """Returns how many decimals people write in this currency: 2 for USD, and 0 for JPY."""
    if currency in _WHOLE_BUT_SENT_IN_HUNDREDTHS:
        return 0
    return _places_in_api(currency)


def _places_in_api(currency: str) -> int:
    return _API_PLACES.get(currency, 2)


def smallest_refund(currency: str) -> Decimal:
    # Stripe requires the last digit to be 0 in currencies with three decimals.
    return Decimal("0.01") if decimal_places(currency) else Decimal(1)


def is_payable(amount: Decimal, currency: str) -> bool:
    """Returns whether Stripe can refund exactly this amount, as it cannot $0.005 or ¥1.50."""
    return amount > 0 and amount % smallest_refund(currency) == 0


def round_to_currency(amount: Decimal, currency: str) -> Decimal:
    return round(amount, decimal_places(currency))


def to_minor(amount: Decimal, currency: str) -> int:
    """Returns the amount in the unit that Stripe's API takes, such as cents."""
    if not is_payable(amount, currency):
        raise ValueError(f"{amount} {currency} cannot be paid")
    return int(amount.scaleb(_places_in_api(currency)))


def from_minor(amount: int, currency: str) -> Decimal:
    """Converts an amount from Stripe's API to major units: 1250 in USD becomes 12.50."""
    major = Decimal(amount).scaleb(-_places_in_api(currency))
    return round_to_currency(major, currency)


def format_money(amount: Decimal, currency: str) -> str:
    number = f"{amount:,.{decimal_places(currency)}f}"
    if currency in _SYMBOLS:
        return _SYMBOLS[currency] + number
    return f"{number} {currency}"


def format_totals(amounts: Iterable[tuple[str, Decimal]]) -> str:
    """Adds up pairs of a currency and an amount, giving text such as "$42.50 and €10.00"."""
    totals = defaultdict[str, Decimal](Decimal)
    for currency, amount in amounts:
        totals[currency] += amount
    return " and ".join(format_money(total, currency) for currency, total in totals.items())
