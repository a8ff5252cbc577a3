"""An agent's tool calls, from the hook to Slack and back."""

import getpass
import json
import subprocess

import pytest

from tests.hook.events import after, before
from tests.support.bot import ALICE, BOB, Run, shows
from tests.support.slack import eventually

pytestmark = [pytest.mark.storm, pytest.mark.one_database]

RULES = """
[source.kim]
token_env = "KIM_TOKEN"

[[rule]]
name = "looking"
action = "Bash"
commands = ["ls *"]
decide = "approve"

[[rule]]
name = "no fetching"
action = "WebFetch"
decide = "reject"
note = "Use the mirror."
"""
EDITED = {"command": "make test"}


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES, KIM_TOKEN="kims-token")


@pytest.fixture
def ask(bot, start_hook):
    """Gives a hook that waits, and its approval."""

    def gates():
        return bot.http.get("/v1/gates?limit=500").json()["gates"]

    def ask(event, *arguments, **settings):
        earlier = {gate["id"] for gate in gates()}
        hook = start_hook(bot.url, event, *arguments, **settings)
        (gate,) = eventually(lambda: [gate for gate in gates() if gate["id"] not in earlier])
        return hook, Run(bot, gate["thread_id"])

    return ask


def approval(run):
    return run.bot.http.get(f"/v1/approvals/{run.id}").json()


def test_a_yes_is_spent_once_and_its_outcome_is_shown_without_the_output(bot, ask, start_hook):
    event = before("claude")
    hook, run = ask(event, "claude", "--requested-by", BOB, SAYSO_API_TOKEN="kims-token")
    for words in ("Claude Code", "make deploy", "/home/kim/shop", f"{getpass.getuser()}@"):
        assert words in run.card().words
    (gate,) = approval(run)["gates"]
    assert gate["action"] == {"name": "Bash", "args": event["tool_input"]}
    assert (gate["graph"], gate["requested_by"]) == ("kim", BOB)
    run.answer("Approve with note", {"Note": "Only staging"})
    output = hook.answer()["hookSpecificOutput"]
    assert (output["permissionDecision"], "updatedInput" in output) == ("allow", False)
    assert "Only staging" in output["additionalContext"]

    def again(event):
        flags = ["--requested-by", BOB]
        return start_hook(bot.url, event, "claude", *flags, SAYSO_API_TOKEN="kims-token")

    assert "spent" in again(event).denial()
    assert again(after(event, tool_response={"stdout": "private"})).answer() is None
    assert approval(run)["outcome"] == {"ok": True, "text": "The call finished."}


def test_an_edit_arrives_across_a_restart_and_a_failure_is_reported(bot, ask, start_hook):
    event = before("claude")
    hook, run = ask(event, "claude")
    run.card()
    bot.restart()
    run.answer("Edit", EDITED)
    assert hook.answer()["hookSpecificOutput"]["updatedInput"] == EDITED
    failure = after(event, hook_event_name="PostToolUseFailure", tool_input=EDITED, error="No rule")
    assert start_hook(bot.url, failure, "claude").answer() is None
    assert approval(run)["outcome"] == {"ok": False, "text": "No rule"}


def test_codex_is_given_an_allow_only_with_an_edit(ask):
    event = before("codex", turn_id="1")
    hook, run = ask(event, "codex")
    run.approve()
    assert hook.answer() is None
    hook, run = ask(event | {"tool_input": {"command": "make all"}}, "codex")  # under the same id
    run.answer("Edit", EDITED)
    output = hook.answer()["hookSpecificOutput"]
    assert (output["permissionDecision"], output["updatedInput"]) == ("allow", EDITED)


