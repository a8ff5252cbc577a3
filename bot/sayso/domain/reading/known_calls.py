"""Works out what well-known methods and library functions make of an `interrupt()`'s answer.

They are known by name, and their source is not read. `answer.strip()` keeps the answer's word,
`dict(answer)` copies it, and `int(answer)` shows that the code wants a number.

Each function here is given a `Value` (see `tracked.py`), which says what part of the answer an
expression holds. It records any use of the answer with the `Evaluator`, and returns the `Value` of
the call's result, or None if that holds nothing of the answer.
"""

import ast
from dataclasses import replace

from sayso.domain.reading import syntax, word_starting_with
from sayso.domain.reading.evaluator import JSON_TYPES, Evaluator
from sayso.domain.reading.scopes import Scope
from sayso.domain.reading.syntax import UNKNOWN
from sayso.domain.reading.tracked import ANY_KEY, IN_TEXT, Value, copied, derived, key_of

_KEEP_THE_WORD = ("strip", "lstrip", "rstrip", "lower", "upper", "casefold", "capitalize", "title")
"""The string methods after which a word such as "yes" is still that word."""
_SEARCHES = ("find", "index", "count", "search", "match", "fullmatch", "findall")
_COLLECTIONS = ("list", "tuple", "set", "frozenset", "sorted", "reversed", "enumerate", "zip")


def method(evaluator: Evaluator, call: ast.Call, value: Value, scope: Scope) -> Value | None:
    """Returns the result of a method of the value itself."""
    name = syntax.callee_name(call)
    if name in ("get", "pop") and call.args:
        return evaluator.part(value, key_of(call.args[0], scope))
    if name == "result":  # the future of a LangGraph `@task` gives what the task returned
        return value
    if name in ("copy", "model_copy", "model_dump", "dict"):
        return copied(value)
    if value.inside:
        return _container_method(name, value)
    if name in ("items", "keys", "values"):
        evaluator.record("iterated", value)
    if name in _SEARCHES:
        evaluator.record("searched", value)
    if not value.is_raw or not hasattr(str, name):
        return derived(value)
    return _string_method(evaluator, call, value, scope)


def _container_method(name: str, container: Value) -> Value | None:
    """Returns the result of a method of a dict that the code has put the answer in."""
    item = replace(container, inside=container.inside[1:])
    if name == "values":
        return item.within(ANY_KEY)
    if name == "items":
        return item.within(ANY_KEY, 1)  # the second element of some (key, value) pair
    return None


def _string_method(
    evaluator: Evaluator, call: ast.Call, value: Value, scope: Scope
) -> Value | None:
    name = syntax.callee_name(call)
    if value.form == "same" and value.path != ("decision",):
        evaluator.record("string_method", value)
    if name in ("startswith", "endswith") and call.args:
        starts = scope.function.constants(call.args[0])
        return evaluator.equals(value, [word_starting_with(start) for start in starts])
    if name == "split":
        return replace(value, form="text").within(ANY_KEY)
    if name in _KEEP_THE_WORD:
        return replace(value, form="text")
    if name.startswith("is"):  # such as `isdigit`
        evaluator.record("validated", value)
    return None


def builtin(
    evaluator: Evaluator,
    name: str,
    call: ast.Call,
    position: int | str | None,
    value: Value,
    scope: Scope,
) -> Value | None:
    """Returns the result of calling the class or library function `name` with the value.

    `position` is the argument's index or keyword, or None for `**value`. A name that starts with a
    capital is taken to be a class, which keeps its arguments as fields.
    """
    if value.is_raw and name in _SEARCHES:
        evaluator.record("searched", value)
    if value.is_raw and name in _COLLECTIONS:
        evaluator.record("iterated", value)
    match name, position:
        case "bool", 0:
            return evaluator.truth(value)
        case "all" | "any", 0:
            item = evaluator.part(value, ANY_KEY)
            return evaluator.truth(item) if item else None
        case "isinstance", 0:
            return evaluator.isinstance_of(value, call.args[-1], scope)
        case "cast", 1:
            return value
        case "dict" | "copy" | "deepcopy" | "list" | "tuple" | "sorted" | "reversed", 0 | None:
            return copied(value)
        case "model_validate", 0:
            return copied(value)
        case _, None if name[0].isupper():
            return copied(value)
        case "gather", _:
            return value.within(ANY_KEY)
        case "zip" | "enumerate", int(index) if value.inside:
            item = evaluator.part(value, ANY_KEY)
            index_in_tuple = index if name == "zip" else 1
            return item.within(ANY_KEY, index_in_tuple) if item else None
        case "Command", "goto":
            return evaluator.equals(value, [UNKNOWN])
        case "len", 0 if value.is_raw:
            evaluator.record("validated", value)
            return None
        case "str", 0 if value.is_raw:
            return evaluator.into_text(value) or replace(value, form="text")
        case "int" | "float" | "Decimal", 0 if value.is_raw:
            evaluator.content(value, JSON_TYPES[name])
            return None
        case _, 0 | "content" if name.endswith("Message"):
            return evaluator.into_text(value)
        case "dict" | "replace", str(key):
            return value.within(key)
        case _, str(key) if name[0].isupper():
            return copied(value).within(key)
    # Any other call is taken to keep a boolean's yes or no, in a form that no code takes apart.
    return Value("truth", inside=(IN_TEXT,)) if value.is_truth else derived(value)
