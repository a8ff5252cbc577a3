"""Normalises a customer's text in a time that is bounded, whatever it holds."""

import re
from unicodedata import normalize

_PIECE_LENGTH = 100
_THOUSANDS_SPACE = re.compile(r"(?<=\d)[\u00a0\u202f\u2009](?=\d{3}(?!\d))")


def normalised(text: str, limit: int) -> str:
    """Returns at most `limit` characters, with no-break spaces and full-width digits made plain.

    Unicode normalisation is quadratic in a run of combining marks, so it is done a piece at a time.
    It can turn one character into eighteen, so the result is cut to the limit again.
    """
    text = _THOUSANDS_SPACE.sub("", text[:limit])  # as a plain space, it would split the number
    starts = range(0, len(text), _PIECE_LENGTH)
    pieces = [text[start : start + _PIECE_LENGTH] for start in starts]
    return "".join(normalize("NFKC", piece) for piece in pieces)[:limit]
