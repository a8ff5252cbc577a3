"""Which graphs to host, and importing the modules that hold them."""

import importlib
import importlib.util
import json
import sys
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType

from dotenv import load_dotenv

from sayso.errors import SaysoError

BUNDLED = "triage=sayso_triage.graph:graph"

_graph_folders: set[Path] = set()


@dataclass(frozen=True)
class Source:
    name: str
    location: str
    """A file, or a module's dotted name."""
    attribute: str

    def __str__(self) -> str:
        return f"{self.location}:{self.attribute}"


def find_sources(specs: Sequence[str]) -> list[Source]:
    """Those given, else the ones in `langgraph.json`, else the bundled graph."""
    sources = [_parse(spec) for spec in specs or _langgraph_json() or [BUNDLED]]
    names = [source.name for source in sources]
    if twice := {name for name in names if names.count(name) > 1}:
        raise SaysoError(f"Two graphs are named {min(twice)!r}. Name them, as NAME=FILE.py:ATTR.")
    return sources


def ticket_graph(names: Collection[str]) -> str | None:
    """The graph that tickets go to: the one named triage, or the only one."""
    if len(names) == 1:
        return next(iter(names))
    return "triage" if "triage" in names else None


def import_source(source: Source) -> ModuleType:
    _add_to_path(Path.cwd())
    if not source.location.endswith(".py"):
        return importlib.import_module(source.location)
    file = Path(source.location).resolve()
    if not file.is_file():
        raise SaysoError(f"there is no file {source.location}")
    root, name = file.parent, file.stem
    while (root / "__init__.py").exists():
        root, name = root.parent, f"{root.name}.{name}"
    _add_graph_folder(root)
    # Checkpoints name a state's classes by module, so a file keeps its own name where it can.
    taken = sys.modules.get(name)
    if "." not in file.stem and (not taken or getattr(taken, "__file__", None) == str(file)):
        return importlib.import_module(name)
    spec = importlib.util.spec_from_file_location(f"{file.stem.replace('.', '_')}_graph", file)
    assert spec is not None
    assert spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _parse(spec: str) -> Source:
    name, _, rest = spec.strip().rpartition("=")
    location, _, attribute = rest.rpartition(":")
    if not location or not attribute.isidentifier():
        raise SaysoError(f"{spec!r} does not name a graph. Write FILE.py:ATTR, as in app.py:graph.")
    stem = Path(location).stem if location.endswith(".py") else location.rpartition(".")[2]
    return Source(name.strip() or stem, location.strip(), attribute)


def _langgraph_json() -> list[str]:
    file = Path("langgraph.json")
    if not file.exists():
        return []
    try:
        config = json.loads(file.read_bytes())
        entries = config["graphs"].items()
        specs = [f"{name}={at if isinstance(at, str) else at['path']}" for name, at in entries]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SaysoError(f'langgraph.json needs "graphs", by name and path: {error!r}') from error
    for dependency in config.get("dependencies", []):
        if Path(dependency).is_dir():
            _add_to_path(Path(dependency).resolve())
    if isinstance(config.get("env"), str):
        load_dotenv(config["env"], encoding="utf-8-sig")
    return specs


def _add_to_path(folder: Path) -> None:
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))


def _add_graph_folder(folder: Path) -> None:
    """Two graphs may each have a `tools.py` beside them, and each must get its own."""
    for sibling in folder.glob("*.py"):
        loaded = getattr(sys.modules.get(sibling.stem), "__file__", None)
        if loaded and Path(loaded).parent in _graph_folders - {folder}:
            del sys.modules[sibling.stem]
    _graph_folders.add(folder)
    sys.path.insert(0, str(folder))
