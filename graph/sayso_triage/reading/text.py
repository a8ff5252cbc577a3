"""Normalises a customer's text in a time that is bounded, whatever it holds."""

from unicodedata import normalize

_PIECE = 100


def normalised(text: str, limit: int) -> str:
    """Returns at most `limit` characters, with no-break spaces and full-width digits made plain.

    Sorting a run of combining marks takes the square of its length, and one character can become
    eighteen. So it is done a piece at a time, and cut afterwards.
    """
    pieces = (text[at : at + _PIECE] for at in range(0, min(len(text), limit), _PIECE))
    return "".join(normalize("NFKC", piece) for piece in pieces)[:limit]
