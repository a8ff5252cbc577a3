"""Keeps credentials off cards, out of outcomes and errors, and out of Sayso's own tables.

This file walks a JSON value, and masks a whole part of it when the part's key or its schema says
that it is a credential. `credential_spans.py` finds the credentials within any other text.

A mask must never hide something that could run, since a reviewer would approve it unseen. So a
command is left showing, even under a key such as `password`.
"""

import re
from collections.abc import Iterable
from itertools import islice

from sayso.domain.credential_spans import Use, spans_in
from sayso.domain.credentials import (
    is_doubtful_name,
    is_public,
    is_secret_name,
    looks_generated,
    looks_random,
    snake_case,
)
from sayso.domain.quoting import Quoting, reads_as_command
from sayso.domain.schemas import Schema, branches, resolve
from sayso.domain.values import Json, JsonObject, to_json, to_text

MASK = "••••••"
_MARKED = "(marked)"
"""This takes the place of a value's name when its schema marks it as secret."""
_SHORTEST_IN_PROSE = 6  # anything shorter turns up inside ordinary words and amounts
# These bound the time that masking takes, however many credentials a payload has.
_MOST_CANDIDATES = 10_000  # the hidden values that `Masker.prose` considers
_MOST_IN_PROSE = 1000  # of those, the ones that it searches the text for
_MOST_REPEATS = 100  # the hidden values that `Masker.repeats` searches for
_MOST_WORDS_IN_COMMAND = 99  # a longer list is not read as a command line
_END_READ = 100  # how many characters are read at the end of a key or a path

# Keys that stay visible even inside a secret object, such as `username` in `credentials`.
_NAMES_SOMETHING = re.compile(
    r"(^|_)(name|id|arn|user|username|email|host|url|path|file|type|region|namespace|action)$"
)
# The key that holds the name in a pair such as `{"name": "DB_PASSWORD", "value": ...}`.
_NAME_OF_PAIR = re.compile(r"(^|_)(name|key|variable|var|header|setting|field)$")
# A command substitution, or a separator and then a command: `$(ls)`, `&&`, `|sh` or `; rm x`.
_COULD_RUN = re.compile(
    r"\$\(|`.+`|[<>]\(|&&|\|\||\|(ba|z)?sh\b|[;|&] +[\w./-]+(?![\w./=-])"
    r"|[;|&\n][A-Za-z./][\w./-]{0,100} +\S|[;|][a-z]{2,20}$"
)
# `_data_keys` uses these five to recognise a call that writes a file or sends a message.
_NAME_OF_PATH = re.compile(r"(^|_)(path|file|filename|file_name)$")
_DATA_FILE = re.compile(
    r"(\.(py|jsx?|tsx?|json|ya?ml|toml|ini|cfg|conf|properties|xml|md|txt|env)|\.env\.\w+)$"
)
_NAME_OF_CONTENT = re.compile(r"(^|_)(contents?|text|(old|new)_(str|string))$")
_NAME_OF_MESSAGE = re.compile(r"(^|_)(body|message|subject|comment|note|asked|said|told)$")
_NAMES_OF_RECIPIENT = {"to", "recipient", "recipients", "channel"}
# The keys that were masked in Sayso's first database format. See `masked_text`.
_KEY_OF_FORMAT_0001 = re.compile(
    r"pass(word|wd|phrase)|secrets?($|_)|credential|(api|access|private|signing)_?key"
    r"|token$|(^|_)(pwd|authorization|cookie|cvv|cvc)$"
)


