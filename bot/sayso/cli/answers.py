"""`sayso check`, which says what a yes and a no will do at each gate. It runs no node."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayso.cli.environment import command_settings
from sayso.cli.project import load_project
from sayso.cli.terminal import printable
from sayso.domain.values import to_json
from sayso.errors import SaysoError
from sayso.runners.hosted.checks import CheckedGate, GraphCheck

_CANCELS = "cancels the run"
_DECLARED = {
    "ask": ("sayso.ask() returns the verdict", "sayso.ask() returns Declined"),
    "middleware": ("the tool runs", "the model is told, or the run is cancelled if it cannot be"),
    "payload": ("sends the tool call's own yes", f"sends its own no, or else {_CANCELS}"),
    "schema": (
        "sends what its response_schema asks for",
        f"sends the schema's no, or else {_CANCELS}",
    ),
}
_REASONS = {
    "word": "Its code looks for that word, and is not known to stop at any other.",
    "content": "Its code uses the answer as content.",
    "unknown": "Its code cannot be followed.",
    "other": "Its code is not known to stop at a no.",
}


def check(specs: list[str], *, strict: bool) -> None:
    settings = command_settings(dev=False)
    graphs, policy = load_project(settings, specs)
    warnings: list[str] = []
    for name, hosted in graphs.items():
        try:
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
    for lines in dict.fromkeys(tuple(_describe(graph, gate)) for gate in graph.gates):
        yield from ("", *lines)
    for note in graph.notes():
        yield from ("", f"  {note}")


def _describe(graph: GraphCheck, gate: CheckedGate) -> Iterator[str]:
    call = gate.call
    location = call.location.removeprefix(f"{Path.cwd()}/")
    yield f"  Gate {gate.name}" + (f" ({location})" if location else "")
    if gate.literals:
        yes = f"sends {_toml(gate.literals['approve'])}"
        no = _CANCELS if gate.cancels else f"sends {_toml(gate.literals['reject'])}"
    elif call.declared_by:
        yes, no = _DECLARED[call.declared_by]
    else:
        yes = _yes(gate)
        no = _CANCELS if gate.cancels else "sends Declined"
    yield f"    A yes: {yes}"
    yield f"    A no:  {no}"
    if gate.answers:
        yield "    That is set by `answers` in the rules file."
    elif gate.is_inferred and not gate.offers_options:
        if call.reading.kind in _REASONS:
            yield f"    {_REASONS[call.reading.kind]}"
        elif gate.reading.kind != "verdict":
            yield "    Its code tests only for truth, and SAYSO_STRICT_ANSWERS is explicit."
    if suggestion := graph.suggestion(gate):
        yield "    To let the run go on after a no, put this in the rules file. It was tried on the"
        yield "    source: the yes does what it does now, and the no calls nothing."
        yield f"      [graph.{_key(graph.name)}.gate.{_key(gate.name)}]"
        yield f"      answers = {_toml(suggestion)}"


def _yes(gate: CheckedGate) -> str:
    if gate.offers_options:
        return "sends the option that is chosen"
    if gate.question.form:
        return "sends what is typed under Answer"
    return "sends the verdict" if gate.sends_the_verdict else f"sends {_toml(gate.yes)}"


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(to_json(value), ensure_ascii=False)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
