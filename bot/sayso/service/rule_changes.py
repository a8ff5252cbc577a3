"""Audits each change of rules, whether a reload or a restart brought it."""

from sayso.domain.rules import Policy
from sayso.domain.values import fingerprint
from sayso.store import install
from sayso.store.database import Database

_LAST_LOADED = "rules"


def record(database: Database, policy: Policy) -> None:
    """Adds an audit row, unless these are the rules that any replica loaded last."""
    answers = [[graph, gate, answer] for (graph, gate), answer in policy.answers.items()]
    loaded = fingerprint([policy.version, answers])
    with database.write() as tx:
        before = install.get(tx.connection, _LAST_LOADED)
        if before == loaded:
            return
        install.put(tx.connection, _LAST_LOADED, loaded)
        # The first rules are no change. They are audited only if a verdict may name their version.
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
