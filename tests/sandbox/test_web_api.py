import json
import time

import httpx
import pytest
import yaml
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from sayso.sandbox import Workspace
from tests.sandbox.bot import CARD, Bot, web_client
from tests.support.slack import MANIFEST, Slack, eventually

HERE = {"channel": "C0APPROVALS", "text": "Hello"}


def error(method, **args):
    with pytest.raises(SlackApiError) as refusal:
        method(**args)
    return refusal.value.response["error"]


def test_calls_need_the_right_token_and_scope():
    manifest = yaml.safe_load(MANIFEST.read_text())
    manifest["oauth_config"]["scopes"]["bot"] = ["chat:write", "channels:read"]
    with Slack(manifest=manifest) as slack:
        api, url = web_client(slack), slack.sandbox.api_url
        assert api.auth_test().headers["x-oauth-scopes"] == "chat:write,channels:read"
        assert error(WebClient("xoxb-wrong", base_url=url).auth_test) == "invalid_auth"
        assert error(api.apps_connections_open, app_token=api.token) == "not_allowed_token_type"
        assert error(api.users_info, user="U0BOB") == "missing_scope"
        assert api.conversations_members(channel="C0APPROVALS")["members"]
        assert error(api.conversations_members, channel="C0FINANCE") == "missing_scope"


def test_blocks_may_come_as_json_in_a_form(slack, api):
    api.api_call("chat.postMessage", data=HERE | {"blocks": json.dumps(CARD)})
    assert slack.messages()[0].buttons == ["Approve", "Reject", "Ignore"]


def test_posting_follows_changes_to_the_workspace(slack, api, card):
    workspace, edit = slack.workspace, HERE | {"ts": card.ts}
    workspace.remove_bot("C0APPROVALS")
    workspace.remove_bot("C0FINANCE")
    assert error(api.chat_postMessage, **HERE) == "not_in_channel"
    assert error(api.chat_postMessage, channel="C0FINANCE", text="x") == "channel_not_found"
    workspace.add_bot("C0APPROVALS")
    workspace.archive("C0APPROVALS")
    assert error(api.chat_postMessage, **HERE) == "is_archived"
    assert error(api.chat_update, **edit) == "is_inactive"
    workspace.unarchive("C0APPROVALS")
    slack.delete(card)
    assert error(api.chat_update, **edit) == "message_not_found"
    orphan = api.chat_postMessage(thread_ts=card.ts, **HERE)
    assert "thread_ts" not in orphan["message"]
    assert [message.ts for message in slack.messages()] == [orphan["ts"]]
    api.chat_delete(channel=orphan["channel"], ts=orphan["ts"])
    assert slack.messages() == []


def test_a_direct_message_is_updated_by_its_own_channel_id(slack, api):
    post = api.chat_postMessage(channel="U0BOB", text="Hello")
    assert api.conversations_open(users="U0BOB")["channel"]["id"] == post["channel"]
    assert error(api.chat_update, channel="U0BOB", ts=post["ts"], text="x") == "channel_not_found"
    api.chat_update(channel=post["channel"], ts=post["ts"], text="Bye")
    assert [each.words for each in slack.messages("U0BOB")] == ["Bye"]


def test_people_are_listed_in_pages_and_described(slack, api):
    pages = [page["members"] for page in api.conversations_members(channel="C0APPROVALS")]
    assert [len(page) for page in pages] == [3, 3, 1]
    assert {user for page in pages for user in page} == set(slack.workspace.users)
    assert api.usergroups_users_list(usergroup="S0FINANCE")["users"] == ["U0ALICE", "U0CAROL"]
    assert api.users_info(user="U0GUEST")["user"]["is_restricted"]
    assert api.users_info(user="U0OUTSIDER")["user"]["team_id"] == "T0OTHER"
    slack.workspace.deactivate("U0BOB")
    assert api.users_info(user="U0BOB")["user"]["deleted"]


