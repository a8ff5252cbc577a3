"""Finds the places in a text where a credential may start: after a name, a flag or a phrase.

`credential_spans.py` then finds where the value at each place ends, and asks the place whether that
value is a credential. The same word can be one after `PASSWORD=`, and not after "the password is".

`masking.py` hides what is found. The tests here are rules of thumb that weigh two mistakes: a
credential that is shown on a card, and ordinary text that is hidden from a reviewer.

They build on these tests from `credentials.py`:

- A secret name, such as `password`, points to a credential. A doubtful name, such as `MAPS_KEY`,
  may just as well hold something else.
- `looks_random` accepts any mix of letters and digits, such as `hunter2`. The stricter
  `looks_generated` needs a value like `Zq8nR3wTy1`.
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
"""How a value is introduced.

- "assigned": `TOKEN=x`, `token: x` or `--token x`.
- "option": `mysql -px`, or another spot that is only ever for a credential.
- "next_word": `setenv TOKEN x`, `<token>x` or `("token", "x")`, with no `=` or `:`.
- "phrase": "the token is x".
"""

# More than a passphrase has. A longer text is one that a reviewer needs to read.
_MOST_WORDS = 12
# In characters. Where the evidence is weak, a shorter value is not taken for a password.
_SHORTEST_PASSWORD = 6
# In characters. In a sentence, a token or a key that only looks random must be this long.
_SHORTEST_KEY = 16

# What closes a name that is in quotes or brackets, such as the `"]` of `env["TOKEN"]`.
_END_OF_NAME = r"""\\?["']?\]?"""
# ` = `, ` := ` or ` => `, after any type, as in `token: str = `.
_SPACED_EQUALS = r"(?:: ?(?:str|string))? {1,20}(?:=>|:=|=) {0,20}+"
# `=>`, `=`, `:`, or the `>` of `<token>`. A space after `=` is taken only if a quote follows, since
# `TOKEN= make` leaves the token empty and runs `make`.
_OTHER_SIGN = r"""=> ?|= ?(?=["'])|=| ?: {0,20}|>"""
_SEPARATOR = "|".join(
    [
        rf"{_END_OF_NAME}(?:{_SPACED_EQUALS}|{_OTHER_SIGN})(?!=)",  # but not `==`
        r"""["'], ?(?=["'])""",  # as in `("token", "x")`
        r" (?:--body|--value|-b) ",  # as in `gh secret set TOKEN --body x`
        r" ",
    ]
)
# The word before the credential in an HTTP header, as in `Authorization: Bearer x`.
_SCHEME = r"""(?:\\?["'])?(?:[Bb]earer|Basic|[Tt]oken|ApiKey|Bot) """
# Any name, and what leads to its value. The groups are the name, the separator and any scheme.
_NAME = re.compile(rf"(?<![\w/-])([\w-]{{2,60}}+)({_SEPARATOR})({_SCHEME})?")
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
# The noun of a sentence that gives a credential, as a group, and then any `**` of bold text.
_NOUN = (
    r"\b(pass(?:word|phrase|code)|pwd?|pin|token|secret|(?:api|access|secret|private|licen[cs]e"
    r"|signing|encryption|recovery|master|new|your) key)\b\**+"
)
# A few words after the noun, such as "for staging", or none.
_WHAT_IT_IS_FOR = r"(?: (?:for|of|on|to)(?: [\w@.'-]{1,40}+){1,4}?)??"
# A verb such as "is" or "was reset to".
_VERB = r"(?: (?:is|was|will be|has been|to))(?: now| still)?(?: (?:set|reset|changed) to)?:?"
# What stands in place of a verb: a colon, a dash, `=` or, after "key", nothing.
_IN_PLACE_OF_VERB = r":\**+| [-\N{EN DASH}\N{EM DASH}=]|(?<= key)"
# A few spaces or, after a colon, the move to a new line.
_GAP_BEFORE_VALUE = r"(?: {1,4}+|(?<=:)\n{1,2}+ {0,8}+)"
# The start of a sentence that gives a credential, such as "the password for staging is".
_PHRASE = regex.compile(
    rf"{_NOUN}{_WHAT_IT_IS_FOR}(?:{_VERB}|{_IN_PLACE_OF_VERB}){_GAP_BEFORE_VALUE}", regex.IGNORECASE
)
# Code that stands where a value would, such as `None` or `settings.password`.
_EXPRESSION = re.compile(
    r"(?i:null|none|true|false|default)|[A-Za-z_][a-z0-9_]{0,20}(\.[a-z_][a-z0-9_]{0,30})+"
)
# A name in code, such as `db_password`, `self.token` or `newPassword2`.
_IDENTIFIER = re.compile(r"[\w.]*[._]\w+|([A-Z]{0,4}[a-z]{2,}[0-9]{0,2}+)++")
# A gap for a value, such as `<your key>`, `%s` or `${token}`. It also matches a little punctuation
# such as `***`, and a prompt that ends in a colon.
_PLACEHOLDER = re.compile(
    r"<[\w -]+>|((%(\(\w+\))?[sr]|\{\w*\}):?)+|\$[a-z_]+|\$\{\w+\}|\W{1,5}|.*: ?"
)
# A date, an email address or a URL.
_DATE_OR_ADDRESS = re.compile(r"[0-9]{4}-[0-9]{2}-.*|[\w.+-]+@[\w-]+\.[a-z.]+|\w+://.*")
# Matches the text just before a name, if that is a call of a shell, such as `bash `.
_IN_CALL_OF_SHELL = re.compile(r"""\b(ba|z)?sh [^\n;'"]*"?\Z""")
# Matches the text just before a name, if that sets a variable: `setenv `, `ENV ` or `setdefault("`.
_SETS_A_VARIABLE = re.compile(r"(\b(set|setx|setenv|ENV|config) [\w.]*|(env|default)\(.)\Z")
# People choose passwords and PINs, so unlike tokens and keys these need not look random.
_NAME_OF_PASSWORD = re.compile(r"(?i)(pass(word|wd|phrase|code)?|pwd?|pin)$")


@dataclass(frozen=True)
class Place:
    """A place is where a value starts that may be a credential, with the reason to think so."""

    start: int
    """The index in the text at which the value starts, or its opening quote does."""
    name: str
    """What the text calls the value, such as `API_KEY`. It is "" after an option such as `-p`."""
    form: _Form
    separator: str = ""
    """What stands between the name and the value, spaces included, such as "=" or ": "."""
    before: str = ""
    """The few characters before its name."""
    has_scheme: bool = False
    """Whether a word such as `Bearer` stands between its name and its value."""
    is_argument_of_shell: bool = False
    """Whether the name follows `sh`, `bash` or `zsh`, which could run the value as a script."""

    @property
    def starts_line(self) -> bool:
        """Returns whether the name is first on its line, apart from YAML's `- ` or `export `.

        A line that a backslash joins to the one above does not count.
        """
        return bool(re.search(r"(^|(?<!\\)\n)[ \t]*(- |export )?\Z", self.before))

    def holds_credential(self, value: str, *, is_quoted: bool, ends_line: bool) -> bool:
        """Returns whether the value that was found here is a credential.

        Placeholders, code and long texts never are. For other values, the more weakly the place
        points to a credential, the more random the value must look. `value` comes without its
        quotes, and `ends_line` is whether nothing follows it on its line.
        """
        if self._is_ruled_out(value, is_quoted=is_quoted):
            return False
        if self.form == "option":
            return True
        if self.form == "phrase":
            return self._is_credential_in_sentence(value, is_quoted=is_quoted)
        if not is_secret_name(self.name):
            return self._is_credential_after_doubtful_name(value)
        if self.form == "next_word":
            return self._is_credential_as_next_word(value, is_quoted=is_quoted)
        # Spaces around `=` suggest code, where `password = new_password2` names a variable.
        if not is_quoted and " =" in self.separator and _IDENTIFIER.fullmatch(value):
            return looks_generated(value)
        if looks_random(value):
            return True
        return self._is_password(value, is_quoted=is_quoted, ends_line=ends_line)

    def _is_ruled_out(self, value: str, *, is_quoted: bool) -> bool:
        """Returns whether the value must be shown, however strongly the place suggests a secret."""
        climbs_a_path = "/.." in value
        if climbs_a_path or is_public(self.name, value) or _PLACEHOLDER.fullmatch(value):
            return True
        if value.count(" ") >= _MOST_WORDS:
            return True
        if not is_quoted and _EXPRESSION.fullmatch(value):
            return True
        return value.isalpha() and self.is_argument_of_shell  # it may be the name of a script

    def _is_credential_after_doubtful_name(self, value: str) -> bool:
        """Returns whether the value looks generated, or is a password as in `APP_PASS=letmein`."""
        if looks_generated(value):
            return True
        names_a_password = self.name.endswith("_PASS") and self.form == "assigned"
        return names_a_password and _may_be_password(value)

    def _is_credential_in_sentence(self, value: str, *, is_quoted: bool) -> bool:
        """Returns whether what follows "the password is" is not just the rest of the sentence."""
        if _DATE_OR_ADDRESS.fullmatch(value):
            return False
        if not _NAME_OF_PASSWORD.search(self.name):  # so it is a token, a key or a secret
            is_long = len(value) >= _SHORTEST_KEY and not _IDENTIFIER.fullmatch(value)
            return looks_generated(value) or (is_long and looks_random(value))
        is_pin = re.fullmatch(r"[0-9]{4,}", value)
        is_passphrase = re.fullmatch(r"[a-z]+(-[a-z]+){3,}", value)  # as in `red-fox-tin-cup`
        if is_quoted or is_pin or is_passphrase:
            return True
        # Letters with a digit, as in `hunter2`, or with a symbol inside, as in `p@ssword`.
        is_mixed = re.search("[A-Za-z]", value) and re.search(r"[0-9]|\w[!@#$%^&*]+\w", value)
        return len(value) >= _SHORTEST_PASSWORD and bool(is_mixed or looks_generated(value))

    def _is_credential_as_next_word(self, value: str, *, is_quoted: bool) -> bool:
        """Returns whether a value is a credential, where no `=` or `:` ties it to its name.

        Most such values are just the next word of a sentence, as in "password reset".
        """
        if looks_generated(value):
            return True
        # As in `password hunter2` or `password "x"`. The name "pass" is too common as a verb.
        stands_out = is_quoted or (
            looks_random(value) and self._is_credential_in_sentence(value, is_quoted=False)
        )
        names_a_password = _NAME_OF_PASSWORD.search(self.name) and self.name.lower() != "pass"
        if stands_out and names_a_password and self.separator == " ":
            return True
        # Otherwise the name must be a setting's, and no word of prose. `requirepass` is Redis's.
        names_a_setting = "_" in self.name or self.name.isupper() or self.name == "requirepass"
        if not names_a_setting:
            return False
        if _SETS_A_VARIABLE.search(self.before):  # as in `setenv DB_PASSWORD swordfish`
            return looks_random(value) or (_may_be_password(value) and not value.startswith("-"))
        return looks_random(value) and not _IDENTIFIER.fullmatch(value)

    def _is_password(self, value: str, *, is_quoted: bool, ends_line: bool) -> bool:
        """Returns whether a value that does not look random is a password all the same.

        In `PASSWORD=swordfish` it is. A value that may be a path, an option or a variable is not.
        """
        # A password may have a slash in it, so only the start of a path rules it out.
        if is_quoted and _NAME_OF_PASSWORD.search(self.name):
            return not value.startswith(("/", "./", "~/"))
        # `secret` alone often gives the name of a secret, as in `secret: "prod/db"`.
        if snake_case(self.name) == "secret":
            return is_quoted and not re.fullmatch(r"[\w./:-]+", value)
        # Under any other name, a relative path such as `"keys/prod.json"` is ruled out too.
        if is_quoted:
            return not re.fullmatch(r"[\w.~:-]*/[\w./-]*", value)
        if "/" in value or value[0] in "-.~*=":  # such as a path, an option or a glob
            return False
        if self.has_scheme:
            return True
        # In `login(password=pw)` and SQL's `SET password=pw`, the unquoted value is a variable.
        is_in_code = re.search(r"(\(|, |\b(?i:set) )\Z", self.before)
        if self.separator in ("=", " ") and not is_in_code:
            return True
        # Prose has colons too, so `password: swordfish` must be a whole line, as in YAML.
        is_whole_line = self.starts_line and ends_line
        return self.separator == ": " and len(value) >= _SHORTEST_PASSWORD and is_whole_line


def _may_be_password(value: str) -> bool:
    """Returns whether a value is long enough for a password, and is not a path."""
    return len(value) >= _SHORTEST_PASSWORD and "/" not in value


def places_in(text: str) -> list[Place]:
    """Returns every place in the text where a credential may start, in the order of the text."""
    places = list(_after_names(text))
    for option in _OPTION.finditer(text):
        places.append(Place(option.end(), name="", form="option"))
    for phrase in _PHRASE.finditer(text):
        is_argument = bool(_IN_CALL_OF_SHELL.search(_before(text, phrase.start())))
        places.append(Place(phrase.end(), phrase[1], "phrase", is_argument_of_shell=is_argument))
    for pair in _PAIR.finditer(text):
        if is_secret_name(pair[1]):
            # It is no option, but is as sure a sign as one, so its value gets the same test.
            places.append(Place(pair.end(), pair[1], "option"))
    return sorted(places, key=lambda place: place.start)


def _after_names(text: str) -> Iterator[Place]:
    """Yields the place after each name that suggests a credential, such as `API_KEY=`."""
    position = 0
    while True:
        named = _NAME.search(text, position)
        if not named:
            return
        # The search goes on after the separator, since a scheme such as `token` may be a name too.
        position = named.end(2)
        name, separator, scheme = named.groups()
        # Options such as `--no-password` and `--from-secret` are not followed by a credential.
        if name.startswith(("--no-", "--from-")):
            continue
        if not (is_secret_name(name) or is_doubtful_name(name)):
            continue
        # An option takes the next word as its value, so `--token x` counts as assigned.
        is_option = name.startswith("-")
        is_next_word = separator.strip(" \"'") in ("", ">", ",") and not is_option
        before = _before(text, named.start())
        form: _Form = "next_word" if is_next_word else "assigned"
        value_stands_alone = separator.endswith(" ") and not is_option
        is_argument = value_stands_alone and bool(_IN_CALL_OF_SHELL.search(before))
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