def test_each_of_geminis_equal_calls_has_its_own_card_and_outcome(bot, ask, start_hook):
    event = before("gemini")
    hook, first = ask(event, "gemini")
    first.answer("Approve with note", {"Note": "Only once"})
    assert hook.answer() == {"decision": "allow"}
    assert "Only once" in str(start_hook(bot.url, after(event), "gemini").answer())
    hook, second = ask(event, "gemini")
    second.answer("Edit", EDITED)
    assert hook.answer()["hookSpecificOutput"]["tool_input"] == EDITED
    failed = after(event, tool_input=EDITED, tool_response={"llmContent": "Output: \nExit Code: 2"})
    assert "make test" in str(start_hook(bot.url, failed, "gemini").answer())
    assert [approval(run)["outcome"]["ok"] for run in (first, second)] == [True, False]


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_a_no_is_denied_with_its_note(ask, agent):
    hook, run = ask(before(agent), agent)
    run.answer("Reject", {"Note": "Not on a Friday"})
    assert f"Rejected by {ALICE}: Not on a Friday" in hook.denial()


def test_a_rules_yes_gives_no_decision_and_its_no_denies(bot, ask, start_hook):
    event = before("claude", args={"command": "ls -la"})
    hook, run = ask(event, "claude")
    assert hook.answer() is None
    assert start_hook(bot.url, after(event), "claude").answer() is None
    assert (approval(run)["outcome"]["ok"], run.cards) == (True, [])
    denial = start_hook(bot.url, before("claude", "WebFetch"), "claude").denial()
    assert 'Rejected by the rule "no fetching": Use the mirror.' in denial


def test_no_card_outlives_its_hook(ask):
    late, first = ask(before("claude"), "claude", "--timeout", "2s")
    killed, second = ask(before("claude"), "claude", "--timeout", "2s")
    killed.process.kill()
    orphan, third = ask(before("claude"), "claude")
    orphan.process.stdout.close()
    assert "Nobody answered in time" in late.denial()
    assert "Approve" not in first.card("Nobody answered in time").buttons
    assert "Approve" not in second.card("Nobody answered in time").buttons
    assert "Approve" not in third.card("Withdrawn").buttons


def test_a_wrong_token_is_denied(bot, start_hook):
    hook = start_hook(bot.url, before("codex"), "codex", SAYSO_API_TOKEN="wrong")
    assert "token is wrong" in hook.denial()


def test_a_write_shows_its_diff_but_quotes_no_hidden_or_outside_file(ask, tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    for name in ("project/app.py", "project/.env.local", "outside.py"):
        (tmp_path / name).write_text("old line\n")
    (project / "link.py").symlink_to(tmp_path / "outside.py")

    def card(name):
        args = {"file_path": name, "content": "new line\n"}
        return ask(before("claude", "Write", args, cwd=str(project)), "claude")[1].card()

    assert "-old line\n+new line" in card("app.py").words
    assert shows(card("new.py"), "the file is new")
    for name in (".env.local", "link.py"):
        assert "old line" not in shows(card(name), "a file of 9 bytes").words


@pytest.mark.parametrize("agent", ["claude", "codex", "gemini"])
def test_the_printed_settings_outwait_the_hook_and_fail_closed(start_hook, agent):
    flags = ["--print-config", "--timeout", "1h", "--source", "kim"]
    hooks = start_hook("http://127.0.0.1:1", None, agent, *flags).answer()["hooks"]
    event = before(agent)
    (hook,) = hooks[event["hook_event_name"]][0]["hooks"]
    assert after(event)["hook_event_name"] in hooks
    assert f"hook {agent} --timeout 3600s --source kim" in hook["command"]
    if agent != "gemini":
        assert (hook["timeout"], hook["onFailure"]) == (3660, "block")
        return
    assert (hook["timeout"], hook["env"]) == (3_660_000, {"SAYSO_URL": "http://127.0.0.1:1"})
    crashing = f"false {hook['command']}"
    ended = subprocess.run(
        crashing, shell=True, input=json.dumps(event), capture_output=True, text=True
    )
    assert (ended.returncode, bool(ended.stderr)) == (2, True)
