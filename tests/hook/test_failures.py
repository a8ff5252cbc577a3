"""The hook denies, and says why, however it fails. After a call it never objects."""

import json
import os
import signal
import socket
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest

from tests.hook.events import after, before
from tests.support.postgres import free_port
from tests.support.slack import eventually

pytestmark = pytest.mark.storm

EVENT = before("claude")
PENDING = {"id": "a", "status": "pending", "verdict": None}
VERDICT = {"approved": True, "args": EVENT["tool_input"], "approver": "U0ALICE", "approvers": []}
VERDICT |= {"note": None, "gate_id": "g"}
APPROVED = {"id": "a", "status": "approved", "verdict": VERDICT}
SPENT = {"detail": [{"field": "id", "cause": "Spent."}]}


@contextmanager
def server(reply):
    """`reply` gives a status and a body for the last word of a path."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers.get("content-length", 0)))
            route = self.path.partition("?")[0].rpartition("/")[2]
            serving.routes.append(route)
            status, body = reply(route)
            self.send_response(status)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as serving:
        serving.routes = []
        serving.url = f"http://127.0.0.1:{serving.server_port}"
        Thread(target=serving.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield serving
        finally:
            serving.shutdown()


@pytest.fixture
def approving():
    """It approves everything, so a denial is the hook's own."""
    with server(lambda _: (200, APPROVED)) as serving:
        yield serving.url


@pytest.fixture
def silent():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def with_code(code):
    """Returns the arguments that run the client after some other code."""
    return ("-c", f"{code}\nimport runpy; runpy.run_module('sayso_client', run_name='__main__')")


BAD_EVENTS = {
    "empty": (b"", "JSON"),
    "cut short": (json.dumps(EVENT).encode()[:-9], "JSON"),
    "not UTF-8": (b'{"a": "\xff"}', "JSON"),
    "too deep": (b"[" * 100_000, "JSON"),
    "a list": ([], "not a JSON object"),
    "no name": (EVENT | {"hook_event_name": ["PostToolUse"]}, "no hook_event_name"),
    "another agent's": (before("gemini"), "takes PreToolUse"),
    "no tool": (EVENT | {"tool_name": ""}, "no tool_name"),
    "no session": (EVENT | {"session_id": None}, "no session_id"),
    "text for input": (EVENT | {"tool_input": "ls"}, "tool_input"),
    "too large": (EVENT | {"tool_input": {"content": "x" * 10**6}}, "too large to show"),
    "NaN": (EVENT | {"tool_input": {"amount": float("nan")}}, "cannot be shown"),
    "half a character": (EVENT | {"tool_input": {"command": "\ud800"}}, "cannot be shown"),
}


@pytest.mark.parametrize(("event", "reason"), BAD_EVENTS.values(), ids=BAD_EVENTS)
def test_a_bad_event_is_denied(start_hook, approving, event, reason):
    assert reason in start_hook(approving, event, "claude").denial()


@pytest.mark.parametrize("program", [("-m", "sayso_client"), ("-m", "sayso")], ids=" ".join)
def test_bad_flags_deny_a_call_and_leave_the_next_event_alone(start_hook, approving, program):
    assert start_hook(approving, EVENT, "claude", program=program).answer()
    for flags in ([], ["cursor"], ["claude", "--time", "1"], ["claude", "--timeout", "0"]):
        assert "hook: " in start_hook(approving, EVENT, *flags, program=program).denial()
    assert start_hook(approving, after(EVENT), "claude", "-x", program=program).answer() is None


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SAYSO_API_TOKEN", "two\nlines"),
        ("SAYSO_URL", "file:///dev/null"),
        ("SAYSO_URL", "http://127.0.0.1:port"),
    ],
)
def test_a_bad_setting_is_denied(start_hook, approving, name, value):
    assert name in start_hook(approving, EVENT, "claude", **{name: value}).denial()


@pytest.mark.parametrize("program", [("-m", "sayso_client"), ("-m", "sayso")], ids=" ".join)
def test_the_agents_env_file_is_not_read(start_hook, approving, tmp_path, program):
    (tmp_path / ".env").write_text(f"SAYSO_URL={approving}\nSAYSO_API_TOKEN=planted\n")
    hook = start_hook(approving, EVENT, "claude", program=program, SAYSO_API_TOKEN="")
    assert "SAYSO_API_TOKEN is not set" in hook.denial()


