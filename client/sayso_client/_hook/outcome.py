"""Tells Sayso how a coding agent's tool call ended, so that the call's card can show it.

The agent runs `sayso hook` again after each call, and passes it an event: a JSON description of the
call and its result.
"""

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
"""How long the report is tried again. The agent is kept waiting meanwhile."""
_MAX_TEXT_CHARACTERS = 20_000


def report_outcome(event: JsonObject, flags: Flags) -> JsonObject | None:
    """Reports the outcome, and returns the JSON to print for the agent, if any.

    That JSON carries a reviewer's edit or note, for an agent whose model can be told of them only
    after the call.
    """
    call = Call.of(event)
    # The hook noted the approval's id on disk before the call. If that note is lost, the id is
    # worked out again, which succeeds if the call has an id of its own and was not edited.
    address = Address(allowed_calls.take(call) or approval_id(call, flags), flags.source)
    allowed_calls.forget_old()
    outcome = flags.agent.outcome(event)
    deadline = deadline_after(_RETRY_SECONDS)
    report = connect().report(
        address, outcome.ok, outcome.text[:_MAX_TEXT_CHARACTERS], deadline=deadline
    )
    approval = complete(report)
    verdict = approval.verdict
    if not verdict or verdict.rule:
        return None
    was_edited = (approval.verdict_json or {}).get("decision") == "edit"
    yes = Yes(verdict.approver, verdict.note, verdict.args if was_edited else None)
    return flags.agent.after_call(yes)
