"""Which of a client's lines may reach the server with no yes."""

import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sayso_client._mcp import inbound, pipes
from sayso_client._mcp.inbound import Call, Passing, Refusal
from sayso_client._mcp.replies import Reply

CALL = '{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"write"}}'
PING = '{"jsonrpc":"2.0","id":2,"method":"ping"}'


def read(text):
    return inbound.read(text.encode() + b"\n")


@pytest.mark.parametrize(
    "line",
    [
        PING,
        f"{PING}\r",
        f"[{PING}]",
        '{ "id": 1.50, "method": "resources/read", "params": {"uri": "é tools/call"} }',
        '{"jsonrpc":"2.0","id":1,"result":{"method":"tools/call"}}',
        '{"jsonrpc":"2.0","method":"$/vendor.thing","traceparent":"00"}',
    ],
)
def test_other_messages_pass_byte_for_byte(line):
    assert read(line) == Passing(line.encode() + b"\n")


@pytest.mark.parametrize(
    "line",
    [CALL, CALL.replace("/", "\\/"), CALL.replace("method", "\\u006dethod"), f" \t{CALL}\r"],
)
def test_a_call_is_recognised_however_it_is_spelt(line):
    assert isinstance(read(line), Call)


@pytest.mark.parametrize(
    "line",
    [
        f"[{CALL}]",
        f"[{PING},[{CALL}]]",
        f"{PING}{CALL}",
        f"{PING}\r{CALL}",
        f"{PING}\x0c{CALL}",
        f"\ufeff{CALL}",
        json.dumps(CALL),
        CALL[:-1],
        CALL.replace('"id":1,', ""),
        CALL.replace('"id":1', '"id":null'),
        CALL.replace('"id":1', '"id":true'),
        CALL.replace('"id":1', '"id":1e999'),
        CALL.replace('"id":1', '"id":NaN'),
        CALL.replace('"params"', '"method":"ping","params"'),
        CALL.replace('"name"', '"name":"read","name"'),
        CALL.replace('"name"', '"Name":"erase","name"'),
        CALL.replace('"name"', '"arguments":"{}","name"'),
        CALL.replace('"write"', '["write"]'),
        CALL.replace('{"name":"write"}', '["write"]'),
        CALL.replace('"method"', '"method":"ping","Method"'),
        CALL.replace('"method"', '"method\\u0000x"'),
        CALL.replace('"params"', '"params":{"name":"read"},"paramſ"'),
        CALL.replace("tools/call", "Tools/Call"),
        CALL.replace("tools/call", "tools/call "),
        CALL.replace("tools/call", "tools/call\\u0000x"),
        CALL.replace('"tools/call"', '["tools/call"]'),
        pytest.param("[" * 100_000, id="deep"),
    ],
)
def test_what_a_server_might_read_as_a_call_is_refused(line):
    assert isinstance(read(line), Refusal)


@pytest.mark.parametrize("line", [CALL.encode("utf-16"), PING.encode().replace(b"i", b"\xff")])
def test_only_utf_8_is_read(line):
    assert isinstance(inbound.read(line), Refusal)


def test_each_request_of_a_refused_batch_is_answered():
    assert [error["id"] for error in read(f"[{CALL},{PING}]").reply] == [1, 2]


@given(st.text("a\r\n\x0b\x0c\x1c\x85\u2028\u2029\\"), st.text(" \t\r"))
def test_a_line_that_passes_is_one_line_to_any_server_and_means_the_same(text, space):
    sent = f'{{"text":{json.dumps(text, ensure_ascii=False)},"x":{space}{CALL}{space}}}'
    (line,) = read(sent).line.decode().splitlines()
    assert json.loads(line) == json.loads(sent)


def test_no_part_of_a_line_that_is_too_long_is_read_as_another(monkeypatch):
    monkeypatch.setattr(inbound, "MAX_LINE_BYTES", 100)
    stream = io.BytesIO(f"{PING:101}{CALL}\n{PING:99}\n".encode())
    kinds = [type(inbound.read(line)) for line in pipes.lines(stream, 100)]
    assert kinds == [Refusal, Passing]


def test_a_long_result_is_cut_between_words():
    content = [{"type": "text", "text": "word " * 398 + "sk_live_" + "a" * 40}]
    ok, text = Reply(b"", {"result": {"content": content}}).outcome()
    assert ok
    assert text.endswith("word … (2,038 characters in all)")
