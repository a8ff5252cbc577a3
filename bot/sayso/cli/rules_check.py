"""Runs `sayso rules check`, which finds the mistakes in a rules file before a server loads it.

The file is read without Slack's settings and without importing any graph. Other subcommands use
`read_policy` to read it in the same way.
"""

import sys
from pathlib import Path

from sayso.cli.environment import command_settings
from sayso.cli.terminal import printable
from sayso.domain.durations import count
from sayso.domain.rules import Policy, Rule
from sayso.domain.rules.hidden import hidden_rules
from sayso.domain.rules_file import count_tests, graphs_named, parse_rules
from sayso.errors import SaysoError
from sayso.rules_loading import from_rules_file, remote_names
from sayso.runners.hosted.specs import find_specs
from sayso.settings import Settings

# This stands in for the default rule, which Slack's settings would give. No file names these ids,
# so a channel or approver that a rule inherits can be told from one that it sets.
_UNKNOWN_DEFAULT = Rule(name="", channel="C_DEFAULT", approvers=("S_DEFAULT",))


def check(file: Path | None, specs: list[str]) -> None:
    """Raises a SaysoError if the file is wrong, one of its tests fails, or a rule is hidden.

    A rule is hidden if an earlier rule matches every gate that it does. `specs` are the values of
    `--graph`. Reading the file is what runs the tests in it.
    """
    settings = command_settings(dev=False)
    file = file or settings.rules_file
    settings = with_rules_file(settings, file)
    specs = specs or settings.graphs
    hosted = [spec.name for spec in find_specs(specs, remote_names(settings))]
    policy = read_policy(settings, hosted if specs else None)
    hidden = [f"{file}: {problem}" for problem in hidden_rules(policy.rules)]
    if hidden:
        raise SaysoError("\n".join(hidden))
    unchecked = from_rules_file(settings, graphs_named).difference(hosted)
    for name in sorted(unchecked):
        warning = f"{file}: the server will need a graph named {name!r}. Give --graph to check it."
        print(printable(warning), file=sys.stderr)
    tests = from_rules_file(settings, count_tests)
    print(f"{count(len(policy.rules), 'rule')}, none hidden. {count(tests, 'test')} passed.")


def with_rules_file(settings: Settings, file: Path) -> Settings:
    if not file.exists():
        raise SaysoError(f"There is no rules file at {file}.")
    return settings.model_copy(update={"rules": file})


def read_policy(
    settings: Settings, hosted: list[str] | None = None, default: Rule = _UNKNOWN_DEFAULT
) -> Policy:
    """Reads the rules, for a server that hosts the graphs named in `hosted`.

    If `hosted` is None, every graph that the file names is taken to exist. Rules inherit the keys
    that they leave out from `default`.
    """

    def parse(text: str) -> Policy:
        graphs = sorted(graphs_named(text)) if hosted is None else hosted
        return parse_rules(text, default, graphs)

    return from_rules_file(settings, parse)
