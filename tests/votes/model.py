"""Who may pass a gate, as docs/reference/rules.md tells it. This imports nothing from Sayso."""

from dataclasses import dataclass, field

TEAM = "S0TEAM"
FIRST_TEAM = ("U0ANN", "U0BOB", "U0CAT")
TOTAL_LIMIT = 200
ALLOWANCE_MINUTES_OVER_HTTP = 60


@dataclass(frozen=True)
class Rule:
    name: str
    approvers: tuple[str, ...]
    quorum: int
    expire_minutes: int | None = None
    at_most_once: bool = False

    @property
    def people(self):
        return self.approvers, self.quorum


@dataclass(frozen=True)
class Allowance:
    given_at: int
    people: tuple


@dataclass
class Yes:
    clicked: bool
    allowance: Allowance | None = None


@dataclass
class Gate:
    work: str
    """The hosted thread, or the `run` that a caller names over HTTP."""
    turn: str
    action: str
    asked_amount: int
    requester: str | None
    barred: set[str]
    opened_at: int
    amount: int
    status: str = "pending"
    rule: Rule | None = None
    edits: int = 0
    yeses: dict[str, Yes] = field(default_factory=dict)
    delivered: bool = False
    """Whether the agent has been given its verdict."""


class Model:
    """The model holds every gate. `large` takes refunds past the total, and `small` the rest."""

    def __init__(self, large, small):
        self.rules = {"large": large, "small": small}
        self.team = set(FIRST_TEAM)
        self.gates = []
        self.requesters = {}
        self.minute = 0

    def start_turn(self, work, requester):
        self.requesters.setdefault(work, set()).add(requester)

    def ask(self, work, turn, requester, calls, *, over_http):
        barred = set(self.requesters[work])
        batch = [
            Gate(work, turn, action, amount, requester, barred, self.minute, amount)
            for action, amount in calls
        ]
        earlier = list(self.gates)
        self.gates += batch
        self._match_rules()
        for gate in batch:
            for person, allowance in self._allowances_for(gate, earlier, over_http).items():
                if gate.status == "pending":
                    self._add_yes(gate, person, Yes(clicked=False, allowance=allowance))
        return batch

    def is_approver(self, person, rule):
        return person in rule.approvers or (TEAM in rule.approvers and person in self.team)

    def may_approve(self, person, gate):
        is_allowed = self.is_approver(person, gate.rule) and person not in gate.barred
        return is_allowed and gate.status == "pending"

    def approve(self, person, gate, *, for_run=False):
        if not self.may_approve(person, gate) or self._is_overdue(gate):
            return
        if for_run and gate.amount != gate.asked_amount:
            return
        staying = {who: yes for who, yes in gate.yeses.items() if self.is_approver(who, gate.rule)}
        if person in staying and len(staying) < gate.rule.quorum:
            return
        gate.yeses = staying
        allowance = Allowance(self.minute, gate.rule.people) if for_run else None
        self._add_yes(gate, person, Yes(clicked=True, allowance=allowance))

    def edit(self, person, gate, amount):
        if self.may_approve(person, gate) and amount != gate.amount:
            gate.amount = amount
            gate.edits += 1
            gate.yeses = {}
            self._match_rules()
        self.approve(person, gate)

    def review(self, person, yeses, noes):
        """A yes that the noes leave under another rule is given under that one."""
        accepted = [gate for gate in yeses if self.may_approve(person, gate)]
        accepted = [gate for gate in accepted if person not in gate.yeses]
        for gate in yeses:
            self.approve(person, gate)
        for gate in noes:
            may_reject = self.is_approver(person, gate.rule) or person == gate.requester
            if may_reject and gate.status == "pending":
                gate.status = "rejected"
        self._match_rules()
        for gate in accepted:
            if person not in gate.yeses:
                self.approve(person, gate)

    def revoke(self, chosen):
        for gate in self.gates:
            if not _is_alike(gate, chosen):
                continue
            rests_on_allowance = any(not yes.clicked for yes in gate.yeses.values())
            if gate.status == "approved" and rests_on_allowance and not gate.delivered:
                gate.status = "pending"
            for yes in gate.yeses.values():
                yes.allowance = None

    def settle(self):
        """Applies the rules and the time as they are now."""
        self._match_rules()
        while overdue := [gate for gate in self.gates if self._is_overdue(gate)]:
            for gate in overdue:
                gate.status = "expired"
            self._match_rules()

    def _add_yes(self, gate, person, yes):
        gate.yeses[person] = yes
        if len(gate.yeses) >= gate.rule.quorum:
            gate.status = "approved"

    def _is_overdue(self, gate):
        limit = gate.rule.expire_minutes
        return gate.status == "pending" and limit and self.minute - gate.opened_at >= limit

    def _allowances_for(self, gate, earlier, over_http):
        found = {}
        for other in earlier:
            if not _is_alike(other, gate) or other.rule.name != gate.rule.name:
                continue
            for person, yes in other.yeses.items():
                allowance = yes.allowance
                if not allowance or allowance.people != gate.rule.people or person in gate.barred:
                    continue
                if not over_http or self.minute - allowance.given_at < ALLOWANCE_MINUTES_OVER_HTTP:
                    found[person] = allowance
        return found

    def _match_rules(self):
        for gate in self.gates:
            if gate.status != "pending":
                continue
            rule = self._rule_for(gate)
            if gate.rule and gate.rule.name != rule.name and not self._was_renamed(gate.rule, rule):
                gate.yeses = {}
            gate.rule = rule
            gate.yeses = {who: yes for who, yes in gate.yeses.items() if _counts(who, yes, rule)}

    def _rule_for(self, gate):
        total = sum(
            other.amount
            for other in self.gates
            if (other.work, other.action) == (gate.work, gate.action)
            and other.status in ("pending", "approved")
        )
        return self.rules["large" if gate.action == "refund" and total > TOTAL_LIMIT else "small"]

    def _was_renamed(self, old, new):
        is_gone = all(rule.name != old.name for rule in self.rules.values())
        return is_gone and (old.people, old.expire_minutes) == (new.people, new.expire_minutes)


def _is_alike(one, other):
    return (one.work, one.turn, one.action) == (other.work, other.turn, other.action)


def _counts(person, yes, rule):
    """Someone who has left the team is noticed only at the next approval."""
    if not yes.clicked and not (yes.allowance and yes.allowance.people == rule.people):
        return False
    return person in rule.approvers or (TEAM in rule.approvers and person in FIRST_TEAM)
