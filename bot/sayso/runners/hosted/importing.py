"""Imports the module of each hosted graph, given a `GraphSpec` that names its file or module.

A file is imported under the name that Python would give it, such as `shop.graph`, because
checkpoints refer to the state's classes by module name.

A process has one module of each name. If two projects each had a `tools.py`, one project's graph
would run the other's code after a yes. So such a clash is refused before the graph is imported.
"""

import ast
import importlib
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from importlib.util import module_from_spec, resolve_name, spec_from_file_location
from pathlib import Path
from types import ModuleType

from sayso.errors import SaysoError
from sayso.runners.hosted import sources
from sayso.runners.hosted.specs import GraphSpec


@dataclass(frozen=True)
class _Location:
    """Says where a graph's file is, which decides its module's name."""

    file: Path
    root: Path
    """The folder that holds its outermost package, or the file's own folder if it is in none."""

    @property
    def module(self) -> str:
        return ".".join(self.file.relative_to(self.root).with_suffix("").parts)


def set_path(specs: Sequence[GraphSpec]) -> None:
    """Sets `sys.path` for all graphs at once, so that a node's imports resolve as at start-up."""
    located = [_locate(spec) for spec in specs]
    locations = [location for location in located if location]
    folders = [location.root for location in locations]
    for spec in specs:
        folders += _shared_folders(spec)
    without_repeats = list(dict.fromkeys(str(folder) for folder in folders))
    sys.path[:0] = without_repeats
    _append_packages_to_path(locations)


def _append_packages_to_path(locations: list[_Location]) -> None:
    """Lets a graph in a package import its siblings by their bare names, after the libraries."""
    packages = {
        location.file.parent for location in locations if location.file.parent != location.root
    }
    for package in sorted(packages):
        # With shop/shop.py, putting shop/ on the path could make `import shop` give that file in
        # place of the package.
        has_a_module_of_its_name = _find_module(package.name, [package]) is not None
        if not has_a_module_of_its_name:
            sys.path.append(str(package))


def import_spec(spec: GraphSpec) -> ModuleType:
    """Imports a graph's module, and remembers its source code before a deploy can replace it."""
    module = _import(spec)
    sources.remember_loaded()
    return module


def _import(spec: GraphSpec) -> ModuleType:
    location = _locate(spec)
    if location:
        _refuse_clashes(spec, location)
    if not spec.location.endswith(".py"):
        return importlib.import_module(spec.location)
    if not location:
        raise SaysoError(f"there is no file {spec.location}")
    if _is_importable(location):
        return importlib.import_module(location.module)
    # Its own name would import something else or nothing, as with email.py or my.graph.py.
    return _import_file_as(location.file, f"sayso_graph_{spec.name.replace('.', '_')}")


def _import_file_as(file: Path, name: str) -> ModuleType:
    module_spec = spec_from_file_location(name, file)
    assert module_spec is not None
    assert module_spec.loader is not None
    module = module_from_spec(module_spec)
    sys.modules[name] = module
    module_spec.loader.exec_module(module)
    return module


def _shared_folders(spec: GraphSpec) -> list[Path]:
    """Returns the folders that are importable wherever the graph's file is."""
    return [Path.cwd(), *spec.dependencies]


def _locate(spec: GraphSpec) -> _Location | None:
    """Returns the graph's file and root, or None for a missing file or an installed module."""
    if not spec.location.endswith(".py"):
        for folder in _shared_folders(spec):
            module_file = _find_module(spec.location, [folder])
            if module_file:
                return _Location(module_file, folder)
        return None
    file = Path(spec.location).resolve()
    if not file.is_file():
        return None
    root = file.parent
    if _imports_its_folder_as_a_package(file):
        root = root.parent
    while (root / "__init__.py").exists():
        root = root.parent
    return _Location(file, root)


def _imports_its_folder_as_a_package(file: Path) -> bool:
    """Returns whether a file such as shop/graph.py imports a sibling as `shop.tools`.

    A package needs no __init__.py, and without one only such an import shows that it is a package.
    """
    folder = file.parent
    return any(
        name.startswith(f"{folder.name}.") and _find_module(name, [folder.parent])
        for name in _names_imported_by(file)
    )


def _is_importable(location: _Location) -> bool:
    """Returns whether importing the module by its name would give this file."""
    loaded = sys.modules.get(location.module)
    if loaded:
        return getattr(loaded, "__file__", None) == str(location.file)
    return _find_module(location.module, map(Path, sys.path)) == location.file


def _refuse_clashes(spec: GraphSpec, location: _Location) -> None:
    """Raises if one of the graph's imports of its own files would give another project's.

    It follows the import statements through those files, including the statements inside nodes.
    """
    own_folders = _own_folders(spec, location)
    package = _package_of(location.module)
    names = list(_names_imported_by(location.file, package))
    if package:
        names += _with_parents(location.module)
    seen = set()
    while names:
        name = names.pop()
        if name in seen:
            continue
        own_file = _find_module(name, own_folders)
        if not own_file:
            continue
        seen.add(name)
        file_on_path = _find_module(name, map(Path, sys.path))
        if file_on_path and file_on_path != own_file and not _is_library(name, file_on_path):
            raise SaysoError(
                f"it imports {name}, which is {own_file}, but would get {file_on_path}. Graphs in "
                "one process cannot have modules of the same name: rename one, or its package."
            )
        is_package = own_file.name == "__init__.py"
        names += _names_imported_by(own_file, name if is_package else _package_of(name))


def _own_folders(spec: GraphSpec, location: _Location) -> list[Path]:
    """Returns the folders whose modules belong to this graph's project, in the order of search."""
    shared = _shared_folders(spec)
    shared_above = [folder for folder in location.file.parents if folder in shared]
    return [location.root, location.file.parent, *shared_above]


def _package_of(module: str) -> str:
    return module.rpartition(".")[0]


def _is_library(name: str, file: Path) -> bool:
    installed = {"site-packages", "dist-packages"} & set(file.parts)
    return bool(installed) or name.partition(".")[0] in sys.stdlib_module_names


def _names_imported_by(file: Path, package: str = "") -> Iterator[str]:
    """Yields every name that may be a module: `from a.b import c` gives a, a.b and a.b.c."""
    with suppress(SyntaxError):  # importing the file will say what is wrong
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    yield from _with_parents(alias.name)
            elif isinstance(node, ast.ImportFrom):
                with suppress(ImportError):  # relative, and outside any package
                    base = resolve_name("." * node.level + (node.module or ""), package)
                    for alias in node.names:
                        yield from _with_parents(f"{base}.{alias.name}")


def _with_parents(module: str) -> list[str]:
    parts = module.split(".")
    return [".".join(parts[:length]) for length in range(1, len(parts) + 1)]


def _find_module(module: str, folders: Iterable[Path]) -> Path | None:
    """Returns the module's file in the first of the folders that has it."""
    stem = module.replace(".", "/")
    for folder in folders:
        for file in (folder / f"{stem}/__init__.py", folder / f"{stem}.py"):
            if file.is_file():
                return file
    return None
