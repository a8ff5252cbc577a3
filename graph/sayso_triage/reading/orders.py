"""Finds the order numbers and Stripe ids that a ticket names, by which its payment is looked up."""

import re

from sayso_triage.reading.currencies import CURRENCY

# An id has three characters or more, with a digit, and does not start an amount, a date or a count.
_ID = rf"""
    (?=[a-z_-]{{0,20}}\d) (?!\d{{4}}-\d\d-\d\d\b | \d\d?(?:st|nd|rd|th|[ap]m)\b)
    [a-z0-9][\w-]{{1,60}}[a-z0-9]
    (?![\w-] | [.,/:]\d | \ ?(?:{CURRENCY})(?!\ ?\d) | \ (?:days|units|items|pieces)\b)
"""
# The three forms are "orders 4421 and 4422", "#4421" (but not "ticket #4421"), and a Stripe id such
# as "ch_3abc12345".
_NAMED = re.compile(
    rf"""
      \b(?:order|booking|invoice)s? (?:\ ?(?:numbers?|num|no|nr|id|ref|reference)\b\.?)?
      (?:\ is|\ was)? (?:[\s:\#(]{{1,4}}|(?=\d))
      (?P<listed>{_ID} (?:(?:,|,?\ and|\ &)\ \#?(?=\S*\d{{3}}){_ID})*)
    | (?<!ticket\ )(?<!case\ )(?<!request\ )(?<![\w&])\#(?P<hashed>{_ID})
    | \b(?P<charge>(?:ch|pi|py)_\w{{8,60}})
    """,
    re.IGNORECASE | re.VERBOSE,
)


def read_orders(text: str) -> list[str]:
    """Returns the ids as they come: "orders 4421 and #4422" gives ["4421", "4422"]."""
    orders = []
    for match in _NAMED.finditer(text):
        listed = match["listed"] or match["hashed"] or match["charge"]
        words = re.findall(r"[\w-]+", listed)
        orders += [word for word in words if word.lower() != "and"]
    return orders
