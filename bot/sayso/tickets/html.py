"""Turns a description that a help desk exported as HTML into the text that its customer wrote."""

import re
from html.parser import HTMLParser

# A body counts as HTML only if it has one of these tags, such as "<p>" or "<br/>". So text like
# "Ann <ann@example.com>" is left alone.
_COMMON_TAG = re.compile(
    r"<(p|div|br|span|html|body|table|ul|ol|b|i|strong|em|a)(\s[^<>]*)?/?>", re.I
)
# This matches a comment, a tag, a declaration such as "<!DOCTYPE html>", or a "<" that starts none
# of those. The possessive `*+` never backtracks, which keeps a malformed body quick to scan.
_MARKUP = re.compile(
    r"""<!--.*?(?:-->|\Z)
      | <(?P<tag> /?[a-z][\w:-]*+ ) (?: ="[^"<]*+" | [^<>] )*+ >
      | (?P<declaration> <[!?][^<>]*+> )
      | <""",
    re.IGNORECASE | re.DOTALL | re.VERBOSE,
)
_LINE_BREAKING_TAGS = {"br", "p", "div", "li", "tr", "blockquote", "h1", "h2", "h3", "h4", "hr"}
_HIDDEN_TAGS = {"style", "script", "title"}


def as_text(body: str) -> str:
    """Returns the visible text of an HTML body. A body that is not HTML is returned unchanged.

    Quoted lines start with ">", as in an email. So `<p>Hi</p><blockquote>Sent</blockquote>` becomes
    the two lines "Hi" and "> Sent".
    """
    if not _COMMON_TAG.search(body):
        return body
    parser = _Parser()
    parser.feed(_MARKUP.sub(_bare_markup, body))
    parser.close()
    text = "".join(parser.pieces)
    lines = [" ".join(line.split()) for line in text.split("\n")]
    return "\n".join(line for line in lines if line.strip("> "))


def _bare_markup(markup: re.Match[str]) -> str:
    """Strips a tag's attributes, drops comments and declarations, and escapes any other "<".

    HTMLParser reads to the end of the text for each "<" that is never closed, so a body with
    many of them would take very long.
    """
    if markup["tag"]:
        return f"<{markup['tag']}>"
    if markup["declaration"] or markup[0].endswith("-->"):
        return ""
    return markup[0].replace("<", "&lt;")


class _Parser(HTMLParser):
    """This parser collects the visible text, with a line break wherever a block starts or ends."""

    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self._quote_depth = 0
        self._is_hidden = False

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag == "blockquote":
            self._quote_depth += 1
        self._is_hidden = tag in _HIDDEN_TAGS
        self._separate(tag)

    def handle_endtag(self, tag: str) -> None:
        if tag == "blockquote" and self._quote_depth > 0:
            self._quote_depth -= 1
        self._is_hidden = False
        self._separate(tag)

    def handle_data(self, data: str) -> None:
        if not self._is_hidden:
            self.pieces.append(data.replace("\n", " "))

    def _separate(self, tag: str) -> None:
        if tag in _LINE_BREAKING_TAGS:
            self.pieces.append("\n> " if self._quote_depth else "\n")
        elif tag in ("td", "th"):
            self.pieces.append(" ")
