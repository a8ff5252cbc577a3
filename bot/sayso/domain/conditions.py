"""Compiles and evaluates a rule's `when`, such as `args.amount < 50`, which is written in CEL.

A condition is checked when the rules are loaded. On a gate it gives true, false or a doubt. A doubt
is a sentence that says why there is no result, and it sends the gate to a person.

An evaluation cannot be interrupted, so its cost is estimated first, from the size of the arguments
and the condition's `Outline`: what it reads and calls, and how deeply its macros are nested. A
macro, such as `all()`, is CEL's loop.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

from sayso.domain.condition_outline import Outline, Read, outline_of
from sayso.domain.masking import has_mask
from sayso.domain.values import Json, JsonObject

if TYPE_CHECKING:
    import cel

VARIABLES = ("args", "action", "graph", "requested_by")
MAX_LENGTH = 4000
MAX_BRACKET_DEPTH = 20
MAX_LOOP_DEPTH = 2
MAX_STEPS = 400
"""How often the body of a macro may have to run."""
MAX_SLOW_STEPS = 100
"""The lower limit, where each step compiles a pattern again or copies the list being built."""
MAX_WORK = 10_000_000
"""The size of the arguments that a condition reads, times the steps that may each go over them."""

_SIZE_OF_VALUE = 50  # converting one value costs about as much as searching this many characters
_SLOWNESS_OF_REGEX = 20  # each character counts this many times in a condition with `matches()`
_MAX_VALUES = MAX_WORK // _SIZE_OF_VALUE
_NOT_FINITE = re.compile(r"[-+]?(nan|inf|infinity)", re.IGNORECASE)
# A class that covers much of Unicode and then a counted repeat, as in `\w{20}` or `\p{L}{3}`.
_REPEATED_UNICODE_CLASS = re.compile(r"\\[wWpP].*\{[0-9]", re.DOTALL)
_TYPES = ("bool", "bytes", "double", "int", "list", "map", "null_type", "string", "uint")
_FUNCTIONS = (
    *("contains", "endsWith", "matches", "size", "startsWith"),
    *("bytes", "double", "duration", "dyn", "int", "string", "timestamp", "type", "uint"),
    *("getDate", "getDayOfMonth", "getDayOfWeek", "getDayOfYear", "getFullYear", "getMonth"),
    *("getHours", "getMilliseconds", "getMinutes", "getSeconds"),
)


@dataclass(frozen=True)
class Condition:
    """A condition is a compiled `when`."""

    program: "cel.Program"
    outline: Outline

    def evaluate(self, variables: JsonObject, *, masked: bool = False) -> bool | str:
        """Returns the result, or a sentence that says why there is none and quotes no value.

        `masked` says that the arguments may have masks in place of credentials. A condition that
        reads a masked value then has no result.
        """
        args = self._arguments_read(variables["args"])
        if masked and any(has_mask(_value_read(args, read)) for read in self.outline.reads):
            return "Its condition reads a value that is masked."
        # One value past the limit is enough to make it too costly, so the rest are not visited.
        values = list(islice(_values_in(args), _MAX_VALUES + 1))
        if self._is_too_costly(values):
            return "The arguments are too large for its condition."
        # `double("NaN")` succeeds, and is neither above nor below any limit.
        if self.outline.calls_of("double") and any(map(_is_not_finite, values)):
            return "Its condition reads a number that is not finite."
        try:
            result = self.program.execute(variables | {"args": args})
        except (KeyboardInterrupt, SystemExit):
            raise
        except BaseException as error:  # a panic in the library's Rust is not an Exception
            return self._explain(error)
        return result if isinstance(result, bool) else "Its condition gave neither true nor false."

    def _arguments_read(self, args: JsonObject) -> JsonObject:
        """Returns only the arguments that it reads, so that no other can slow or fail it."""
        reads_them_whole = any(not read.keys for read in self.outline.reads)  # as `size(args)` does
        if reads_them_whole:
            return args
        names = {read.keys[0] for read in self.outline.reads}
        return {name: args[name] for name in names if name in args}

    def _is_too_costly(self, values: list[Json]) -> bool:
        """Returns whether it is over the limits if each macro loops over the longest list."""
        characters = sum(len(value) for value in values if isinstance(value, str))
        if self.outline.calls_of("matches"):
            characters *= _SLOWNESS_OF_REGEX
        size = characters + _SIZE_OF_VALUE * len(values)
        longest = max(len(value) for value in values if isinstance(value, dict | list))
        steps: int = max(longest, 1) ** self.outline.loop_depth
        is_slow = self.outline.calls_of("matches", "map", "filter")
        most_steps = MAX_SLOW_STEPS if is_slow else MAX_STEPS
        return steps > most_steps or steps * size > MAX_WORK

    def _explain(self, error: BaseException) -> str:
        """Returns the doubt for an error, never the library's words, which may quote a secret."""
        if not isinstance(error, KeyError | IndexError):
            return "Its condition met a value of a type or form that it cannot use."
        keys_in_condition = {key for read in self.outline.reads for key in read.keys}
        if error.args and error.args[0] in keys_in_condition:
            return f"Its condition needs {error.args[0]}, which is missing."
        return "Its condition needs a value that is missing."


