"""Compares what a card showed as the action with what the graph asks now.

LangGraph runs a node again when it resumes, so the node may ask about something else than was
approved. A question therefore stores a hash of each of its parts, and a verdict is sent only while
those agree. Timestamps and UUIDs beside the arguments may differ, since a node makes them anew.

Cards outlive upgrades, so this file also compares questions that earlier releases stored. Those are
named by their database format, such as 0001.
"""

import re

from sayso.domain.credentials import snake_case
from sayso.domain.masking import MASK, Masker, has_mask
from sayso.domain.options import still_offers
from sayso.domain.question import Question
from sayso.domain.values import Json, JsonObject, fingerprint

_TIMESTAMP = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d(\.\d{1,9})?)?(Z|[+-]\d\d:?\d\d)?"
_UUID = r"\b[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}\b"
# Without dashes, only its version and variant digits tell a UUID from the hash of a text.
_UUID_WITHOUT_DASHES = r"\b[0-9a-f]{12}4[0-9a-f]{3}[89ab][0-9a-f]{15}\b"
_TIMESTAMP_OR_UUID = re.compile(f"{_TIMESTAMP}|{_UUID}|{_UUID_WITHOUT_DASHES}", re.IGNORECASE)
# The end of a name such as `created_at`, `timestamp` or `time_ms`.
_NAME_OF_A_TIME = re.compile(
    r"(^|_)(t|ts|at|now|when|time|timestamp|epoch|created|updated|started|expires)(_[mun]?s)?$"
)
# Splits a text so that a credential, or the mask in its place, falls within one word.
_WORD_OR_CHARACTER = re.compile(r"[\w!#%*+,./:=?@^~•-]+|.", re.DOTALL)
# The years 2017 to 2096 since the epoch, in seconds and in three smaller units.
_EPOCH_RANGES = [(1.5e9 * scale, 4e9 * scale) for scale in (1, 1e3, 1e6, 1e9)]


def fingerprints(asked: Question) -> dict[str, str]:
    """Returns a hash of each part of a question that must not change, by the part's name.

    `asked` must not be masked yet, or a changed credential would go unnoticed. The hashes are
    stored, so each must stay the same in every release.
    """
    exact: JsonObject = {
        "the question": asked.text,
        "the action's name": asked.action,
        "the decisions": asked.listed or asked.decisions,
    }
    for values in (asked.args, asked.fixed_args):
        for name, value in values.items():
            label = _quoted(name)
            exact[label] = [exact.get(label), value]  # a name may be in both

    # These parts are hashed without their timestamps and UUIDs.
    inexact = {_quoted(name): value for name, value in asked.beside_args.items()}
    if not (asked.text or asked.action or asked.args):
        inexact["the rationale"] = asked.rationale
        if not (asked.rationale or asked.beside_args):
            inexact["the context"] = asked.context  # it is all that the reviewer decides on

    parts = {name: [value] for name, value in exact.items()}
    for name, value in inexact.items():
        parts.setdefault(name, []).append(_without_times_and_uuids(name, value))
    return {name: fingerprint(values) for name, values in parts.items()}


def differences(shown: Question, now: Question) -> list[str]:
    """Returns the names of the parts that have changed, as they read in a sentence."""
    if shown.fingerprints:
        names = shown.fingerprints | now.fingerprints
        changed = [
            name for name in names if shown.fingerprints.get(name) != now.fingerprints.get(name)
        ]
    else:
        changed = _differences_from_an_older_card(shown, now)
    if shown.form and not still_offers(shown.schema, now.schema):
        changed.append("the form")
    # Database format 0001 has no defaults or extras.
    if shown.defaults and not _same_but_for_masks(shown, shown.defaults, now.defaults):
        changed.append("the schema's defaults")
    if shown.extras and not _same_but_for_masks(shown, shown.extras, now.extras):
        changed.append("the action's other values")
    return changed


def _same_but_for_masks(shown: Question, stored: Json, now: Json) -> bool:
    """Compares values that have no fingerprint, and that an earlier release may have masked."""
    if stored == now:
        return True
    masker = Masker()
    masker.value(shown.args)
    masked_again = masker.repeats(masker.value(stored))
    return masked_again == now or _hid_more(stored, now)


def _hid_more(stored: Json, now: Json) -> bool:
    """Returns whether two values differ only in words that the stored one hides."""
    if isinstance(stored, dict) and isinstance(now, dict):
        if stored.keys() != now.keys():
            return False
        return all(_hid_more(stored[key], now[key]) for key in stored)
    if isinstance(stored, list) and isinstance(now, list):
        return len(stored) == len(now) and all(map(_hid_more, stored, now))
    if isinstance(stored, str) and isinstance(now, str) and MASK in stored:
        old_words = _WORD_OR_CHARACTER.findall(stored)
        new_words = _WORD_OR_CHARACTER.findall(now)
        return len(old_words) == len(new_words) and all(map(_hides, old_words, new_words))
    return bool(stored == now)


def _hides(old_word: str, new_word: str) -> bool:
    """Returns whether the old word is the new one, perhaps with a mask over a part of it."""
    if MASK not in old_word:
        return old_word == new_word
    start, *_, end = old_word.split(MASK)
    return new_word.startswith(start) and new_word.endswith(end)


def _differences_from_an_older_card(shown: Question, now: Question) -> list[str]:
    """Returns the changed parts of a question that was stored in database format 0001 or 0002.

    Those formats have one hash, which leaves out the keys beside `args`. So the values of those
    keys are compared one by one.
    """
    changed = [] if shown.fingerprint == now.fingerprint else ["the question or its arguments"]
    for name, value in shown.beside_args.items():
        if name not in now.beside_args:
            continue
        value_now = now.beside_args[name]
        if has_mask(value) or has_mask(value_now):
            continue  # what is masked differs between releases
        before = fingerprint(_without_times_and_uuids(name, value))
        after = fingerprint(_without_times_and_uuids(name, value_now))
        if before != after:
            changed.append(_quoted(name))
    return changed


def _without_times_and_uuids(name: str, value: Json) -> Json:
    if isinstance(value, dict):
        return {key: _without_times_and_uuids(key, part) for key, part in value.items()}
    if isinstance(value, list):
        return [_without_times_and_uuids(name, part) for part in value]
    if isinstance(value, str):
        return _TIMESTAMP_OR_UUID.sub("(varies)", value)
    if isinstance(value, int | float) and _is_time_since_epoch(name, value):
        return "(varies)"
    return value


def _is_time_since_epoch(name: str, number: float) -> bool:
    """Returns whether a number is a Unix time. The name must say so, as amounts can be as large."""
    is_in_range = any(low <= number < high for low, high in _EPOCH_RANGES)
    return is_in_range and bool(_NAME_OF_A_TIME.search(snake_case(name[-100:])))


def _quoted(name: str) -> str:
    return f"`{name}`"
