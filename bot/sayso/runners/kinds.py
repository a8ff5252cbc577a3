"""Describes the three kinds of runner. Each run is stored with the name of one.

A hosted graph runs in this process, a remote one runs on an Agent Server, and an external run is an
approval that a caller asks for over HTTP. Other code asks a run's `RunnerKind` for whatever depends
on that, and never tests which kind it is.

A runner is what takes a run from one gate to the next. `RunnerKind` explains each field below.
"""

import uuid
from collections.abc import Iterable, Iterator
from datetime import timedelta

from sayso.domain.callers import DEFAULT_SOURCE
from sayso.domain.rules import Policy
from sayso.domain.rules.hidden import hidden_rules
from sayso.domain.runner_kind import RunnerKind

HOSTED = RunnerKind(
    name="hosted",
    job="advance",
    queue="runs",
    runs_here=True,
    undeliverable_no="Reject cancels the run",
    new_thread_id=lambda: uuid.uuid4().hex,
)

REMOTE = RunnerKind(
    name="remote",
    job="advance_remote",
    queue="remote",  # a separate queue, so that a slow Agent Server holds up no hosted graph
    runs_here=False,
    undeliverable_no="Reject sends the agent nothing and leaves its thread paused",
    new_thread_id=lambda: str(uuid.uuid4()),  # an Agent Server requires a UUID as a thread's id
    caveats={
        "at_most_once": "an Agent Server decides by itself whether to repeat a step after a crash"
    },
)

EXTERNAL = RunnerKind(
    name="external",
    job=None,
    queue=None,
    runs_here=False,
    undeliverable_no="Reject sends the agent nothing and leaves it paused",
    new_thread_id=lambda: uuid.uuid4().hex,
    allowance_lasts=timedelta(hours=1),
    caveats={
        "at_most_once": "a caller over HTTP must claim its yes, as the Python client does",
        "total_above": "approvals over HTTP add up only if their caller sends the same `run`",
        "allow_for_run": "it is offered on an approval over HTTP only if its caller sends a `run`",
    },
)

KINDS = (HOSTED, REMOTE, EXTERNAL)


def of_graphs(hosted: Iterable[str], policy: Policy) -> dict[str, RunnerKind]:
    """Maps the name of each hosted graph, and each remote one in the rules file, to its kind."""
    return dict.fromkeys(hosted, HOSTED) | dict.fromkeys(policy.remote_graphs, REMOTE)


def rule_warnings(hosted: Iterable[str], policy: Policy, *, has_api: bool) -> Iterator[str]:
    """Yields warnings about rules that will not do all that they say.

    One warning is for a rule that never applies, because an earlier rule matches first. The other
    is for a key, such as `at_most_once`, in a rule that can match a run whose kind of runner cannot
    fully honour that key. `has_api` says whether callers that use the default source can ask over
    HTTP.
    """
    yield from hidden_rules(policy.rules)
    sources = [*policy.sources, DEFAULT_SOURCE] if has_api else list(policy.sources)
    kinds = dict.fromkeys(sources, EXTERNAL) | of_graphs(hosted, policy)
    for rule in policy.rules:
        # A rule's `graph` names a graph or a source. A rule with none can match any run.
        matched = [kind for graph, kind in kinds.items() if rule.graph in (None, graph)]
        for kind in dict.fromkeys(matched):
            for key, caveat in kind.caveats.items():
                if getattr(rule, key):
                    yield f'rule "{rule.name}": {key}: {caveat}'