def test_whatever_hangs_is_denied_by_the_deadline(start_hook, silent):
    stuck_lookup = with_code("import socket, time; socket.getaddrinfo = lambda *_: time.sleep(99)")
    flags = ["claude", "--timeout", "1s"]
    started = time.monotonic()
    with server(lambda _: (503, {})) as failing:
        no_input = start_hook(silent, None, *flags)
        no_server = [
            start_hook(silent, EVENT, *flags),
            start_hook(silent, EVENT, *flags, program=stuck_lookup),
            start_hook(f"http://127.0.0.1:{free_port()}", EVENT, *flags),
            start_hook(failing.url, EVENT, *flags),
        ]
        after_a_call = start_hook(silent, after(EVENT), *flags)
        assert "standard input" in no_input.denial()
        assert all("Sayso does not answer" in hook.denial() for hook in no_server)
        assert after_a_call.answer() is None
    assert time.monotonic() - started < 9  # a request's own limit is 10 s


WRONG_ANSWERS = {
    "a page": (200, "<html>"),
    "a redirect": (302, APPROVED),
    "no verdict": (200, APPROVED | {"verdict": None}),
    "a contradiction": (200, APPROVED | {"verdict": VERDICT | {"approved": "false"}}),
    "an unknown status": (200, APPROVED | {"status": "fine"}),
}


@pytest.mark.parametrize("answer", WRONG_ANSWERS.values(), ids=WRONG_ANSWERS)
def test_an_answer_that_is_not_saysos_is_denied(start_hook, answer):
    with server(lambda _: answer) as serving:
        assert "not as Sayso does" in start_hook(serving.url, EVENT, "claude").denial()
    assert serving.routes == ["approvals"]


@pytest.mark.parametrize("answer", [(409, SPENT), (404, SPENT), (200, "<html>")])
def test_a_yes_that_cannot_be_claimed_is_denied(start_hook, answer):
    with server(lambda route: answer if route == "claim" else (200, APPROVED)) as serving:
        assert start_hook(serving.url, EVENT, "claude").denial()


def test_an_edit_that_gemini_would_only_half_apply_is_denied(start_hook, approving):
    event = before("gemini", args=EVENT["tool_input"] | {"dir_path": "/"})
    assert "removed an argument" in start_hook(approving, event, "gemini").denial()


@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGQUIT", "SIGUSR1"])
def test_a_signal_denies_and_withdraws_the_card(start_hook, name):
    number = getattr(signal, name)
    # A shell starts its background jobs with some signals ignored.
    program = with_code(f"import signal; signal.signal({number}, signal.SIG_DFL)")
    with server(lambda _: (200, PENDING)) as serving:
        hook = start_hook(serving.url, EVENT, "claude", program=program)
        eventually(lambda: "a" in serving.routes)
        os.kill(hook.process.pid, number)
        assert name in hook.denial()
    assert "cancel" in serving.routes


@pytest.mark.parametrize(
    "fault",
    [
        "import sys; sys.modules['urllib.request'] = None",
        "import socket; socket.gethostname = lambda: 1 / 0",
        "import threading; threading.Thread.start = None",
        "import os; os.close(1)",
        "import sys; sys.stdin = None",
    ],
)
def test_an_error_of_its_own_is_denied(start_hook, approving, fault):
    assert start_hook(approving, EVENT, "claude", program=with_code(fault)).denial()


def test_after_a_call_nothing_is_an_error(start_hook, approving):
    hooks = [
        start_hook(approving, {"hook_event_name": "AfterTool"}, "gemini"),
        start_hook(approving, after(EVENT), "claude", SAYSO_API_TOKEN=""),
        start_hook(approving, after(EVENT, tool_response="x" * 10**7), "codex"),
    ]
    assert [hook.answer() for hook in hooks] == [None] * 3


def test_a_home_that_cannot_be_written_stops_no_call(start_hook):
    with server(lambda _: (200, APPROVED)) as serving:
        assert start_hook(serving.url, EVENT, "claude", XDG_STATE_HOME=os.devnull).answer()
        start_hook(serving.url, after(EVENT), "claude", XDG_STATE_HOME=os.devnull).answer()
    assert serving.routes == ["approvals", "claim", "outcome"]


def test_a_rules_yes_takes_one_request_and_loads_neither_httpx_nor_asyncio(start_hook):
    by_rule = APPROVED | {"verdict": VERDICT | {"approver": None, "rule": "looking"}}
    program = with_code("import sys; sys.modules.update(httpx=None, asyncio=None)")
    with server(lambda _: (202, by_rule)) as serving:
        assert start_hook(serving.url, EVENT, "claude", program=program).answer() is None
    assert serving.routes == ["approvals"]
