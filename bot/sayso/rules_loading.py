"""Reads the rules file from disk, and the secrets in the environment variables that it names.

Besides rules, the file describes remote graphs (those on an Agent Server) and sources (programs
that ask for approvals over HTTP). Either can name a variable that holds its secret. The parsing of
the file's text into a `Policy` is in `domain/rules_file.py`.
"""

import difflib
import os
import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import TypeVar

from sayso.domain.rules import Policy
from sayso.domain.rules_file import parse_rules, remote_tables
from sayso.errors import SaysoError
from sayso.settings import Settings, known_variables

T = TypeVar("T")


def from_rules_file(settings: Settings, parse: Callable[[str], T]) -> T:
    """Returns what `parse` makes of the file's text, and puts the file's name before each error.

    A missing file counts as empty, unless SAYSO_RULES names it.
    """
    file = settings.rules_file
    try:
        text = ""
        if settings.rules or file.exists():
            text = file.read_text(encoding="utf-8-sig")
        return parse(text)
    except OSError as error:
        raise SaysoError(f"SAYSO_RULES: cannot read {file}: {error.strerror}") from error
    except UnicodeError as error:
        raise SaysoError(f"{file}: this is not UTF-8 text. Save it as UTF-8.") from error
    except SaysoError as error:
        lines = (f"{file}: {line}" for line in str(error).splitlines())
        raise SaysoError("\n".join(lines)) from error


def load_policy(settings: Settings, hosted: Collection[str]) -> Policy:
    """Returns the rules for a server that hosts the graphs with these names."""

    def parse(text: str) -> Policy:
        return parse_rules(text, settings.default_rule, hosted)

    policy = from_rules_file(settings, parse)
    graphs = [*hosted, *policy.remote_graphs]
    if settings.chat_graph and settings.chat_graph not in graphs:
        cause = f"no graph named {settings.chat_graph!r} is loaded (known: {', '.join(graphs)})"
        raise SaysoError(f"SAYSO_CHAT_GRAPH: {cause}")
    return replace(policy, strict_answers=settings.strict_answers)


def remote_names(settings: Settings) -> set[str]:
    """Returns both names of each remote graph: its name in Sayso, and on its Agent Server."""
    tables = from_rules_file(settings, remote_tables)
    assistants = {str(table["assistant"]) for table in tables.values()}
    return set(tables) | assistants


def source_tokens(settings: Settings, policy: Policy) -> dict[str, str]:
    """Returns a mapping from each source's own token to the name of that source."""
    tokens: dict[str, str] = {}
    for name, source in policy.sources.items():
        if not source.token_env:
            continue
        token = _read_secret(source.token_env, f"[source.{name}]: token_env")
        if token in tokens or token == settings.api_token:
            raise SaysoError(
                f"[source.{name}]: {source.token_env} must differ from every other token"
            )
        tokens[token] = name
    return tokens


def api_keys(policy: Policy) -> dict[str, str]:
    """Returns the Agent Server's API key for each remote graph that has one, by graph name."""
    keys = {}
    for name, graph in policy.remote_graphs.items():
        if graph.api_key_env:
            keys[name] = _read_secret(graph.api_key_env, f"[graph.{name}]: api_key_env")
    return keys


def _read_secret(variable: str, named_by: str) -> str:
    """Returns a variable's value. `named_by` is the key in the rules file, for the error."""
    secret = os.environ.get(variable, "").strip()
    if secret:
        return secret
    if re.fullmatch("[A-Z][A-Z0-9_]*", variable):
        raise SaysoError(f"{named_by}: {variable} is not set")
    # This does not look like a variable's name. It may be the secret itself, written in the file by
    # mistake, so the error does not quote it.
    raise SaysoError(f"{named_by}: the variable that it names is not set")


def misspelt_settings(settings: Settings) -> Iterator[str]:
    """Yields a warning for each SAYSO_ environment variable that is not a setting.

    A variable that the rules file mentions gets no warning, since it may hold a token or a key.
    """
    known = known_variables()
    for name in sorted(os.environ.keys() - _words_in_rules_file(settings)):
        if not name.upper().startswith("SAYSO_") or name.upper() in known:
            continue
        warning = f"{name} is not a setting."
        similar = difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.7)
        if similar:
            warning += f" Did you mean {similar[0]}?"
        yield warning


def _words_in_rules_file(settings: Settings) -> list[str]:
    try:
        return from_rules_file(settings, re.compile(r"\w+").findall)
    except SaysoError:  # a command that needs the rules reports this itself
        return []
