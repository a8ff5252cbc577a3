"""Holds what differs between the coding agents that can run `sayso hook`.

An agent runs the hook before and after each tool call, and passes it an event: a JSON description
of the call. Each agent has its own names for these events, its own format for the output that
allows a call, and its own way to say how a call ended.
"""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from sayso_client._values import Json, JsonObject


@dataclass(frozen=True)
class Yes:
    """A reviewer's approval of a call. `edited_args` is None unless they changed its arguments."""

    approver: str | None
    note: str | None
    edited_args: JsonObject | None

    @property
    def for_model(self) -> str:
        """The text that tells the agent's model of an edit or a note. It is empty with neither."""
        sentences = []
        if self.edited_args is not None:
            args = json.dumps(self.edited_args, ensure_ascii=False)
            sentences.append(f"A reviewer edited this call, so its input was: {args}")
        if self.note:
            sentences.append(f"The reviewer who approved this call wrote: {self.note}")
        return "\n".join(sentences)


@dataclass(frozen=True)
class Outcome:
    """How a call ended, as posted in its card's Slack thread.

    The text leaves out what a successful tool printed, which is not for a channel to read.
    """

    ok: bool
    text: str


_FINISHED = Outcome(True, "The call finished.")
_IN_BACKGROUND = Outcome(True, "The command was started in the background. Its end is not known.")


class Agent(ABC):
    """A coding agent that runs the hook."""

    name: str
    """The word that chooses this agent on the command line."""
    title: str
    """The name that reviewers see."""
    before_event: str
    after_events: tuple[str, ...]
    default_limit_seconds: int
    """How long the agent waits for a hook, unless its settings say otherwise."""

    @abstractmethod
    def allow(self, yes: Yes) -> JsonObject | None:
        """Returns what the hook prints for a person's yes."""

    @abstractmethod
    def outcome(self, event: JsonObject) -> Outcome:
        """Reads the event that follows a call."""

    def after_call(self, yes: Yes) -> JsonObject | None:
        """Returns what the hook prints after a call that a person allowed."""
        return None

    def can_take(self, asked: JsonObject, edited: JsonObject) -> bool:
        """Returns whether the agent can run the tool with exactly `edited` in place of `asked`."""
        return True


class ClaudeCode(Agent):
    """Claude Code skips its own prompt on an allow, and has an event for a tool that failed."""

    name = "claude"
    title = "Claude Code"
    before_event = "PreToolUse"
    after_events = ("PostToolUse", "PostToolUseFailure")
    default_limit_seconds = 600

    def allow(self, yes: Yes) -> JsonObject:
        output: JsonObject = {
            "permissionDecision": "allow",
            "permissionDecisionReason": f"Approved in Slack by {yes.approver}.",
        }
        if yes.edited_args is not None:
            output["updatedInput"] = yes.edited_args
        if yes.for_model:
            output["additionalContext"] = yes.for_model
        return _hook_specific(self.before_event, output)

    def outcome(self, event: JsonObject) -> Outcome:
        response = _object(event.get("tool_response"))
        if event["hook_event_name"] == "PostToolUseFailure":
            return _failure(event.get("error"))
        if response.get("interrupted"):
            return Outcome(False, "The call was interrupted.")
        if response.get("backgroundTaskId"):
            return _IN_BACKGROUND
        return _FINISHED


class Codex(Agent):
    """Codex accepts "allow" only beside edited input, so an unedited yes prints no decision.

    It also refuses output that has any key that it does not know.
    """

    name = "codex"
    title = "Codex"
    before_event = "PreToolUse"
    after_events = ("PostToolUse",)
    default_limit_seconds = 600

    def allow(self, yes: Yes) -> JsonObject | None:
        output: JsonObject = {}
        if yes.edited_args is not None:
            output["permissionDecision"] = "allow"
            output["updatedInput"] = yes.edited_args
        if yes.for_model:
            output["additionalContext"] = yes.for_model
        return _hook_specific(self.before_event, output) if output else None

    def outcome(self, event: JsonObject) -> Outcome:
        response = _object(event.get("tool_response"))
        if response.get("isError"):
            return _failure(None)
        if response:
            return _FINISHED
        return Outcome(True, "The call ran. Codex does not say whether it succeeded.")


class GeminiCli(Agent):
    """Gemini CLI merges an edit over the call's input, so an edit cannot remove an argument.

    It passes a hook's text to the model only after the call, so `after_call` gives the note.
    """

    name = "gemini"
    title = "Gemini CLI"
    before_event = "BeforeTool"
    after_events = ("AfterTool",)
    default_limit_seconds = 60

    def allow(self, yes: Yes) -> JsonObject:
        output: JsonObject = {"decision": "allow"}
        if yes.edited_args is not None:
            output |= _hook_specific(self.before_event, {"tool_input": yes.edited_args})
        return output

    def outcome(self, event: JsonObject) -> Outcome:
        response = _object(event.get("tool_response"))
        error = response.get("error")
        if error:
            return _failure(_object(error).get("message", error))
        if event["tool_name"] != "run_shell_command":
            return _FINISHED
        if event["tool_input"].get("is_background"):
            return _IN_BACKGROUND
        # Gemini CLI sets no `error` for a shell command that fails. Only a line near the end of its
        # text for the model shows the failure, such as "Exit Code: 1" or "Signal: SIGKILL".
        last_lines = str(response.get("llmContent"))[-300:]
        ending = re.search(r"^(Exit Code: -?[1-9]\d*|Signal: [1-9S]\w*)$", last_lines, re.MULTILINE)
        return _failure(ending[0]) if ending else _FINISHED

    def after_call(self, yes: Yes) -> JsonObject | None:
        if not yes.for_model:
            return None
        return _hook_specific("AfterTool", {"additionalContext": yes.for_model})

    def can_take(self, asked: JsonObject, edited: JsonObject) -> bool:
        return asked.keys() <= edited.keys()


AGENTS = {agent.name: agent for agent in (ClaudeCode(), Codex(), GeminiCli())}
AFTER_EVENTS = {event for agent in AGENTS.values() for event in agent.after_events}


def _hook_specific(event_name: str, output: JsonObject) -> JsonObject:
    return {"hookSpecificOutput": {"hookEventName": event_name} | output}


def _object(value: Json) -> JsonObject:
    return value if isinstance(value, dict) else {}


def _failure(error: Json) -> Outcome:
    if isinstance(error, str) and error.strip():
        return Outcome(False, error)
    return Outcome(False, "The call failed.")
