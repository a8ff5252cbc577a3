"""Parses mrkdwn, Slack's markup for text, in the sandbox, the local stand-in for Slack.

The result has the form of Slack's rich text blocks: paragraphs made of spans, each of which is a
link, a mention, or a run of text in one style. The sandbox's page and the tests both read that
form, so they agree on what a message shows and whom it notifies.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from .json_values import JsonObject

_EMOJI = {
    "white_check_mark": "✅",
    "x": "❌",
    "warning": "⚠️",
    "no_entry": "⛔",
    "hourglass": "⌛",
    "hourglass_flowing_sand": "⏳",
    "bell": "🔔",
    "lock": "🔒",
    "pencil2": "✏️",
    "speech_balloon": "💬",
    "tada": "🎉",
    "+1": "👍",
}
_STYLES = {"*": "bold", "_": "italic", "~": "strike", "`": "code"}
_BROADCASTS = ("here", "channel", "everyone")
_QUOTE = re.compile(r"^(?:>|&gt;) ?")
_CODE_BLOCK = re.compile(r"\n?```\n?(.+?)\n?```\n?", re.DOTALL)
# The alternatives match, in order: <@U123> or <url|label>; `code`; *bold*, _italic_ or ~strike~; a
# bare web or email address; and a bare @here, @channel or @everyone.
_TOKEN = re.compile(
    r"""
      <(?P<bracketed>[^<>\n]+)>
    | `(?P<code>[^`\n]+)`
    | (?<![^\W_]) (?P<mark>[*_~]) (?!\s|(?P=mark))
      (?P<marked>(?><[^<>\n]+>|.){1,3000}?) (?<!\s) (?P=mark) (?![^\W_])
    | (?<![\w@.-]) (?P<address>
        (?: https?://[^\s<>`]+ | (?:[\w.+-]+@)? (?:[a-z0-9-]+\.)+ (?:com|org|net|io)\b [^\s<>`]* )
        (?<![.,;:!?)'"*])
      )
    | (?<!\w) @(?P<broadcast>here|channel|everyone)\b
    """,
    re.VERBOSE,
)


def decode(text: str) -> str:
    """Decodes the three HTML entities that Slack decodes, and no others."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def with_links(text: str) -> str:
    """Marks up the addresses in a person's message, as Slack does even for a bare host name."""

    def link(token: re.Match[str]) -> str:
        address = token["address"]
        if not address:
            return token[0]
        scheme = _missing_scheme(address)
        return f"<{scheme}{address}|{address}>" if scheme else f"<{address}>"

    return _TOKEN.sub(link, text)


def _missing_scheme(address: str) -> str:
    if "://" in address:
        return ""
    return "mailto:" if "@" in address else "http://"


def with_emoji(text: str) -> str:
    """Replaces names such as ":tada:" with their emoji, and leaves unknown names as they are."""
    return re.sub(r":([\w+]+):", lambda match: _EMOJI.get(match[1], match[0]), text)


@dataclass(frozen=True)
class Parser:
    """Always parses `<...>` links and mentions. The flags turn on the rest of the syntax."""

    bare_links: bool
    """Makes a link of an address that has no angle brackets, such as example.com."""
    bare_names: bool
    """Makes a mention of @here, @channel or @everyone without angle brackets."""
    styles: bool = True
    """Applies bold, italics, strikethrough, code, quotations and emoji names."""

    def parse(self, text: str) -> list[JsonObject]:
        """Returns the elements of the equivalent rich_text block."""
        parts = _CODE_BLOCK.split(text) if self.styles else [text]
        elements = []
        for index, part in enumerate(parts):
            is_code_block = index % 2 == 1  # `split` puts what it captures between the other parts
            if is_code_block:
                spans = list(self._spans(part, {}, literal=True))
                elements.append({"type": "rich_text_preformatted", "elements": spans})
            elif part:
                elements.extend(self._paragraphs(part))
        return elements

    def _paragraphs(self, text: str) -> Iterator[JsonObject]:
        for quoted, lines in groupby(text.split("\n"), self._is_quoted):
            body = "\n".join(_QUOTE.sub("", line) if quoted else line for line in lines)
            yield {
                "type": "rich_text_quote" if quoted else "rich_text_section",
                "elements": list(self._spans(body, {}, literal=not self.styles)),
            }

    def _is_quoted(self, line: str) -> bool:
        return self.styles and bool(_QUOTE.match(line))

    def _spans(self, text: str, style: JsonObject, *, literal: bool) -> Iterator[JsonObject]:
        """Yields the text's spans. In literal text, marks such as `*` and emoji names stay."""
        position = 0
        for token in _TOKEN.finditer(text):
            yield from _text_span(text[position : token.start()], style, literal=literal)
            yield from self._token_spans(token, style, literal=literal)
            position = token.end()
        yield from _text_span(text[position:], style, literal=literal)

    def _token_spans(
        self, token: re.Match[str], style: JsonObject, *, literal: bool
    ) -> Iterator[JsonObject]:
        inner = token["code"] or token["marked"]
        if inner:
            mark = token[0][0]
            yield from self._marked_spans(mark, inner, style, literal=literal)
            return
        element = self._link_or_mention(token)
        if element:
            yield element | {"style": style}
        else:
            yield from _text_span(token[0], style, literal=literal)

    def _marked_spans(
        self, mark: str, inner: str, style: JsonObject, *, literal: bool
    ) -> Iterator[JsonObject]:
        if literal:
            yield from _text_span(mark, style, literal=True)
            yield from self._spans(inner, style, literal=True)
            yield from _text_span(mark, style, literal=True)
        else:
            inner_style = style | {_STYLES[mark]: True}
            yield from self._spans(inner, inner_style, literal=mark == "`")

    def _link_or_mention(self, token: re.Match[str]) -> JsonObject | None:
        if token["bracketed"]:
            return _bracketed(token["bracketed"])
        if token["broadcast"] and self.bare_names:
            return {"type": "broadcast", "range": token["broadcast"]}
        if token["address"] and self.bare_links:
            address = decode(token["address"])
            return {"type": "link", "url": _missing_scheme(address) + address, "text": address}
        return None


def _text_span(text: str, style: JsonObject, *, literal: bool) -> Iterator[JsonObject]:
    """Yields one span, or none for empty text."""
    if not text:
        return
    if not literal:
        text = with_emoji(text)
    yield {"type": "text", "text": decode(text), "style": style}


def _bracketed(inside: str) -> JsonObject | None:
    """Returns the mention, date or link that is written as `<inside>`, if it is one."""
    target, _, label = map(decode, inside.partition("|"))
    if target.startswith("@"):
        return {"type": "user", "user_id": target[1:]}
    if target.startswith("#"):
        return {"type": "channel", "channel_id": target[1:]}
    if target.startswith("!subteam^"):
        return {"type": "usergroup", "usergroup_id": target.removeprefix("!subteam^")}
    if target.startswith("!") and target[1:] in _BROADCASTS:
        return {"type": "broadcast", "range": target[1:]}
    date = re.fullmatch(r"!date\^(\d+)\^([^^]+)", target)
    if date:
        return {"type": "date", "timestamp": int(date[1]), "format": date[2], "text": label}
    if re.match(r"[a-zA-Z][\w+.-]*:\S", target):
        return {"type": "link", "url": target, "text": label or target}
    return None
