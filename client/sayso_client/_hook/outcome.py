"""Reports how a call ended, from the event that follows it."""

from sayso_client._api import deadline_after
from sayso_client._approval import Address
from sayso_client._hook import allowed_calls
from sayso_client._hook.agents import Yes
from sayso_client._hook.call import Call
from sayso_client._hook.connection import connect
from sayso_client._hook.decision import approval_id
from sayso_client._hook.flags import Flags
from sayso_client._io import complete
from sayso_client._values import JsonObject

_RETRY_SECONDS = 3
_MAX_TEXT = 20_000


def report_outcome(event: JsonObject, flags: Flags) -> JsonObject | None:
    """Returns what to print for the agent, if anything."""
    call = Call.of(event)
    address = Address(allowed_calls.take(call) or approval_id(call, flags), flags.source)
    allowed_calls.forget_old()
    outcome = flags.agent.outcome(event)
    deadline = deadline_after(_RETRY_SECONDS)
    report = connect().report(address, outcome.ok, outcome.text[:_MAX_TEXT], deadline=deadline)
    approval = complete(report)
    verdict = approval.verdict
    if not verdict or verdict.rule:
        return None
    was_edited = (approval.verdict_json or {}).get("decision") == "edit"
    yes = Yes(verdict.approver, verdict.note, verdict.args if was_edited else None)
    return flags.agent.after_call(yes)
