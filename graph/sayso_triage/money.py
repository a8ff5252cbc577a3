"""Sums of money. They are Decimals in major units everywhere but on the wire to Stripe."""

from decimal import Decimal

# Stripe's own lists (docs.stripe.com/currencies), which differ from ISO 4217.
_ZERO_DECIMAL = "BIF CLP DJF GNF JPY KMF KRW MGA PYG RWF VND VUV XAF XOF XPF"
_WHOLE_BUT_SENT_IN_HUNDREDTHS = "ISK UGX"
_THREE_DECIMAL = "BHD JOD KWD OMR TND"

_WIRE_PLACES = dict.fromkeys(_ZERO_DECIMAL.split(), 0) | dict.fromkeys(_THREE_DECIMAL.split(), 3)
_SYMBOLS = {"USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}


def places(currency: str) -> int:
    """How many decimals people write."""
    return 0 if currency in _WHOLE_BUT_SENT_IN_HUNDREDTHS.split() else _WIRE_PLACES.get(currency, 2)


def step(currency: str) -> Decimal:
    """The smallest refund. A third decimal must be 0."""
    return Decimal("0.01") if places(currency) else Decimal(1)


def is_payable(amount: Decimal, currency: str) -> bool:
    return amount > 0 and amount % step(currency) == 0


def tidy(amount: Decimal, currency: str) -> Decimal:
    """The same sum with the currency's usual decimals: 120 becomes 120.00."""
    return round(amount, places(currency))


def to_minor(amount: Decimal, currency: str) -> int:
    if not is_payable(amount, currency):
        raise ValueError(f"{amount} {currency} cannot be paid")
    return int(amount.scaleb(_WIRE_PLACES.get(currency, 2)))


def from_minor(amount: int, currency: str) -> Decimal:
    return tidy(Decimal(amount).scaleb(-_WIRE_PLACES.get(currency, 2)), currency)


def show(amount: Decimal, currency: str) -> str:
    number = f"{amount:,.{places(currency)}f}"
    return _SYMBOLS[currency] + number if currency in _SYMBOLS else f"{number} {currency}"
