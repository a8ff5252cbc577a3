"""The graphs that this process hosts."""

import asyncio
import inspect
import traceback
from collections.abc import AsyncIterator, Collection, Iterator, Mapping, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    asynccontextmanager,
)
from dataclasses import dataclass
from types import ModuleType
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import StateGraph
from langgraph.pregel import Pregel
from langgraph.pregel.remote import RemoteGraph

from sayso.domain.rules import Policy
from sayso.errors import SaysoError
from sayso.runners.hosted.calls import Call, calls_in
from sayso.runners.hosted.importing import import_spec, set_path
from sayso.runners.hosted.safety import Graph, refuse_unsafe_graph
from sayso.runners.hosted.specs import GraphSpec, find_specs


@dataclass(frozen=True)
class HostedGraph:
    spec: GraphSpec
    module: ModuleType
    target: Any
    """A compiled graph, or a factory that makes one."""
    calls: tuple[Call, ...] | None = None
    """Its calls of `interrupt()`, or None for a factory that needs a run's config."""

    @asynccontextmanager
    async def open(self, config: RunnableConfig) -> AsyncIterator[Graph]:
        """Yields the graph. A factory is called for each attempt, as on LangGraph's own server."""
        if isinstance(self.target, Pregel):
            yield self.target
            return
        async with AsyncExitStack() as stack:
            made = self.target(config) if _parameters(self.target) else self.target()
            if inspect.isawaitable(made):
                made = await made
            elif isinstance(made, AbstractAsyncContextManager):
                made = await stack.enter_async_context(made)
            elif isinstance(made, AbstractContextManager):
                made = stack.enter_context(made)
            yield _compiled(made)

    @property
    def input_keys(self) -> set[str]:
        """Returns the keys of its input, or none if they cannot be known."""
        schema = getattr(getattr(self.target, "builder", None), "input_schema", None)
        classes = getattr(schema, "__mro__", ())
        return {key for each in classes for key in inspect.get_annotations(each)}

    def find_calls(self, config: RunnableConfig) -> tuple[Call, ...]:
        async def find() -> tuple[Call, ...]:
            async with self.open(config) as graph:
                return tuple(calls_in(graph))

        return asyncio.run(find())


def load_graphs(given: Sequence[str], remote: Collection[str] = ()) -> dict[str, HostedGraph]:
    specs, graphs, problems = find_specs(given, remote), {}, []
    set_path(specs)
    for spec in specs:
        try:
            graphs[spec.name] = _load(spec)
        except Exception as error:
            problems += [f"Graph {spec}: {line}" for line in _explain(error).splitlines()]
    if problems:
        raise SaysoError("\n".join(problems))
    return graphs


def answer_warnings(graphs: Mapping[str, HostedGraph], policy: Policy) -> Iterator[str]:
    """Names the gates whose code cannot be followed, and the `answers` that name no gate."""
    effect = "cancels the run" if policy.strict_answers else "is sent to it, and may read as a yes"
    for name, hosted in graphs.items():
        for call in hosted.calls or ():
            answered = call.declared_by or policy.answers_for(name, call.names)
            if call.reading.kind == "unknown" and not answered:
                yield (
                    f"The gate in {call.names[0]} of the graph {name} cannot be followed, so a no "
                    f"{effect}. See `sayso check`."
                )
    for name, gate in policy.answers:
        calls = graphs[name].calls if name in graphs else None
        if gate and calls is not None and not any(gate in call.names for call in calls):
            yield f"[graph.{name}.gate.{gate}]: no gate of that name was found. See `sayso check`."


def _load(spec: GraphSpec) -> HostedGraph:
    module = import_spec(spec)
    if not hasattr(module, spec.attribute):
        found = [
            name for name, each in vars(module).items() if isinstance(each, Pregel | StateGraph)
        ]
        raise SaysoError(f"no such attribute. Its graphs are: {', '.join(found) or 'none'}")
    target = getattr(module, spec.attribute)
    calls = None
    if not inspect.isroutine(target):
        target = _compiled(target)
        calls = tuple(calls_in(target))
    elif len(_parameters(target)) > 1:
        raise SaysoError("a factory takes no argument, or just the run's config")
    elif not _parameters(target):
        calls = HostedGraph(spec, module, target).find_calls({})  # also refuses an unsafe graph
    try:
        getattr(module, "sayso_check", lambda: None)()
    except ValueError as error:
        raise SaysoError(str(error)) from error
    return HostedGraph(spec, module, target, calls)


def _parameters(factory: Any) -> list[inspect.Parameter]:
    given = inspect.signature(factory).parameters.values()
    named = [each for each in given if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)]
    return [each for each in named if each.default is each.empty or each.name == "config"]


def _compiled(given: Any) -> Graph:
    graph = given.compile() if isinstance(given, StateGraph) else given
    if isinstance(graph, RemoteGraph):
        raise SaysoError(
            "a RemoteGraph cannot be hosted. Give its url and assistant under [graph.NAME] in "
            "sayso.toml instead: see docs/agent-server.md"
        )
    if not isinstance(graph, Pregel):
        raise SaysoError(f"this is a {type(graph).__name__}, not a LangGraph graph")
    refuse_unsafe_graph(graph)
    return graph


def _explain(error: Exception) -> str:
    if isinstance(error, SaysoError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    inside = [frame for frame in frames if frame.name == "<module>"]
    where = f" ({inside[-1].filename}, line {inside[-1].lineno})" if inside else ""
    return f"loading it raised {type(error).__name__}: {error}{where}"
