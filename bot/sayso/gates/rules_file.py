"""Reads the text of `sayso.toml`, and says what is wrong with it by rule and key."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterator
from typing import Any

from pydantic import ValidationError

from sayso.errors import SaysoError
from sayso.gates.rules import Policy, Rule
from sayso.gates.values import digest


def parse_rules(text: str, default: Rule, graphs: Collection[str]) -> Policy:
    """Raises a SaysoError with one line for each problem."""
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise SaysoError(f"not valid TOML: {error}") from error
    entries, tables = document.get("rule", []), document.get("graph", {})
    if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
        raise SaysoError("rule: start each rule with [[rule]], in double brackets")
    if not isinstance(tables, dict):
        raise SaysoError("graph: write [graph.NAME], or put `graph = ...` under a [[rule]]")

    problems = [_unknown(key, ("rule", "graph")) for key in document.keys() - {"rule", "graph"}]
    rules: list[Rule] = []
    inherited = {"channel": default.channel, "approvers": default.approvers}
    for number, entry in enumerate(entries, 1):
        causes = list(_naming_problems(entry, rules, graphs))
        try:
            rules.append(Rule.model_validate(inherited | {"name": ""} | entry))
        except ValidationError as error:
            causes += _explain(error)
        label = f'rule "{entry["name"]}"' if entry.get("name") else f"rule {number}"
        problems += [f"{label}: {cause}" for cause in causes]
    for name, table in tables.items():
        problems += [f"[graph.{name}]: {cause}" for cause in _graph_problems(name, table, graphs)]
    if problems:
        raise SaysoError("\n".join(problems))
    return Policy(default, tuple(rules), {name: each["answers"] for name, each in tables.items()})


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


def _graph_problems(name: str, table: Any, graphs: Collection[str]) -> Iterator[str]:
    if name not in graphs:
        yield _not_loaded(name, graphs)
    table = table if isinstance(table, dict) else {}
    yield from (_unknown(key, ["answers"]) for key in table.keys() - {"answers"})
    answers = table.get("answers")
    if not isinstance(answers, dict) or answers.keys() != {"approve", "reject"}:
        yield 'answers: needs exactly these two keys: { approve = "yes", reject = "no" }'
    elif digest(answers["approve"]) == digest(answers["reject"]):
        yield "answers: approve and reject are the same, so a no would read as a yes"


def _explain(error: ValidationError) -> Iterator[str]:
    for each in error.errors():
        key = ".".join(str(part) for part in each["loc"] if isinstance(part, str))
        cause = each["msg"].removeprefix("Value error, ")
        if each["type"] == "extra_forbidden":
            yield _unknown(key, Rule.model_fields)
        elif each["type"] == "tuple_type":
            yield f'{key}: must be a list, such as ["U0123ABCD"]'
        else:
            yield f"{key}: {cause}" if key else cause


def _unknown(key: str, known: Collection[str]) -> str:
    close = difflib.get_close_matches(key.lower(), known, n=1)
    hint = f"Did you mean {close[0]}?" if close else f"The keys are: {', '.join(known)}"
    return f"{key}: unknown key. {hint}"


def _not_loaded(name: str, graphs: Collection[str]) -> str:
    return f"no graph named {name!r} is loaded (loaded: {', '.join(graphs)})"
