"""Finds the credentials within a text, so that `masking.py` can hide them on a card.

A span is the start and end of one credential. In `PASSWORD=hunter2; make` the span is `hunter2`.
Some credentials are known by their shape, such as Slack's `xoxb-...`. The others are known by what
stands before them: `credential_places.py` finds each such `Place`, and this file finds where the
value there ends. `Quoting` says whether a shell could run what stands between two quotes.

Two rules decide what is hidden:

- Nothing that could run is hidden, since a reviewer would approve it unseen. So `PASSWORD="$(ls)"`
  is shown as it is.
- A value is hidden whole or not at all, since a reviewer would take a leftover part for ordinary
  text. Only what clearly follows a value, such as `; make`, is left beside its mask.

A character is inert if it cannot start a command or end a string, so it is always safe to hide.

No secret scanner is used, because a scanner does another job. Of 40 ways of writing a credential in
the tests, detect-secrets 1.5 finds 11, and of 1,000 Django keys it finds 736. It takes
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
"""What a text is for. The less likely it is to be run, the more of it may be hidden.

- "code" may be run. A text is taken for code unless more is known.
- "data" is not meant to run: a message, or the contents of a file that is not a script.
- "prose" is only read, as a note or an outcome is.
"""

# In characters. A longer word is hidden only if all of it is inert.
_LONGEST_WORD = 300
# How many characters of an unquoted value are read past its inert ones. It is a little over
# `_LONGEST_WORD`, so that a word which is cut short here is still seen to be too long.
_READ_AHEAD = _LONGEST_WORD + 10
# In characters. It bounds a value with spaces in `-e "PASSWORD=a b"`.
_LONGEST_SETTING = 200

# One inert character. `•` is among them because masks are made of it. `$` is inert unless it starts
# `$(`, `${`, `$[` or `$IFS`, which a shell turns into a space.
_INERT = r"(?:[\w!#%*+./:=?@^~•-]|\$(?![({\[]|IFS))"
# A run of inert characters: `p@ss!1` in `p@ss!1;ls`. A comma belongs to the run, unless a space, a
# quote, the end of the text or a next setting follows it, as in `a,user=b`.
_INERT_WORD = re.compile(rf"(?:{_INERT}|,(?![\s\"']|$|\w++=))*+")
# A value with no quotes around it. It ends at a space, at a closing quote, or at an escape such as
# `\n`. A quote just before a letter or a digit, as in `it's`, is part of the value.
_BARE = re.compile(r"""(?:[^\s"'`\\]|["'`](?=\w)|\\(?![nrt"'\s]))++""")
# The ways in which shells, Python, JSON and SQL quote a value. Each has one group, which is the
# text between the quotes.
_QUOTING_STYLES = [
    r"'''([^'\n]++)'''",
    r"""\"\"\"([^"\n]++)\"\"\"""",
    r"""\\"([^"\\\n]*+)\\\"""",  # \"x\" within another string
    r"""'((?:[^'\\\n]|''|'\\''|'"'"'|\\.)*+)'""",  # 'x' with any escaped quotes
    r"'([^'\n]*+)'",  # 'x' up to the very next quote
    r'"((?:[^"\\\n]|\\.)*+)"',
]
# A value in quotes, after any of Python's prefixes, as in `b"x"`.
_QUOTED = re.compile(f"[bru]?(?:{'|'.join(_QUOTING_STYLES)})")
# A value in backticks, in bold or in typographic quotes.
_QUOTED_IN_SENTENCE = re.compile(
    r"`([^`\n]{1,200})`|\*\*([^\s*]{1,200})\*\*|\u201c([^\u201d\n]{1,200})\u201d"
    r"|\u2018([^\u2019\n]{1,200})\u2019"
)
# A quote that is never closed, and one word that ends the line, as in `PASSWORD="hunter2`.
_UNCLOSED = re.compile(r"""\\?["']([^\s"']++)$""", re.MULTILINE)
# What opens a setting that is quoted along with its name: `-e "`, `--env "`, or `- "` in YAML.
_BEFORE_QUOTED_SETTING = re.compile(r"""(-e|--env|^ *-|\n *-) ["']\Z""")
# A lower-case word in the middle of a sentence, as in "the password is wrong again".
_ORDINARY_WORD = re.compile(r"[a-z]{1,20}+\s")
# The rest of a line, up to any ` # comment`.
_REST_OF_LINE = re.compile(r"(?:(?! #)[^\n]){1,200}+(?<! )")
# The start of a command substitution that names a program, such as `$(cat x)`, `$(whoami)` or
# `$(./run)`, or the same in backticks. A `$(` that is in a random key by chance seldom matches.
_SUBSTITUTED_COMMAND = r"(?:\$\(|`)(?:[a-z]{2,}+ |[a-z]{4,}+[)`]|[~.]*+/)"
# Text that clearly is not part of the value before it.
_AFTER_VALUE = re.compile(
    "|".join(
        [
            # Closing punctuation, such as `), `.
            r"""[;&|,)\]}>]*+(?:\s|$|["'`](?!\w)|\\[nrt"'\s])""",
            r"</",  # a closing tag
            r"[;,]\w++=",  # a next setting, such as `;User=`
            _SUBSTITUTED_COMMAND,
            # A next command or a redirection, such as `;make`, `|./run` or `>out.txt`.
            r"(?:;|\|\|?|&&|[<>]{1,2})(?:[a-z][a-z0-9_.-]++(?![^\s;|\"'])|[~.]*+/)",
            r"&[a-z]{2,}+ ",  # a command after a single `&`, such as `&curl x`
        ]
    )
)
# The start of code that fetches a value, such as `get_token(` or `os.environ[`.
_CALL = re.compile(r"(?:[a-z_][\w.]*+|[A-Za-z_.]*+)[(\[{]")
# The next parameter of a URL's query, such as `&page=`.
_NEXT_PARAMETER = re.compile(r"&[\w.\[\]-]++=")
# A command that is disguised by quotes or backslashes, as in `x;'rm'`, or a final `>out.txt`.
_ESCAPES_OR_REDIRECTS = re.compile(r"""[;&|(`].*["'\\]|>[a-z_]++(\.\w++)?$""")
# A use of a variable that may run its value, as in `sh -c $TOKEN`. The group is the variable's
# name. Uses that only pass the value on do not match: `A=$TOKEN`, `Bearer $TOKEN`, `--token $TOKEN`
# and `echo $TOKEN | docker login ...`.
_EXPANSION = regex.compile(
    r"""(?<!(?:[=:]|Bearer |: | -p| --?[\w-]{3,40} )["']?)\$\{?(\w++)"""
    r"""(?!\}?"? \| docker login )"""
)
# The credentials that are known by their shape. Each pattern has one group, which is the
# credential. The `regex` library is used because it lets other Python threads run during a long
# search.
_SHAPES = regex.compile(
    "|".join(
        [
            # Slack and GitLab tokens, and `sk-` keys such as OpenAI's.
            r"\b((?:xox[a-z]|xapp|glpat)-[\w-]+|sk-(?=[\w-]{0,40}(?:[0-9][A-Za-z]|[A-Z]))[\w-]{8,})",
            # Stripe, GitHub and LangSmith.
            r"\b((?:[sr]k_(?:live|test)|whsec|gh[pousr]|github_pat|lsv2)_[\w+/=*]+)",
            # AWS, Google, Hugging Face, npm, Groq, Shopify and DigitalOcean.
            r"\b(A[KS]IA[0-9A-Z]{16}|AIza[\w-]{35}|(?:hf|npm|gsk|shpat|dop_v1)_[A-Za-z0-9]{30,})",
            # SendGrid, PyPI and Telegram.
            r"\b(SG\.[\w-]{22}\.[\w-]{43}|pypi-AgE[\w-]{50,}|[0-9]{8,10}:AA[\w-]{33})",
            # A JSON Web Token.
            r"(?<![\w-])(eyJ[\w-]{8,}+\.[\w-]{8,}+\.[\w-]+)",
            # A bearer token with a digit or a capital, which "Bearer authentication" lacks.
            r"\bBearer (?=[\w-]{0,40}[0-9A-Z])(\w[\w.~+/=-]{5,})",
            # The secret end of a Slack webhook's URL.
            r"hooks\.slack\.com/services/\w+/\w+/(\w+)",
            # A token in the place of a URL's user name.
            r"://([A-Za-z0-9]{20,200})@",
            # A key or a signature in a URL's query, and a session's cookie.
            r"[?&](?:key|sig|signature|X-Amz-Signature)=([\w%+=-]{16,})",
            r"\b(?:session|sessionid|sid)=([\w%+=-]{16,})",
        ]
    )
)
# The password in `postgres://user:password@host`. A port, as in `://host:80?to=a@b`, is left out.
_URL_PASSWORD = regex.compile(r"""://[\w.%+-]{0,200}+:(?![0-9]+[#?])([^\s/"'`\\]{1,200})@""")
# The body of a PEM private key, whose line breaks may be written as `\n`.
_PRIVATE_KEY = regex.compile(r"PRIVATE KEY-----((?:[\sA-Za-z0-9+/=:,]|\\n|-(?!-))++)")
# One line of base64 in that body, without the `n` of a `\n` before it.
_LINE_OF_KEY = re.compile(r"(?<!\\)[A-Za-z0-9+/=]+")