class Masker:
    """Masks JSON values, and remembers what it hid, so that later copies can be masked too."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.hidden = set(known)

    def value(self, value: Json, schema: Schema | None = None) -> Json:
        """Returns the value masked. Its JSON Schema can mark any part as secret, or as not."""
        root = schema or {}
        return self._walk(value, name="", is_secret=False, use="code", spec=root, root=root)

    def prose(self, text: str, use: Use = "data") -> str:
        """Masks a text that is read and never run, so every copy of a hidden value is masked."""
        candidates = islice(self.hidden, _MOST_CANDIDATES)
        known = [secret for secret in candidates if _SHORTEST_IN_PROSE <= len(secret) <= len(text)]
        for secret in sorted(known, key=len, reverse=True)[:_MOST_IN_PROSE]:
            text = text.replace(secret, MASK)
        return self._mask_spans(text, use)

    def repeats(self, value: Json) -> Json:
        """Masks further copies of the hidden values that cannot be a word or a command."""
        secrets = [
            secret
            for secret in self.hidden
            if re.fullmatch(r"[\w!@#%+=-]{8,200}", secret) and looks_generated(secret)
        ]
        if not secrets:
            return value
        longest_first = sorted(secrets, key=len, reverse=True)
        return _mask_copies(value, longest_first[:_MOST_REPEATS])

    def _walk(
        self, value: Json, name: str, is_secret: bool, use: Use, spec: Schema, root: Schema
    ) -> Json:
        """Masks a value, given its key, what is known of it, and its part of the `root` schema.

        `is_secret` says that the value is under a credential's key. `use` says whether its text may
        be run ("code") or is not meant to be ("data").
        """
        specs = [spec, *branches(spec, root)] if spec else []
        is_marked_secret = _secret_mark(specs)
        if is_marked_secret is False:
            return value
        if is_marked_secret:
            name = _MARKED
            is_secret = True

        if isinstance(value, dict):
            return self._object(value, is_secret, specs, root)
        if isinstance(value, list):
            item_spec = resolve(_subschema(specs, "items"), root)
            return self._list(value, name, is_secret, use, item_spec, root)
        if isinstance(value, str):
            return self._text(value, name, is_secret, use)
        if is_secret and not isinstance(value, bool | None):
            return MASK
        return value

    def _list(
        self, items: list[Json], name: str, is_secret: bool, use: Use, spec: Schema, root: Schema
    ) -> list[Json]:
        """Masks a list. `spec` is the schema of each item, and the rest is as in `_walk`."""
        masked = []
        previous = None
        for item in self._as_command(items):
            is_secret_item = is_secret or _follows_name(previous, item)
            masked.append(self._walk(item, name, is_secret_item, use, spec, root))
            previous = item
        return masked

    def _object(
        self, value: JsonObject, is_secret: bool, specs: list[Schema], root: Schema
    ) -> JsonObject:
        secret_keys = _secret_keys(value, inside_secret=is_secret)
        data_keys = _data_keys(value)
        masked = {}
        for key, part in value.items():
            use: Use = "data" if key in data_keys else "code"
            spec = resolve(_subschema(specs, "properties").get(key), root)
            if not spec:
                spec = resolve(_subschema(specs, "additionalProperties"), root)
            masked[key] = self._walk(part, key, key in secret_keys, use, spec, root)
        return masked

    def _text(self, text: str, name: str, is_secret: bool, use: Use) -> str:
        """Masks a secret text up to any command in it. In other text, masks each credential."""
        if is_secret and (name == _MARKED or not is_public(name, text)):
            end = _end_of_secret(text)
            secret = text[:end]
            self.hidden.add(secret)
            command = self._mask_spans(text[end:], "code")
            return (MASK + command) if secret else command
        # Under a key such as `access_key_id`, this is the half of an AWS key that is not secret.
        is_aws_id = text.startswith("AKIA") and text.isalnum() and snake_case(name).endswith("_id")
        if is_aws_id:
            return text
        return self._mask_spans(text, use)

    def _as_command(self, words: list[Json]) -> list[Json]:
        """Masks a list such as `["mysql", "-phunter2"]` as one line. Other lists are unchanged."""
        if not 1 < len(words) <= _MOST_WORDS_IN_COMMAND:
            return words
        if not all(isinstance(word, str) and " " not in word for word in words):
            return words
        if not any(word.startswith("-") for word in words):
            return words
        line = " ".join(words)
        # No shell reads these words, unless they name one.
        use: Use = "code" if Quoting(line).has_evaluator else "data"
        masked = self._mask_spans(line, use).split(" ")
        return masked if len(masked) == len(words) else words

    def _mask_spans(self, text: str, use: Use) -> str:
        """Masks the credentials within a text."""
        parts = []
        position = 0
        for start, end in sorted(spans_in(text, use)):
            if start >= position:
                parts += [text[position:start], MASK]
            secret = text[start:end]
            # An ordinary word is not remembered, or its every use in prose would be masked.
            if not secret.isalpha() or looks_random(secret):
                self.hidden.add(secret)
            position = max(position, end)
        return "".join(parts) + text[position:]


def mask(value: Json, schema: Schema | None = None) -> Json:
    """Returns a copy of the value with each credential replaced by `MASK`."""
    return Masker().value(value, schema)


def has_mask(value: object) -> bool:
    """Returns whether any part of a JSON value may have been masked."""
    return MASK in to_text(value)


def redact(text: str, known: Iterable[str] = ()) -> str:
    """Hides the `known` secrets, and anything shaped like one, in a note, error or outcome."""
    return Masker(known).prose(text, "prose")


def masked_text(value: object) -> str:
    """Returns a question or an action's name as text. If it is an object, secret keys are masked.

    That must be done first, since the keys are lost once the object is text. The result goes into
    stored fingerprints, so it must stay as it was in Sayso's first database format, 0001. A
    `Masker` later masks it in full.
    """
    return to_text(_mask_by_keys_of_format_0001(to_json(value)))


def _mask_by_keys_of_format_0001(value: Json) -> Json:
    if isinstance(value, list):
        return [_mask_by_keys_of_format_0001(item) for item in value]
    if not isinstance(value, dict):
        return value
    masked = {}
    for key, part in value.items():
        if _KEY_OF_FORMAT_0001.search(snake_case(key)) and not isinstance(part, bool | None):
            masked[key] = MASK
        else:
            masked[key] = _mask_by_keys_of_format_0001(part)
    return masked


def _mask_copies(value: Json, secrets: list[str]) -> Json:
    if isinstance(value, dict):
        return {key: _mask_copies(part, secrets) for key, part in value.items()}
    if isinstance(value, list):
        return [_mask_copies(item, secrets) for item in value]
    if isinstance(value, str):
        for secret in secrets:
            value = value.replace(secret, MASK)
    return value


def _subschema(specs: list[Schema], keyword: str) -> Schema:
    """Returns the keyword's object from the first of the schemas that has one."""
    for spec in specs:
        subschema = spec.get(keyword)
        if isinstance(subschema, dict):
            return subschema
    return {}


