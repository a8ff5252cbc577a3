"""Whatever people, rules and time do, in any order, Sayso passes the gates that the model does."""

import uuid
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)
from langgraph.checkpoint.sqlite import SqliteSaver

from sayso.domain import dialects
from sayso.domain.question import Pause
from sayso.domain.report import Finished, Observed, Paused
from sayso.domain.rules import Audience, Policy, Rule
from sayso.domain.transitions import Click, Membership, Refused
from sayso.runners.external import Approvals, Request
from sayso.runners.kinds import HOSTED, KINDS
from sayso.service import allowances, attempts, repeats, sweep
from sayso.service.decide import decide
from sayso.service.start import submit_run
from sayso.store import tables
from sayso.store.opening import open_database
from tests.votes import model

START = datetime(2026, 1, 1, tzinfo=UTC)
ANN, BOB, CAT = model.FIRST_TEAM
DAN = "U0DAN"
PEOPLE = (ANN, BOB, CAT, DAN)
LARGE = model.Rule("large", (BOB, CAT, DAN), quorum=2, expire_minutes=120, at_most_once=True)
SMALL = model.Rule("small", (model.TEAM, DAN), quorum=1)

people = st.sampled_from(PEOPLE)
requesters = st.sampled_from([None, ANN, BOB])
amounts = st.sampled_from([5, 90, 150, 5000])
calls = st.sampled_from([("refund", 90), ("refund", 5), ("email", 5), ("refund", 150)])
batches = st.lists(calls, min_size=1, max_size=3)
picks = st.integers(0, 5)
rule_keys = st.sampled_from(["large", "small"])


def policy_of(rules):
    large, small = rules["large"], rules["small"]

    def shared_keys(given):
        keys = ("name", "approvers", "quorum", "at_most_once")
        return {key: getattr(given, key) for key in keys} | {"allow_for_run": True}

    strict = Rule(
        action="refund",
        total_above={"amount": model.TOTAL_LIMIT},
        channel="C0LARGE",
        expire_after=f"{large.expire_minutes}m",
        **shared_keys(large),
    )
    default = Rule(name="", channel="C0NONE", approvers=["U0NOBODY"])
    return Policy(default, (strict, Rule(channel="C0SMALL", **shared_keys(small))))


def payload_of(batch):
    decisions = ["approve", "edit", "reject"]
    return {
        "action_requests": [{"name": name, "args": {"amount": amount}} for name, amount in batch],
        "review_configs": [
            {"action_name": name, "allowed_decisions": decisions} for name in dict(batch)
        ],
    }


def admit_repeat(run):
    raise AssertionError("No attempt here is cut short")


def pick_from(found, pick):
    """Small numbers, which Hypothesis favours, pick the newest."""
    return found[-1 - pick % len(found)]


@dataclass
class Agent:
    """This stands for a hosted graph, which asks in batches and takes several turns."""

    thread_id: str
    turn: int = 0
    requester: str | None = None
    questions: dict = field(default_factory=dict)
    batch: list = field(default_factory=list)
    attempt: tuple | None = None
    """The run and gates that an attempt has read, while it has not yet resumed the graph."""


