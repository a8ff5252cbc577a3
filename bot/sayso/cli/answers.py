"""`sayso check`, which says what a yes and a no will do at each gate. It runs no node."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sayso.cli.environment import command_settings
from sayso.cli.project import load_project
from sayso.cli.terminal import printable
from sayso.domain.reading import Reading
from sayso.domain.rules import Answers, Policy
from sayso.domain.values import to_json
from sayso.runners.hosted.calls import Call
from sayso.runners.hosted.graphs import HostedGraph, answer_warnings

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


def check(specs: list[str]) -> None:
    settings = command_settings(dev=False)
    graphs, policy = load_project(settings, specs)
    for name, hosted in graphs.items():
        for line in [f"Graph {name}", *_describe_graph(name, hosted, policy), ""]:
            print(printable(line))
    for name in policy.remote_graphs:
        print(printable(f"Graph {name} is on an Agent Server, so its code cannot be read."))
    for warning in answer_warnings(graphs, policy):
        print(printable(f"Warning: {warning.removesuffix(' See `sayso check`.')}"))


def _describe_graph(name: str, hosted: HostedGraph, policy: Policy) -> Iterator[str]:
    calls = hosted.calls
    try:
        if calls is None:
            calls = hosted.find_calls({"configurable": {"thread_id": "check"}})
    except Exception as error:
        yield f"  Its factory needs a real run's config, so no gate can be listed: {error!r}"
        return
    if not calls:
        yield "  No gate was found. One in code that is looked up at run time is read when it asks."
    for lines in dict.fromkeys(tuple(_describe(name, call, policy)) for call in calls):
        yield from ("", *lines)


def _describe(graph: str, call: Call, policy: Policy) -> Iterator[str]:
    answers = policy.answers_for(graph, call.names)
    reading = policy.reading(call.reading, answers)
    location = call.location.removeprefix(f"{Path.cwd()}/")
    yield f"  Gate {call.names[0]}" + (f" ({location})" if location else "")
    if isinstance(answers, dict) and call.declared_by not in ("middleware", "payload"):
        yes = f"sends {_toml(answers['approve'])}"
        no = f"sends {_toml(answers['reject'])}" if "reject" in answers else _CANCELS
    elif call.declared_by:
        yes, no = _DECLARED[call.declared_by]
    else:
        yes = _yes(reading, has_options=call.has_options)
        no = "sends Declined" if reading.kind in ("verdict", "unknown") else _CANCELS
    yield f"    A yes: {yes}"
    yield f"    A no:  {no}"
    if answers:
        yield "    That is set by `answers` in the rules file."
    elif not call.declared_by and call.reading.kind != "verdict":
        why, *suggestions = _advice(call.reading)
        yield f"    {why} To change that, put one `answers` line in the rules file:"
        yield f"      [graph.{_key(graph)}.gate.{_key(call.names[0])}]"
        yield from (f"      answers = {_toml(each)}" for each in suggestions)


def _yes(reading: Reading, *, has_options: bool) -> str:
    if has_options and len(reading.fields) == 1:
        return "sends the option that is chosen"
    if reading.kind == "content":
        return "sends what is typed under Answer"
    return f"sends {_toml(reading.word)}" if reading.kind == "word" else "sends the verdict"


def _advice(reading: Reading) -> list[Any]:
    """Returns why the gate is answered so, and then the `answers` that might suit it."""
    words: Answers = {"approve": "yes", "reject": "no"}
    match reading.kind:
        case "word":
            why = "Its code looks for that word, and is not known to stop at any other."
            return [why, {"approve": reading.word, "reject": _opposite(reading.word)}]
        case "content":
            return ["Its code uses the answer as content.", words, "verdict"]
        case "unknown":
            return ["Its code cannot be followed.", {"approve": "yes"}, words, "text", "verdict"]
    return ["Its code is not known to stop at a no.", words, "text", "verdict"]


def _opposite(yes: Any) -> Any:
    if isinstance(yes, dict):
        return {key: _opposite(part) for key, part in yes.items()}
    if isinstance(yes, list):
        return [_opposite(part) for part in yes]
    return False if yes is True else "no" if yes.lower().startswith("y") else "reject"


def _toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(k)} = {_toml(v)}" for k, v in value.items()) + " }"
    if isinstance(value, list):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps(to_json(value), ensure_ascii=False)


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else json.dumps(name, ensure_ascii=False)
