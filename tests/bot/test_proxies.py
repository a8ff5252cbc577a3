"""Every outgoing call follows HTTPS_PROXY, HTTP_PROXY and NO_PROXY in the same way."""

import asyncio
import os
import socketserver
import threading
from contextlib import suppress
from unittest.mock import patch

import aiohttp
import pytest
import stripe
from slack_bolt.async_app import AsyncApp

from sayso.domain.bodies import Event
from sayso.domain.callers import RemoteGraph
from sayso.domain.message import Message
from sayso.errors import SaysoError
from sayso.proxies import exempt_this_machine, proxy_for
from sayso.runners.remote.server import Server
from sayso.slack.client import Slack
from sayso.slack.socket import Socket
from sayso.webhooks import Webhooks
from sayso_triage.desks import Failed
from sayso_triage.desks.zendesk import Zendesk
from sayso_triage.payments.stripe import StripePayments
from tests.support.slack import eventually
from tests.triage.fakes import FakeHelpDesk

ELSEWHERE = "127.0.0.2"  # on loopback, but not one of the names that are always exempt


class Refusing(socketserver.BaseRequestHandler):
    def handle(self):
        self.server.seen.append(self.request.recv(65536))
        self.request.sendall(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")


@pytest.fixture
def listen():
    """Starts servers that note what they are sent, and pass nothing on."""
    servers = []

    def listen(host):
        server = socketserver.TCPServer((host, 0), Refusing)
        server.seen = []
        server.address = f"{host}:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=[0.005], daemon=True).start()
        servers.append(server)
        return server

    yield listen
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture(autouse=True)
def no_proxies():
    others = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
    with patch.dict(os.environ, others, clear=True):
        yield


async def call_slack(url, session):
    await Slack(session, "xoxb-test", url).call("auth.test")


async def respond(url, session):
    await Slack(session, "xoxb-test", "http://127.0.0.1:1").respond(url, text="Hello")


async def open_socket(url, session):
    class Opening(Slack):
        async def call(self, method, **arguments):
            return {"url": url.replace("https:", "wss:")}

    slack = Opening(session, "xoxb-test", "http://127.0.0.1:1")
    socket = Socket(AsyncApp(client=slack.web, signing_secret="secret"), slack, "xapp-test")
    with patch("sayso.slack.socket._CONNECT_SECONDS", 0.5):
        try:
            await socket.connect()
        finally:
            await socket.close()


async def call_agent_server(url, session):
    await Server(RemoteGraph(url=url, assistant="agent"), None).check()


async def send_webhook(url, session):
    await Webhooks(None, session, url, FakeHelpDesk.secret)._send(Message("id", Event(), "", "t"))


async def call_zendesk(url, session):
    Zendesk(url, "id", "secret").customer_messages("1", None)


async def call_stripe(url, session):
    with patch.object(stripe, "enable_telemetry", False), patch("stripe._http_client.time.sleep"):
        StripePayments("sk_test_local", url, "order_id").diagnose()


@pytest.mark.storm
@pytest.mark.parametrize(
    "call",
    [call_slack, respond, open_socket, call_agent_server, send_webhook, call_zendesk, call_stripe],
)
@pytest.mark.parametrize(
    ("host", "no_proxy", "is_proxied"),
    [
        (ELSEWHERE, "other.test", True),
        (ELSEWHERE, f"other.test, {ELSEWHERE}", False),
        ("127.0.0.1", "", False),
    ],
)
def test_a_call_goes_through_the_proxy_unless_its_host_is_exempt(
    listen, call, host, no_proxy, is_proxied
):
    proxy = listen("127.0.0.1")
    target = listen(host)
    os.environ.update(HTTPS_PROXY=f"http://{proxy.address}", NO_PROXY=no_proxy)
    exempt_this_machine()

    async def attempt():
        async with aiohttp.ClientSession() as session:
            with suppress(SaysoError, Failed):
                await call(f"https://{target.address}/", session)

    asyncio.run(attempt())
    eventually(lambda: proxy.seen or target.seen)
    assert (bool(proxy.seen), bool(target.seen)) == (is_proxied, not is_proxied)
    assert all(seen.startswith(f"CONNECT {target.address}".encode()) for seen in proxy.seen)


def test_the_scheme_chooses_the_proxy_and_a_name_exempts_its_subdomains():
    os.environ.update(HTTPS_PROXY="secure:1", http_proxy="http://plain:1", NO_PROXY="shop.test")
    assert proxy_for("wss://slack.test/link") == "http://secure:1"
    assert proxy_for("http://myshop.test") == "http://plain:1"
    assert proxy_for("https://user:pass@agents.shop.test:8443") is None
    assert proxy_for("http://[::1]:2024") is None


def test_slack_still_takes_http_proxy_if_it_is_the_only_one():
    os.environ["HTTP_PROXY"] = "http://plain:1"
    assert Slack(None, "xoxb-test", "https://slack.test/api/").web.proxy == "http://plain:1"
