"""Finds the places in a text where a credential may start: after a name, a flag or a phrase.

`credential_spans.py` then finds where the value at each place ends, and asks the place whether that
value is a credential. The same word can be one after `PASSWORD=`, and not after "the password is".

`masking.py` hides what is found. Of the two tests of a value, `looks_random` accepts any mix of
letters and digits such as `hunter2`, and the stricter `looks_generated` needs one like
`Zq8nR3wTy1`.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from sayso.domain.credentials import (
    is_doubtful_name,
    is_public,
    is_secret_name,
    looks_generated,
    looks_random,
    snake_case,
)

_Form = Literal["assigned", "option", "next_word", "phrase"]
"""How a value is introduced: `TOKEN=x`, `mysql -px`, `setenv TOKEN x`, or "the token is x"."""

# More than a passphrase has. A longer text is one that a reviewer needs to read.
_MOST_WORDS = 12

# A name and what leads to its value, as in `TOKEN=`, `"token": `, `token: str = `, `<token>`,
# `("token", `, `TOKEN --body ` or `Authorization: Bearer `. The groups are the name, the separator,
# and any scheme such as `Bearer`.
_NAME = re.compile(
    r"""(?<![\w/-])([\w-]{2,60}+)"""
    r"""(\\?["']?\]?(?:(?:: ?(?:str|string))? {1,20}(?:=>|:=|=) {0,20}+|=> ?|= ?(?=["'])|="""
    r"""| ?: {0,20}|>)(?!=)|["'], ?(?=["'])| (?:--body|--value|-b) | )"""
    r"""((?:\\?["'])?(?:[Bb]earer|Basic|[Tt]oken|ApiKey|Bot) )?"""
)
# Matches where a program's name can stand: at the start, or after a separator, `sudo` or `exec x`.
_IN_COMMAND = r"""(?<=^|[;&|(\n"'] *|sudo |exec \S{1,80} )"""
# The options with which well-known programs take a password, such as `curl -u kim:` or `mysql -p`.
_OPTION = regex.compile(
    "|".join(
        [
            r"""\bcurl\b[^\n;|&]{0,300}? (?:-u|--user) ?["']?[\w.@-]*+:""",
            rf"\b(?=m){_IN_COMMAND}(?:mysql\w*+|mariadb) (?:[^\n;|&]{{0,300}}? )?-p",
            r"\b(?:sshpass|(?:docker|podman|az) login|mongosh) (?:[^\n;|&]{0,100}? )??-p ?",
            r"\bredis-cli (?:[^\n;|&]{0,100}? )?-a ",
            r"""\b(?i:identified by) (?=["'])""",
        ]
    )
)
# A name and a value as two keys, as in Kubernetes: `name: DB_PASSWORD`, then `value: ...`.
_PAIR = regex.compile(r"""name"?: ?"?([\w-]{3,60})"?,?\s{0,40}"?value"?: ?""", regex.IGNORECASE)
# The start of a sentence that gives a credential, such as "the password for staging is".
_PHRASE = regex.compile(
    r"\b(pass(?:word|phrase|code)|pwd?|pin|token|secret|(?:api|access|secret|private|licen[cs]e"
    r"|signing|encryption|recovery|master|new|your) key)\b\**+"
    r"(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}+){1,4}?)??"
    r"(?:(?: (?:is|was|will be|has been|to))(?: now| still)?(?: (?:set|reset|changed) to)?:?"
    r"|:\**+| [-\N{EN DASH}\N{EM DASH}=]|(?<= key))(?: {1,4}+|(?<=:)\n{1,2}+ {0,8}+)",
    regex.IGNORECASE,
)
# Code that stands where a value would, such as `None` or `settings.password`.
_EXPRESSION = re.compile(
    r"(?i:null|none|true|false|default)|[A-Za-z_][a-z0-9_]{0,20}(\.[a-z_][a-z0-9_]{0,30})+"
)
# A name in code, such as `db_password`, `self.token` or `newPassword2`.
_IDENTIFIER = re.compile(r"[\w.]*[._]\w+|([A-Z]{0,4}[a-z]{2,}[0-9]{0,2}+)++")
# A gap for a value, such as `<your key>`, `%s` or `${token}`.
_PLACEHOLDER = re.compile(
    r"<[\w -]+>|((%(\(\w+\))?[sr]|\{\w*\}):?)+|\$[a-z_]+|\$\{\w+\}|\W{1,5}|.*: ?"
)
_DATE_OR_ADDRESS = re.compile(r"[0-9]{4}-[0-9]{2}-.*|[\w.+-]+@[\w-]+\.[a-z.]+|\w+://.*")
# These two match the text just before a name. The first finds a call of a shell, such as `bash `,
# and the second finds what sets a variable, such as `setenv `, `ENV ` or `setdefault("`.
_IN_CALL_OF_SHELL = re.compile(r"""\b(ba|z)?sh [^\n;'"]*"?\Z""")
_SETS_A_VARIABLE = re.compile(r"(\b(set|setx|setenv|ENV|config) [\w.]*|(env|default)\(.)\Z")
_NAME_OF_PASSWORD = re.compile(r"(?i)(pass(word|wd|phrase|code)?|pwd?|pin)$")


@dataclass(frozen=True)
class Place:
    """A place is where a value starts that may be a credential, with the reason to think so."""

    start: int
    name: str
    form: _Form
    separator: str = ""
    before: str = ""
    """The few characters before its name."""
    has_scheme: bool = False
    """Whether a word such as `Bearer` stands between its name and its value."""
    is_argument_of_shell: bool = False
    """Whether a shell could take the value for the name of a script."""

    @property
    def starts_line(self) -> bool:
        return bool(re.search(r"(^|(?<!\\)\n)[ \t]*(- |export )?\Z", self.before))

    def holds_credential(self, value: str, *, is_quoted: bool, ends_line: bool) -> bool:
        """Returns whether the value that was found here is a credential.

        Placeholders, code and long texts never are. For other values, the more weakly the place
        points to a credential, the more random the value must look.
        """
        if "/.." in value or is_public(self.name, value) or _PLACEHOLDER.fullmatch(value):
            return False
        if value.count(" ") >= _MOST_WORDS:
            return False
        if not is_quoted and _EXPRESSION.fullmatch(value):
            return False
        if value.isalpha() and self.is_argument_of_shell:
            return False
        if self.form == "option":
            return True
        if self.form == "phrase":
            return self._is_credential_in_sentence(value, is_quoted=is_quoted)
        if not is_secret_name(self.name):
            is_password = self.name.endswith("_PASS") and self.form == "assigned"
            return looks_generated(value) or (is_password and len(value) >= 6 and "/" not in value)
        if self.form == "next_word":
            return self._is_next_word(value, is_quoted=is_quoted)
        if not is_quoted and " =" in self.separator and _IDENTIFIER.fullmatch(value):
            return looks_generated(value)
        return looks_random(value) or self._is_password(value, is_quoted, ends_line)

    def _is_credential_in_sentence(self, value: str, *, is_quoted: bool) -> bool:
        """Returns whether what follows "the password is" is not just the rest of the sentence."""
        if _DATE_OR_ADDRESS.fullmatch(value):
            return False
        if not _NAME_OF_PASSWORD.search(self.name):
            is_long = len(value) >= 16 and not _IDENTIFIER.fullmatch(value)
            return looks_generated(value) or (is_long and looks_random(value))
        # A PIN such as `4821`, or a passphrase such as `correct-horse-battery-staple`.
        if is_quoted or re.fullmatch(r"[0-9]{4,}|[a-z]+(-[a-z]+){3,}", value):
            return True
        is_mixed = re.search("[A-Za-z]", value) and re.search(r"[0-9]|\w[!@#$%^&*]+\w", value)
        return len(value) >= 6 and bool(is_mixed or looks_generated(value))

    def _is_next_word(self, value: str, *, is_quoted: bool) -> bool:
        """Returns whether a value is a credential, where no `=` or `:` ties it to its name."""
        if looks_generated(value):
            return True
        is_stated = is_quoted or (
            looks_random(value) and self._is_credential_in_sentence(value, is_quoted=False)
        )
        is_password = _NAME_OF_PASSWORD.search(self.name) and self.name.lower() != "pass"
        if is_stated and is_password and self.separator == " ":
            return True
        is_set = _SETS_A_VARIABLE.search(self.before)
        is_setting = "_" in self.name or self.name.isupper() or self.name == "requirepass"
        if is_set and is_setting:
            return looks_random(value) or (len(value) >= 6 and "/" not in value and value[0] != "-")
        return is_setting and looks_random(value) and not _IDENTIFIER.fullmatch(value)

    def _is_password(self, value: str, is_quoted: bool, ends_line: bool) -> bool:
        """Returns whether a value that does not look random is a password all the same.

        In `PASSWORD=swordfish` it is. A value that may be a path, an option or a variable is not.
        """
        if is_quoted and _NAME_OF_PASSWORD.search(self.name):
            return not value.startswith(("/", "./", "~/"))
        if snake_case(self.name) == "secret":
            return is_quoted and not re.fullmatch(r"[\w./:-]+", value)
        if is_quoted:
            return not re.fullmatch(r"[\w.~:-]*/[\w./-]*", value)
        if "/" in value or value[0] in "-.~*=":
            return False
        if self.has_scheme:
            return True
        # The bare value of a function's argument is a variable.
        is_argument = re.search(r"(\(|, |\b(?i:set) )\Z", self.before)
        if self.separator in ("=", " ") and not is_argument:
            return True
        return self.separator == ": " and len(value) >= 6 and self.starts_line and ends_line


def places_in(text: str) -> list[Place]:
    """Returns the places in the order of the text."""
    places = list(_after_names(text))
    for option in _OPTION.finditer(text):
        places.append(Place(option.end(), name="", form="option"))
    for phrase in _PHRASE.finditer(text):
        is_argument = bool(_IN_CALL_OF_SHELL.search(_before(text, phrase.start())))
        places.append(Place(phrase.end(), phrase[1], "phrase", is_argument_of_shell=is_argument))
    for pair in _PAIR.finditer(text):
        if is_secret_name(pair[1]):
            places.append(Place(pair.end(), pair[1], "option"))
    return sorted(places, key=lambda place: place.start)


def _after_names(text: str) -> Iterator[Place]:
    """Yields the place after each name that suggests a credential, such as `API_KEY=`."""
    position = 0
    while True:
        named = _NAME.search(text, position)
        if not named:
            return
        position = named.end(2)  # a scheme such as `token` may itself be the next name
        name, separator, scheme = named.groups()
        # Options such as `--no-password` and `--from-secret` are not followed by a credential.
        if name.startswith(("--no-", "--from-")):
            continue
        if not (is_secret_name(name) or is_doubtful_name(name)):
            continue
        is_next_word = separator.strip(" \"'") in ("", ">", ",") and name[0] != "-"
        before = _before(text, named.start())
        form: _Form = "next_word" if is_next_word else "assigned"
        is_own_word = separator.endswith(" ") and not name.startswith("-")
        is_argument = is_own_word and bool(_IN_CALL_OF_SHELL.search(before))
        yield Place(
            start=named.end(),
            name=name,
            form=form,
            separator=separator,
            before=before,
            has_scheme=bool(scheme),
            is_argument_of_shell=is_argument,
        )


def _before(text: str, position: int) -> str:
    """Returns the few characters before a position, which show how a name there is used."""
    return text[max(0, position - 40) : position]
