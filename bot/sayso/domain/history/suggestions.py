"""Suggests rules that approve what people have always approved.

It takes two passes. `draft` finds candidates in a sample of the latest verdicts. `prove` then runs
each candidate as a real rule over all the verdicts, and drops it if a single one contradicts it.

A verdict supports a rule if it is one person's yes to a gate that the rule would approve. It
contradicts the rule if the rule matches a gate that one person's yes did not, or could not, pass.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from functools import partial

from pydantic import ValidationError

from sayso.domain.history.arguments import COMMAND, Value, is_amount
from sayso.domain.history.literals import cel_argument, cel_presence
from sayso.domain.history.regions import MIN_SUPPORT, Point, Region, find_regions
from sayso.domain.history.verdicts import PastVerdict
from sayso.domain.rules import Policy, Rule, action_key, as_number, same_action

MAX_KINDS = 50
"""How many of the busiest pairs of a graph and an action to look at, since callers can name any."""
SAMPLE = 1000
"""How many of the latest approvals, and of the latest verdicts against, a draft is based on."""
_MAX_ARGUMENTS = 12
"""A gate with more arguments than this is left out of the sample."""

Kind = tuple[str, str]
"""A kind is a graph and an action."""


@dataclass
class Suggestion:
    """A suggestion is a rule that approves, with the evidence that has been counted for it."""

    rule: Rule
    replaces: Rule
    """The rule that its gates match today, whose people keep those that still get a card."""
    unbounded: list[str]
    """The arguments for which the rule accepts any value."""
    summed: list[str]
    """The arguments that get a `max_total`."""
    blocked_by: Rule | None
    """A rule that needs several people or rejects, and whose gates this one might take.

    A suggestion that has one is mentioned, but is not offered.
    """
    is_contradicted: bool = False
    contrary_elsewhere: int = 0
    """The number of verdicts against its graph and action that it does not match."""
    people: set[str] = field(default_factory=set)
    counts: Counter[date] = field(default_factory=Counter)
    """The number of supporting approvals on each day."""
    sums: dict[str, dict[date, Decimal]] = field(default_factory=dict)
    """For each argument in `summed`: its total over the supporting approvals of each day."""

    @property
    def support(self) -> int:
        return self.counts.total()

    def add_support(self, past: PastVerdict) -> None:
        day = past.gate.created_at.date()
        self.counts[day] += 1
        self.people.update(past.gate.approvers)
        for name in self.summed:
            by_day = self.sums.setdefault(name, {})
            by_day[day] = by_day.get(day, Decimal(0)) + (as_number(past.args[name]) or 0)


@dataclass(frozen=True)
class Drafts:
    """Drafts are suggestions that have yet to be tried on every verdict."""

    policy: Policy
    by_kind: dict[Kind, list[Suggestion]]

    def __bool__(self) -> bool:
        return bool(self.by_kind)


def draft(verdicts: Iterable[PastVerdict], kinds: Iterable[Kind], policy: Policy) -> Drafts:
    """Returns candidate rules for these `kinds`, from the latest `SAMPLE` verdicts on each.

    Each gate's arguments become a `Point`. A `Region` is a set of points that people approved, such
    as "`amount` is from 1 to 20", and becomes a candidate's condition.
    """
    # Actions are compared without regard to letter case, but a rule spells one as its gates did.
    spellings = {(graph, action_key(action)): action for graph, action in kinds}
    new_sample = partial(deque[Point], maxlen=SAMPLE)
    # Approvals are kept apart by the rule that they match today, whose people a suggestion keeps.
    approved: dict[tuple[Kind, str], deque[Point]] = defaultdict(new_sample)
    against: dict[Kind, deque[Point]] = defaultdict(new_sample)
    for past in verdicts:
        kind = _kind(past)
        if kind not in spellings or len(past.args) > _MAX_ARGUMENTS:
            continue
        point = {name: Value.of(name, value) for name, value in past.args.items()}
        if _is_against(past, policy):
            against[kind].append(point)
        elif _is_support(past, policy):
            rule_name = policy.match(past.case).name
            approved[kind, rule_name].append(point)

    by_kind = defaultdict(list)
    for (kind, rule_name), points in approved.items():
        graph, _ = kind
        action = spellings[kind]
        for region in find_regions(action, points, against[kind]):
            with suppress(ValidationError):  # no condition can hold such names or values
                by_kind[kind].append(_suggestion(graph, action, region, policy, rule_name))
    return Drafts(policy, dict(by_kind))


def prove(drafts: Drafts, verdicts: Iterable[PastVerdict]) -> list[Suggestion]:
    """Returns the drafts that enough verdicts support and none contradicts, judged as rules."""
    for past in verdicts:
        suggestions = drafts.by_kind.get(_kind(past))
        if not suggestions:
            continue
        if _is_against(past, drafts.policy):
            # A rule that approves skips a gate whose masked values it cannot check. Once running,
            # it sees the real values and may match, so masks must not hide a contradiction here.
            case = past.case._replace(masked=False)
            for suggestion in suggestions:
                if suggestion.rule.matches(case):
                    suggestion.is_contradicted = True
                else:
                    suggestion.contrary_elsewhere += 1
        elif _is_support(past, drafts.policy):
            rules = tuple(suggestion.rule for suggestion in suggestions)
            judgement = Policy(drafts.policy.default, rules).judge(past.case)
            if judgement.may_decide:
                suggestions[rules.index(judgement.rule)].add_support(past)

    proven = []
    for suggestions in drafts.by_kind.values():
        for suggestion in suggestions:
            if suggestion.support >= MIN_SUPPORT and not suggestion.is_contradicted:
                proven.append(suggestion)
    return proven


def _kind(past: PastVerdict) -> Kind:
    return past.case.graph, action_key(past.case.action)


def _is_against(past: PastVerdict, policy: Policy) -> bool:
    """Returns whether the verdict counts against a rule that approves.

    Any no or edit does. So does a yes that took several people, or that today's rules would give to
    several people or reject.
    """
    if past.outcome != "approved" or len(past.gate.votes) > 1:
        return True
    return _needs_several_or_rejects(policy.match(past.case))


def _is_support(past: PastVerdict, policy: Policy) -> bool:
    """Returns whether a yes counts as evidence for a new rule.

    It does not if the gate wanted text or a choice, if a rule decides the gate already, or if the
    action had values beside its arguments, which the new rule would not bound.
    """
    question = past.gate.question
    unseen = [value for name, value in question.fixed_values.items() if name not in past.args]
    if not past.is_yes_or_no or any(value is not None for value in unseen):
        return False
    return policy.match(past.case).decide == "ask"


def _needs_several_or_rejects(rule: Rule) -> bool:
    return rule.quorum > 1 or rule.decide == "reject"


def _suggestion(
    graph: str, action: str, region: Region, policy: Policy, current_rule: str
) -> Suggestion:
    overlapping = [
        rule
        for rule in policy.rules
        if _needs_several_or_rejects(rule) and _may_overlap(rule, graph, action, region)
    ]
    # The exclusions keep the new rule from taking those rules' gates, wherever it is put.
    exclusions = [f"!({rule.when})" for rule in overlapping if rule.when]
    patterns = [value.pattern for value in region.values.get(COMMAND, [])]
    without_condition = [rule for rule in overlapping if not rule.when]
    replaces = policy.named(current_rule)
    keys = {
        "name": action,
        "graph": graph,
        "action": action,
        "when": " && ".join([*_clauses(region), *exclusions]),
        "commands": patterns or None,
        "decide": "approve",
        "channel": replaces.channel,
        "approvers": replaces.approvers,
    }
    return Suggestion(
        Rule.model_validate(keys),
        replaces,
        region.unbounded,
        summed=[name for name, span in region.ranges.items() if is_amount(name) and span.low >= 0],
        blocked_by=without_condition[0] if without_condition else None,
    )


def _may_overlap(rule: Rule, graph: str, action: str, region: Region) -> bool:
    """Returns False only if `rule` is sure to match no gate of this action within the region."""
    if rule.graph not in (None, graph):
        return False
    if rule.action is not None and not same_action(rule.action, action):
        return False
    for name, limit in rule.above.items():
        if name in region.ranges and region.ranges[name].high <= limit:
            return False
    return True


def _clauses(region: Region) -> Iterator[str]:
    """Yields the CEL conditions that together describe the region."""
    for name, values in region.values.items():
        if name == COMMAND:
            continue  # the rule's `commands` bounds it
        literals = sorted(str(value.literal) for value in values)
        if len(literals) == 1:
            yield f"{cel_argument(name)} == {literals[0]}"
        else:
            yield f"{cel_argument(name)} in [{', '.join(literals)}]"
    for name, span in region.ranges.items():
        number = cel_argument(name)
        if any(point[name].is_text for point in region.support):
            number = f"double({number})"
        yield f"{number} >= {float(span.low)} && {number} <= {float(span.high)}"
    yield from map(cel_presence, region.unbounded)
    # An argument that was never seen, such as `force`, may change what the action does.
    argument_count = len(region.values) + len(region.ranges) + len(region.unbounded)
    yield f"size(args) == {argument_count}"
