"""What reviewers see and can do on a card, from the first click to the run's end."""

import json

import pytest

from tests.support.bot import ALICE, BOB, graphs_in, shows

pytestmark = pytest.mark.one_database
SCRIPT = "echo ok\n" * 12_000 + "rm -r /srv"
RULES = '[[rule]]\nname = "large"\nabove = { amount = 200 }\naction = "pay"\nquorum = 2'


@pytest.fixture(scope="module")
def bot(launch_shared):
    graphs = graphs_in("plain.py", "pay", "echo", "in_turn") + graphs_in("agents.py", "batched")
    return launch_shared(graphs, rules=RULES)


def calling(name, schema=None, **args):
    action = {"name": name, "args": args, "schema": schema}
    return {"payload": {"action": action, "decisions": ["approve", "edit", "reject"]}}


def test_a_long_action_is_approved_after_its_last_page_from_a_list_too(bot):
    run = bot.start("echo", calling("long_script", command=SCRIPT))
    assert run.card().buttons == ["Review in full", "Edit", "Reject", "Show all"]
    listed = bot.ask(ALICE, "pending")
    review = run.form("Review in full", card=run.form("Review", card=listed).snapshot())
    assert "submit" not in shows(review, "Page 1 of 2").body
    bot.slack.click(ALICE, review, "Next")
    bot.slack.submit(ALICE, {"Note": "Read it all"}, shows(review, "rm -r /srv"))
    shows(review, "Approved")
    run.until("done")
    assert (run.effects[0]["args"], run.effects[0]["note"]) == ({"command": SCRIPT}, "Read it all")


def test_approve_on_a_card_that_the_release_had_cut_opens_the_whole_action(bot):
    run = bot.start("echo", calling("shell", command="ls" + " " * 2500 + "; rm -r /srv"))
    old = run.card().snapshot()
    (approve, *_) = old.blocks[-2]["elements"]
    approve["value"] = json.dumps({"gate": run.gates[0]["id"], "revision": 0})
    assert "rm -r /srv" in run.form("Approve", card=old).words
    assert run.gates[0]["status"] == "pending"
    bot.slack.submit(ALICE)
    run.until("done")


def test_an_edit_is_listed_by_its_new_value_and_notes_are_kept(bot):
    run = bot.start("pay").answer("Edit", {"amount": "360"})
    assert "120" not in shows(run.card(), "1 of 2").text
    for listing in (bot.ask(BOB, "pending").words, bot.cli("pending").out):
        assert ("amount 360" in listing, "Pay 120" in listing) == (True, False)
    run.answer("Approve with note", {"Note": "Checked\n" * 30 + "twice"}, user=BOB).until("done")
    assert "twice" in run.form("Show all", card=shows(run.card(), "is done")).words

    seconded = bot.start("pay", {"amount": 500}).answer("Approve with note", {"Note": "By phone"})
    seconded.reply("By phone")
    seconded.answer("Reject")


def test_a_form_keeps_ids_dates_and_a_tools_own_types(bot):
    schema = {"properties": {"on": {"type": "string", "format": "date"}}}
    run = bot.start("echo", calling("book", schema, id=2**62 + 1, other=1, on="2027-01-01"))
    assert run.form("Edit").inputs["on"]["element"]["type"] == "datepicker"
    bot.slack.submit(ALICE, {"other": "1234567890123456789", "on": "2027-02-03"})
    run.until("done")
    expected = {"id": 2**62 + 1, "other": 1234567890123456789, "on": "2027-02-03"}
    assert run.effects[0]["args"] == expected

    script = json.dumps([["refund", {"order": "1", "amount": 5}]])
    call = bot.start("batched", {"messages": [{"role": "user", "content": f"Go.\n{script}"}]})
    form = call.form("Edit")
    bot.slack.submit(ALICE, {"amount": "2.5"})
    assert form.errors == {"amount": "Enter a whole number."}
    shows(call.approve().card(), "is done")


def test_after_give_up_each_card_says_whether_its_action_ran(bot):
    run = bot.start("in_turn").approve()
    second, third = run.card("Second?"), run.card("Third?")
    notice = run.approve(card=second).reply("The run failed")
    assert notice.links[0].endswith(f"?thread_ts={second.ts}&cid={second.channel}")
    shows(run.approve(card=third).card("Third?"), "Not carried out")
    bot.slack.click(ALICE, notice, "Give up")
    expected = ["ran to its end", "may have run", "Not carried out"]
    for card, words in zip([run.card("First?"), second, third], expected, strict=True):
        assert words in shows(card, "was cancelled").words


def test_a_retry_that_succeeded_leaves_a_sign_and_an_error_keeps_no_secret(bot):
    run = bot.start("pay", calling("login", password="tangerine dream"))
    broken = bot.folder / f"broken-{run.id}"
    broken.write_text("Refused tangerine dream\n" + "at a line\n" * 40 + "the cause")
    notice = run.approve().reply("Refused ••••••")
    assert "the cause" in run.form("Show all", card=notice).words
    broken.unlink()
    bot.slack.click(ALICE, notice, "Retry")
    shows(notice, "The retry succeeded")
    shows(run.card(), "done, after a retry")
