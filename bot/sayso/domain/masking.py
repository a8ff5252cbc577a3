"""Keeps credentials off cards, out of outcomes and errors, and out of Sayso's own tables."""

import re
from collections.abc import Iterable
from itertools import islice
from typing import Any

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
from sayso.domain.values import to_json, to_text

MASK = "••••••"
_MARKED = "(marked)"

_NAMES_SOMETHING = re.compile(
    r"(^|_)(name|id|arn|user|username|email|host|url|path|file|type|region|namespace|action)$"
)
_NAME_OF_PAIR = re.compile(r"(^|_)(name|key|variable|var|header|setting|field)$")
# A command substitution, or a separator and then a command.
_COULD_RUN = re.compile(
    r"\$\(|`.+`|[<>]\(|&&|\|\||\|(ba|z)?sh\b|[;|&] +[\w./-]+(?![\w./=-])"
    r"|[;|&\n][A-Za-z./][\w./-]{0,100} +\S|[;|][a-z]{2,20}$"
)
_NAME_OF_PATH = re.compile(r"(^|_)(path|file|filename|file_name)$")
_DATA_FILE = re.compile(
    r"(\.(py|jsx?|tsx?|json|ya?ml|toml|ini|cfg|conf|properties|xml|md|txt|env)|\.env\.\w+)$"
)
_NAME_OF_CONTENT = re.compile(r"(^|_)(contents?|text|(old|new)_(str|string))$")
_NAME_OF_MESSAGE = re.compile(r"(^|_)(body|message|subject|comment|note|asked|said|told)$")
_NAMES_OF_RECIPIENT = {"to", "recipient", "recipients", "channel"}
_KEY_OF_FORMAT_0001 = re.compile(
    r"pass(word|wd|phrase)|secrets?($|_)|credential|(api|access|private|signing)_?key"
    r"|token$|(^|_)(pwd|authorization|cookie|cvv|cvc)$"
)


class Masker:
    """Masks JSON values, and keeps what it hid, so that text which quotes that can hide it too."""

    def __init__(self, known: Iterable[str] = ()) -> None:
        self.hidden = set(known)

    def value(self, value: Any, schema: Schema | None = None) -> Any:
        """Returns the value masked. Its JSON Schema can mark any part as secret, or as not."""
        return self._walk(value, "", False, "code", schema or {}, schema or {})

    def prose(self, text: str, use: Use = "data") -> str:
        """Masks a text that is read and never run, so every copy of a hidden value is masked."""
        # Anything shorter turns up inside ordinary words and amounts.
        known = [secret for secret in islice(self.hidden, 10_000) if 6 <= len(secret) <= len(text)]
        for secret in sorted(known, key=len, reverse=True)[:1000]:
            text = text.replace(secret, MASK)
        return self._within(text, use)

    def _walk(
        self, value: Any, name: str, secret: bool, use: Use, spec: Schema, root: Schema
    ) -> Any:
        specs = [spec, *branches(spec, root)] if spec else []
        marks = [mark for each in specs if (mark := _mark(each)) is not None]
        if marks and not marks[0]:
            return value
        if marks:
            name, secret = _MARKED, True

        def inner(keyword: str, key: str | None = None) -> Schema:
            found = (each.get(keyword) for each in specs if isinstance(each.get(keyword), dict))
            given: Any = next(found, {})
            return resolve(given if key is None else given.get(key), root)

        if isinstance(value, dict):
            secrets = _secret_keys(value, inside_secret=secret)
            data = _data_keys(value)
            return {
                key: self._walk(
                    part,
                    key,
                    key in secrets,
                    "data" if key in data else "code",
                    inner("properties", key) or inner("additionalProperties"),
                    root,
                )
                for key, part in value.items()
            }
        if isinstance(value, list):
            value = self._as_command(value)
            items = inner("items")
            return [
                self._walk(part, name, secret or _follows_name(before, part), use, items, root)
                for before, part in zip([None, *value], value, strict=False)
            ]
        if not isinstance(value, str):
            return MASK if secret and not isinstance(value, bool | None) else value
        if secret and (name == _MARKED or not is_public(name, value)):
            end = _end_of_secret(value)
            self.hidden.add(value[:end])
            return MASK * bool(end) + self._within(value[end:], "code")
        if value.startswith("AKIA") and value.isalnum() and snake_case(name).endswith("_id"):
            return value
        return self._within(value, use)

    def _as_command(self, words: list[Any]) -> list[Any]:
        """Masks a program's arguments as it would the line that they make."""
        is_command = 1 < len(words) < 100 and all(
            isinstance(w, str) and " " not in w for w in words
        )
        has_option = is_command and any(word.startswith("-") for word in words)
        if not has_option:
            return words
        line = " ".join(words)
        # No shell reads these words, unless they name one.
        masked = self._within(line, "code" if Quoting(line).has_evaluator else "data").split(" ")
        return masked if len(masked) == len(words) else words

    def _within(self, text: str, use: Use) -> str:
        parts = []
        position = 0
        for start, end in sorted(spans_in(text, use)):
            if start >= position:
                parts += [text[position:start], MASK]
            if not text[start:end].isalpha() or looks_random(text[start:end]):
                self.hidden.add(text[start:end])
            position = max(position, end)
        return "".join(parts) + text[position:]

    def repeats(self, value: Any) -> Any:
        """Masks further copies of the hidden values that cannot be a word or a command."""
        secrets = [s for s in self.hidden if re.fullmatch(r"[\w!@#%+=-]{8,200}", s)]
        secrets = sorted(filter(looks_generated, secrets), key=len, reverse=True)[:100]

        def replace(part: Any) -> Any:
            if isinstance(part, dict):
                return {key: replace(each) for key, each in part.items()}
            if isinstance(part, list):
                return list(map(replace, part))
            for secret in secrets if isinstance(part, str) else ():
                part = part.replace(secret, MASK)
            return part

        return replace(value) if secrets else value


