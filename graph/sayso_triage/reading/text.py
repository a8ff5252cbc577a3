"""Normalises a customer's text in a time that is bounded, whatever it holds."""

import re
from unicodedata import normalize

_PIECE = 100
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")


def normalised(text: str, limit: int) -> str:
    """Returns at most `limit` characters, with no-break spaces and full-width digits made plain.

    Sorting a run of combining marks takes the square of its length, and one character can become
    eighteen. So it is done a piece at a time, and cut afterwards.
    """
    text = _THOUSANDS_SPACE.sub("", text[:limit])  # as a plain space, it would split the number
    pieces = (text[at : at + _PIECE] for at in range(0, len(text), _PIECE))
    return "".join(normalize("NFKC", piece) for piece in pieces)[:limit]
