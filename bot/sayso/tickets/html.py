"""Turns a description that a help desk exported as HTML into the text that its customer wrote."""

import re
from html.parser import HTMLParser

_TAG = re.compile(r"<(p|div|br|span|html|body|table|ul|ol|b|i|strong|em|a)(\s[^<>]*)?/?>", re.I)
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(?P<tag> /?[a-z][\w:-]*+ ) (?: ="[^"<]*+" | [^<>] )*+ >
      | (?P<declaration> <[!?][^<>]*+> )
      | <""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_BREAKS = {"br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "hr"}
_UNSEEN = {"style", "script", "title"}


def as_text(body: str) -> str:
    """Returns plain text unchanged. Quoted lines start with ">", as they do in an email."""
    if not _TAG.search(body):
        return body
    parser = _Parser()
    parser.feed(_MARKUP.sub(_simplified, body))
    parser.close()
    lines = (" ".join(line.split()) for line in "".join(parser.pieces).split("\n"))
    return "\n".join(line for line in lines if line.strip("> "))


def _simplified(markup: re.Match[str]) -> str:
    """Leaves only bare tags. For each one that is never closed, HTMLParser reads to the end."""
    if markup["tag"]:
        return f"<{markup['tag']}>"
    if markup["declaration"] or markup[0].endswith("-->"):
        return ""
    return markup[0].replace("<", "&lt;")


class _Parser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._quotes, self._is_unseen = 0, False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self._quotes += tag == "blockquote"
        self._is_unseen = tag in _UNSEEN
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        self._quotes = max(0, self._quotes - (tag == "blockquote"))
        self._is_unseen = False
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        self.pieces += [] if self._is_unseen else [data.replace("\n", " ")]

    def _separate(self, tag: str) -> None:
        if tag in _BREAKS:
            self.pieces.append("\n> " if self._quotes else "\n")
        elif tag in ("td", "th"):
            self.pieces.append(" ")