def mask(value: Any, schema: Schema | None = None) -> Any:
    return Masker().value(value, schema)


def has_mask(value: Any) -> bool:
    """Returns whether any part of a JSON value may have been masked."""
    return MASK in to_text(value)


def redact(text: str, known: Iterable[str] = ()) -> str:
    """Hides the `known` secrets, and anything shaped like one, in a note, error or outcome."""
    return Masker(known).prose(text, "prose")


def masked_text(value: Any) -> str:
    """Returns a question or an action's name as text, masked while it still has keys to mask by.

    The result is fingerprinted, so it must stay as in database format 0001. A `Masker` follows.
    """

    def by_key(part: Any) -> Any:
        if isinstance(part, dict):
            hidden = {key for key in part if _KEY_OF_FORMAT_0001.search(snake_case(key))}
            return {
                key: MASK if key in hidden and not isinstance(each, bool | None) else by_key(each)
                for key, each in part.items()
            }
        return list(map(by_key, part)) if isinstance(part, list) else part

    return to_text(by_key(to_json(value)))


def _mark(spec: Schema) -> bool | None:
    """Returns whether the schema marks its value as secret, or None if it does not say."""
    if isinstance(spec.get("secret"), bool):
        return bool(spec["secret"])
    return True if spec.get("writeOnly") is True or spec.get("format") == "password" else None


def _secret_keys(value: dict[str, Any], *, inside_secret: bool) -> set[str]:
    words = {key: snake_case(key[-100:]) for key in value}
    if inside_secret:
        return {key for key in value if not _NAMES_SOMETHING.search(words[key])}
    is_pair = any(
        isinstance(part, str)
        and ((is_secret_name(part) and " " not in part) or words[key].startswith("secret_"))
        for key, part in value.items()
        if _NAME_OF_PAIR.search(words[key])
    )
    return {
        key
        for key, part in value.items()
        if is_secret_name(key)
        or (is_pair and words[key].endswith("value"))
        or (isinstance(part, str) and is_doubtful_name(key) and looks_generated(part))
    }


def _data_keys(value: dict[str, Any]) -> set[str]:
    """Returns the keys whose text is a message, or goes into a file that is not a script."""
    words = {key: snake_case(key[-100:]) for key in value}
    contents = {key for key in value if _NAME_OF_CONTENT.search(words[key])}
    paths = [part for key, part in value.items() if _NAME_OF_PATH.search(words[key])]
    if paths:
        is_data = all(isinstance(path, str) and _DATA_FILE.search(path[-100:]) for path in paths)
        return contents if is_data else set()
    messages = {key for key in value if _NAME_OF_MESSAGE.search(words[key])}
    return messages | contents if _NAMES_OF_RECIPIENT & value.keys() else messages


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


def _follows_name(before: Any, item: Any) -> bool:
    """Returns whether a list's item is the value of the one before, as in a header's pair."""
    if not (isinstance(before, str) and isinstance(item, str) and is_secret_name(before)):
        return False
    is_option = before.startswith("--") and not before.startswith(("--no-", "--from-"))
    return looks_random(item) or (is_option and " " in item and " " not in before)
