import pytest

from tests.sandbox.bot import CARD, Bot, web_client
from tests.support.slack import Slack


@pytest.fixture
def slack():
    with Slack() as slack:
        yield slack


@pytest.fixture
def api(slack):
    return web_client(slack)


@pytest.fixture
def bot(slack):
    with Bot(slack) as bot:
        yield bot


@pytest.fixture
def card(slack, api):
    api.chat_postMessage(channel="C0APPROVALS", text="Refund?", blocks=CARD)
    return slack.messages()[-1]
