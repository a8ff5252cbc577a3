"""Parses Slack's mrkdwn into rich text, so that the web page and the tests interpret it alike."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from .json_values import Json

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
    """Slack decodes these three entities and no others."""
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
    return re.sub(r":([\w+]+):", lambda match: _EMOJI.get(match[1], match[0]), text)


@dataclass(frozen=True)
class Parser:
    """Always parses `<...>` links and mentions. The flags turn on the rest of the syntax."""

    bare_links: bool
    bare_names: bool
    styles: bool = True

    def parse(self, text: str) -> list[Json]:
        """Returns the elements of the equivalent rich_text block."""
        parts = re.split(r"\n?```\n?(.+?)\n?```\n?", text, flags=re.S) if self.styles else [text]
        elements = []
        for index, part in enumerate(parts):
            if index % 2:
                spans = list(self._spans(part, {}, literal=True))
                elements.append({"type": "rich_text_preformatted", "elements": spans})
            elif part:
                elements.extend(self._paragraphs(part))
        return elements

    def _paragraphs(self, text: str) -> Iterator[Json]:
        for quoted, lines in groupby(text.split("\n"), self._is_quoted):
            body = "\n".join(_QUOTE.sub("", line) if quoted else line for line in lines)
            yield {
                "type": "rich_text_quote" if quoted else "rich_text_section",
                "elements": list(self._spans(body, {}, literal=not self.styles)),
            }

    def _is_quoted(self, line: str) -> bool:
        return self.styles and bool(_QUOTE.match(line))

    def _spans(self, text: str, style: Json, *, literal: bool) -> Iterator[Json]:
        def plain(part: str) -> Iterator[Json]:
            if part:
                shown = decode(part if literal else with_emoji(part))
                yield {"type": "text", "text": shown, "style": style}

        position = 0
        for token in _TOKEN.finditer(text):
            yield from plain(text[position : token.start()])
            position = token.end()
            if inner := token["code"] or token["marked"]:
                mark = token[0][0]
                if literal:
                    spans = self._spans(inner, style, literal=True)
                    yield from (*plain(mark), *spans, *plain(mark))
                else:
                    inner_style = style | {_STYLES[mark]: True}
                    yield from self._spans(inner, inner_style, literal=mark == "`")
            elif element := self._link_or_mention(token):
                yield element | {"style": style}
            else:
                yield from plain(token[0])
        yield from plain(text[position:])

    def _link_or_mention(self, token: re.Match[str]) -> Json | None:
        if token["bracketed"]:
            return _bracketed(token["bracketed"])
        if token["broadcast"] and self.bare_names:
            return {"type": "broadcast", "range": token["broadcast"]}
        if token["address"] and self.bare_links:
            address = decode(token["address"])
            return {"type": "link", "url": _missing_scheme(address) + address, "text": address}
        return None


def _bracketed(inside: str) -> Json | None:
    target, _, label = map(decode, inside.partition("|"))
    if target.startswith("@"):
        return {"type": "user", "user_id": target[1:]}
    if target.startswith("#"):
        return {"type": "channel", "channel_id": target[1:]}
    if target.startswith("!subteam^"):
        return {"type": "usergroup", "usergroup_id": target.removeprefix("!subteam^")}
    if target.startswith("!") and target[1:] in _BROADCASTS:
        return {"type": "broadcast", "range": target[1:]}
    if date := re.fullmatch(r"!date\^(\d+)\^([^^]+)", target):
        return {"type": "date", "timestamp": int(date[1]), "format": date[2], "text": label}
    if re.match(r"[a-zA-Z][\w+.-]*:\S", target):
        return {"type": "link", "url": target, "text": label or target}
    return None