def _secret_mark(specs: list[Schema]) -> bool | None:
    """Returns whether the schemas mark their value as secret, or None if none of them says."""
    for spec in specs:
        if isinstance(spec.get("secret"), bool):
            return bool(spec["secret"])
        if spec.get("writeOnly") is True or spec.get("format") == "password":
            return True
    return None


def _snake_case_keys(value: JsonObject) -> dict[str, str]:
    """Maps each key to the form in which patterns are matched: `apiKey` to `api_key`."""
    return {key: snake_case(key[-_END_READ:]) for key in value}


def _secret_keys(value: JsonObject, *, inside_secret: bool) -> set[str]:
    """Returns the keys of an object whose values are credentials."""
    snake_keys = _snake_case_keys(value)
    if inside_secret:
        return {key for key in value if not _NAMES_SOMETHING.search(snake_keys[key])}
    is_pair = any(_names_a_secret(snake_keys[key], part) for key, part in value.items())
    return {
        key
        for key, part in value.items()
        if is_secret_name(key)
        or (is_pair and snake_keys[key].endswith("value"))
        or (isinstance(part, str) and is_doubtful_name(key) and looks_generated(part))
    }


def _names_a_secret(key: str, part: Json) -> bool:
    """Returns True for the name in a pair such as `{"name": "DB_PASSWORD", "value": ...}`."""
    if not _NAME_OF_PAIR.search(key) or not isinstance(part, str):
        return False
    return (is_secret_name(part) and " " not in part) or key.startswith("secret_")


def _data_keys(value: JsonObject) -> set[str]:
    """Returns the keys whose text is a message, or goes into a file that is not a script."""
    snake_keys = _snake_case_keys(value)
    contents = {key for key in value if _NAME_OF_CONTENT.search(snake_keys[key])}
    paths = [part for key, part in value.items() if _NAME_OF_PATH.search(snake_keys[key])]
    if paths:
        return contents if all(map(_is_data_file, paths)) else set()
    messages = {key for key in value if _NAME_OF_MESSAGE.search(snake_keys[key])}
    has_recipient = not _NAMES_OF_RECIPIENT.isdisjoint(value)
    return (messages | contents) if has_recipient else messages


def _is_data_file(path: Json) -> bool:
    return isinstance(path, str) and bool(_DATA_FILE.search(path[-_END_READ:]))


def _end_of_secret(value: str) -> int:
    """Returns where a command starts in a value that has a credential's name, or else its end."""
    command = _COULD_RUN.search(value)
    if not command:
        return len(value)
    # A generated key can have `$(` or `&&` by chance.
    is_one_word = re.fullmatch(r"[\w!@#$%^&*()=+-]{16,200}", value)
    rest = value[command.start() :]
    is_unclosed = rest.startswith("$(") and ")" not in rest and "&&" not in rest
    is_by_chance = is_one_word and (is_unclosed or not reads_as_command(rest))
    return len(value) if is_by_chance else command.start()


def _follows_name(before: Json, item: Json) -> bool:
    """Returns whether a list's item is the value of the one before, as in a header's pair."""
    if not (isinstance(before, str) and isinstance(item, str) and is_secret_name(before)):
        return False
    is_option = before.startswith("--") and not before.startswith(("--no-", "--from-"))
    return looks_random(item) or (is_option and " " in item and " " not in before)
