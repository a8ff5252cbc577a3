"""Turns the text of `sayso.toml`, the rules file, into a `Policy`: the rules that are in force.

Problems are collected, so that the file's author sees them together, each with its rule and key.
"""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterator
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from sayso.domain.callers import DEFAULT_SOURCE, RemoteGraph, Source
from sayso.domain.rules import Policy, Rule
from sayso.domain.rules.file_tests import FileTest
from sayso.domain.values import Json, JsonObject, fingerprint
from sayso.errors import SaysoError

Model = TypeVar("Model", bound=BaseModel)
_TABLES = ("rule", "graph", "source", "test")


def parse_rules(text: str, default: Rule, hosted: Collection[str]) -> Policy:
    """Returns the policy, or raises a SaysoError with one line for each problem.

    `default` is the rule for gates that no other matches, and `hosted` names the graphs that Sayso
    runs itself. The file's own `[[test]]` entries are run too, and a failing one is a problem.
    """
    document = _document(text)
    problems = [_unknown(key, _TABLES) for key in document.keys() - set(_TABLES)]
    sources = _models(Source, "source", document.get("source", {}), problems)
    unchecked_remote = remote_tables(text)
    remote = _models(RemoteGraph, "graph", unchecked_remote, problems)
    for name in remote:
        if name in hosted:
            problems.append(f"[graph.{name}]: url: a hosted graph has this name")
    # A table with a problem still counts as a name, or each rule that uses it would be blamed too.
    graphs = [*hosted, *unchecked_remote, *document.get("source", {}), DEFAULT_SOURCE]
    rules = _rules(document.get("rule", []), default, graphs, problems)
    answers = _answers(document.get("graph", {}), graphs, problems)
    if problems:
        raise SaysoError("\n".join(problems))

    policy = Policy(default, tuple(rules), answers, sources, remote)
    _run_tests(document.get("test", []), policy, graphs)
    return policy


def remote_tables(text: str) -> dict[str, JsonObject]:
    """Returns the keys of each graph that is on an Agent Server, as yet unchecked."""
    remote = {}
    for name, table in _document(text).get("graph", {}).items():
        if not isinstance(table, dict):
            continue
        keys = {key: value for key, value in table.items() if key in RemoteGraph.model_fields}
        if keys:
            remote[name] = {"assistant": name} | keys
    return remote


def graphs_named(text: str) -> set[str]:
    """Returns the graph names that the file uses but does not define, so must be hosted graphs."""
    document = _document(text)
    entries = [*document.get("rule", []), *document.get("test", [])]
    named = {entry["graph"] for entry in entries if isinstance(entry.get("graph"), str)}
    named.update(document.get("graph", {}))
    return named.difference(remote_tables(text), document.get("source", {}), [DEFAULT_SOURCE])


def count_tests(text: str) -> int:
    return len(_document(text).get("test", []))


def _document(text: str) -> JsonObject:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SaysoError(f"not valid TOML: {error}") from error
    for kind in ("rule", "test"):
        entries = document.get(kind, [])
        if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
            raise SaysoError(f"{kind}: start each {kind} with [[{kind}]], in double brackets")
    if not isinstance(document.get("graph", {}), dict):
        raise SaysoError("graph: write [graph.NAME], or put `graph = ...` under a [[rule]]")
    if not isinstance(document.get("source", {}), dict):
        raise SaysoError("source: write [source.NAME]")
    return document


def _models(
    model: type[Model], kind: str, tables: JsonObject, problems: list[str]
) -> dict[str, Model]:
    """Returns the valid tables, and adds to `problems` for the others."""
    valid = {}
    for name, table in tables.items():
        try:
            valid[name] = model.model_validate(table)
        except ValidationError as error:
            problems += [f"[{kind}.{name}]: {cause}" for cause in _explain(error, model)]
    return valid


def _rules(
    entries: list[JsonObject], default: Rule, graphs: Collection[str], problems: list[str]
) -> list[Rule]:
    """Returns the valid rules, and adds to `problems` for the others."""
    rules: list[Rule] = []
    # The empty name keeps pydantic from reporting a missing one, which `_naming_problems` does.
    defaults = {"name": "", "channel": default.channel, "approvers": default.approvers}
    for number, entry in enumerate(entries, 1):
        causes = list(_naming_problems(entry, rules, graphs))
        try:
            rules.append(Rule.model_validate(defaults | entry))
        except ValidationError as error:
            causes += _explain(error, Rule)
        label = f'rule "{entry["name"]}"' if entry.get("name") else f"rule {number}"
        problems += [f"{label}: {cause}" for cause in causes]
    return rules


