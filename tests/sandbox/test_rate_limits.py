import pytest
from slack_sdk import WebClient
from slack_sdk.errors import SlackApiError

from sayso.sandbox.rate_limits import RateLimits
from tests.support.bot import APPROVALS
from tests.support.slack import Slack


def test_the_fifty_first_update_in_a_minute_is_refused_with_a_time_to_wait():
    with Slack(limits=True) as slack:
        web = WebClient(slack.sandbox.bot_token, slack.sandbox.api_url, retry_handlers=[])
        web.proxy = None
        ts = web.chat_postMessage(channel=APPROVALS, text="0")["ts"]
        for number in range(1, 51):
            web.chat_update(channel=APPROVALS, ts=ts, text=str(number))
        with pytest.raises(SlackApiError) as refused:
            web.chat_update(channel=APPROVALS, ts=ts, text="51")
        assert refused.value.response.status_code == 429
        assert 1 < int(refused.value.response.headers["retry-after"]) <= 60
        assert [each.words for each in slack.messages()] == ["50"]
        assert web.chat_postMessage(channel=APPROVALS, text="Other methods still work.")["ok"]


def test_a_call_stops_counting_after_a_minute_and_a_refused_one_never_counts():
    limits = RateLimits()
    waits = [limits.retry_after("usergroups.users.list", None, at) for at in range(62)]
    assert waits == [0] * 20 + list(range(40, 0, -1)) + [0, 0]


def test_after_a_burst_a_channel_takes_one_post_a_second():
    limits = RateLimits()
    assert [limits.retry_after("chat.postMessage", "C1", 0) for _ in range(21)] == [0] * 20 + [1]
    assert limits.retry_after("chat.postMessage", "C2", 0) == 0
    assert [limits.retry_after("chat.postMessage", "C1", at) for at in (1, 1, 2)] == [0, 1, 0]
