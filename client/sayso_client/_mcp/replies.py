"""Builds the JSON-RPC messages that the MCP relay itself sends, and reads the server's replies.

The relay stands between an MCP client and an MCP server, and holds each tool call for a verdict.
"""

import json
from dataclasses import dataclass

from sayso_client._values import Json, JsonObject

RequestId = str | int

# These are JSON-RPC's standard error codes.
PARSE_ERROR = -32700
INVALID_REQUEST = -32600
INVALID_PARAMS = -32602

_LONGEST_OUTCOME = 2000
"""The most characters of a tool's result that are posted in Slack."""


@dataclass(frozen=True)
class Reply:
    """The MCP server's answer to a request, both as the line that it wrote and parsed."""

    line: bytes
    message: JsonObject

    @property
    def result(self) -> JsonObject:
        result = self.message.get("result")
        return result if isinstance(result, dict) else {}

    @property
    def needs_input(self) -> bool:
        """Whether the server wants the call made again, with more input from the client."""
        return self.result.get("resultType") == "input_required"

    def outcome(self) -> tuple[bool, str]:
        """Returns whether the tool succeeded, and what to say of it in the card's Slack thread."""
        if not isinstance(self.message.get("result"), dict):
            failure = self.message.get("error")
            cause = failure.get("message") if isinstance(failure, dict) else failure
            return False, _shortened(f"The MCP server answered with an error: {cause}")
        if self.result.get("resultType") == "task" or "task" in self.result:
            return True, "The MCP server started a task. How that ends is not reported here."
        return not self.result.get("isError"), _shortened(_words(self.result))


def to_line(message: Json) -> bytes:
    return json.dumps(message, separators=(",", ":"), allow_nan=False).encode() + b"\n"


def request(request_id: RequestId, method: str, params: JsonObject) -> JsonObject:
    return {"jsonrpc": "2.0", "id": request_id, "method": method, "params": params}


def error(request_id: RequestId | None, code: int, reason: str) -> JsonObject:
    detail = {"code": code, "message": f"Sayso did not forward this. {reason}"}
    return {"jsonrpc": "2.0", "id": request_id, "error": detail}


def tool_error(request_id: RequestId, text: str) -> JsonObject:
    """Returns a failed tool result, whose text the model reads.

    Clients of newer MCP revisions need its `resultType`.
    """
    content = [{"type": "text", "text": text}]
    result = {"content": content, "isError": True, "resultType": "complete"}
    return {"jsonrpc": "2.0", "id": request_id, "result": result}


def progress(token: RequestId, count: int) -> JsonObject:
    """Returns the `count`th notification that a call is still waiting for its verdict."""
    # MCP requires each value to exceed the last, and after a yes the server sends its own values
    # under the same token. Dividing by 1e9 keeps the relay's values below the server's.
    params = {"progressToken": token, "progress": count / 1e9, "message": "Waiting for approval."}
    return {"jsonrpc": "2.0", "method": "notifications/progress", "params": params}


def _words(result: JsonObject) -> str:
    """Returns a result as text. A block with no text is shown by its type, as in "(image)"."""
    content = result.get("content")
    blocks = content if isinstance(content, list) else []
    parts = [
        str(block.get("text", f"({block.get('type')})"))
        for block in blocks
        if isinstance(block, dict)
    ]
    if not parts and "structuredContent" in result:
        return json.dumps(result["structuredContent"], ensure_ascii=False)
    return "\n".join(parts)


def _shortened(text: str) -> str:
    if len(text) <= _LONGEST_OUTCOME:
        return text
    # The cut may split a credential, which Sayso might then fail to recognise and mask. So the last
    # word before the cut is dropped too.
    whole_words = text[:_LONGEST_OUTCOME].rsplit(maxsplit=1)[:-1]
    return " ".join([*whole_words, f"… ({len(text):,} characters in all)"])