def test_history_is_newest_first_and_keeps_replies_and_payloads_apart(api):
    metadata = {"event_type": "gate", "event_payload": {"id": "g1"}}
    first, second, third = (api.chat_postMessage(metadata=metadata, **HERE)["ts"] for _ in range(3))
    quiet = api.chat_postMessage(thread_ts=first, **HERE)["ts"]
    loud = api.chat_postMessage(thread_ts=first, reply_broadcast=True, **HERE)["ts"]

    def read(method, **args):
        return [each for page in method(channel="C0APPROVALS", **args) for each in page["messages"]]

    history = read(api.conversations_history, oldest=first, limit=2)
    assert [each["ts"] for each in history] == [loud, third, second]
    assert history[1]["metadata"] == {"event_type": "gate"}
    replies = read(api.conversations_replies, ts=first, include_all_metadata=True)
    assert [each["ts"] for each in replies] == [first, quiet, loud]
    assert replies[0]["metadata"] == metadata


def test_faults_apply_as_often_and_where_they_are_told(slack, api):
    slack.fail("chat.postMessage", retry_after=7, channel="C0FINANCE")
    api.chat_postMessage(**HERE)
    with pytest.raises(SlackApiError) as limited:
        api.chat_postMessage(channel="C0FINANCE", text="x")
    assert limited.value.response.status_code == 429
    assert limited.value.response.headers["retry-after"] == "7"
    api.chat_postMessage(channel="C0FINANCE", text="x")

    slack.fail("*", status=502, times=None)
    for _ in range(2):
        assert httpx.post(f"{slack.sandbox.api_url}auth.test").text.startswith("<html>")
    slack.heal()
    slack.fail("auth.test", delay=0.2)
    api.auth_test()
    assert time.monotonic() - slack.calls()[-1].at >= 0.2
    errors = [call.error for call in slack.calls()]
    assert errors == [None, "ratelimited", None, "http_502", "http_502", None]
    assert len(slack.messages()) == 2


def test_a_lost_reply_makes_the_default_client_post_twice(slack, api):
    slack.fail("chat.postMessage", "internal_error", after_effect=True)
    assert error(api.chat_postMessage, **HERE) == "internal_error"
    assert len(slack.messages()) == 1
    slack.fail("chat.postMessage", after_effect=True)
    WebClient(api.token, base_url=api.base_url).chat_postMessage(**HERE)
    assert len(slack.messages()) == 3


def test_a_card_is_clickable_after_a_restart_that_cut_a_write_short(tmp_path):
    file = tmp_path / "new" / "messages.jsonl"
    with Slack(state_file=file) as slack:
        api = web_client(slack)
        ts = api.chat_postMessage(**HERE)["ts"]
        api.chat_update(ts=ts, blocks=CARD, **HERE)
        api.chat_postMessage(**HERE)
        slack.delete(slack.messages()[1])
    file.write_text(file.read_text() + '{"channel": "C0AP')
    with Slack(state_file=file) as slack, Bot(slack):
        [card] = slack.messages()
        assert slack.click("U0ALICE", card, "Approve").ok
        eventually(lambda: slack.thread(card))
    with Slack(state_file=file) as slack:
        assert slack.messages()[0].words == "By <@U0ALICE>"


def test_ids_from_a_rules_file_come_to_exist():
    workspace = Workspace.sample()
    workspace.include(["C9", "W9", "S9", "C0FINANCE", "channel"])
    assert "W9" in workspace.channels["C0FINANCE"].members
    assert "U0BOB" not in workspace.channels["C0FINANCE"].members
    assert {"W9", "U0SAYSO", "U0BOB"} <= workspace.channels["C9"].members
    assert workspace.groups["S9"].members == {"U0ALICE", "U0BOB", "U0CAROL"}
    assert "W9" not in Workspace.sample().users


def test_the_bot_cannot_update_a_persons_message(slack, api):
    said = slack.say("U0ALICE", "Mine.")
    edit = {"channel": "C0APPROVALS", "ts": said.ts, "text": "Not yours."}
    assert error(api.chat_update, **edit) == "cant_update_message"
