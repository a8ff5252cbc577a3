"""Holds the rules in their order, and finds which one applies to a gate and whether it may decide.

Rules see a gate as a `Case`: its graph, action, arguments and requester. A doubt is a reason why a
rule could not be checked, such as a missing argument, and it sends the gate to a person.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple

from sayso.domain.callers import RemoteGraph, Source
from sayso.domain.reading import Reading
from sayso.domain.rules.approvers import REQUESTER
from sayso.domain.rules.case import Case
from sayso.domain.rules.rule import Rule
from sayso.domain.values import JsonObject, fingerprint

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
"""The keys that a rule had in the first database format, which always count in `Policy.version`."""

Answers = JsonObject | Literal["text", "verdict"]
"""Answers say what a plain `interrupt()` is sent: literal values, a typed text, or a verdict."""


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
    """The rule for gates that match no other. The settings give it, and its name is empty."""
    rules: tuple[Rule, ...] = ()
    answers: dict[tuple[str, str | None], Answers] = field(default_factory=dict)
    """The key is a graph's name, and a gate's name or None for all of its gates."""
    sources: dict[str, Source] = field(default_factory=dict)
    """The programs that ask over HTTP, by name."""
    remote_graphs: dict[str, RemoteGraph] = field(default_factory=dict)
    """The graphs that run on an Agent Server, by name."""
    strict_answers: bool | Literal["explicit"] = False
    """SAYSO_STRICT_ANSWERS, which makes a no cancel the run where the code might mistake it.

    True does so for code that cannot be read. "explicit" also does so for code that tests only the
    answer's truth.
    """

    def answers_for(self, graph: str, names: Sequence[str]) -> Answers | None:
        """Returns the `answers` of the first of `names` that has any, or else the graph's."""
        for name in [*names, None]:
            if (graph, name) in self.answers:
                return self.answers[graph, name]
        return None

    def reading(self, of_code: Reading, answers: Answers | None) -> Reading:
        """Returns what kind of answer to send to an `interrupt()`.

        `of_code` is what the graph's source shows. The rules file's `answers` override it, and
        `strict_answers` can change its kind to "other", for which a no cancels the run.
        """
        if answers == "verdict":
            return Reading("verdict")
        if answers == "text":
            if of_code.kind == "content" and of_code.fields:
                return Reading("content", fields=dict.fromkeys(of_code.fields, "string"))
            return Reading("content", fields={(): "string"})
        if of_code.kind == "unknown" and self.strict_answers:
            return replace(of_code, kind="other")
        if of_code.kind == "verdict" and of_code.by_truth and self.strict_answers == "explicit":
            return replace(of_code, kind="other")
        return of_code

    def judge(self, case: Case) -> Judgement:
        """Finds the first rule that applies, or else the default rule.

        If that rule or an earlier one could not be checked, a person must decide.
        """
        doubt = ""
        for rule in self.rules:
            match = rule.match(case)
            if match.doubt and not doubt:
                doubt = f'The rule "{rule.name}" could not be checked. {match.doubt}'
            if match.applies:
                may_decide = rule.decide != "ask" and not doubt
                return Judgement(rule, may_decide, doubt)
        return Judgement(self.default, may_decide=False, doubt=doubt)

    def match(self, case: Case) -> Rule:
        return self.judge(case).rule

    def results(self, case: Case) -> dict[str, bool | str]:
        """Returns what each rule's `when` and `commands` give for the case's real arguments.

        A gate stores these as `Case.known`, so that it can be judged again once its arguments are
        masked.
        """
        return {
            rule.result_key: rule.result(case.variants[0], case)
            for rule in self.rules
            if (rule.when or rule.commands) and rule.is_for(case)
        }

    @property
    def deciding_rules(self) -> list[Rule]:
        return [rule for rule in self.rules if rule.decide != "ask"]

    def has_totals(self, graph: str) -> bool:
        """Returns whether any rule that may match the graph has `total_above`."""
        return any(rule.total_above and rule.graph in (None, graph) for rule in self.rules)

    def named(self, name: str) -> Rule:
        """Returns the rule with this name, or the default rule if there is none."""
        for rule in self.rules:
            if rule.name == name:
                return rule
        return self.default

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
        """Returns a fingerprint of the rules. Each gate keeps it, so that a change is noticed."""
        keys_of_rules = [_versioned_keys(rule) for rule in self.rules]
        return fingerprint([_versioned_keys(self.default), keys_of_rules])


def _versioned_keys(rule: Rule) -> dict[str, object]:
    """Returns the rule's keys that count in the policy's version.

    A key from a later release counts only if the rule sets it, so that an upgrade alone does not
    change the version and redraw every card.
    """
    keys = {}
    for key, spec in Rule.model_fields.items():
        value = getattr(rule, key)
        if key in _KEYS_OF_FORMAT_0001 or value != spec.get_default(call_default_factory=True):
            keys[key] = value
    return keys


CurrentPolicy = Callable[[], Policy]
"""Returns the policy in force, which a reload can change. Call it once for each piece of work."""
