"""Finds the tool calls that a gate is about, and their results, in a graph's messages."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sayso_client._approval import Gate
from sayso_client._values import to_json

_Call = Mapping[str, Any]
_MESSAGE_DEPTH = 4


@dataclass
class ToolCalls:
    """These are a turn's tool calls, as read from what its nodes wrote, oldest first."""

    errors: dict[str, str | None] = field(default_factory=dict)
    """Holds, for each call that has come back, its error or None."""
    _waiting: dict[str, list[_Call]] = field(default_factory=dict)
    """Holds, for each graph and subgraph, its model's latest calls that have not come back."""

    def read(self, namespace: str, written: Any) -> None:
        for message in _messages(written, _MESSAGE_DEPTH):
            if call_id := message.get("tool_call_id"):
                has_failed = message.get("status") == "error"
                self.errors[call_id] = str(message["content"] or "error") if has_failed else None
                waiting = self._waiting.get(namespace, [])
                self._waiting[namespace] = [call for call in waiting if call["id"] != call_id]
            elif isinstance(message.get("tool_calls"), list):
                calls = [call for call in message["tool_calls"] if isinstance(call, Mapping)]
                self._waiting[namespace] = [call for call in calls if call.get("id")]

    def behind(self, gates: list[Gate], interrupt: Any) -> dict[str, list[str]]:
        """Returns the ids of the calls that each approved gate may be about."""
        free = {call["id"]: call for calls in self._waiting.values() for call in calls}
        found = {}
        for gate, request in zip(gates, _requests(interrupt, len(gates)), strict=True):
            calls = _likeliest(list(free.values()), gate, request)
            if len(calls) == 1:
                del free[calls[0]["id"]]
            if calls and gate.is_approved:
                found[gate.id] = [call["id"] for call in calls]
        return found

    def have_come_back(self, call_ids: list[str]) -> bool:
        return all(call_id in self.errors for call_id in call_ids)

    def error_of(self, call_ids: list[str]) -> str | None:
        for call_id in call_ids:
            if error := self.errors.get(call_id):
                return error if len(call_ids) == 1 else f"This call or one beside it: {error}"
        return None


def _messages(value: Any, depth: int) -> Iterator[Mapping[str, Any]]:
    keys = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    if "content" in keys and ("type" in keys or "role" in keys):
        yield keys
    elif depth:
        for part in value if isinstance(value, list | tuple) else keys.values():
            yield from _messages(part, depth - 1)


def _requests(interrupt: Any, count: int) -> list[Any]:
    """Returns the part of an interrupt's value that each of its gates shows."""
    batch = interrupt.get("action_requests") if isinstance(interrupt, dict) else interrupt
    return batch if isinstance(batch, list) and len(batch) == count else [interrupt] * count


def _likeliest(calls: list[_Call], gate: Gate, request: Any) -> list[_Call]:
    if by_id := [call for call in calls if _holds(request, call["id"])]:
        return by_id
    by_name = [call for call in calls if call.get("name") == gate.action]
    by_args = [call for call in by_name if _holds(request, to_json(call.get("args", {})))]
    return by_args[:1] or by_name or calls  # a batch lists equal calls in the model's order


def _holds(value: Any, wanted: Any) -> bool:
    if value == wanted:
        return True
    parts = list(value.values()) if isinstance(value, dict) else value
    return isinstance(parts, list) and any(_holds(part, wanted) for part in parts)
