"""Says which parts of a text to hide: each credential whole, and nothing that could run.

A value that cannot be hidden whole is shown whole, since a part of it beside a mask would pass for
ordinary text. Only what plainly follows a value, such as `; make`, is left beside its mask.

The shapes are listed here because a secret scanner does another job. Of 40 ways of writing a
credential in the tests, detect-secrets 1.5 finds 11, and of 1,000 Django keys 736. It takes
`x$(rm -rf y)` for a secret, and needs 6 s for a line of 8,000 characters that repeats "password".
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

import regex

from sayso.domain.credential_places import Place, places_in
from sayso.domain.credentials import looks_generated, looks_random
from sayso.domain.quoting import VARIABLE_AS_COMMAND, Quoting, reads_as_command

Span = tuple[int, int]
Use = Literal["code", "data", "prose"]
"""What becomes of a text. Code may be run, and is the default. Data is a message, or a file that is
no script: it is not meant to run. Prose is only read, as a note or an outcome is."""

_LONGEST_WORD = 300

# No shell or query gives these a meaning, whether or not they are in quotes. A mask is one too.
_INERT = r"(?:[\w!#%*+./:=?@^~•-]|\$(?![({\[]|IFS))"
_INERT_WORD = re.compile(rf"(?:{_INERT}|,(?![\s\"']|$|\w++=))*+")
# A value with no quotes around it.
_BARE = re.compile(r"""(?:[^\s"'`\\]|["'`](?=\w)|\\(?![nrt"'\s]))++""")
# A value in quotes, as shells, Python, JSON and SQL write them. The last group is its inside.
_QUOTED = re.compile(
    r"""[bru]?(?:'''([^'\n]++)'''|\"\"\"([^"\n]++)\"\"\"|\\"([^"\\\n]*+)\\\""""
    r"""|'((?:[^'\\\n]|''|'\\''|'"'"'|\\.)*+)'|'([^'\n]*+)'|"((?:[^"\\\n]|\\.)*+)")"""
)
# A value in backticks, in bold or in typographic quotes.
_QUOTED_IN_SENTENCE = re.compile(
    r"`([^`\n]{1,200})`|\*\*([^\s*]{1,200})\*\*|\u201c([^\u201d\n]{1,200})\u201d"
    r"|\u2018([^\u2019\n]{1,200})\u2019"
)
_UNCLOSED = re.compile(r"""\\?["']([^\s"']++)$""", re.MULTILINE)
_BEFORE_QUOTED_SETTING = re.compile(r"""(-e|--env|^ *-|\n *-) ["']\Z""")
_ORDINARY_WORD = re.compile(r"[a-z]{1,20}+\s")
_REST_OF_LINE = re.compile(r"(?:(?! #)[^\n]){1,200}+(?<! )")
_SUBSTITUTED_COMMAND = r"(?:\$\(|`)(?:[a-z]{2,}+ |[a-z]{4,}+[)`]|[~.]*+/)"
# What plainly is no part of a value: closing punctuation, a next setting or a next command.
_AFTER_VALUE = re.compile(
    rf"""[;&|,)\]}}>]*+(?:\s|$|["'`](?!\w)|\\[nrt"'\s])|</|[;,]\w++=|{_SUBSTITUTED_COMMAND}"""
    r"|(?:;|\|\|?|&&|[<>]{1,2})(?:[a-z][a-z0-9_.-]++(?![^\s;|\"'])|[~.]*+/)|&[a-z]{2,}+ "
)
_CALL = re.compile(r"(?:[a-z_][\w.]*+|[A-Za-z_.]*+)[(\[{]")
_NEXT_PARAMETER = re.compile(r"&[\w.\[\]-]++=")
_ESCAPES_OR_REDIRECTS = re.compile(r"""[;&|(`].*["'\\]|>[a-z_]++(\.\w++)?$""")
# A variable that is expanded anywhere but as a value may be run, so what it holds is not hidden.
_EXPANSION = regex.compile(
    r"""(?<!(?:[=:]|Bearer |: | -p| --?[\w-]{3,40} )["']?)\$\{?(\w++)"""
    r"""(?!\}?"? \| docker login )"""
)
# Each has one group, which is the credential. `regex` lets other threads run during a long search.
_SHAPES = regex.compile(
    "|".join(
        [
            r"\b((?:xox[a-z]|xapp|glpat)-[\w-]+|sk-(?=[\w-]{0,40}(?:[0-9][A-Za-z]|[A-Z]))[\w-]{8,})",
            r"\b((?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|lsv2)_[\w+/=*]+)",
            r"\b(A[KS]IA[0-9A-Z]{16}|AIza[\w-]{35}|(?:hf|npm|gsk|shpat|dop_v1)_[A-Za-z0-9]{30,})",
            r"\b(SG\.[\w-]{22}\.[\w-]{43}|pypi-AgE[\w-]{50,}|[0-9]{8,10}:AA[\w-]{33})",
            r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]+)",
            r"\bBearer (?=[\w-]{0,40}[0-9A-Z])(\w[\w.~+/=-]{5,})",
            r"hooks\.slack\.com/services/\w+/\w+/(\w+)",
            r"://([A-Za-z0-9]{20,200})@",
            r"[?&](?:key|sig|signature|X-Amz-Signature)=([\w%+=-]{16,})",
            r"\b(?:session|sessionid|sid)=([\w%+=-]{16,})",
        ]
    )
)
_URL_PASSWORD = regex.compile(r"""://[\w.%+-]{0,200}+:(?![0-9]+[#?])([^\s/"'`\\]{1,200})@""")
_PRIVATE_KEY = regex.compile(r"PRIVATE KEY-----((?:[\sA-Za-z0-9+/=:,]|\\n|-(?!-))++)")
_LINE_OF_KEY = re.compile(r"(?<!\\)[A-Za-z0-9+/=]+")


