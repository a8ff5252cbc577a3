"""Reads and answers the pauses of LangChain's HumanInTheLoopMiddleware in batched mode.

One pause asks about all the tool calls of a model's message, and each call becomes a question. The
payload has `action_requests`, which are the calls, and `review_configs`, which say what decisions
each tool allows. The answer is like `{"decisions": [{"type": "approve"}]}`.

The middleware exists in Python and in JavaScript, which spell its keys differently.
"""

from collections.abc import Mapping, Sequence

from sayso import Verdict
from sayso.domain.dialects.expiry import has_expired
from sayso.domain.dialects.limits import check_count
from sayso.domain.masking import masked_text
from sayso.domain.question import DECISIONS, Pause, Question
from sayso.domain.values import Json, JsonObject

# Python's middleware puts "User rejected the tool call" before this, hence the second sentence.
# A response would have no such preface, but it would reach the model as the tool's success.
_EXPIRED = "The call was not run, because nobody answered in time. No person decided against it."

_JAVASCRIPT_KEYS = {
    "action_requests": "actionRequests",
    "review_configs": "reviewConfigs",
    "action_name": "actionName",
    "allowed_decisions": "allowedDecisions",
    "args_schema": "argsSchema",
}
_EDIT_KEYS = {"action_requests": "edited_action", "actionRequests": "editedAction"}
"""The key under which each language's middleware takes an edit, by the key that it asks with."""


def read(pause: Pause) -> list[Question] | None:
    """Returns a question for each tool call, or None if the payload is not the middleware's."""
    if not isinstance(pause.payload, Mapping):
        return None
    match _get(pause.payload, "action_requests"), _get(pause.payload, "review_configs"):
        case [*calls], [*configs] if all(_is_call(call) for call in calls):
            check_count(calls)
            return _questions(calls, configs)
    return None


def _questions(calls: list[JsonObject], configs: list[Json]) -> list[Question]:
    config_by_tool = {
        _get(config, "action_name"): config for config in configs if isinstance(config, dict)
    }
    # A tool's config is read once, however many calls the tool has.
    tools = {call["name"] for call in calls}
    review_by_tool = {tool: _decisions_and_schema(config_by_tool.get(tool, {})) for tool in tools}
    questions = []
    for call in calls:
        decisions, schema = review_by_tool[call["name"]]
        questions.append(tool_question(call, decisions, schema))
    return questions


def answer(pause: Pause, verdicts: Sequence[Verdict]) -> JsonObject:
    """Returns the value to resume with, given a verdict for each call in the payload's order."""
    # JavaScript's SDK hands a payload on in both spellings, and then either may be the agent's.
    edit_keys = [key for asked_with, key in _EDIT_KEYS.items() if asked_with in pause.payload]
    pairs = zip(_get(pause.payload, "action_requests"), verdicts, strict=True)
    return {"decisions": [decision(call, verdict, edit_keys) for call, verdict in pairs]}


def _get(mapping: Mapping[str, Json], key: str, default: Json = None) -> Json:
    """Returns the value of a key as Python's middleware spells it, or else as JavaScript's does."""
    return mapping.get(key, mapping.get(_JAVASCRIPT_KEYS[key], default))


def _is_call(call: object) -> bool:
    return isinstance(call, dict) and "name" in call and isinstance(call.get("args"), dict)


def _decisions_and_schema(config: JsonObject) -> tuple[list[str], JsonObject]:
    """Returns the decisions that a tool's calls allow, and the schema of their arguments."""
    allowed = _get(config, "allowed_decisions", ["approve", "reject"])
    decisions: list[str] = [known for known in DECISIONS if known in allowed]
    return decisions, _get(config, "args_schema") or {}


def tool_question(call: JsonObject, allowed: Sequence[str], schema: JsonObject) -> Question:
    return Question(
        rationale=_without_boilerplate(masked_text(call.get("description") or "")),
        action=str(call["name"]),
        args=call["args"],
        schema=schema,
        decisions=[known for known in DECISIONS if known in allowed],
        call_id=call.get("tool_call_id"),
    )


def _without_boilerplate(description: str) -> str:
    """Drops the default description, which repeats the arguments with their secrets unmasked.

    The middleware writes a prefix, then a "Tool:" line and an "Args:" line. The prefix is kept if
    the graph's author chose it.
    """
    own_words, _, rest = description.partition("\n\nTool: ")
    if "\nArgs: " not in rest:
        return description
    return "" if own_words == "Tool execution requires approval" else own_words


def decision(call: JsonObject, verdict: Verdict, edit_keys: Sequence[str]) -> JsonObject:
    """Returns the verdict on one call, as the middleware takes it.

    An edited call is put under each of `edit_keys`, which are the spellings that the agent may
    read.
    """
    if verdict.decision == "edit":
        # The middleware would run whichever tool an edit names, so the name is the call's own.
        edited = {"name": call["name"], "args": verdict.args}
        return {"type": "edit"} | dict.fromkeys(edit_keys, edited)
    if has_expired(verdict):
        return {"type": "reject", "message": _EXPIRED}
    if not verdict and verdict.note:
        return {"type": verdict.decision, "message": verdict.note}
    return {"type": verdict.decision}
