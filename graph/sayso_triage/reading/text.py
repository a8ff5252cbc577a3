"""Normalises the Unicode in a customer's text, so that the patterns that read tickets can match it.

Anyone can send a ticket, so the time taken is bounded whatever the text holds.
"""

import re
from unicodedata import normalize

_PIECE_LENGTH = 100
# A no-break or thin space that separates thousands, as in the French way to write 1 200.
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")


def normalised(text: str, limit: int) -> str:
    """Returns at most `limit` characters, with no-break spaces and full-width digits as ASCII.

    Unicode normalisation is quadratic in a run of combining marks, so it is done a piece at a time.
    It can turn one character into eighteen, so the result is cut to the limit again.
    """
    text = _THOUSANDS_SPACE.sub("", text[:limit])  # as an ASCII space, it would split the number
    starts = range(0, len(text), _PIECE_LENGTH)
    pieces = [text[start : start + _PIECE_LENGTH] for start in starts]
    return "".join(normalize("NFKC", piece) for piece in pieces)[:limit]
