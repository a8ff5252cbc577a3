from concurrent.futures import ThreadPoolExecutor

import pytest
from slack_sdk.errors import SlackApiError
from slack_sdk.webhook import WebhookClient

from sayso.sandbox.errors import NotPossible
from tests.sandbox.bot import FORM, Bot, actions, button
from tests.support.slack import eventually


@pytest.mark.parametrize("socket_mode", [True, False], ids=["socket", "http"])
def test_bolt_receives_clicks_forms_commands_and_events(slack, card, socket_mode):
    with Bot(slack, socket_mode) as bot:
        assert slack.click("U0BOB", card, "Reject").ok
        assert slack.submit("U0BOB", {"Note": "errors"}).ok
        assert slack.modal("U0BOB").errors == {"Note": "Say more."}
        assert slack.submit("U0BOB", {"Note": "é & co", "Reason": "Late"}).ok
        assert slack.modal("U0BOB") is None
        values = {
            name: each["value"]
            for name, each in bot.received[-1]["view"]["state"]["values"].items()
        }
        assert (values["note"]["value"], values["amount"]["value"]) == ("é & co", "120")
        assert values["reason"]["selected_option"]["value"] == "late"
        assert values["tell"]["selected_option"]["value"] == "no"

        assert slack.click("U0ALICE", card, "Approve").ok
        assert eventually(lambda: slack.thread(card))[0].words == "Refunded."
        assert (card.words, card.buttons) == ("By <@U0ALICE>", [])

        assert slack.command("U0CAROL", "Page 1").ok
        [reply] = slack.private("U0CAROL")
        assert slack.click("U0CAROL", reply, "Next").ok
        eventually(lambda: reply.words == "Page 2")
        assert slack.messages() == [card]

        assert "Hello <@U0DAVE>" in slack.home("U0DAVE").words


def test_an_outsider_has_their_own_team_where_slack_puts_it(slack, bot, card):
    slack.click("U0OUTSIDER", card, "Reject")
    slack.submit("U0OUTSIDER", {"Note": "no"})
    click, submission = bot.received
    assert (click["team"]["id"], click["user"]["team_id"]) == ("T0SANDBOX", "T0OTHER")
    assert submission["team"]["id"] == "T0OTHER"
    assert submission["view"]["app_installed_team_id"] == "T0SANDBOX"
    with pytest.raises(NotPossible, match="other organisations"):
        slack.command("U0OUTSIDER", "pending")


def test_clicks_in_home_and_ephemeral_messages_lack_what_slack_leaves_out(slack, bot):
    slack.click("U0BOB", slack.home("U0BOB"), "Reject")
    assert bot.received[-1]["container"]["type"] == "view"
    assert not bot.received[-1].keys() & {"channel", "message", "response_url"}
    slack.command("U0BOB", "list")
    slack.click("U0BOB", slack.private("U0BOB")[0], "Next")
    assert bot.received[-1]["container"]["is_ephemeral"]
    assert "message" not in bot.received[-1]


def test_a_snapshot_can_be_clicked_after_its_buttons_have_gone(slack, bot, card):
    stale = card.snapshot()
    slack.click("U0ALICE", card, "Approve")
    eventually(lambda: not card.buttons)
    with pytest.raises(NotPossible, match="No button 'Approve'"):
        slack.click("U0BOB", card, "Approve")
    assert slack.click("U0BOB", stale, "Approve").ok
    assert bot.received[-1]["actions"][0]["value"] == "g1"


def test_acks_update_push_and_clear_modals(slack, bot, card):
    slack.click("U0BOB", card, "Reject")
    first = slack.modal("U0BOB")
    assert first.fields == {"Note": "", "Amount": "120", "Reason": "", "Tell": "No"}
    slack.submit("U0BOB", {"Note": "update"})
    assert first.title == "Updated"
    slack.submit("U0BOB", {"Note": "push"})
    assert slack.modal("U0BOB").title == "Pushed"
    slack.submit("U0BOB", {"Note": "done"})
    assert slack.modal("U0BOB") == first
    assert slack.submit("U0BOB", {"Note": "stray"}).error.startswith("invalid_response_action")
    pushes = [slack.submit("U0BOB", {"Note": "push"}).error for _ in range(3)]
    assert pushes == [None, None, "push_limit_reached"]
    slack.submit("U0BOB", {"Note": "clear"})
    assert slack.modal("U0BOB") is None


def test_a_form_that_the_client_would_refuse_never_reaches_the_bot(slack, bot, card):
    slack.click("U0BOB", card, "Reject")
    for values in [{}, {"Note": "😀" * 11}, {"Note": "x", "Reason": "Other"}, {"Nope": "x"}]:
        with pytest.raises(NotPossible):
            slack.submit("U0BOB", values)
    assert len(bot.received) == 1


def test_acks_and_triggers_last_three_seconds(slack, api, bot, card):
    ack = slack.click("U0BOB", card, "Ignore")
    assert (ack.ok, ack.error) == (False, "operation_timeout")
    assert 3 <= ack.seconds < 4
    with pytest.raises(SlackApiError, match="expired_trigger_id"):
        api.views_open(trigger_id=bot.received[0]["trigger_id"], view=FORM)


def test_a_trigger_works_once_and_a_view_update_needs_the_latest_hash(slack, api, bot, card):
    slack.click("U0BOB", card, "Reject")
    with pytest.raises(SlackApiError, match="exchanged_trigger_id"):
        api.views_push(trigger_id=bot.received[0]["trigger_id"], view=FORM)
    view = slack.modal("U0BOB").snapshot()
    api.views_update(view_id=view.id, hash=view.hash, view=FORM)
    with pytest.raises(SlackApiError, match="hash_conflict"):
        api.views_update(view_id=view.id, hash=view.hash, view=FORM)
    slack.dismiss("U0BOB")
    with pytest.raises(SlackApiError, match="not_found"):
        api.views_update(view_id=view.id, view=FORM)


def test_a_response_url_overwrites_the_message_unless_told_not_to(slack, api, bot):
    api.chat_postMessage(channel="C0APPROVALS", text="Card", blocks=[actions(button("Note"))])
    [card] = slack.messages()
    slack.click("U0BOB", card, "Note")
    url = WebhookClient(bot.received[0]["response_url"])
    url.send(text="Just for you", replace_original=False)
    assert [each.words for each in slack.private("U0BOB")] == ["Just for you"]
    assert card.buttons == ["Note"]
    assert [url.send(text=f"Use {n}").status_code for n in range(2, 7)] == [200] * 4 + [404]
    assert card.words == "Use 5"
    assert slack.calls("response_url")[-1].error == "used_url"


def test_without_a_bot_a_click_fails_and_raises_nothing(slack, card):
    assert slack.click("U0BOB", card, "Approve").error == "not_connected"
    with Bot(slack, socket_mode=False):
        pass
    assert slack.click("U0BOB", card, "Approve").error == "dispatch_failed"


def test_replicas_share_clicks_from_many_threads(slack, bot, card):
    stale = card.snapshot()
    with Bot(slack) as other, ThreadPoolExecutor(10) as pool:
        acks = list(pool.map(lambda _: slack.click("U0BOB", stale, "Approve"), range(20)))
        eventually(lambda: len(slack.thread(card)) == 20)
    assert all(ack.ok for ack in acks)
    assert (len(bot.received), len(other.received)) == (10, 10)


def test_bolt_comes_back_after_its_socket_is_dropped(slack, bot, card):
    slack.drop_sockets()
    eventually(lambda: len(slack.calls("apps.connections.open")) == 2 and slack.connected)
    assert slack.click("U0BOB", card, "Reject").ok
