"""Reads a tool call from the event, a JSON object, that a coding agent passes to `sayso hook`.

Claude Code, Codex and Gemini CLI name most of its fields alike, so one reader serves all three.
"""

import json
from dataclasses import dataclass

from sayso_client._results import SaysoError
from sayso_client._values import JsonObject, fingerprint


@dataclass(frozen=True)
class Call:
    """A call is one use of a tool by an agent."""

    session: str
    turn: str | None
    """The id of the user's prompt that led to the call, if the agent gives one."""
    id: str | None
    """The agent's id for this call. Gemini CLI gives none."""
    tool: str
    args: JsonObject
    folder: str | None
    """The agent's working directory."""

    @classmethod
    def of(cls, event: JsonObject) -> "Call":
        if not isinstance(event.get("tool_input"), dict):
            raise SaysoError("The event's tool_input is not an object.")
        return cls(
            session=_required_text(event, "session_id"),
            turn=_text(event, "turn_id") or _text(event, "prompt_id"),
            id=_text(event, "tool_use_id"),
            tool=_required_text(event, "tool_name"),
            args=event["tool_input"],
            folder=_text(event, "cwd"),
        )

    @property
    def key(self) -> str:
        """A hash by which the event after a call is matched to the event before it."""
        return fingerprint([self.session, self.tool, self.id or self.args])


def parse_event(written: bytes) -> JsonObject:
    try:
        event = json.loads(written)
    except (ValueError, RecursionError) as error:
        raise SaysoError(f"The event on standard input cannot be read as JSON: {error}") from error
    if not isinstance(event, dict):
        raise SaysoError("The event on standard input is not a JSON object.")
    _required_text(event, "hook_event_name")
    return event


def _text(event: JsonObject, name: str) -> str | None:
    value = event.get(name)
    return value if isinstance(value, str) and value.strip() else None


def _required_text(event: JsonObject, name: str) -> str:
    text = _text(event, name)
    if text is None:
        raise SaysoError(f"The event has no {name}.")
    return text
