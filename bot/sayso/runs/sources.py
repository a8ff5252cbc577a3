"""Which graphs to host."""

import json
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from dotenv import load_dotenv

from sayso.errors import SaysoError

BUNDLED = "triage=sayso_triage.graph:graph"


@dataclass(frozen=True)
class Source:
    name: str
    location: str
    """A file, or a module's dotted name."""
    attribute: str
    dependencies: tuple[Path, ...] = ()
    """The folders that `langgraph.json` makes importable."""

    def __str__(self) -> str:
        return f"{self.location}:{self.attribute}"


def find_sources(specs: Sequence[str]) -> list[Source]:
    """Those given, else the ones in `langgraph.json`, else the bundled graph."""
    sources = [_parse(spec) for spec in specs] or _langgraph_json() or [_parse(BUNDLED)]
    names = [source.name for source in sources]
    if twice := {name for name in names if names.count(name) > 1}:
        raise SaysoError(f"Two graphs are named {min(twice)!r}. Name them, as NAME=FILE.py:ATTR.")
    return sources


def ticket_graph(names: Collection[str]) -> str | None:
    """The graph that tickets go to: the one named triage, or the only one."""
    if len(names) == 1:
        return next(iter(names))
    return "triage" if "triage" in names else None


def _parse(spec: str) -> Source:
    name, _, rest = spec.strip().rpartition("=")
    location, _, attribute = rest.rpartition(":")
    if not location or not attribute.isidentifier():
        raise SaysoError(f"{spec!r} does not name a graph. Write FILE.py:ATTR, as in app.py:graph.")
    stem = Path(location).stem if location.endswith(".py") else location.rpartition(".")[2]
    return Source(name.strip() or stem, location.strip(), attribute)


def _langgraph_json() -> list[Source]:
    file = Path("langgraph.json")
    if not file.exists():
        return []
    try:
        config = json.loads(file.read_bytes())
        entries = config["graphs"].items()
        specs = [f"{name}={at if isinstance(at, str) else at['path']}" for name, at in entries]
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise SaysoError(f'langgraph.json needs "graphs", by name and path: {error!r}') from error
    folders = tuple(Path(d).resolve() for d in config.get("dependencies", []) if Path(d).is_dir())
    if isinstance(config.get("env"), str):
        load_dotenv(config["env"], encoding="utf-8-sig")
    return [replace(_parse(spec), dependencies=folders) for spec in specs]
