"""Importing graphs' modules, under their own names, since checkpoints name classes by module.

A process has one module of each name. Where two projects each import a `tools.py` of their own,
one would run the other's code after a yes, so that is refused before anything is imported.
"""

import ast
import importlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import module_from_spec, resolve_name, spec_from_file_location
from itertools import accumulate
from pathlib import Path
from types import ModuleType

from sayso.errors import SaysoError
from sayso.runners.hosted import sources
from sayso.runners.hosted.specs import GraphSpec


@dataclass(frozen=True)
class _Location:
    file: Path
    root: Path
    """The folder that holds its outermost package, or else the file itself."""

    @property
    def module(self) -> str:
        return ".".join(self.file.relative_to(self.root).with_suffix("").parts)


def set_path(specs: Sequence[GraphSpec]) -> None:
    """Sets `sys.path` for all graphs at once, so that a node's imports resolve as at start-up."""
    locations = [location for spec in specs if (location := _locate(spec))]
    shared = [folder for spec in specs for folder in _shared_folders(spec)]
    sys.path[:0] = dict.fromkeys(map(str, [*(location.root for location in locations), *shared]))
    # A file in a package may import its siblings by their bare names too, after the libraries.
    packages = {
        location.file.parent for location in locations if location.file.parent != location.root
    }
    sys.path += [str(each) for each in sorted(packages) if _find(each.name, [each]) is None]


def import_spec(spec: GraphSpec) -> ModuleType:
    module = _import(spec)
    sources.remember_loaded()
    return module


def _import(spec: GraphSpec) -> ModuleType:
    if location := _locate(spec):
        _refuse_clashes(spec, location)
    if not spec.location.endswith(".py"):
        return importlib.import_module(spec.location)
    if not location:
        raise SaysoError(f"there is no file {spec.location}")
    if _is_importable(location):
        return importlib.import_module(location.module)
    # Its own name would import something else or nothing, as with email.py or my.graph.py.
    name = f"sayso_graph_{spec.name.replace('.', '_')}"
    found = spec_from_file_location(name, location.file)
    assert found is not None
    assert found.loader is not None
    module = sys.modules[name] = module_from_spec(found)
    found.loader.exec_module(module)
    return module


def _shared_folders(spec: GraphSpec) -> list[Path]:
    return [Path.cwd(), *spec.dependencies]


def _locate(spec: GraphSpec) -> _Location | None:
    """Returns None for a file that is missing, and for an installed module."""
    if not spec.location.endswith(".py"):
        found = ((_find(spec.location, [each]), each) for each in _shared_folders(spec))
        return next((_Location(file, root) for file, root in found if file), None)
    file = Path(spec.location).resolve()
    if not file.is_file():
        return None
    # A package needs no __init__.py, but then only its imports show that it is one.
    root = file.parent
    if any(
        name.startswith(f"{root.name}.") and _find(name, [root.parent]) for name in _imports(file)
    ):
        root = root.parent
    while (root / "__init__.py").exists():
        root = root.parent
    return _Location(file, root)


def _is_importable(location: _Location) -> bool:
    if loaded := sys.modules.get(location.module):
        return getattr(loaded, "__file__", None) == str(location.file)
    return _find(location.module, map(Path, sys.path)) == location.file


def _refuse_clashes(spec: GraphSpec, location: _Location) -> None:
    """Follows the graph's import statements through its own files, those inside nodes included."""
    above = [folder for folder in location.file.parents if folder in _shared_folders(spec)]
    own_folders = [location.root, location.file.parent, *above]
    package = location.module.rpartition(".")[0]
    names = [
        *_imports(location.file, package),
        *(_with_parents(location.module) if package else []),
    ]
    seen = set()
    while names:
        if (name := names.pop()) in seen or not (own := _find(name, own_folders)):
            continue
        seen.add(name)
        found = _find(name, map(Path, sys.path))
        if found and found != own and not _is_library(name, found):
            raise SaysoError(
                f"it imports {name}, which is {own}, but would get {found}. Graphs in one process "
                "cannot have modules of the same name: rename one, or its package."
            )
        is_package = own.name == "__init__.py"
        names += _imports(own, name if is_package else name.rpartition(".")[0])


def _is_library(name: str, file: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    return bool(installed) or name.partition(".")[0] in sys.stdlib_module_names


def _imports(file: Path, package: str = "") -> Iterator[str]:
    """Yields every name that may be a module: `from a.b import c` gives a, a.b and a.b.c."""
    with suppress(SyntaxError):  # importing the file will say what is wrong
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (name for each in node.names for name in _with_parents(each.name))
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):  # relative, and outside any package
                    base = resolve_name("." * node.level + (node.module or ""), package)
                    yield from (
                        n for each in node.names for n in _with_parents(f"{base}.{each.name}")
                    )


def _with_parents(module: str) -> Iterator[str]:
    return accumulate(module.split("."), "{}.{}".format)


def _find(module: str, folders: Iterable[Path]) -> Path | None:
    stem = module.replace(".", "/")
    files = (folder / name for folder in folders for name in (f"{stem}/__init__.py", f"{stem}.py"))
    return next((file for file in files if file.is_file()), None)