@lru_cache(maxsize=4096)
def compile_condition(source: str) -> Condition:
    """Returns the compiled condition, or raises a ValueError that says what is wrong with it."""
    import cel  # takes half a second, which a file without conditions need not pay

    if not 0 < len(source.strip()) <= MAX_LENGTH:
        raise ValueError(f"must be a condition of at most {MAX_LENGTH:,} characters")
    outline = outline_of(source)
    if outline.bracket_depth > MAX_BRACKET_DEPTH:
        raise ValueError(f"has brackets nested more than {MAX_BRACKET_DEPTH} deep")
    try:
        program = cel.compile(source)
    except ValueError as error:
        place = re.search(r"<input>:(\d+):(\d+)", str(error))
        where = f" at line {place[1]}, column {place[2]}" if place else ""
        raise ValueError(f"is not valid CEL{where}. See https://cel.dev") from error
    _check_names(program, outline)
    if outline.loop_depth > MAX_LOOP_DEPTH:
        raise ValueError(f"has macros such as all() nested more than {MAX_LOOP_DEPTH} deep")
    # The library's `duration()` ignores the end of a text such as "1m and 5h". So it may be given
    # only a literal from the rules file, and never an argument that an agent wrote.
    if not all(call.literal for call in outline.calls_of("duration")):
        raise ValueError("duration() takes one quoted length of time, as in duration('1h')")
    for call in outline.calls_of("matches"):
        _check_regex(call.literal, is_repeated=bool(outline.loop_depth))
    return Condition(program, outline)


def _check_regex(literal: str | None, *, is_repeated: bool) -> None:
    """Raises ValueError unless `matches()` has a literal pattern that is valid and fast enough."""
    import cel

    if literal is None:
        raise ValueError("matches() takes one quoted pattern, as in args.path.matches('^a')")
    try:
        cel.evaluate(f"''.matches({literal})")
    except RuntimeError as error:
        raise ValueError(f"{literal} is not a valid regular expression") from error
    if is_repeated and _REPEATED_UNICODE_CLASS.search(literal):
        raise ValueError(f"{literal} is too slow beside a macro. List the characters, as in [a-z]")


def _check_names(program: "cel.Program", outline: Outline) -> None:
    """Raises ValueError for an unknown function or variable, so that a typo is found at load."""
    for name in program.functions():
        is_operator = not name[0].isalpha() and not name.isidentifier()
        if not is_operator and name not in _FUNCTIONS:
            raise ValueError(f"unknown function {name}(), or a macro with the wrong arguments")
    shadowed = outline.loop_variables.intersection(VARIABLES)
    if shadowed:
        raise ValueError(f"a macro's variable may not be named {min(shadowed)}")
    used = outline.variables | (set(program.variables()) - outline.loop_variables)
    # The name of a type is written like a variable, as in `type(args.amount) == string`.
    types = _TYPES if "type" in program.functions() else ()
    unknown = used.difference(VARIABLES, types)
    if unknown:
        name = min(unknown)
        raise ValueError(f"unknown variable {name}. The variables are: {', '.join(VARIABLES)}")


def _value_read(args: JsonObject, read: Read) -> Json:
    """Returns the part of the arguments on which this read depends."""
    value: Json = args
    for key in read.keys:
        if not isinstance(value, dict):
            return value
        if key not in value:
            return None
        value = value[key]
    return None if read.only_presence else value


def _values_in(args: JsonObject) -> Iterator[Json]:
    """Yields the arguments, and each key and value at any depth within them."""
    unvisited: list[Json] = [args]
    while unvisited:
        value = unvisited.pop()
        yield value
        if isinstance(value, list):
            unvisited.extend(value)
        elif isinstance(value, dict):
            unvisited.extend(value.keys())
            unvisited.extend(value.values())


def _is_not_finite(value: Json) -> bool:
    return isinstance(value, str | float) and bool(_NOT_FINITE.fullmatch(str(value)))
