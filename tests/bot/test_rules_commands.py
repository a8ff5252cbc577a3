"""`sayso rules check`, `replay` and `suggest`, and the example that shows them."""

import json
import shutil
import subprocess
import sys
import uuid

import httpx
import pytest

from tests.client.dev import press, reject, sayso_dev
from tests.support.bot import ALICE, EXAMPLES
from tests.support.processes import Process, clean_environment
from tests.support.slack import eventually

pytestmark = pytest.mark.storm

CATCH_ALL = '[[rule]]\nname = "all"\n'
LARGE = '[[rule]]\nname = "large"\ngraph = "mine"\nabove = { amount = 200 }\nquorum = 2\n'


def sayso(folder, *arguments):
    return Process(arguments, {}, folder).wait()


@pytest.mark.parametrize(
    ("text", "flags", "code", "words"),
    [
        (LARGE + CATCH_ALL, [], 0, "2 rules, none hidden. 0 tests passed."),
        (LARGE, ["--graph", "mine=missing.py:graph"], 0, "1 rule"),
        (LARGE, ["--graph", "other=missing.py:graph"], 1, "no graph named 'mine'"),
        (CATCH_ALL + LARGE, [], 1, 'rule "large": can never apply, because rule "all" comes first'),
        (CATCH_ALL + '[[test]]\naction = "pay"\nrule = ""', [], 1, "test 1: pay should match no"),
    ],
)
def test_check_needs_no_setting_database_or_graph(tmp_path, text, flags, code, words):
    (tmp_path / "new.toml").write_text(text)
    command = sayso(tmp_path, "rules", "check", "new.toml", *flags)
    assert (command.code, words in command.out + command.err) == (code, True), command.err
    assert not list(tmp_path.rglob("*.db"))


def test_a_hidden_rule_loads_with_a_warning(launch_once):
    bot = launch_once([], rules=CATCH_ALL + '[[rule]]\nname = "two"\nquorum = 2')
    assert "can never apply" in bot.process.err
    assert 'warn  rule "two": can never apply' in bot.cli("doctor").out


def test_replay_reads_only_clicks(launch):
    bot = launch(
        [],
        rules='[[rule]]\nname = "brief"\nwhen = "args.n == 0"\nexpire_after = "1s"\n'
        '[[rule]]\nname = "rest"\nallow_for_run = true',
    )

    def ask(number, **more):
        action = {"name": "pay", "args": {"n": number}}
        body = {"id": f"n{number}", "question": f"Pay {number}?", "action": action, **more}
        bot.http.post("/v1/approvals", json=body).raise_for_status()

    def status(number):
        return bot.http.get(f"/v1/approvals/n{number}?wait=15").json()["status"]

    def card(number):
        return eventually(lambda: bot.slack.messages(containing=f"Pay {number}?"))[0]

    ask(0)
    ask(1, run="job")
    bot.slack.click(ALICE, card(1), "Allow for this run")
    assert status(1) == "approved"
    ask(2, run="job")
    ask(3)
    ask(4)
    bot.slack.click(ALICE, card(3), "Reject")
    bot.slack.submit(ALICE, None, eventually(lambda: bot.slack.modal(ALICE)))
    assert [status(number) for number in (0, 2, 3)] == ["expired", "approved", "rejected"]

    (bot.folder / "new.toml").write_text(CATCH_ALL + 'action = "pay"\ndecide = "approve"')
    assert json.loads(bot.cli("rules", "replay", "new.toml", "--json").out) == [
        {"rule": "all", "gates": 2, "approved": 1, "edited": 0, "rejected": 1}
    ]
    told = bot.cli("rules", "replay", "new.toml").out
    assert '"all" would have approved 2 of 2; people rejected 1 of those.' in told
    assert "Gates that a rule or an allowance decided, or that nobody answered, were left" in told
    assert '{"n": 3}' in told
    assert "There is no rule to suggest" in bot.cli("rules", "suggest").out


def test_a_suggestion_stops_the_cards_until_a_spot_check_is_rejected(tmp_path):
    shutil.copy(EXAMPLES / "small_refunds" / "sayso.toml", tmp_path)
    with sayso_dev(tmp_path, "--no-rate-limits") as printed:
        script = [sys.executable, EXAMPLES / "small_refunds" / "make_history.py"]
        subprocess.run(script, env=clean_environment() | printed, check=True)
        suggested = sayso(tmp_path, "rules", "suggest", "--dev").out
        with (tmp_path / "sayso.toml").open("a") as file:
            file.write(suggested)
        assert sayso(tmp_path, "rules", "check").out == "2 rules, none hidden. 1 test passed.\n"
        replayed = sayso(tmp_path, "rules", "replay", "sayso.toml", "--dev", "--json").out
        assert json.loads(replayed) == [
            {
                "rule": "routine issue_refund",
                "gates": 120,
                "approved": 120,
                "edited": 0,
                "rejected": 0,
            }
        ]

        def refund():
            order = f"A-{uuid.uuid4().hex[:8]}"
            action = {
                "name": "issue_refund",
                "args": {"order": order, "amount": 5, "currency": "USD"},
            }
            return httpx.post(
                f"{printed['SAYSO_URL']}/v1/approvals",
                headers={"Authorization": f"Bearer {printed['SAYSO_API_TOKEN']}"},
                json={"id": order, "action": action},
                trust_env=False,
            ).json()

        eventually(lambda: refund()["status"] == "approved")
        refunds = [refund() for _ in range(100)]
        checks = [approval for approval in refunds if approval["status"] == "pending"]
        assert 0 < len(checks) < 30

        reject(printed, checks[-1]["id"])
        assert {refund()["status"] for _ in range(10)} == {"pending"}
        press(printed, "until it is resumed", "Resume")
        eventually(lambda: refund()["status"] == "approved")
