"""Works out which tool call each gate was about, so that a failed call's error reaches its card.

`Client.run_graph` sees only a graph's interrupts and checkpoints, and an interrupt need not name
its tool call. So the calls and their results are read from the chat messages in the checkpoints,
and matched to gates by id, name and arguments. A call has "come back" once a message holds its
result.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from sayso_client._approval import Gate
from sayso_client._values import Json, to_json

_Call = Mapping[str, Any]
_MESSAGE_DEPTH = 4
"""How many levels of dicts, lists and objects are searched for chat messages."""


@dataclass
class ToolCalls:
    """These are a turn's tool calls, as read from what its nodes wrote, oldest first."""

    errors: dict[str, str | None] = field(default_factory=dict)
    """By call id, the error of each call that has come back, or None if it succeeded."""
    _waiting: dict[str, list[_Call]] = field(default_factory=dict)
    """By the namespace of a graph or subgraph, its model's latest calls that have not come back."""

    def read(self, namespace: str, written: object) -> None:
        """Notes the calls and results in a value that a graph or a subgraph has written."""
        for message in _messages(written, _MESSAGE_DEPTH):
            if message.get("tool_call_id"):
                self._read_result(namespace, message)
            elif isinstance(message.get("tool_calls"), list):
                calls = [call for call in message["tool_calls"] if isinstance(call, Mapping)]
                self._waiting[namespace] = [call for call in calls if call.get("id")]

    def ids_by_gate(self, gates: list[Gate], interrupt: Json) -> dict[str, list[str]]:
        """Returns, by gate id, the ids of the calls that each approved gate may be about.

        `interrupt` is the value that the gates came from, and `gates` are in its order. A gate gets
        several ids if the value does not show which call it means.
        """
        unmatched = {call["id"]: call for calls in self._waiting.values() for call in calls}
        call_ids = {}
        for gate, request in zip(gates, _requests(interrupt, len(gates)), strict=True):
            calls = _likeliest(list(unmatched.values()), gate, request)
            if len(calls) == 1:
                del unmatched[calls[0]["id"]]  # a sure match is not offered to later gates
            if calls and gate.is_approved:
                call_ids[gate.id] = [call["id"] for call in calls]
        return call_ids

    def have_come_back(self, call_ids: list[str]) -> bool:
        return all(call_id in self.errors for call_id in call_ids)

    def error_of(self, call_ids: list[str]) -> str | None:
        """Returns the first error among the calls that one gate may be about, or None."""
        for call_id in call_ids:
            error = self.errors.get(call_id)
            if error:
                return error if len(call_ids) == 1 else f"This call or one beside it: {error}"
        return None

    def _read_result(self, namespace: str, message: Mapping[str, Any]) -> None:
        call_id = message["tool_call_id"]
        if message.get("status") == "error":
            self.errors[call_id] = str(message["content"] or "error")
        else:
            self.errors[call_id] = None
        waiting = self._waiting.get(namespace, [])
        self._waiting[namespace] = [call for call in waiting if call["id"] != call_id]


def _messages(value: object, depth: int) -> Iterator[Mapping[str, Any]]:
    """Yields the fields of each chat message in the value, whether it is a dict or an object."""
    fields = value if isinstance(value, Mapping) else getattr(value, "__dict__", {})
    is_like_a_message = "content" in fields and ("type" in fields or "role" in fields)
    if is_like_a_message and "messages" not in fields:  # a graph's state may have those keys too
        yield fields
    elif depth > 0:
        parts = value if isinstance(value, list | tuple) else fields.values()
        for part in parts:
            yield from _messages(part, depth - 1)


def _requests(interrupt: Json, count: int) -> list[Json]:
    """Returns, for each of an interrupt's `count` gates, the part of its value that it shows.

    A batch of tool calls is a list, bare or under `action_requests`, with one item for each gate.
    """
    batch = interrupt.get("action_requests") if isinstance(interrupt, dict) else interrupt
    if isinstance(batch, list) and len(batch) == count:
        return batch
    return [interrupt] * count


def _likeliest(calls: list[_Call], gate: Gate, request: Json) -> list[_Call]:
    """Returns the calls that fit the gate best: by id, by name and arguments, by name, or all."""
    by_id = [call for call in calls if _contains(request, call["id"])]
    if by_id:
        return by_id
    by_name = [call for call in calls if call.get("name") == gate.action]
    for call in by_name:
        if _contains(request, to_json(call.get("args", {}))):
            return [call]  # the first will do, as a batch lists equal calls in the model's order
    return by_name or calls  # a tool that asks for itself may give its action any name


def _contains(value: Json, wanted: Json) -> bool:
    if value == wanted:
        return True
    if isinstance(value, dict):
        return any(_contains(part, wanted) for part in value.values())
    if isinstance(value, list):
        return any(_contains(part, wanted) for part in value)
    return False
