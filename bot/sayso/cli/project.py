"""Loads the graphs and the rules, each of which names things in the other."""

from sayso.domain.rules import Policy
from sayso.errors import SaysoError
from sayso.rules_loading import api_keys, load_policy, remote_names, source_tokens
from sayso.runners.hosted.graphs import HostedGraph, load_graphs
from sayso.settings import Settings


def load_project(settings: Settings, specs: list[str]) -> tuple[dict[str, HostedGraph], Policy]:
    graphs = load_graphs(specs or settings.graphs, remote_names(settings))
    return graphs, load_policy(settings, graphs)


def remote_names_if_readable(settings: Settings) -> set[str]:
    """Returns no names if the rules file cannot be read, for commands that can go on without it."""
    try:
        return remote_names(settings)
    except SaysoError:
        return set()


def check_secrets(settings: Settings, policy: Policy) -> Policy:
    """Returns the policy, or raises SaysoError if a variable that the rules name is not set."""
    source_tokens(settings, policy)
    api_keys(policy)
    return policy
