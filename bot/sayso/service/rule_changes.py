"""Audits each change of rules, whether a reload or a restart brought it.

A verdict by a rule is audited with the version of the rules. The audit row `rules_changed` says
what that version was.
"""

from sayso.domain.rules import Policy
from sayso.domain.values import fingerprint
from sayso.store import install
from sayso.store.database import Database

_LAST_LOADED = "rules"
"""The key, in the install's key-value table, of the fingerprint of the rules last loaded."""


def record(database: Database, policy: Policy) -> None:
    """Adds an audit row, unless these are the rules that any replica loaded last."""
    # `answers` is the part of the rules file that says which values a graph takes as yes and no.
    # `policy.version` leaves it out.
    answers = [[graph, gate, answer] for (graph, gate), answer in policy.answers.items()]
    loaded = fingerprint([policy.version, answers])
    with database.write() as tx:
        before = install.get(tx.connection, _LAST_LOADED)
        if before == loaded:
            return
        install.put(tx.connection, _LAST_LOADED, loaded)
        # An install's first rules are not a change. They are audited only if one of them can
        # approve or reject, since its verdicts will name this version.
        if before is None and not policy.deciding_rules:
            return
        rules = [policy.default, *policy.rules]
        tx.audit(
            "rules_changed",
            None,
            rules_version=policy.version,
            names=[rule.name for rule in policy.rules],
            content={
                "rules": [rule.model_dump(mode="json", exclude_defaults=True) for rule in rules],
                "answers": answers,
            },
        )
