"""A stdio MCP server that does what its tool's name says, and logs every line that it reads."""

import json
import os
import sys
import uuid
from pathlib import Path

SCHEMA = {
    "type": "object",
    "properties": {
        "text": {"type": "string"},
        "copies": {"type": "integer", "minimum": 1, "maximum": 2**64 - 1},
    },
}
tools = {name: {"name": name, "inputSchema": SCHEMA} for name in ("write", "read", "elicit")}
tools["read"]["annotations"] = {"readOnlyHint": True}
# In JavaScript `[^]` is any character. Python cannot compile it.
ANY_TEXT = {"type": "string", "pattern": "^[^]+$"}
for name, text in [("greet", ANY_TEXT), ("log_in", ANY_TEXT | {"writeOnly": True})]:
    tools[name] = {"name": name, "inputSchema": {"type": "object", "properties": {"text": text}}}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0"} | message), flush=True)


def said(text, **more):
    return {"result": {"content": [{"type": "text", "text": text}]} | more}


def call(request_id, params):
    name = params["name"]
    if name == "die":
        sys.exit(3)
    if name == "hang":
        return None
    if name == "fail":
        return said("The disk is full.", isError=True)
    if name == "break":
        return {"error": {"code": -32603, "message": "It broke."}}
    if name == "elicit" and "inputResponses" not in params:
        asked = {"inputRequests": {"sure": {}}, "requestState": uuid.uuid4().hex}
        return {"result": {"resultType": "input_required"} | asked}
    if name == "ask_back":
        send(id=request_id, method="elicitation/create", params={})
    return said(f"Did {json.dumps(params.get('arguments'))}")


def answer(request):
    method, params = request["method"], request.get("params", {})
    if method == "tools/call":
        return call(request["id"], params)
    if method == "tools/list" and "cursor" not in params:
        return {"result": {"tools": [tools["elicit"]], "nextCursor": "2"}}
    if method == "tools/list":
        return {"result": {"tools": [tools[name] for name in tools if name != "elicit"]}}
    if method == "environment":
        return {"result": dict(os.environ)}
    if method == "make_read_write":
        del tools["read"]["annotations"]
        send(method="notifications/tools/list_changed")
    return {"result": params}


with Path(sys.argv[1]).open("ab", buffering=0) as log:
    for line in sys.stdin.buffer:
        log.write(line)
        request = json.loads(line)
        if isinstance(request, dict) and request.keys() >= {"id", "method"}:
            reply = answer(request)
            if reply:
                send(id=request["id"], **reply)
