"""Computes with simple data, such as strings, lists and dicts, any part of which may be unknown.

`interpreter.py` uses these operations to step through a graph's code without running it. UNKNOWN
marks a value that only a real run would have. Each operation gives what Python would, or UNKNOWN if
that depends on something unknown: `len([UNKNOWN])` is 1, but `str([UNKNOWN])` is UNKNOWN. Where
Python would raise, the operation raises CodeRaises.
"""

import ast
import operator
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

from sayso import Declined, Verdict
from sayso.domain.reading.syntax import UNKNOWN

CLASSES = {
    cls.__name__: cls for cls in (bool, dict, float, int, list, str, Mapping, Declined, Verdict)
}
"""The classes that the code may name, as in `isinstance(answer, dict)`. Others are UNKNOWN."""
PURE_FUNCTIONS: dict[str, Callable[..., Any]] = {
    function.__name__: function for function in (bool, float, int, len, str)
}
_SHALLOW = (bool, len, operator.getitem, operator.is_, operator.is_not)
"""The functions whose result does not depend on what a container holds."""
_TEXT_METHODS = {"casefold", "endswith", "lower", "split", "startswith", "strip", "upper"}
_COMPARISONS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
    ast.In: lambda item, container: item in container,
    ast.NotIn: lambda item, container: item not in container,
}


class CodeRaises(Exception):
    """The code that is being tried would raise an exception here."""


class PartlyKnown(dict[Any, Any]):
    """Holds the known items of a mapping that may have other keys too, such as a graph's state."""


@dataclass(frozen=True)
class Jump:
    """Stands for LangGraph's `Command`."""

    goto: Any = ()
    update: Any = None


def copied(value: Any) -> Any:
    """Returns a copy that one path can change without the others seeing it."""
    # UNKNOWN is recognised by identity, so the memo keeps it from being copied.
    return deepcopy(value, {id(UNKNOWN): UNKNOWN})


def is_opaque(value: Any) -> bool:
    """Returns whether even the value's type, or its keys, are unknown."""
    return value is UNKNOWN or isinstance(value, PartlyKnown)


def is_known(value: Any) -> bool:
    """Returns whether nothing in the value is unknown, at any depth."""
    if is_opaque(value):
        return False
    if isinstance(value, dict):
        return all(map(is_known, [*value, *value.values()]))
    if isinstance(value, list | tuple):
        return all(map(is_known, value))
    return True


def apply(function: Callable[..., Any], *arguments: Any) -> Any:
    """Calls a function that has no effects, if all of its arguments are known."""
    if function in _SHALLOW:
        can_tell = not any(is_opaque(argument) for argument in arguments)
    else:
        can_tell = is_known(arguments)
    if not can_tell:
        return UNKNOWN
    try:
        return function(*arguments)
    except (TypeError, ValueError, LookupError, AttributeError, OverflowError) as error:
        raise CodeRaises from error


def compare(operation: ast.cmpop, left: Any, right: Any) -> Any:
    """Returns the result of `==`, `is`, `in` or their opposites, and UNKNOWN for any other."""
    comparison = _COMPARISONS.get(type(operation))
    if comparison is None:
        return UNKNOWN
    words = right if isinstance(right, list | tuple | frozenset) else [right]
    if type(left) is dict and all(isinstance(word, str | bool) for word in words):
        # A dict equals no string or boolean, even if its items are unknown. An empty tuple gives
        # the same result, and is fully known, so `apply` can compute it.
        left = ()
    return apply(comparison, left, right)


def is_instance(value: Any, classes: Any) -> Any:
    # Only the type matters, so a container with unknown items is tested as an empty one.
    if type(value) in (dict, list):
        value = type(value)()
    return apply(isinstance, value, classes)


def item(container: Any, key: Any) -> Any:
    """Returns `container[key]`."""
    if isinstance(container, dict) and isinstance(key, str) and key in container:
        return container[key]
    if isinstance(container, frozenset):  # a module's table, of which only the keys are known
        return UNKNOWN
    return apply(operator.getitem, container, key)


def attribute(owner: Any, name: str) -> Any:
    """Returns `owner.name`, which is known only for a graph's state and for a verdict."""
    if isinstance(owner, PartlyKnown):
        return owner.get(name, UNKNOWN)
    if isinstance(owner, Verdict) and name in list(owner):
        return owner[name]
    if is_known(owner) and not isinstance(owner, frozenset) and not hasattr(owner, name):
        raise CodeRaises
    return UNKNOWN


def is_pure_method(receiver: Any, name: str) -> bool:
    """Returns whether the method has no effects, so that `call_method` may really call it."""
    is_data = isinstance(receiver, Mapping | str | bool | list | None)
    return is_data and (name == "get" or name in _TEXT_METHODS)


def call_method(receiver: Any, name: str, arguments: list[Any]) -> Any:
    """Calls a method for which `is_pure_method` holds. A dict's `get` needs only its keys known."""
    key = arguments[0] if name == "get" and arguments else None
    if isinstance(receiver, dict) and isinstance(key, str) and key in receiver:
        return receiver[key]
    if type(receiver) is dict and isinstance(key, str):
        return arguments[1] if len(arguments) > 1 else None
    return apply(lambda owner, *rest: getattr(owner, name)(*rest), receiver, *arguments)