def _answers(
    graph_tables: JsonObject, graphs: Collection[str], problems: list[str]
) -> dict[tuple[str, str | None], Json]:
    """Returns the `answers` by graph and gate, and adds to `problems` for any that are wrong.

    `answers` are the values that a graph is resumed with, such as
    `{ approve = "y", reject = "n" }`. Those for a whole graph have None as their gate.
    """
    answers = {}
    for name, graph_table in graph_tables.items():
        if name not in graphs:
            problems.append(f"[graph.{name}]: {_not_loaded(name, graphs)}")
        for gate, table in _answer_tables(graph_table).items():
            heading = f"graph.{name}" if gate is None else f"graph.{name}.gate.{gate}"
            causes = _answer_problems(table, is_for_a_gate=gate is not None)
            problems += [f"[{heading}]: {cause}" for cause in causes]
            answers[name, gate] = table.get("answers")
    return answers


def _run_tests(entries: list[JsonObject], policy: Policy, graphs: Collection[str]) -> None:
    """Raises a SaysoError with one line for each failure of a `[[test]]`."""
    failures = []
    for number, entry in enumerate(entries, 1):
        for cause in _test_problems(entry, policy, graphs):
            failures.append(f"test {number}: {cause}")
    if failures:
        raise SaysoError("\n".join(failures))


def _naming_problems(
    entry: JsonObject, earlier: list[Rule], graphs: Collection[str]
) -> Iterator[str]:
    name = str(entry.get("name", "")).strip()
    if not 0 < len(name) <= 100 or re.search(r"[\x00-\x1f]", name):
        yield "name: is required, as one line of at most 100 characters"
    elif any(rule.name == entry["name"] for rule in earlier):
        yield "name: an earlier rule has this name"
    if isinstance(entry.get("graph"), str) and entry["graph"] not in graphs:
        yield f"graph: {_not_loaded(entry['graph'], graphs)}"


def _test_problems(entry: JsonObject, policy: Policy, graphs: Collection[str]) -> list[str]:
    try:
        test = FileTest.model_validate(entry)
    except ValidationError as error:
        return list(_explain(error, FileTest))
    if test.graph not in graphs:
        return [f"graph: {_not_loaded(test.graph, graphs)}"]
    failure = test.failure(policy)
    return [failure] if failure else []


def _answer_tables(table: Json) -> dict[str | None, JsonObject]:
    """Returns the tables that should have `answers`: each gate's, and under None, the graph's."""
    own_keys = dict(table) if isinstance(table, dict) else {}
    tables: dict[str | None, JsonObject] = {}
    if isinstance(own_keys.get("gate"), dict):
        for gate, gate_table in own_keys.pop("gate").items():
            tables[gate] = gate_table if isinstance(gate_table, dict) else {}
    rest = {key: value for key, value in own_keys.items() if key not in RemoteGraph.model_fields}
    # A table with only gates or a server's keys needs no `answers`, but an empty one is a mistake.
    is_empty = not own_keys and not tables
    if rest or is_empty:
        tables[None] = rest
    return tables


def _answer_problems(table: JsonObject, *, is_for_a_gate: bool) -> Iterator[str]:
    for key in table.keys() - {"answers"}:
        if is_for_a_gate:
            yield _unknown(key, ["answers"])
        elif key == "gate":  # `_answer_tables` leaves it here only if it is not a table
            yield "gate: write [graph.NAME.gate.GATE], and put the gate's answers under it"
        else:
            yield _unknown(key, ["answers", "gate", *RemoteGraph.model_fields])
    match table.get("answers"):
        case "text" | "verdict":
            pass
        case {"approve": yes, **rest} if rest.keys() <= {"reject"}:
            if rest and fingerprint(yes) == fingerprint(rest["reject"]):
                yield "answers: approve and reject are the same, so a no would read as a yes"
        case _:
            yield (
                'answers: needs { approve = "yes", reject = "no" }, where reject may be left out, '
                'or "text" or "verdict"'
            )


def _explain(error: ValidationError, model: type[BaseModel]) -> Iterator[str]:
    for problem in error.errors():
        key = ".".join(str(part) for part in problem["loc"] if isinstance(part, str))
        cause = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            yield _unknown(key, model.model_fields)
        elif problem["type"] == "tuple_type":
            example = "git status" if key == "commands" else "U0123ABCD"
            yield f'{key}: must be a list, such as ["{example}"]'
        else:
            yield f"{key}: {cause}" if key else cause


def _unknown(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key.lower(), known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The keys are: {', '.join(known)}"
    return f"{key}: unknown key. {hint}"


def _not_loaded(name: str, graphs: Collection[str]) -> str:
    known = ", ".join(graphs)
    return f"no graph named {name!r} is loaded, and there is no [source.{name}] (known: {known})"
