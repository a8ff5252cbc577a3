"""Writes the MCP relay's texts: a tool call's card, and what the model is told if it is not run."""

import json
import re
import shlex

from sayso_client._approval import Approval
from sayso_client._mcp.inbound import Call
from sayso_client._mcp.settings import Settings
from sayso_client._mcp.tools import Tool, marks_a_secret
from sayso_client._values import Json, JsonObject

# Sayso takes a request of 1 MB, of which the id and the like need a little.
_LARGEST_CARD_BYTES = 1024 * 1024 - 1024
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
"""Matches NUL and lone surrogates, which Sayso's database cannot hold."""

STILL_WAITING = (
    "This call has not run: it is still waiting for approval in Slack. You may make the same call "
    "again, with the same arguments, to go on waiting. That posts no second request."
)


class NotRun(Exception):
    """The call is not forwarded, and the message tells the model why."""


def card(call: Call, tool: Tool, settings: Settings) -> JsonObject:
    """Returns the request for a card, or raises if a card could not show the call as it is."""
    action: JsonObject = {"name": call.tool, "args": call.arguments}
    if tool.schema:
        action["schema"] = tool.schema
    body = {
        "question": f"Let an agent call {call.tool}?",
        "action": action,
        "decisions": ["approve", "edit", "reject"],
        "context": {
            "MCP server": shlex.join(settings.command),
            "Folder": settings.folder,
            "Run by": settings.account,
        },
    }
    if len(json.dumps(body)) > _LARGEST_CARD_BYTES:
        raise NotRun(because("it is over 1 MB, which is too large to show to a reviewer."))
    if _would_be_altered(call.arguments):
        raise NotRun(because("its arguments hold a NUL or a lone surrogate, which no card shows."))
    return body


def without_schema(body: JsonObject) -> JsonObject | None:
    """Returns the request with no schema and no Edit, for when Sayso has refused the schema.

    It returns None if there is no schema to drop, or if the schema marks an argument as secret.
    Without that mark, the card would show the secret.
    """
    action = body["action"]
    if "schema" not in action or marks_a_secret(action["schema"]):
        return None
    bare_action = {"name": action["name"], "args": action["args"]}
    return body | {"action": bare_action, "decisions": ["approve", "reject"]}


def because(reason: str) -> str:
    return f"This call was not run, because {reason}"


def of_a_no(approval: Approval) -> str:
    """Returns what the model is told of a call that was rejected, timed out or withdrawn."""
    verdict = approval.verdict
    if approval.status == "expired" or approval.has_cause("timed_out"):
        return because("nobody answered in time. No person decided against it.")
    if verdict is None:
        return because("its request for approval was withdrawn.")
    who = f"the rule {verdict.rule!r}" if verdict.rule else "a reviewer"
    note = f" The reason given: {verdict.note}" if verdict.note else ""
    return because(f"{who} rejected it.{note}")


def _would_be_altered(value: Json) -> bool:
    """Returns whether any key or text in the value has a character that Sayso cannot store.

    Sayso would replace that character, so a yes would be for other arguments than the call's.
    """
    if isinstance(value, dict):
        return any(map(_would_be_altered, [*value, *value.values()]))
    if isinstance(value, list):
        return any(map(_would_be_altered, value))
    return isinstance(value, str) and bool(_UNSTORABLE.search(value))
