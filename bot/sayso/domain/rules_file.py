"""Reads the text of `sayso.toml`, and says what is wrong with it by rule and key."""

import difflib
import re
import tomllib
from collections.abc import Collection, Iterator
from typing import Any

from pydantic import ValidationError

from sayso.domain.rules import Policy, Rule
from sayso.domain.values import fingerprint
from sayso.errors import SaysoError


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
    answers: dict[tuple[str, str | None], Any] = {}
    for name, table in tables.items():
        problems += [f"[graph.{name}]: {_not_loaded(name, graphs)}"] * (name not in graphs)
        for gate, part in _answer_tables(table).items():
            heading = f"graph.{name}" if gate is None else f"graph.{name}.gate.{gate}"
            problems += [f"[{heading}]: {cause}" for cause in _answer_problems(part)]
            answers[name, gate] = part.get("answers")
    if problems:
        raise SaysoError("\n".join(problems))
    return Policy(default, tuple(rules), answers)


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


def _answer_tables(table: Any) -> dict[str | None, dict[str, Any]]:
    """Returns a graph's tables by gate, and its own under None unless it only holds those."""
    own = dict(table) if isinstance(table, dict) else {}
    gates = own.pop("gate") if isinstance(own.get("gate"), dict) else {}
    tables = {gate: part if isinstance(part, dict) else {} for gate, part in gates.items()}
    return tables | ({None: own} if own or not gates else {})


def _answer_problems(table: dict[str, Any]) -> Iterator[str]:
    yield from (_unknown(key, ["answers", "gate"]) for key in table.keys() - {"answers"})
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
