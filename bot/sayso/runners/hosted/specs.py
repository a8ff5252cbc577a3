"""Finds which graphs to host, without importing them.

They come from `--graph` arguments, from `langgraph.json`, or from installed packages that have a
`sayso.graphs` entry point. `graphs.py` then loads them.
"""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import entry_points
from pathlib import Path

from dotenv import load_dotenv

from sayso.errors import SaysoError


@dataclass(frozen=True)
class GraphSpec:
    """Says where a graph is. It is written `NAME=LOCATION:ATTRIBUTE`, as in `shop=app.py:graph`."""

    name: str
    location: str
    """A file, or a module's dotted name."""
    attribute: str
    """The name, in that module, of the graph or of a function that makes it."""
    dependencies: tuple[Path, ...] = ()
    """The folders that `langgraph.json` makes importable."""

    def __str__(self) -> str:
        return f"{self.location}:{self.attribute}"


def find_specs(given: Sequence[str], remote: Collection[str] = ()) -> list[GraphSpec]:
    """Returns the given graphs, or else those in `langgraph.json`, or else the installed ones.

    `remote` names the graphs that an Agent Server runs. Those are left out of `langgraph.json`'s
    list, since that server may use the same file. If there are any, installed graphs are not used.
    """
    specs = [_parse(text) for text in given]
    if not specs:
        specs = [spec for spec in _langgraph_json() if spec.name not in remote]
    if not specs and not remote:
        specs = _installed()
    names = [spec.name for spec in specs]
    twice = {name for name in names if names.count(name) > 1}
    if twice:
        raise SaysoError(f"Two graphs are named {min(twice)!r}. Name them, as NAME=FILE.py:ATTR.")
    return specs


def _parse(text: str) -> GraphSpec:
    """Reads a spec. With no `NAME=`, the module gives the name, so `app.py:graph` is named app."""
    name, _, rest = text.strip().rpartition("=")
    location, _, attribute = rest.rpartition(":")
    if not location or not attribute.isidentifier():
        raise SaysoError(f"{text!r} does not name a graph. Write FILE.py:ATTR, as in app.py:graph.")
    stem = Path(location).stem if location.endswith(".py") else location.rpartition(".")[2]
    return GraphSpec(name.strip() or stem, location.strip(), attribute)


def _installed() -> list[GraphSpec]:
    texts = sorted(f"{entry.name}={entry.value}" for entry in entry_points(group="sayso.graphs"))
    if not texts:
        raise SaysoError(
            "No installed package has a graph. Name one with --graph, or install Sayso again to "
            "get the bundled one."
        )
    return [_parse(text) for text in texts]


def _langgraph_json() -> list[GraphSpec]:
    """Returns the graphs in `langgraph.json`, if there is one, and loads the env file it names."""
    file = Path("langgraph.json")
    if not file.exists():
        return []
    try:
        config = json.loads(file.read_bytes())
        texts = []
        for name, entry in config["graphs"].items():
            path = entry if isinstance(entry, str) else entry["path"]
            texts.append(f"{name}={path}")
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SaysoError(f'langgraph.json needs "graphs", by name and path: {error!r}') from error
    dependencies = [Path(dependency) for dependency in config.get("dependencies", [])]
    folders = tuple(path.resolve() for path in dependencies if path.is_dir())
    if isinstance(config.get("env"), str):
        load_dotenv(config["env"], encoding="utf-8-sig")  # skips any byte order mark
    return [replace(_parse(text), dependencies=folders) for text in texts]
