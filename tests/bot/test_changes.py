"""What a card showed as the action is what runs, or nothing does."""

import re

import pytest

from tests.support.bot import ALICE, graphs_in, shows

pytestmark = pytest.mark.one_database


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared(graphs_in("changing.py", "fare", "stamped"))


def test_a_value_that_changes_at_every_replay_is_asked_twice_and_then_fails(bot):
    run = bot.start("fare").approve()
    second = run.card(number=1)
    notice = run.approve(card=second).reply('What changed: "fare".')
    assert "earlier node" in notice.words
    shows(second, "changed again")
    assert (run.effects, len(run.gates), run.state["status"]) == ([], 2, "failed")

    (bot.folder / f"fixed-{run.id}").write_text("7")
    bot.slack.click(ALICE, notice, "Retry")
    third = run.card(number=2)
    assert re.search(r"fare:\s+7\b", third.words)
    run.approve(card=third).until("done")
    assert run.effects == ["booked at 7"]
    (approved,) = [r for r in bot.audit("--thread", run.id) if r["event"] == "approved"][2:]
    assert approved["detail"]["args"] == {"fare": 7}


def test_a_no_stands_although_a_value_beside_the_arguments_has_changed(bot):
    run = bot.start("fare").answer("Reject")
    assert (len(run.until("done")["gates"]), run.effects) == (1, [])


def test_a_timestamp_a_uuid_the_rationale_and_the_context_may_change(bot):
    run = bot.start("stamped").approve()
    assert len(run.until("done")["gates"]) == 1
    assert run.effects == ["sent"]
