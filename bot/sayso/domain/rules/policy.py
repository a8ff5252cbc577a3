"""The rules in their order: which one applies to a case, and whether it may decide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

from sayso.domain.callers import RemoteGraph, Source
from sayso.domain.reading import Reading
from sayso.domain.rules.approvers import REQUESTER
from sayso.domain.rules.case import Case
from sayso.domain.rules.rule import Rule
from sayso.domain.values import fingerprint

_KEYS_OF_FORMAT_0001 = {
    "name",
    "graph",
    "action",
    "above",
    "channel",
    "approvers",
    "quorum",
    "remind_after",
    "escalate_after",
    "escalate_to",
    "expire_after",
}

Answers = dict[str, Any] | Literal["text", "verdict"]


class Audience(NamedTuple):
    """An audience is the people who may decide under a rule, before or after it escalates."""

    rule: str
    escalated: bool = False


class Judgement(NamedTuple):
    """A judgement is what the rules make of a case, before any limit, pause or spot check."""

    rule: Rule
    may_decide: bool = False
    """Whether the rule approves or rejects, and no rule up to it was in doubt."""
    doubt: str = ""
    """Why a person must decide, in words for the card."""


@dataclass(frozen=True)
class Policy:
    """A policy is all that the rules file and the settings say about gates."""

    default: Rule
    """The rule that the settings give. Its name is empty."""
    rules: tuple[Rule, ...] = ()
    answers: dict[tuple[str, str | None], Answers] = field(default_factory=dict)
    """The key is a graph's name, and a gate's name or None for all of its gates."""
    sources: dict[str, Source] = field(default_factory=dict)
    remote_graphs: dict[str, RemoteGraph] = field(default_factory=dict)
    strict_answers: bool | Literal["explicit"] = False

    def answers_for(self, graph: str, names: Sequence[str]) -> Answers | None:
        """Returns the `answers` of the first of `names` that has any, or else the graph's."""
        keys = ((graph, name) for name in [*names, None])
        return next((self.answers[key] for key in keys if key in self.answers), None)

    def reading(self, found: Reading, answers: Answers | None) -> Reading:
        """Returns the reading to go by, given the one that was `found` in the code."""
        if answers == "verdict":
            return Reading("verdict")
        if answers == "text":
            texts = dict.fromkeys(found.fields, "string") if found.kind == "content" else None
            return Reading("content", fields=texts or {(): "string"})
        if found.kind == "unknown" and self.strict_answers:
            return replace(found, kind="other")
        if found.kind == "verdict" and found.by_truth and self.strict_answers == "explicit":
            return replace(found, kind="other")
        return found

    def judge(self, case: Case) -> Judgement:
        """Finds the first rule that applies. After a doubt, neither it nor any other decides."""
        doubt = ""
        for rule in self.rules:
            match = rule.match(case)
            if match.doubt and not doubt:
                doubt = f'The rule "{rule.name}" could not be checked. {match.doubt}'
            if match.applies:
                return Judgement(rule, rule.decide != "ask" and not doubt, doubt)
        return Judgement(self.default, False, doubt)

    def match(self, case: Case) -> Rule:
        return self.judge(case).rule

    def results(self, case: Case) -> dict[str, bool | str]:
        """Returns what `Case.known` needs to judge the first variant again once it is masked."""
        return {
            rule.result_key: rule.result(case.variants[0], case)
            for rule in self.rules
            if (rule.when or rule.commands) and rule.is_for(case)
        }

    @property
    def deciding_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.decide != "ask"]

    def has_totals(self, graph: str) -> bool:
        return any(rule.total_above and rule.graph in (None, graph) for rule in self.rules)

    def named(self, name: str) -> Rule:
        return next((rule for rule in self.rules if rule.name == name), self.default)

    def approvers(self, audience: Audience, requester: str | None = None) -> tuple[str, ...]:
        """Returns who may decide. The word "requester" becomes `requester`, or is left out."""
        named = (requester if name == REQUESTER else name for name in self._named_in(audience))
        return tuple(dict.fromkeys(filter(None, named)))

    def trusts_requester(self, audience: Audience) -> bool:
        return REQUESTER in self._named_in(audience)

    def _named_in(self, audience: Audience) -> tuple[str, ...]:
        rule = self.named(audience.rule)
        if rule.name != audience.rule:
            return ()  # its rule is gone, and the default's people may never have seen it
        return rule.approvers + (rule.escalate_to if audience.escalated else ())

    @cached_property
    def version(self) -> str:
        """Returns a fingerprint that each gate keeps, to find those that other rules routed."""

        def keys(rule: Rule) -> dict[str, Any]:
            # A newer key counts only if the rule uses it, so that an upgrade redraws no card.
            return {
                key: getattr(rule, key)
                for key, spec in Rule.model_fields.items()
                if key in _KEYS_OF_FORMAT_0001
                or getattr(rule, key) != spec.get_default(call_default_factory=True)
            }

        return fingerprint([keys(self.default), list(map(keys, self.rules))])


CurrentPolicy = Callable[[], Policy]
"""Returns the policy in force, which a reload can change. Call it once for each piece of work."""
