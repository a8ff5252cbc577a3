"""Works out a gate's payload from its source, as far as that decides how it is answered.

A payload with options gets a menu on its card, so `sayso check` needs the payload's shape. For
`interrupt({"text": state["text"], "options": ["a", "b"]})` the sample is
`{"text": "something", "options": ["a", "b"]}`.
"""

from sayso.domain.checking.layout import Code
from sayso.domain.checking.values import PartlyKnown, is_opaque
from sayso.domain.values import Json

_OPTION_KEYS = ("options", "choices")
_SOME_OPTIONS = ["one", "another"]


def sample_payload(code: Code, *, names_options: bool) -> Json:
    """Returns a payload like the gate's, with made-up values for those that only a run has.

    `code` is the node that asks. If its payload cannot be worked out, the result is "", or made-up
    options if `names_options` says that the code mentions options.
    """
    # With nothing known of the state, every way through the node's branches is listed.
    paths = code.paths(state=PartlyKnown())
    payloads = [path.payload for path in paths if path.asks]
    # An opaque value is one that the source does not give, such as the result of a model's call.
    if not payloads or any(map(is_opaque, payloads)):
        return {"options": _SOME_OPTIONS} if names_options else ""
    return _filled(payloads[0])  # a gate is checked with one payload, so the first stands for all


def _filled(value: object, key: str = "") -> Json:
    """Returns the value as JSON, with each unknown part made up. `key` is the one it is under."""
    if is_opaque(value):
        return _SOME_OPTIONS if key in _OPTION_KEYS else "something"
    if isinstance(value, dict):
        return {name: _filled(part, name) for name, part in value.items()}
    if isinstance(value, frozenset):
        return sorted(value)
    if isinstance(value, list | tuple):
        return [_filled(part) for part in value]
    return value if isinstance(value, str | int | float | None) else "something"
