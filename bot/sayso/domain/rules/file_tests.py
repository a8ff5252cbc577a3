"""Runs the `[[test]]` tables of a rules file, by which its author checks which rule gets a gate.

[[test]]
action = "issue_refund"
args = { amount = 500 }
rule = "large refunds"
"""

from pydantic import BaseModel, ConfigDict, Field

from sayso.domain.callers import DEFAULT_SOURCE
from sayso.domain.rules.case import Case
from sayso.domain.rules.policy import Policy
from sayso.domain.values import JsonObject, to_json


class FileTest(BaseModel):
    """A test describes a gate, and names the rule that must match it, or "" for none."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    graph: str = DEFAULT_SOURCE
    action: str | None = None
    args: JsonObject = Field(default_factory=dict)
    requested_by: str | None = None
    rule: str

    def failure(self, policy: Policy) -> str | None:
        """Returns why the test fails under this policy, or None if it passes."""
        expected = policy.named(self.rule)
        # `named` gives the default rule, whose name is "", if no rule has the name.
        if expected.name != self.rule:
            return f'rule: there is no rule named "{self.rule}"'
        case = Case(self.graph, self.action, [to_json(self.args)], requested_by=self.requested_by)
        judgement = policy.judge(case)
        if judgement.rule.name == self.rule:
            return None
        failure = (
            f"{self.action or 'the gate'} should match {_label(self.rule)}, "
            f"but matches {_label(judgement.rule.name)}."
        )
        if expected.graph not in (None, self.graph):
            failure += f' The test needs graph = "{expected.graph}".'
        return f"{failure} {judgement.doubt}".strip()


def _label(name: str) -> str:
    return f'rule "{name}"' if name else "no rule"
