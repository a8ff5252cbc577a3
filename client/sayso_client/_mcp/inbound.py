"""Sorts the lines that an MCP client sends, so that no tool call reaches the server unapproved.

Each line is a JSON-RPC message. The relay holds a tool call for a verdict, and forwards other
messages at once. The MCP server's parser may be laxer than this one, and might read "Tools/Call" as
`tools/call`. So a line that any server could take for a tool call is either held or refused.
"""

import json
import re
from dataclasses import dataclass
from typing import NoReturn

from sayso_client._mcp import replies
from sayso_client._mcp.replies import RequestId
from sayso_client._values import Json, JsonObject

MAX_LINE_BYTES = 32 * 1024 * 1024
CONTINUATION_KEYS = frozenset({"requestState", "inputResponses"})
"""The parameters with which a client repeats a call, after the server has asked it for input."""

_CALL_KEYS = {"name", "arguments", "_meta", "task", *CONTINUATION_KEYS}
_MESSAGE_KEYS = frozenset({"jsonrpc", "id", "method", "params", "result", "error"})
_PLAIN_NAME = re.compile(r"[!-~]{1,256}")
"""Matches printable ASCII with no spaces, such as "tools/list"."""
_NOT_A_LETTER = re.compile(r"[^a-z]")
# Valid JSON may hold these characters, but some servers end a line at them, and would find a second
# message inside this one. Each replacement means the same in JSON.
_LINE_BREAKS = {"\r": " ", "\x85": r"\u0085", "\u2028": r"\u2028", "\u2029": r"\u2029"}


@dataclass(frozen=True)
class Passing:
    """A message that needs no yes, and is forwarded at once."""

    line: bytes
    listing_id: RequestId | None = None
    """Its id, if it asks for the list of tools."""


@dataclass(frozen=True)
class Cancellation:
    """The client no longer wants the answer to a request."""

    line: bytes
    id: RequestId


@dataclass(frozen=True)
class Call:
    """A call is a well-formed `tools/call` request."""

    line: bytes
    id: RequestId
    params: JsonObject

    @property
    def tool(self) -> str:
        return str(self.params["name"])

    @property
    def arguments(self) -> JsonObject:
        return self.params.get("arguments") or {}

    @property
    def meta(self) -> JsonObject:
        return self.params.get("_meta") or {}


@dataclass(frozen=True)
class Refusal:
    """This is a line that the server must not see."""

    reason: str
    reply: Json
    """What the client is sent. It is None for a message that takes no answer."""


Inbound = Passing | Cancellation | Call | Refusal


def read(line: bytes) -> Inbound:
    """Returns which kind of message a line holds.

    The line may lack its newline, if it is the last one or was cut for being too long.
    """
    if len(line) > MAX_LINE_BYTES:
        return _unreadable(f"The message is longer than {MAX_LINE_BYTES // 2**20} MB.")
    try:
        text = line.decode()
        message = _DECODER.decode(text)
    except RecursionError:
        return _unreadable("The message is nested too deeply.")
    except ValueError as error:
        return _unreadable(f"The message is not plain JSON: {error}")
    line = _as_one_line(line, text)
    if isinstance(message, list):
        return _read_batch(line, message)
    return _read_message(line, message)


def is_request_id(value: Json) -> bool:
    return type(value) in (str, int)  # `isinstance` would take True for an int


def _read_batch(line: bytes, messages: list[Json]) -> Inbound:
    if all(isinstance(_read_message(line, message), Passing) for message in messages):
        return Passing(line)
    reason = "A batch may not hold a tool call or a cancellation. Send each message by itself."
    errors = [_refuse(message, reason).reply for message in messages]
    return Refusal(reason, [error for error in errors if error] or None)


def _read_message(line: bytes, message: Json) -> Inbound:
    if not isinstance(message, dict):
        return _unreadable("The message is not a JSON object.")
    for key in message.keys() - _MESSAGE_KEYS:
        # Some parsers ignore case and punctuation in keys, or end a key at a NUL.
        if not _PLAIN_NAME.fullmatch(key) or _letters(key) in _MESSAGE_KEYS:
            return _refuse(message, f"The key {key[:40]!r} could be taken for one of JSON-RPC's.")
    if "method" not in message:  # it answers a request that the server made
        return Passing(line)
    method = message["method"]
    if method == "tools/call":
        return _read_call(line, message)
    if not _is_another_method(method):
        return _refuse(message, "The method is malformed, or could be taken for tools/call.")
    if method == "tools/list" and is_request_id(message.get("id")):
        return Passing(line, listing_id=message["id"])
    params: Json = message.get("params")
    is_cancellation = method == "notifications/cancelled" and isinstance(params, dict)
    if is_cancellation and is_request_id(params.get("requestId")):
        return Cancellation(line, params["requestId"])
    return Passing(line)


def _read_call(line: bytes, message: JsonObject) -> Inbound:
    if not is_request_id(message.get("id")):
        return _refuse(message, "A tool call needs an id that is a string or a whole number.")
    problem = _problem_with(message.get("params"))
    if problem:
        return Refusal(problem, replies.error(message["id"], replies.INVALID_PARAMS, problem))
    return Call(line, message["id"], message["params"])


def _problem_with(params: Json) -> str | None:
    if not isinstance(params, dict):
        return "A tool call's params must be an object."
    name = params.get("name")
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        return "A tool call needs the tool's name."
    for key in ("arguments", "_meta"):
        if not isinstance(params.get(key), dict | None):
            return f"A tool call's {key} must be an object."
    unknown = params.keys() - _CALL_KEYS
    if unknown:
        return f"A tool call has no parameter {min(unknown)[:40]!r}."
    return None


def _is_another_method(method: Json) -> bool:
    """Returns whether the method is a well-formed name that could not be read as `tools/call`."""
    if not (isinstance(method, str) and _PLAIN_NAME.fullmatch(method)):
        return False
    return _letters(method) != "toolscall"


def _letters(name: str) -> str:
    """Returns the name as a lax parser might compare it: "Tools/Call" gives "toolscall"."""
    return _NOT_A_LETTER.sub("", name.lower())


def _as_one_line(line: bytes, text: str) -> bytes:
    """Returns the line with one newline at its end, and with `_LINE_BREAKS` replaced."""
    body = text.removesuffix("\n").removesuffix("\r")
    mended = body
    for character, replacement in _LINE_BREAKS.items():
        mended = mended.replace(character, replacement)
    if mended == body and line.endswith(b"\n"):
        return line
    return f"{mended}\n".encode()


def _refuse(message: Json, reason: str) -> Refusal:
    if not isinstance(message, dict) or "id" not in message:
        return Refusal(reason, None)
    request_id = message["id"] if is_request_id(message["id"]) else None
    return Refusal(reason, replies.error(request_id, replies.INVALID_REQUEST, reason))


def _unreadable(reason: str) -> Refusal:
    return Refusal(reason, replies.error(None, replies.PARSE_ERROR, reason))


def _without_duplicates(pairs: list[tuple[str, Json]]) -> JsonObject:
    value = dict(pairs)
    if len(value) < len(pairs):
        raise ValueError("an object has the same key twice, and parsers differ on which counts")
    return value


def _refuse_constant(word: str) -> NoReturn:
    """Refuses NaN and Infinity, which Python's parser accepts although they are not JSON."""
    raise ValueError(f"{word} is not a number")


_DECODER = json.JSONDecoder(object_pairs_hook=_without_duplicates, parse_constant=_refuse_constant)