def spans_in(text: str, use: Use) -> Iterator[Span]:
    """Yields where each credential in a text starts and ends. Spans may overlap."""
    for shape in _SHAPES.finditer(text):
        yield shape.span(shape.lastindex or 0)  # the one group that matched
    for key in _PRIVATE_KEY.finditer(text):
        for line in _LINE_OF_KEY.finditer(text, *key.span(1)):
            # Ordinary words stay visible. A short last line is known by its `=` padding.
            if looks_random(line[0]) or "=" in line[0]:
                yield line.span()
    yield from _Values(text, use).spans()


class _Values:
    """Finds the credentials that are known by their place in one text, and are safe to hide."""

    def __init__(self, text: str, use: Use) -> None:
        self._text = text
        self._use = use
        self._quoting = Quoting(text)
        self._long_word_end = 0  # where the last word of over `_LONGEST_WORD` characters ends

    def spans(self) -> Iterator[Span]:
        """Yields the passwords in URLs, and then the credential at each `Place` that has one."""
        for url in _URL_PASSWORD.finditer(self._text):
            # `$PASSWORD`, `${PASSWORD}`, `{password}` and `<password>` only stand for a password.
            is_variable = re.fullmatch(r"\$(\w+|\{\w+\})|\{\w*\}|<\w+>", url[1])
            if not is_variable and self._can_hide_word(*url.span(1)):
                yield url.span(1)
        hidden_to = 0
        for place in places_in(self._text):
            # In PHP's `$password = "x"`, the `$` is part of an assignment and expands nothing.
            is_php = place.before.endswith("$") and place.separator == " = "
            is_already_hidden = place.start < hidden_to
            if is_already_hidden or (place.name in self._expanded_names and not is_php):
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
        # If one variable is run, as in `$CMD x`, any other may have been copied into it.
        if VARIABLE_AS_COMMAND.search(self._text):
            return set(re.findall(r"\$\{?(\w+)", self._text))
        return set(_EXPANSION.findall(self._text))

    def _value_at(self, place: Place) -> Span | None:
        """Returns the span of the value that starts at a place, or None if it must stay visible."""
        if place.form == "phrase" and _ORDINARY_WORD.match(self._text, place.start):
            return None
        quoted = _QUOTED.match(self._text, place.start) or _UNCLOSED.match(self._text, place.start)
        # Backticks are quotes only outside code, since a shell would run what is between them.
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
        # A shell joins `"abc"def` into one value, so hiding `abc` would hide only a part of it.
        goes_on = re.match(r"""\w|\\'|"'""", self._text[quoted.end() : quoted.end() + 2])
        if goes_on:
            return None
        inert_end = self._inert_end(start, end)
        # A literal is a string whose quotes keep it from running, such as `'a;b'` in `TOKEN='a;b'`.
        if inert_end == end or self._quoting.is_literal(start, end, place.name):
            return start, end
        if self._use != "code" and self._is_quoted_data(place, start, end):
            return start, end
        # Of `"hunter2$(cat x)"`, the start is hidden and the command stays visible.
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
        # The rest is for "data", which might be run after all. A generated key can contain `$(` by
        # chance, so it is hidden unless what follows looks like a command.
        if is_string and "$(" in value and " " not in value:
            substitution, _, _ = value[value.index("$(") :].partition(")")
            return not reads_as_command(substitution)
        # Several words may be a command line if they are assigned, or have a shell's punctuation.
        if " " in value and ("=" in place.separator or re.search(r"[;&|`<>{]|\$\(", value)):
            return False
        return not _may_be_meant_to_run(value)

    def _rest_of_setting(self, place: Place) -> Span | None:
        """Finds a value with spaces and no quotes of its own, as in `-e "PASSWORD=a b"` or YAML."""
        end = self._end_of_setting(place)
        if end is None:
            return None
        value = self._text[place.start : end]
        is_words = " " in value and re.fullmatch(rf"\w(?:{_INERT}|[ ,])*+", value)
        if not is_words or reads_as_command(value):
            return None
        is_credential = self._holds_credential(place, place.start, end, is_quoted=True)
        return (place.start, end) if is_credential else None

    def _end_of_setting(self, place: Place) -> int | None:
        """Returns where a setting's value ends, or None unless it may be hidden past a space."""
        if place.separator == "=" and _BEFORE_QUOTED_SETTING.search(place.before):
            # The value ends with the string that holds the whole setting.
            region = self._quoting.region_at(place.start)
            if not region or region.end - place.start >= _LONGEST_SETTING:
                return None
            return region.end if self._quoting.is_inert_word(place.start, region.end) else None
        # A name with a first capital, as in `Password: see the wiki`, starts a line of prose.
        is_yaml = place.separator == ": " and place.starts_line and not place.name.istitle()
        # In code the later words could run, and only a password or passphrase has spaces.
        if is_yaml and self._use == "data" and "pass" in place.name.lower():
            line = _REST_OF_LINE.match(self._text, place.start)
            return line.end() if line else None
        return None

    def _bare(self, place: Place) -> Span | None:
        """Returns the part of an unquoted value to hide, if any."""
        start = place.start
        if start < self._long_word_end or start >= len(self._text):
            return None
        if self._text[start] in "\"'`":
            return None  # this quote opens no value that `_value_at` could read
        inert_end = self._inert_end(start, len(self._text))
        if inert_end - start > _LONGEST_WORD:
            # Later places within this word are skipped, or each would scan the word again.
            self._long_word_end = inert_end
        word = _BARE.match(self._text, start, inert_end + _READ_AHEAD)
        if not word:
            return None
        end = self._end_of_bare(place, inert_end, word.end())
        if end is None:
            return None
        is_sentence = place.form in ("phrase", "next_word") or place.name.istitle()
        if is_sentence and self._text[end - 1] == ".":
            end -= 1  # the full stop belongs to the sentence
        is_variable = self._text[start] == "$" and self._use == "code"
        if is_variable or not self._holds_credential(place, start, end, is_quoted=False):
            return None
        return start, end

    def _end_of_bare(self, place: Place, inert_end: int, word_end: int) -> int | None:
        """Returns where an unquoted value ends, or None if it cannot be hidden whole.

        `inert_end` is where its inert characters end, and `word_end` is where the whole word ends.
        In `TOKEN=abc;make` the value ends at `inert_end`, since a command follows. A generated key
        with a `;` or a `(` in it runs on towards `word_end`, and is hidden only if none of it could
        run.
        """
        text = self._text
        start = place.start
        is_whole_line = text[word_end : word_end + 1] in ("", "\n") and place.starts_line
        # In a URL's `token=abc&page=2` the value ends at the `&`. In an environment variable, or on
        # a line of its own, `&page=2` may be more of the key.
        is_parameter = not place.name.isupper() or place.before.endswith(("?", "&"))
        if is_parameter and not is_whole_line and _NEXT_PARAMETER.match(text, inert_end):
            return inert_end
        has_clear_end = inert_end > start and _AFTER_VALUE.match(text, inert_end)
        # A `)` or `&` that ends a line such as `KEY=abc)` may be the key's last character.
        if has_clear_end and not (is_whole_line and text[inert_end:word_end] in (")", "&")):
            return inert_end
        # The value is the whole word, less any punctuation of the code or the sentence around it.
        word = text[start:word_end].rstrip(";,")
        if not is_whole_line and "(" not in word:
            word = word.rstrip(").")
        # `get_token()` is code, but a line such as `KEY=x(9fQ2mZ7p` has a key that starts alike.
        is_setting = is_whole_line and place.separator == "=" and place.name.isupper()
        is_code = _CALL.match(word) and not (is_setting and looks_generated(word))
        if word and not is_code and self._can_hide_word(start, start + len(word)):
            return start + len(word)
        return inert_end if has_clear_end else None

    def _can_hide_word(self, start: int, end: int) -> bool:
        """Returns whether a mask over this unquoted word would hide nothing that could run."""
        if self._inert_end(start, end) == end:
            return True
        if self._use == "prose":
            return end - start <= _LONGEST_WORD
        # Any space after the word is kept, since `&rm` reads as a command only if arguments follow.
        following = " " if self._text[end : end + 1] == " " else ""
        if _may_be_meant_to_run(self._text[start:end] + following):
            return False
        # In code, the word must also lie in a string or the like, which nothing expands or runs.
        return self._use == "data" or self._quoting.is_inert_word(start, end)

    def _inert_end(self, start: int, end: int) -> int:
        """Returns where the run of inert characters from `start` ends, at `end` at the latest."""
        word = _INERT_WORD.match(self._text, start, end)
        return word.end() if word else start

    def _holds_credential(self, place: Place, start: int, end: int, *, is_quoted: bool) -> bool:
        ends_line = self._text[end : end + 1] in ("", "\r", "\n")
        value = self._text[start:end]
        return place.holds_credential(value, is_quoted=is_quoted, ends_line=ends_line)


def _may_be_meant_to_run(word: str) -> bool:
    """Returns whether a word is very long, has a template such as `{{`, or looks like a command."""
    if len(word) > _LONGEST_WORD or re.search(r"\{\{|[$#]\{", word):
        return True
    return reads_as_command(word) or bool(_ESCAPES_OR_REDIRECTS.search(word))