def spans_in(text: str, use: Use) -> Iterator[Span]:
    """Yields where each credential in a text starts and ends. Spans may overlap."""
    for shape in _SHAPES.finditer(text):
        yield shape.span(shape.lastindex or 0)
    for key in _PRIVATE_KEY.finditer(text):
        for line in _LINE_OF_KEY.finditer(text, *key.span(1)):
            if looks_random(line[0]) or "=" in line[0]:
                yield line.span()
    yield from _Values(text, use).spans()


class _Values:
    """Finds where the values in one text end, and whether each can be hidden."""

    def __init__(self, text: str, use: Use) -> None:
        self._text = text
        self._use = use
        self._quoting = Quoting(text)
        self._long_word_end = 0

    def spans(self) -> Iterator[Span]:
        for url in _URL_PASSWORD.finditer(self._text):
            is_variable = re.fullmatch(r"\$(\w+|\{\w+\})|\{\w*\}|<\w+>", url[1])
            if not is_variable and self._can_hide_word(*url.span(1)):
                yield url.span(1)
        hidden_to = 0
        for place in places_in(self._text):
            is_php = place.before.endswith("$") and place.separator == " = "
            if place.start < hidden_to or (place.name in self._expanded_names and not is_php):
                continue
            span = self._value_at(place)
            if span:
                _, hidden_to = span
                yield span

    @cached_property
    def _expanded_names(self) -> set[str]:
        """Returns the variables that the text may run, whose values must therefore be shown."""
        if self._use == "prose" or "$" not in self._text:
            return set()
        if VARIABLE_AS_COMMAND.search(self._text):  # any other may have been copied into that one
            return set(re.findall(r"\$\{?(\w+)", self._text))
        return set(_EXPANSION.findall(self._text))

    def _value_at(self, place: Place) -> Span | None:
        if place.form == "phrase" and _ORDINARY_WORD.match(self._text, place.start):
            return None
        quoted = _QUOTED.match(self._text, place.start) or _UNCLOSED.match(self._text, place.start)
        if not quoted and self._use != "code" and place.form == "phrase":
            quoted = _QUOTED_IN_SENTENCE.match(self._text, place.start)
        if quoted:
            return self._quoted(place, quoted)
        return self._rest_of_setting(place) or self._bare(place)

    def _quoted(self, place: Place, quoted: re.Match[str]) -> Span | None:
        """Returns the part of a quoted value to hide, if any."""
        start, end = quoted.span(quoted.lastindex or 0)
        if not self._holds_credential(place, start, end, is_quoted=True):
            return None
        goes_on = re.match(r"""\w|\\'|"'""", self._text[quoted.end() : quoted.end() + 2])
        if goes_on:
            return None
        inert_end = self._inert_end(start, end)
        if inert_end == end or self._quoting.is_literal(start, end, place.name):
            return start, end
        if self._use != "code" and self._is_quoted_data(place, start, end):
            return start, end
        if inert_end > start and re.match(f" ?{_SUBSTITUTED_COMMAND}", self._text[inert_end:end]):
            return start, inert_end
        return None

    def _is_quoted_data(self, place: Place, start: int, end: int) -> bool:
        """Returns whether a quoted value in a text that is not code can be hidden whole."""
        value = self._text[start:end]
        is_string = self._quoting.is_string(start, end)
        if not is_string and value[0] in " ;,":
            return False  # the quote closes a string, as in `input("Password: ")`
        if self._use == "prose":
            return True
        if is_string and "$(" in value and " " not in value:
            substitution, _, _ = value[value.index("$(") :].partition(")")
            return not reads_as_command(substitution)
        if " " in value and ("=" in place.separator or re.search(r"[;&|`<>{]|\$\(", value)):
            return False
        return not _may_be_meant_to_run(value)

    def _rest_of_setting(self, place: Place) -> Span | None:
        """Finds a value with spaces and no quotes of its own, as in `-e "PASSWORD=a b"` or YAML."""
        if place.separator == "=" and _BEFORE_QUOTED_SETTING.search(place.before):
            region = self._quoting.region_at(place.start)
            end = region.end if region and region.end - place.start < 200 else place.start
            is_inert = self._quoting.is_inert_word(place.start, end)
        elif place.separator == ": " and place.starts_line and not place.name.istitle():
            line = _REST_OF_LINE.match(self._text, place.start)
            end = line.end() if line else place.start
            is_inert = self._use == "data" and "pass" in place.name.lower()
        else:
            return None
        value = self._text[place.start : end]
        is_words = " " in value and re.fullmatch(rf"\w(?:{_INERT}|[ ,])*+", value)
        if not (is_inert and is_words) or reads_as_command(value):
            return None
        is_credential = self._holds_credential(place, place.start, end, is_quoted=True)
        return (place.start, end) if is_credential else None

    def _bare(self, place: Place) -> Span | None:
        """Returns the part of an unquoted value to hide, if any."""
        start = place.start
        if start < self._long_word_end or self._text[start : start + 1] in "\"'`":
            return None
        inert_end = self._inert_end(start, len(self._text))
        if inert_end - start > _LONGEST_WORD:
            self._long_word_end = inert_end  # so that no name within it has it read again
        word = _BARE.match(self._text, start, inert_end + _LONGEST_WORD + 10)
        if not word:
            return None
        end = self._end_of_bare(place, inert_end, word.end())
        if end is None:
            return None
        is_sentence = place.form in ("phrase", "next_word") or place.name.istitle()
        if is_sentence and self._text[end - 1] == ".":
            end -= 1
        is_variable = self._text[start] == "$" and self._use == "code"
        if is_variable or not self._holds_credential(place, start, end, is_quoted=False):
            return None
        return start, end

    def _end_of_bare(self, place: Place, inert_end: int, word_end: int) -> int | None:
        """Returns where an unquoted value ends, or None if it cannot be hidden whole."""
        text = self._text
        start = place.start
        is_whole_line = text[word_end : word_end + 1] in ("", "\n") and place.starts_line
        is_parameter = not place.name.isupper() or place.before.endswith(("?", "&"))
        if is_parameter and not is_whole_line and _NEXT_PARAMETER.match(text, inert_end):
            return inert_end
        is_followed = inert_end > start and _AFTER_VALUE.match(text, inert_end)
        if is_followed and not (is_whole_line and text[inert_end:word_end] in (")", "&")):
            return inert_end
        word = text[start:word_end].rstrip(";,")
        if not is_whole_line and "(" not in word:
            word = word.rstrip(").")
        is_setting = is_whole_line and place.separator == "=" and place.name.isupper()
        is_code = _CALL.match(word) and not (is_setting and looks_generated(word))
        if word and not is_code and self._can_hide_word(start, start + len(word)):
            return start + len(word)
        return inert_end if is_followed else None

    def _can_hide_word(self, start: int, end: int) -> bool:
        if self._inert_end(start, end) == end:
            return True
        if self._use == "prose":
            return end - start <= _LONGEST_WORD
        # With what follows it, since a short word is a command only if it has arguments.
        following = " " if self._text[end : end + 1] == " " else ""
        if _may_be_meant_to_run(self._text[start:end] + following):
            return False
        return self._use == "data" or self._quoting.is_inert_word(start, end)

    def _inert_end(self, start: int, end: int) -> int:
        """Returns where the characters that mean nothing to a shell or a query end."""
        word = _INERT_WORD.match(self._text, start, end)
        return word.end() if word else start

    def _holds_credential(self, place: Place, start: int, end: int, *, is_quoted: bool) -> bool:
        ends_line = self._text[end : end + 1] in ("", "\r", "\n")
        value = self._text[start:end]
        return place.holds_credential(value, is_quoted=is_quoted, ends_line=ends_line)


def _may_be_meant_to_run(word: str) -> bool:
    if len(word) > _LONGEST_WORD or re.search(r"\{\{|[$#]\{", word):
        return True
    return reads_as_command(word) or bool(_ESCAPES_OR_REDIRECTS.search(word))
