"""What an earlier release's own process leaves waiting, this one finishes."""

from contextlib import closing

import pytest

from tests.stored.record import HERE
from tests.support.bot import ALICE, BOB, Bot, Run, shows
from tests.support.releases import RELEASES, OldBot
from tests.support.slack import Slack, eventually

pytestmark = [pytest.mark.storm, pytest.mark.slow]

GRAPHS = [f"{name}={HERE}/more_graphs.py:{name}" for name in ("edits", "fare")]
RULES = """
[[rule]]
name = "edits"
action = "edit"
quorum = 2
allow_for_run = true

[source.ci]
token_env = "CI_TOKEN"
"""
CI = {"Authorization": "Bearer ci-token"}


def test_allowances_half_met_quorums_and_approvals_of_format_0002_go_on(database_url, tmp_path):
    (tmp_path / "sayso.toml").write_text(RULES)
    with Slack() as slack:
        given = (slack, tmp_path, database_url, GRAPHS)
        with closing(OldBot("0002", *given, CI_TOKEN="ci-token").spawn()) as old:
            old.ready()
            for name in ("kept", "revoked"):
                run = old.start("edits", thread_id=name)
                slack.click(ALICE, run.card(), "Allow for this run")
                run.approve(BOB, shows(run.card(), "1 of 2"))
                shows(run.card("file: b"), "1 of 2")
            old.start("fare", thread_id="fare").card()
            old.http.post("/v1/approvals", json={"id": "7", "question": "Ship?"}, headers=CI)
            Run(old, "7").card()
            old.process.stop()

        with closing(Bot(*given, CI_TOKEN="ci-token").spawn()) as bot:
            bot.ready()
            kept = Run(bot, "kept")
            kept.approve(BOB, kept.card("file: b"))
            kept.approve(BOB, shows(kept.card("file: c"), "1 of 2")).reply("Edited 3 files.")

            revoked = Run(bot, "revoked")
            card = revoked.card("file: b")
            slack.click(ALICE, card, "Revoke")
            revoked.approve(BOB, shows(card, "0 of 2"))
            assert (revoked.gates[1]["status"], revoked.gates[1]["approvers"]) == ("pending", [BOB])

            fare = Run(bot, "fare").approve()
            fare.reply("Booked.")
            assert len(fare.gates) == 1

            Run(bot, "7").approve()
            again = bot.http.post(
                "/v1/approvals", json={"id": "7", "question": "Ship?"}, headers=CI
            )
            assert (again.status_code, again.json()["status"]) == (200, "approved")
            assert bot.http.post("/v1/approvals/7/claim", headers=CI).status_code == 200


@pytest.mark.parametrize("stored_format", RELEASES)
def test_a_rolling_upgrade_strands_nothing(stored_format, postgres, tmp_path):
    graphs = [f"fare={HERE}/more_graphs.py:fare"]
    with Slack() as slack:
        given = (slack, tmp_path, postgres.new_database(), graphs)
        with closing(OldBot(stored_format, *given).spawn()) as old:
            earlier = old.ready().start("fare")
            earlier.card()
            with closing(Bot(*given).spawn()) as new:
                new.ready()
                runs = [new.start("fare") for _ in range(15)]
                for number in range(5):
                    asked = {"id": f"job-{number}", "question": "Ship?", "run": "release"}
                    new.http.post("/v1/approvals", json=asked)
                    runs.append(Run(new, asked["id"]))
                eventually(lambda: all(run.cards for run in runs), 30)
                assert "job_failed" not in old.process.err
                old.process.stop()

                for run in [Run(new, earlier.id), *runs[:15]]:
                    run.approve().reply("Booked.")
                assert [len(run.cards) for run in runs] == [1] * 20
                assert new.sql("SELECT 1 FROM dbos.workflow_status WHERE status = 'ERROR'") == []


@pytest.mark.parametrize("stored_format", RELEASES)
def test_jobs_that_an_older_release_was_killed_at_are_done(stored_format, database_url, tmp_path):
    with Slack() as slack:
        given = (slack, tmp_path, database_url, GRAPHS)
        slack.fail("chat.postMessage", status=503, times=None)
        with closing(OldBot(stored_format, *given).spawn()) as old:
            old.ready().start("fare", thread_id="posting")
            eventually(lambda: len(slack.calls("chat.postMessage")) >= 2)
            old.start("fare", thread_id="behind").until("waiting")
            old.process.kill()
        slack.heal()

        with closing(Bot(*given).spawn()) as new:
            new.ready()
            for name in ("posting", "behind"):
                run = Run(new, name)
                run.approve().reply("Booked.")
                assert len(run.cards) == 1