class Gates(RuleBasedStateMachine):
    def __init__(self, database):
        super().__init__()
        self.database = database
        self.model = model.Model(LARGE, SMALL)
        database.clock = lambda: START + timedelta(minutes=self.model.minute)
        self.agent = Agent(uuid.uuid4().hex)
        self.http_batches = []
        self.by_id = {}
        self.stored = {}
        self.renames = 0

    def teardown(self):
        with self.database.write() as tx:
            tx.connection.execute(tables.gates.delete())

    @property
    def policy(self):
        return policy_of(self.model.rules)

    @property
    def pending(self):
        return [key for key, gate in self.by_id.items() if gate.status == "pending"]

    @property
    def revocable(self):
        return [key for key, gate in self.stored.items() if gate.allowed_by]

    @initialize(quorum=st.sampled_from([1, 2]), requester=requesters, batch=batches)
    def begin(self, quorum, requester, batch):
        self.model.rules["small"] = replace(SMALL, quorum=quorum)
        self.start_turn(requester, batch)

    @rule(
        work=st.sampled_from("aaab"),
        turn=st.sampled_from("1112"),
        requester=requesters,
        batch=batches,
    )
    def ask_over_http(self, work, turn, requester, batch):
        name = f"{self.agent.thread_id}-{work}"
        asked = {"interrupt": payload_of(batch)}
        request = Request(asked, "api", requested_by=requester, run=name, turn=turn)
        approval, _ = Approvals(self.database, lambda: self.policy).ask(request)
        self.model.start_turn(work, requester)
        expected = self.model.ask(work, turn, requester, batch, over_http=True)
        self.http_batches.append(expected)
        self.by_id |= zip([gate.id for gate in approval.gates], expected, strict=True)

    @precondition(lambda self: self.pending)
    @rule(pick=picks, person=people, for_run=st.booleans())
    def approve(self, pick, person, for_run):
        self.say_yes(pick_from(self.pending, pick), person, for_run)

    @precondition(lambda self: self.pending)
    @rule(
        pick=picks,
        turn=st.sampled_from("112"),
        minutes=st.sampled_from([0, 0, 59, 60]),
        is_revoked=st.booleans(),
    )
    def allow_and_ask_again(self, pick, turn, minutes, is_revoked):
        """Single steps would seldom bring an allowance, a later gate and Revoke together."""
        gate_id = pick_from(self.pending, pick)
        gate = self.by_id[gate_id]
        self.say_yes(gate_id, self.approver_of(gate, pick), for_run=True)
        self.wait(minutes)
        self.agrees_with_the_model()
        batch = [(gate.action, 5), ("other", 5)]
        if gate.work == "hosted":
            self.finish_batch(batch, None, is_new_turn=turn == "2")
        else:
            self.ask_over_http(gate.work, turn, None, batch)
        self.agrees_with_the_model()
        if is_revoked and self.revocable:
            self.revoke(0)

    @rule(edge=st.sampled_from([("2", 0), ("1", 60), ("1", 59)]))
    def ask_as_an_allowance_runs_out(self, edge):
        turn, minutes = edge
        self.ask_over_http(uuid.uuid4().hex, "1", None, [("email", 5)])
        self.agrees_with_the_model()
        self.allow_and_ask_again(0, turn, minutes, is_revoked=False)

    @rule(batch=batches)
    def revoke_during_the_resume(self, batch):
        self.finish_batch([("email", 5)], None, is_new_turn=False)
        self.agrees_with_the_model()
        if self.pending:
            self.allow_and_ask_again(0, turn="1", minutes=0, is_revoked=False)
        self.approve_what_the_agent_waits_for()
        if self.revocable:
            self.revoke(0)
        self.resume(batch, None, is_new_turn=False)

    @precondition(lambda self: self.pending)
    @rule(pick=picks, who=st.integers(1, 4))
    def approve_and_lose_the_right_to(self, pick, who):
        gate_id = pick_from(self.pending, pick)
        gate = self.by_id[gate_id]
        person = self.approver_of(gate, who)
        self.say_yes(gate_id, person, for_run=False)
        self.agrees_with_the_model()
        if person in gate.rule.approvers:
            self.add_or_remove_approver(gate.rule.name.split()[0], person)
        else:
            self.model.team.discard(person)
        self.agrees_with_the_model()
        self.say_yes(gate_id, self.approver_of(gate, pick), for_run=False)

    @rule(person=st.sampled_from([BOB, CAT, DAN]), is_renamed=st.booleans())
    def pass_the_total_and_review_all(self, person, is_renamed):
        self.ask_over_http(uuid.uuid4().hex, "1", None, [("refund", 90)] * 3)
        self.agrees_with_the_model()
        if is_renamed:
            self.rename_rule("large")
            self.agrees_with_the_model()
        self.review_all(0, person, "yny")

    @rule(key=rule_keys)
    def rename_rule_before_the_resume(self, key):
        self.finish_batch([("refund", 5000)], None, is_new_turn=False)
        self.agrees_with_the_model()
        self.approve_what_the_agent_waits_for()
        self.rename_rule(key)
        self.agrees_with_the_model()
        self.resume([("email", 5)], None, is_new_turn=True)

    @precondition(lambda self: self.pending)
    @rule(pick=picks, person=people, amount=amounts)
    def edit(self, pick, person, amount):
        gate_id = pick_from(self.pending, pick)
        gate = self.by_id[gate_id]
        self.click(person, {gate_id: Click(person, "edit", gate.edits, args={"amount": amount})})
        self.model.edit(person, gate, amount)

    @rule(pick=picks, person=people)
    def approve_from_an_old_card(self, pick, person):
        gate_id = pick_from(list(self.by_id), pick)
        gate = self.by_id[gate_id]
        self.click(person, {gate_id: Click(person, "approve", revision=0)})
        if not gate.edits:
            self.model.approve(person, gate)

    @precondition(lambda self: self.pending)
    @rule(pick=picks, person=people, choices=st.lists(st.sampled_from("yyn-"), min_size=3))
    def review_all(self, pick, person, choices):
        work = self.by_id[pick_from(self.pending, pick)].work
        listed = [key for key in self.pending if self.by_id[key].work == work]
        chosen = dict(zip(listed, choices, strict=False))
        clicks = {
            key: Click(person, "approve" if choice == "y" else "reject", self.by_id[key].edits)
            for key, choice in chosen.items()
            if choice != "-"
        }
        if not clicks:
            return
        results = self.click(person, clicks)
        yeses = [self.by_id[key] for key in chosen if chosen[key] == "y"]
        noes = [self.by_id[key] for key in chosen if chosen[key] == "n"]
        self.model.review(person, yeses, noes)
        for key, result in results.items():
            if not isinstance(result, Refused):
                expected = self.by_id[key]
                assert (result.status, result.rule) == (expected.status, expected.rule.name)
                assert not result.pending or person in expected.yeses

    @precondition(lambda self: self.revocable)
    @rule(pick=picks)
    def revoke(self, pick):
        gate_id = pick_from(self.revocable, pick)
        allowances.revoke(self.database, self.policy, self.stored[gate_id], DAN)
        self.model.revoke(self.by_id[gate_id])

    @rule(minutes=st.sampled_from([1, 59, 60, 120]))
    def wait(self, minutes):
        self.model.minute += minutes

    @rule(key=rule_keys)
    def rename_rule(self, key):
        self.renames += 1
        self.change_rule(key, name=f"{key} {self.renames}")

    @rule(key=rule_keys, person=people)
    def add_or_remove_approver(self, key, person):
        current = self.model.rules[key]
        person = DAN if key == "small" else person
        approvers = tuple(sorted(set(current.approvers) ^ {person}))
        if key == "small" or len(approvers) >= 2:
            self.change_rule(key, approvers=approvers)

    @rule(key=rule_keys)
    def change_quorum(self, key):
        self.change_rule(key, quorum=3 - self.model.rules[key].quorum)

    @rule(person=st.sampled_from(model.FIRST_TEAM))
    def leave_or_join_team(self, person):
        self.model.team ^= {person}

    @rule(batch=batches, requester=requesters, is_new_turn=st.booleans())
    def finish_batch(self, batch, requester, is_new_turn):
        self.approve_what_the_agent_waits_for()
        self.resume(batch, requester, is_new_turn)

    def approve_what_the_agent_waits_for(self):
        for gate_id in self.pending:
            for person in PEOPLE:
                gate = self.by_id[gate_id]
                if gate.work == "hosted" and gate.status == "pending":
                    self.say_yes(gate_id, person, for_run=False)
        self.agrees_with_the_model()

    @precondition(lambda self: self.agent.attempt)
    @rule(batch=batches, requester=requesters, is_new_turn=st.booleans())
    def resume(self, batch, requester, is_new_turn):
        agent = self.agent
        if not agent.attempt:
            return
        run, gates = agent.attempt
        agent.attempt = None
        is_decided = not any(gate.pending for gate in gates)
        if not (is_decided and attempts.mark_resuming(self.database, run, gates)):
            attempts.record(self.database, self.policy, run, Paused(agent.questions))
            return
        for given, expected in zip(gates, agent.batch, strict=True):
            assert (given.status, given.args["amount"]) == (expected.status, expected.amount)
            expected.delivered = True
        self.check_repeat_after_a_crash(run)
        observed = Observed(resumed=set(agent.questions))
        if is_new_turn:
            attempts.record(self.database, self.policy, run, Finished("Done.", observed=observed))
            self.start_turn(requester, batch)
        else:
            self.pause(run, batch, observed)

    @invariant()
    def agrees_with_the_model(self):
        """First does what a server does unprompted: it sweeps, and picks up a run that is ready."""
        sweep.sweep(self.database, self.policy)
        self.model.settle()
        for batch in self.http_batches:
            if all(gate.status != "pending" for gate in batch):
                for gate in batch:
                    gate.delivered = True
        with self.database.read() as reader:
            self.stored = {key: reader.gate(key) for key in self.by_id}
            run = reader.run(self.agent.thread_id)
        for key, expected in self.by_id.items():
            gate = self.stored[key]
            assert (gate.status, gate.rule) == (expected.status, expected.rule.name)
            assert gate.args == {"amount": expected.amount}
            assert set(gate.approvers) == set(expected.yeses)
        if run.status == "waiting":
            assert any(gate.status == "pending" for gate in self.agent.batch)
        if run.status == "queued":
            self.agent.attempt = self.begin_attempt()

    def check_repeat_after_a_crash(self, run):
        with self.database.read() as reader:
            gates = reader.gates_of_turn(run)
        approved = [self.by_id[gate.id] for gate in gates if gate.status == "approved"]
        must_not_repeat = any(gate.rule.at_most_once for gate in approved)
        assert bool(repeats.why_not_again(run, gates, self.policy)) == must_not_repeat

    def approver_of(self, gate, pick):
        allowed = [person for person in PEOPLE if self.model.may_approve(person, gate)]
        return pick_from(allowed or PEOPLE, pick)

    def say_yes(self, gate_id, person, for_run):
        gate = self.by_id[gate_id]
        self.click(person, {gate_id: Click(person, "approve", gate.edits, for_run=for_run)})
        self.model.approve(person, gate, for_run=for_run)

    def click(self, person, clicks):
        """Answers for Slack who is in which audience."""
        rules, is_approver = self.model.rules.values(), self.model.is_approver
        among = {Audience(given.name) for given in rules if is_approver(person, given)}
        departed = {
            (Audience(given.name), other)
            for given in rules
            for other in model.FIRST_TEAM
            if model.TEAM in given.approvers and other not in self.model.team
        }
        thread_id = self.stored[next(iter(clicks))].thread_id
        return decide(self.database, self.policy, thread_id, clicks, Membership(among, departed))

    def change_rule(self, key, **changes):
        self.model.rules[key] = replace(self.model.rules[key], **changes)
        sweep.reroute(self.database, self.policy)

    def start_turn(self, requester, batch):
        agent = self.agent
        agent.turn += 1
        agent.requester = requester
        given = {"thread_id": agent.thread_id, "requested_by": requester}
        submit_run(self.database, "agent", {"turn": agent.turn}, runner=HOSTED, **given)
        self.model.start_turn("hosted", requester)
        run, _ = self.begin_attempt()
        self.pause(run, batch, Observed())

    def begin_attempt(self):
        limit, thread_id = timedelta(days=1), self.agent.thread_id
        run, _, gates = attempts.begin(self.database, self.policy, thread_id, limit, admit_repeat)
        return run, gates

    def pause(self, run, batch, observed):
        agent, pause_id = self.agent, uuid.uuid4().hex
        agent.questions = {pause_id: dialects.questions(Pause(pause_id, payload_of(batch)))}
        attempts.record(self.database, self.policy, run, Paused(agent.questions, observed=observed))
        agent.batch = self.model.ask("hosted", agent.turn, agent.requester, batch, over_http=False)
        with self.database.read() as reader:
            opened = [gate.id for gate in reader.open_gates(agent.thread_id)]
        self.by_id |= zip(opened, agent.batch, strict=True)


def test_a_gate_is_approved_exactly_when_it_has_the_people_that_it_needs(new_migrated_sqlite):
    url = sa.make_url(new_migrated_sqlite())
    database = open_database(url, KINDS)
    with SqliteSaver.from_conn_string(url.database) as checkpoints:
        checkpoints.setup()
    size = settings(max_examples=40, stateful_step_count=12)
    run_state_machine_as_test(lambda: Gates(database), settings=size)
    database.engine.dispose()
