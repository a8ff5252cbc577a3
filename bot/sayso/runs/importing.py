"""Importing a graph's module, so that it finds its own siblings and never another graph's.

Checkpoints name a state's classes by module, so modules keep their own names where they can. But
two projects may each have a `tools.py`, or a package called `agent`. The later project is then
imported inside a package of its own, and its `import tools` is redirected there.
"""

import builtins
import importlib
import importlib.util
import sys
from collections.abc import Sequence
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import ModuleType
from typing import Any

from sayso.errors import SaysoError

_names_taken: set[str] = set()
_prefixes: dict[Path, str] = {}
"""By folder. Empty where its modules have their own names."""
_projects: dict[str, "_Project"] = {}


def add_to_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def import_graph(location: str, graph_name: str) -> ModuleType:
    add_to_path(Path.cwd())
    if not location.endswith(".py"):
        is_local = location.partition(".")[0] in _names_in(Path.cwd())
        prefix = _prefix(Path.cwd(), graph_name) if is_local else ""
        return importlib.import_module(prefix + location)
    file = Path(location).resolve()
    if not file.is_file():
        raise SaysoError(f"there is no file {location}")
    root, name = file.parent, file.stem
    while (root / "__init__.py").exists():
        root, name = root.parent, f"{root.name}.{name}"
    name = _prefix(root, graph_name) + name
    taken = sys.modules.get(name)
    if "." not in file.stem and (not taken or getattr(taken, "__file__", None) == str(file)):
        return importlib.import_module(name)
    # A name such as email.py or my.graph.py, which `import` cannot reach.
    name = f"{_prefixes[root]}{file.stem.replace('.', '_')}_graph"
    spec = importlib.util.spec_from_file_location(name, file, loader=_Loader(name, str(file)))
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _prefix(root: Path, graph_name: str) -> str:
    if root not in _prefixes:
        _prefixes[root] = _add_project(root, graph_name)
    return _prefixes[root]


def _add_project(root: Path, graph_name: str) -> str:
    """Gives the prefix of its modules' names."""
    names = _names_in(root)
    if not names & _names_taken:
        _names_taken.update(names)
        sys.path.insert(0, str(root))
        return ""
    # Where a library of that name is loaded, it wins, as it does for the first project.
    own = {name for name in names if name in _names_taken or name not in sys.modules}
    project = _Project(f"sayso_graph_{graph_name.replace('.', '_')}", own)
    spec = ModuleSpec(project.package, None, is_package=True)
    spec.submodule_search_locations = [str(root)]
    sys.modules[project.package] = importlib.util.module_from_spec(spec)
    sys.meta_path.insert(0, project)
    _projects[project.package] = project
    return f"{project.package}."


def _names_in(folder: Path) -> set[str]:
    files = {file.stem for file in folder.glob("*.py")}
    return files | {file.parent.name for file in folder.glob("*/*.py")}


class _Project:
    """Finds the modules of a project that is kept apart, and gives them their own `import`."""

    def __init__(self, package: str, own: set[str]) -> None:
        self.package, self._own = package, own
        self.builtins = vars(builtins) | {"__import__": self._import}

    def find_spec(self, name: str, path: Sequence[str] | None, _: Any = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.startswith(f"{self.package}.") else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _Loader(name, spec.loader.path)
        return spec

    def _import(
        self,
        name: str,
        globals: Any = None,  # noqa: A002 - callers of __import__ may pass these by name
        locals: Any = None,  # noqa: A002
        fromlist: Any = (),
        level: int = 0,
    ) -> ModuleType:
        top = name.partition(".")[0]
        if level or top not in self._own:
            return __import__(name, globals, locals, fromlist, level)
        module = __import__(f"{self.package}.{name}", globals, locals, fromlist)
        return module if fromlist else sys.modules[f"{self.package}.{top}"]


class _Loader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        # Functions inherit these, so an import inside a node is redirected too.
        if project := _projects.get(self.name.partition(".")[0]):
            vars(module)["__builtins__"] = project.builtins
        super().exec_module(module)
