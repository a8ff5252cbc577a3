"""A total that moves hundreds of gates to another rule does so at once, in a few statements."""

from collections import Counter
from contextlib import contextmanager

import pytest
import sqlalchemy as sa

from sayso.domain.rules import Audience, Policy, Rule
from sayso.domain.transitions import Click, Membership
from sayso.runners.external import Approvals, Request
from sayso.runners.kinds import KINDS
from sayso.service.decide import decide
from sayso.store.opening import open_database
from tests.votes.test_any_order import payload_of

ANN, BOB = "U0ANN", "U0BOB"
LARGE = Rule(name="large", total_above={"amount": 200}, channel="C0LARGE", approvers=[BOB])
POLICY = Policy(Rule(name="", channel="C0SMALL", approvers=[ANN, BOB]), (LARGE,))


@pytest.fixture
def database(new_migrated_database):
    database = open_database(sa.make_url(new_migrated_database()), KINDS)
    yield database
    database.engine.dispose()


def ask(database, amounts):
    asked = {"interrupt": payload_of([("refund", amount) for amount in amounts])}
    approval, _ = Approvals(database, lambda: POLICY).ask(Request(asked, "api", run="work"))
    return approval.gates


def reject(database, gate):
    membership = Membership({Audience(""), Audience("large")})
    decide(database, POLICY, gate.thread_id, {gate.id: Click(BOB, "reject")}, membership)


@contextmanager
def statements_on_our_tables(database):
    statements = []

    def note(_connection, _cursor, statement, *_):
        if "sayso_" in statement:
            statements.append(statement)

    sa.event.listen(database.engine, "before_cursor_execute", note)
    yield statements
    sa.event.remove(database.engine, "before_cursor_execute", note)


def test_a_no_moves_every_gate_and_queues_its_card_in_a_few_statements(database):
    first, *_ = ask(database, [201] + [0] * 200)
    jobs = []
    database.on_jobs_queued = jobs.extend
    with statements_on_our_tables(database) as statements:
        reject(database, first)
    assert len(statements) < 25
    with database.read() as reader:
        pending = reader.gates_of_group(reader.run(first.thread_id), "pending")
    assert Counter((gate.rule, gate.channel) for gate in pending) == {("", "C0SMALL"): 200}
    posts = [job.subject for job in jobs if job.kind == "post"]
    assert posts == [f"card:{gate.id}:C0SMALL" for gate in pending]


def test_gates_that_return_to_a_channel_have_their_old_cards_updated(database):
    small = ask(database, [0] * 3)
    (large,) = ask(database, [201])
    jobs = []
    database.on_jobs_queued = jobs.extend
    reject(database, large)
    subjects = {(job.kind, job.subject) for job in jobs}
    for gate in small:
        assert ("redraw", f"card:{gate.id}:C0SMALL") in subjects
        assert ("redraw", f"card:{gate.id}:C0LARGE") in subjects
        assert ("post", f"card:{gate.id}:C0SMALL") not in subjects
