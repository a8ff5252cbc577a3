"""Writes names and values as CEL and TOML, for the text of a suggested rule.

A rules file is TOML, and a rule's `when` is in the expression language CEL. The names and values
come from agents, so they are escaped: none may end its string early and add to the rule, or hide a
character from the person who reads it.
"""

import json
import re

from sayso.domain.values import Json

_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")
_RESERVED = re.compile(
    "as|break|const|continue|else|false|for|function|if|import|in|let|loop|namespace|null|package"
    "|return|true|var|void|while"
)
"""CEL's reserved words, which cannot follow `args.` as a field's name."""


def visible(text: str) -> str:
    """Replaces each line break, control or invisible character with an escape for CEL and TOML."""
    return "".join(map(_escaped_unless_printable, text))


def _escaped_unless_printable(character: str) -> str:
    return character if character.isprintable() else f"\\U{ord(character):08X}"


def quoted(text: str, quote: str) -> str:
    escaped = text.replace("\\", "\\\\").replace(quote, f"\\{quote}")
    return f"{quote}{visible(escaped)}{quote}"


def cel_value(value: Json) -> str:
    if isinstance(value, str):
        return quoted(value, "'")
    if isinstance(value, list):
        return f"[{', '.join(map(cel_value, value))}]"
    if isinstance(value, dict):
        pairs = [f"{cel_value(key)}: {cel_value(value[key])}" for key in sorted(value)]
        return f"{{{', '.join(pairs)}}}"
    return json.dumps(value)


def cel_argument(name: str) -> str:
    """Returns the CEL that reads an argument: `args.amount`, or `args['order id']`."""
    return f"args.{name}" if _is_identifier(name) else f"args[{cel_value(name)}]"


def cel_presence(name: str) -> str:
    """Returns the CEL that tests whether the argument is there."""
    return f"has(args.{name})" if _is_identifier(name) else f"{cel_value(name)} in args"


def toml_key(name: str) -> str:
    return name if _IDENTIFIER.fullmatch(name) else quoted(name, '"')


def _is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _RESERVED.fullmatch(name)
