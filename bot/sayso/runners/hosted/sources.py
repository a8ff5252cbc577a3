"""Finds the source code of a running function, whose file a deploy may since have replaced.

Sayso reads the code after an `interrupt()` to decide whether a no may be sent. Reading a newer file
than the code that runs could give the wrong answer. So files are remembered as they were at import,
and a text is used only if compiling it gives the very code object that is running.
"""

import ast
import functools
import linecache
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from types import CodeType
from typing import Any

from sayso.domain.reading import syntax
from sayso.errors import SaysoError

_first_texts: dict[str, str] = {}
"""Each file's text, as it was when it was first read."""


class SourceChanged(SaysoError):
    """A file does not hold the code that was loaded from it."""


@dataclass(frozen=True)
class _Source:
    """Holds one version of a file: its calls and definitions, and what it compiles to."""

    nodes: list[ast.AST]
    compiled: frozenset[CodeType]


def remember_loaded() -> None:
    """Saves the text of each imported file, except libraries', before a deploy can change it."""
    for name, module in list(sys.modules.items()):
        if name.partition(".")[0] in sys.stdlib_module_names:
            continue
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(".py") and "-packages" not in file:
            _first_text(file)


def nodes_around(code: CodeType, module_globals: Mapping[str, Any]) -> list[ast.AST]:
    """Returns the syntax nodes of every call, `await` and function in the file of `code`.

    The list is empty for code that never had a file, such as code made by `exec`. Raises
    SourceChanged if neither the remembered text nor the text on disk compiles to this very code.
    """
    file = code.co_filename
    if not _first_text(file) and module_globals.get("__file__") != file:
        return []
    for read in (_first_text, _text_on_disk):  # the module may have been reloaded
        source = _parse(read(file), file)
        if code in source.compiled:
            return source.nodes
    raise SourceChanged(f"{file} does not hold the code of {code.co_name} that is running.")


def _first_text(file: str) -> str:
    if file not in _first_texts:
        _first_texts[file] = _text_on_disk(file)
    return _first_texts[file]


def _text_on_disk(file: str) -> str:
    linecache.checkcache(file)
    return "".join(linecache.getlines(file))


@functools.cache
def _parse(text: str, file: str) -> _Source:
    """Parses and compiles a file's text, without running it. Invalid text gives an empty result."""
    try:
        tree = syntax.parse(text)
        module = compile(text, file, "exec", dont_inherit=True)
    except (SyntaxError, ValueError):
        return _Source([], frozenset())
    wanted = ast.Call | ast.Await | syntax.Definition
    nodes: list[ast.AST] = [node for node in ast.walk(tree) if isinstance(node, wanted)]
    return _Source(nodes, frozenset(_with_inner_code(module)))


def _with_inner_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_inner_code(constant)
