"""A model on loopback that makes one tool call and then ends, in the three vendors' formats."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


def _anthropic(call):
    block = {"type": "text", "text": ""}
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block = {"type": "tool_use", "id": "toolu_1", "name": call[0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{bool(call)}", "role": "assistant", "model": "m", "content": []}
    stop = {"stop_reason": "tool_use" if call else "end_turn"}
    return [
        {"type": "message_start", "message": message | {"type": "message", "usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": stop, "usage": usage},
        {"type": "message_stop"},
    ]


def _openai(call):
    text = {"type": "output_text", "text": "Done."}
    item = {"type": "message", "role": "assistant", "content": [text]}
    if call:
        item = {"type": "function_call", "call_id": "call_1", "name": call[0]}
        item["arguments"] = json.dumps(call[1])
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def _google(call):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    content = {"role": "model", "parts": [part]}
    return [{"candidates": [{"content": content, "finishReason": "STOP"}]}]


_FORMATS = {"/messages": _anthropic, "/responses": _openai, ":streamGenerateContent": _google}


class _Handler(BaseHTTPRequestHandler):
    """It is the agent's proxy too, and refuses every other host."""

    def do_POST(self):
        body = self.rfile.read(int(self.headers["content-length"])).decode()
        path = self.path.partition("?")[0]
        formats = [events for ending, events in _FORMATS.items() if path.endswith(ending)]
        if not formats:
            return self.send_error(404)
        call = None
        if json.loads(body).get("tools"):
            self.server.heard.append(body)
            call = self.server.call if len(self.server.heard) == 1 else None
        self.send_response(200)
        self.send_header("content-type", "text/event-stream")
        self.end_headers()
        for event in formats[0](call):
            name = f"event: {event['type']}\n" if "type" in event else ""
            self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

    def do_CONNECT(self):
        self.server.refused.append(self.path)
        self.send_error(403)

    def log_message(self, *_):
        pass


@contextmanager
def scripted_model(tool, args):
    """Gives the server, whose `heard` has each request's body."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.call = (tool, args)
        server.heard = []
        server.refused = []
        server.url = f"http://127.0.0.1:{server.server_port}"
        Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
