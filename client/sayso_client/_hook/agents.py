"""How each agent takes a yes, and how it says that a call has ended."""

import json
import re
from abc import ABC, abstractmethod
from dataclasses import dataclass

from sayso_client._values import Json, JsonObject


@dataclass(frozen=True)
class Yes:
    """A yes is what a person has allowed."""

    approver: str | None
    note: str | None
    edited_args: JsonObject | None

    @property
    def for_model(self) -> str:
        """What the model would not otherwise learn, if anything."""
        sentences = []
        if self.edited_args is not None:
            args = json.dumps(self.edited_args, ensure_ascii=False)
            sentences.append(f"A reviewer edited this call, so its input was: {args}")
        if self.note:
            sentences.append(f"The reviewer who approved this call wrote: {self.note}")
        return "\n".join(sentences)


@dataclass(frozen=True)
class Outcome:
    """An outcome leaves out what a successful tool printed, which is not for a channel to read."""

    ok: bool
    text: str


_FINISHED = Outcome(True, "The call finished.")
_IN_BACKGROUND = Outcome(True, "The command was started in the background. Its end is not known.")


class Agent(ABC):
    """An agent is a program that calls the hook."""

    name: str
    title: str
    before_event: str
    after_events: tuple[str, ...]
    default_limit_seconds: int
    """How long it waits for a hook, unless its settings say otherwise."""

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
        """Returns whether the tool would get just the edited arguments."""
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
    """Codex takes an allow only with new input, and refuses any key that it does not know."""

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
    """Gemini CLI merges an edit over the input, and passes words to the model only after a call."""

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
        # A command that fails is no error. Its status is among the last lines for the model.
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
