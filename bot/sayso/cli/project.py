"""Loads a user's project, which is their graphs and their rules file, for the subcommands.

Each depends on the other. The file says which graphs are remote (on an Agent Server), and so are
not imported. Its rules are then checked against the names of the graphs that were loaded.
"""

from sayso.domain.rules import Policy
from sayso.errors import SaysoError
from sayso.rules_loading import api_keys, load_policy, remote_names, source_tokens
from sayso.runners.hosted.graphs import HostedGraph, load_graphs
from sayso.settings import Settings


def load_project(settings: Settings, specs: list[str]) -> tuple[dict[str, HostedGraph], Policy]:
    """Returns the hosted graphs by name, and the rules.

    `specs` are the values of `--graph`, such as `agent.py:graph`. If there are none, SAYSO_GRAPHS
    is used.
    """
    graphs = load_graphs(specs or settings.graphs, remote_names(settings))
    return graphs, load_policy(settings, graphs)


def remote_names_if_readable(settings: Settings) -> set[str]:
    """Returns the remote graphs' names, or an empty set if the rules file cannot be read.

    This is for subcommands that can go on without the file.
    """
    try:
        return remote_names(settings)
    except SaysoError:
        return set()


def check_secrets(settings: Settings, policy: Policy) -> Policy:
    """Returns the policy, or raises SaysoError if a variable that the rules name is not set."""
    source_tokens(settings, policy)
    api_keys(policy)
    return policy
