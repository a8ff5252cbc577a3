"""Runs `sayso check`, which tells a graph's author what a yes and a no will do at each gate.

It runs no node. `runners/hosted/checks.py` works the answers out from the graph's source code, and
this module puts them into words. A graph's survey is the list of `interrupt()` calls found in that
code. A gate's reading is what its code was found to do with the answer.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from sayso.cli.environment import command_settings
from sayso.cli.project import load_project
from sayso.cli.terminal import printable
from sayso.domain.values import to_json
from sayso.errors import SaysoError
from sayso.runners.hosted.checks import CheckedGate, GraphCheck

_CANCELS = "cancels the run"
# Each value is what a yes does and what a no does. The key is what fixes the shape of the gate's
# answer: `sayso.ask()`, LangChain's middleware, a tool call's payload, or a `response_schema`.
_DECLARED = {
    "ask": ("sayso.ask() returns the verdict", "sayso.ask() returns Declined"),
    "middleware": ("the tool runs", "the model is told, or the run is cancelled if it cannot be"),
    "payload": ("sends the tool call's own yes", f"sends its own no, or else {_CANCELS}"),
    "schema": (
        "sends what its response_schema asks for",
        f"sends the schema's no, or else {_CANCELS}",
    ),
}
# For a gate whose answer has no declared shape, these explain the yes and the no that Sayso chose.
# The key is the kind of the gate's reading.
_REASONS = {
    "word": "Its code looks for that word, and is not known to stop at any other.",
    "content": "Its code uses the answer as content.",
    "unknown": "Its code cannot be followed.",
    "other": "Its code is not known to stop at a no.",
}


def check(specs: list[str], *, strict: bool) -> None:
    """Prints each graph's gates, and then the warnings. With `strict`, a warning is an error.

    `specs` are the values of `--graph`.
    """
    settings = command_settings(dev=False)
    graphs, policy = load_project(settings, specs)
    warnings: list[str] = []
    for name, hosted in graphs.items():
        try:
            # A graph that a factory function makes has no survey until the factory is called.
            survey = hosted.survey or hosted.survey_with({"configurable": {"thread_id": "check"}})
        except Exception as error:
            warnings.append(
                f"The factory of the graph {name} needs a real run's config, so no gate can be "
                f"listed: {error!r}"
            )
            continue
        graph = GraphCheck(name, survey, policy)
        for line in [f"Graph {name}", *_describe_graph(graph), ""]:
            print(printable(line))
        warnings += graph.warnings()
    for name in policy.remote_graphs:
        print(printable(f"Graph {name} is on an Agent Server, so its code cannot be read."))
    for warning in warnings:
        print(printable(f"Warning: {warning}"))
    if strict and warnings:
        raise SaysoError(f"--strict allows no warnings, and found {len(warnings)}.")


def _describe_graph(graph: GraphCheck) -> Iterator[str]:
    if not graph.gates:
        yield "  No gate was found. One in code that is looked up at run time is read when it asks."
    descriptions = [tuple(_describe_gate(graph, gate)) for gate in graph.gates]
    for lines in dict.fromkeys(descriptions):  # gates that read the same are printed once
        yield ""
        yield from lines
    for note in graph.notes():
        yield ""
        yield f"  {note}"


def _describe_gate(graph: GraphCheck, gate: CheckedGate) -> Iterator[str]:
    call = gate.call
    location = call.location.removeprefix(f"{Path.cwd()}/")
    if location:
        yield f"  Gate {gate.name} ({location})"
    else:
        yield f"  Gate {gate.name}"
    yes, no = _yes_and_no(gate)
    yield f"    A yes: {yes}"
    yield f"    A no:  {no}"
    if gate.answers:
        yield "    That is set by `answers` in the rules file."
    elif gate.is_inferred and not gate.offers_options:
        if call.reading.kind in _REASONS:
            yield f"    {_REASONS[call.reading.kind]}"
        elif gate.reading.kind != "verdict":
            # The code would stop at a no, but the setting has overridden that reading.
            yield "    Its code tests only for truth, and SAYSO_STRICT_ANSWERS is explicit."
    suggestion = graph.suggestion(gate)
    if suggestion:
        yield "    To let the run go on after a no, put this in the rules file. It was tried on the"
        yield "    source: the yes does what it does now, and the no calls nothing."
        yield f"      [graph.{_toml_key(graph.name)}.gate.{_toml_key(gate.name)}]"
        yield f"      answers = {_toml(suggestion)}"


def _yes_and_no(gate: CheckedGate) -> tuple[str, str]:
    """Says what a yes does at the gate, and what a no does."""
    if gate.literals:  # the rules file gives the exact values to send
        yes = f"sends {_toml(gate.literals['approve'])}"
        no = _CANCELS if gate.cancels else f"sends {_toml(gate.literals['reject'])}"
        return yes, no
    if gate.call.declared_by:
        return _DECLARED[gate.call.declared_by]
    no = _CANCELS if gate.cancels else "sends Declined"
    return _yes(gate), no


def _yes(gate: CheckedGate) -> str:
    if gate.offers_options:
        return "sends the option that is chosen"
    if gate.question.form:
        return "sends what is typed under Answer"
    if gate.sends_the_verdict:
        return "sends the verdict"
    return f"sends {_toml(gate.yes)}"


def _toml(value: object) -> str:
    """Writes a value as inline TOML, as it would appear in the rules file."""
    if isinstance(value, dict):
        pairs = [f"{_toml_key(key)} = {_toml(item)}" for key, item in value.items()]
        return "{ " + ", ".join(pairs) + " }"
    if isinstance(value, list):
        items = [_toml(item) for item in value]
        return "[" + ", ".join(items) + "]"
    return json.dumps(to_json(value), ensure_ascii=False)


def _toml_key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
