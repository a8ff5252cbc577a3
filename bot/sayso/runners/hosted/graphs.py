"""Loads the graphs that this process hosts, and refuses any that cannot be run safely.

A `GraphSpec` names a module and an attribute. The attribute is a graph, or a factory: a function
that makes one, with no argument or from the run's config.
"""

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
from sayso.domain.runner_kind import RunnerKind
from sayso.errors import SaysoError
from sayso.runners.hosted.checks import GraphCheck, Survey
from sayso.runners.hosted.importing import import_spec, set_path
from sayso.runners.hosted.safety import Graph, refuse_unsafe_graph
from sayso.runners.hosted.specs import GraphSpec, find_specs
from sayso.runners.kinds import HOSTED


@dataclass(frozen=True)
class HostedGraph:
    """A hosted graph is one that has been imported and checked."""

    spec: GraphSpec
    module: ModuleType
    target: Any
    """A compiled graph, or a factory that makes one."""
    survey: Survey | None = None
    """The gates and edges found in its source code, or None for a factory that needs a config."""
    runner: RunnerKind = HOSTED

    @asynccontextmanager
    async def open(self, config: RunnableConfig) -> AsyncIterator[Graph]:
        """Yields the compiled graph.

        A factory is called again each time, as on an Agent Server. It may return the graph, an
        awaitable, or a context manager, which stays open while the graph is in use.
        """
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
        return {key for cls in classes for key in inspect.get_annotations(cls)}

    def survey_with(self, config: RunnableConfig) -> Survey:
        """Returns the gates and edges of the graph that a factory makes from this config."""

        async def find() -> Survey:
            async with self.open(config) as graph:
                return Survey.of(graph)

        return asyncio.run(find())


def load_graphs(given: Sequence[str], remote: Collection[str] = ()) -> dict[str, HostedGraph]:
    """Returns the graphs by name, or raises one error that names each that failed to load.

    `given` are specs such as "app.py:graph". With none, `find_specs` looks for graphs, leaving out
    the `remote` ones, which an Agent Server runs.
    """
    specs = find_specs(given, remote)
    set_path(specs)
    graphs = {}
    problems = []
    for spec in specs:
        try:
            graphs[spec.name] = _load(spec)
        except Exception as error:
            problems += [f"Graph {spec}: {line}" for line in _explain(error).splitlines()]
    if problems:
        raise SaysoError("\n".join(problems))
    return graphs


def answer_warnings(graphs: Mapping[str, HostedGraph], policy: Policy) -> Iterator[str]:
    """Yields the warnings of `sayso check`, except for factories that need a run's config."""
    for name, hosted in graphs.items():
        if hosted.survey:
            for warning in GraphCheck(name, hosted.survey, policy).warnings():
                yield f"{warning} See `sayso check`."


def _load(spec: GraphSpec) -> HostedGraph:
    """Imports one graph and checks it. A factory that needs a run's config is not called yet."""
    module = import_spec(spec)
    if not hasattr(module, spec.attribute):
        names = [
            name for name, value in vars(module).items() if isinstance(value, Pregel | StateGraph)
        ]
        raise SaysoError(f"no such attribute. Its graphs are: {', '.join(names) or 'none'}")
    target = getattr(module, spec.attribute)
    survey = None
    if not inspect.isroutine(target):
        target = _compiled(target)
        survey = Survey.of(target)
    elif len(_parameters(target)) > 1:
        raise SaysoError("a factory takes no argument, or just the run's config")
    elif not _parameters(target):
        survey = HostedGraph(spec, module, target).survey_with({})  # also refuses an unsafe graph
    try:
        if hasattr(module, "sayso_check"):  # a module's own check of its settings
            module.sayso_check()
    except ValueError as error:
        raise SaysoError(str(error)) from error
    return HostedGraph(spec, module, target, survey)


def _parameters(factory: Any) -> list[inspect.Parameter]:
    """Returns the parameters that need an argument, and `config` even if it has a default."""
    needed = []
    for parameter in inspect.signature(factory).parameters.values():
        if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            continue
        if parameter.default is parameter.empty or parameter.name == "config":
            needed.append(parameter)
    return needed


def _compiled(target: object) -> Graph:
    """Returns the target as a compiled graph, or raises if it is not one that can be hosted."""
    graph = target.compile() if isinstance(target, StateGraph) else target
    if isinstance(graph, RemoteGraph):
        raise SaysoError(
            "a RemoteGraph cannot be hosted. Give its url and assistant under [graph.NAME] in "
            "sayso.toml instead: see docs/how-to/connect-an-agent-server.md"
        )
    if not isinstance(graph, Pregel):
        raise SaysoError(f"this is a {type(graph).__name__}, not a LangGraph graph")
    refuse_unsafe_graph(graph)
    return graph


def _explain(error: Exception) -> str:
    """Returns why a graph failed to load, with the top-level line that was running, if any."""
    if isinstance(error, SaysoError):
        return str(error)
    frames = traceback.extract_tb(error.__traceback__)
    module_frames = [frame for frame in frames if frame.name == "<module>"]
    where = (
        f" ({module_frames[-1].filename}, line {module_frames[-1].lineno})" if module_frames else ""
    )
    return f"loading it raised {type(error).__name__}: {error}{where}"
