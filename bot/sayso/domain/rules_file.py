"""Reads the text of `sayso.toml`, and says what is wrong with it by rule and key."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterator
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from sayso.domain.callers import DEFAULT_SOURCE, RemoteGraph, Source
from sayso.domain.rules import Policy, Rule
from sayso.domain.rules.file_tests import FileTest
from sayso.domain.values import fingerprint
from sayso.errors import SaysoError

M = TypeVar("M", bound=BaseModel)
_TABLES = ("rule", "graph", "source", "test")


def parse_rules(text: str, default: Rule, hosted: Collection[str]) -> Policy:
    """Returns the policy, or raises a SaysoError with one line for each problem."""
    document = _document(text)
    tables = document.get("graph", {})
    problems = [_unknown(key, _TABLES) for key in document.keys() - set(_TABLES)]
    sources = _models(Source, "source", document.get("source", {}), problems)
    on_servers = remote_tables(text)
    remote = _models(RemoteGraph, "graph", on_servers, problems)
    problems += [
        f"[graph.{name}]: url: a hosted graph has this name" for name in remote if name in hosted
    ]
    graphs = [*hosted, *on_servers, *document.get("source", {}), DEFAULT_SOURCE]

    rules: list[Rule] = []
    inherited = {"channel": default.channel, "approvers": default.approvers}
    for number, entry in enumerate(document.get("rule", []), 1):
        causes = list(_naming_problems(entry, rules, graphs))
        try:
            rules.append(Rule.model_validate(inherited | {"name": ""} | entry))
        except ValidationError as error:
            causes += _explain(error, Rule)
        label = f'rule "{entry["name"]}"' if entry.get("name") else f"rule {number}"
        problems += [f"{label}: {cause}" for cause in causes]
    answers: dict[tuple[str, str | None], Any] = {}
    for name, table in tables.items():
        if name not in graphs:
            problems.append(f"[graph.{name}]: {_not_loaded(name, graphs)}")
        for gate, part in _answer_tables(table).items():
            heading = f"graph.{name}" if gate is None else f"graph.{name}.gate.{gate}"
            problems += [f"[{heading}]: {cause}" for cause in _answer_problems(part)]
            answers[name, gate] = part.get("answers")
    if problems:
        raise SaysoError("\n".join(problems))
    policy = Policy(default, tuple(rules), answers, sources, remote)
    failures = [
        f"test {number}: {cause}"
        for number, entry in enumerate(document.get("test", []), 1)
        for cause in _test_problems(entry, policy, graphs)
    ]
    if failures:
        raise SaysoError("\n".join(failures))
    return policy


def remote_tables(text: str) -> dict[str, dict[str, Any]]:
    """Returns the keys of each graph that is on an Agent Server, as yet unchecked."""
    return {
        name: {"assistant": name}
        | {key: table[key] for key in table if key in RemoteGraph.model_fields}
        for name, table in _document(text).get("graph", {}).items()
        if isinstance(table, dict) and table.keys() & RemoteGraph.model_fields
    }


def graphs_named(text: str) -> set[str]:
    """Returns the names that the file uses, and that only a hosted graph could give a meaning."""
    document = _document(text)
    entries = [*document.get("rule", []), *document.get("test", [])]
    named = {entry["graph"] for entry in entries if isinstance(entry.get("graph"), str)}
    named.update(document.get("graph", {}))
    return named.difference(remote_tables(text), document.get("source", {}), [DEFAULT_SOURCE])


def count_tests(text: str) -> int:
    return len(_document(text).get("test", []))


def _document(text: str) -> dict[str, Any]:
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


def _models(model: type[M], kind: str, tables: dict[str, Any], problems: list[str]) -> dict[str, M]:
    """Returns the valid tables, and adds to `problems` for the others."""
    valid = {}
    for name, table in tables.items():
        try:
            valid[name] = model.model_validate(table)
        except ValidationError as error:
            problems += [f"[{kind}.{name}]: {cause}" for cause in _explain(error, model)]
    return valid


def _naming_problems(
    entry: dict[str, Any], earlier: list[Rule], graphs: Collection[str]
) -> Iterator[str]:
    name = str(entry.get("name", "")).strip()
    if not 0 < len(name) <= 100 or re.search(r"[\x00-\x1f]", name):
        yield "name: is required, as one line of at most 100 characters"
    elif any(rule.name == entry["name"] for rule in earlier):
        yield "name: an earlier rule has this name"
    if isinstance(entry.get("graph"), str) and entry["graph"] not in graphs:
        yield f"graph: {_not_loaded(entry['graph'], graphs)}"


def _test_problems(entry: dict[str, Any], policy: Policy, graphs: Collection[str]) -> list[str]:
    try:
        test = FileTest.model_validate(entry)
    except ValidationError as error:
        return list(_explain(error, FileTest))
    if test.graph not in graphs:
        return [f"graph: {_not_loaded(test.graph, graphs)}"]
    failure = test.failure(policy)
    return [failure] if failure else []


def _answer_tables(table: Any) -> dict[str | None, dict[str, Any]]:
    """Returns the tables that should have `answers`: each gate's, and under None, the graph's."""
    own = dict(table) if isinstance(table, dict) else {}
    gates = own.pop("gate") if isinstance(own.get("gate"), dict) else {}
    tables = {gate: part if isinstance(part, dict) else {} for gate, part in gates.items()}
    rest = {key: value for key, value in own.items() if key not in RemoteGraph.model_fields}
    return tables | ({None: rest} if rest or not (own or gates) else {})


def _answer_problems(table: dict[str, Any]) -> Iterator[str]:
    yield from (
        _unknown(key, ["answers", "gate", *RemoteGraph.model_fields])
        for key in table.keys() - {"answers"}
    )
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
    for each in error.errors():
        key = ".".join(str(part) for part in each["loc"] if isinstance(part, str))
        cause = each["msg"].removeprefix("Value error, ")
        if each["type"] == "extra_forbidden":
            yield _unknown(key, model.model_fields)
        elif each["type"] == "tuple_type":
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
