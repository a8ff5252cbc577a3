"""What a decided card says: the verdict, and what is known to have come of it."""

from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.slack.render import blocks as b

DONE, GOING_ON, IN_DOUBT, NOT_DONE = "✅", "⏳", "⚠️", "⛔"
_RUN_STATES = {
    "queued": "The run is going on…",
    "running": "The run is going on…",
    "waiting": "The run is waiting for another decision.",
    "done": "The run is done.",
    "failed": "*The run failed.* Its notice has the error, and a way to retry.",
    "cancelled": "The run was cancelled.",
}
_REMARKS = {
    "changed": "The question changed after this card was posted, so a new card asks again.",
    "unstable": "The question changed again after this card was posted, so the run failed.",
    "unaccepted": "The graph did not accept the answer, so a new card asks again.",
    "followed_up": "The customer has written again, so this was not carried out.",
    "elsewhere": "Its thread was answered or deleted elsewhere.",
    "bypassed": "🚨 *The graph went on without asking.* Check what it did.",
}


def verdict_line(gate: Gate, icon: str = DONE) -> str:
    """Returns markup that says who decided the gate, how and when. `icon` is for a yes."""
    at = f" · {b.when(gate.decided_at)}" if gate.decided_at else ""
    by = b.mention(gate.decided_by) if gate.decided_by else ""
    match gate.status:
        case "approved":
            how = "Approved with edits" if gate.edits and gate.question.args else "Approved"
            how = "Answered" if gate.question.form else how
            return f"{icon} *{how}* by {b.mentions(gate.approvals, 'and')}{at}"
        case "rejected":
            own = ", who had requested it" if gate.decided_by == gate.requested_by else ""
            return f"🚫 *Rejected* by {by}{own}{at}"
        case "responded":
            return f"💬 *Responded* by {by}, in place of the action{at}"
        case "expired":
            return f"⌛ *Expired* with no decision, which counts as a no{at}"
        case _:
            return "↩️ *Withdrawn*" + (f": the verdict of {by} was not applied" if by else "")


def ending(gate: Gate, run: Run) -> tuple[str, str]:
    """Returns an icon and markup for what followed the verdict."""
    status = run.status if run.turn == gate.turn else "done"
    if gate.remark in _REMARKS:
        return IN_DOUBT, _REMARKS[gate.remark]
    if run.runner != "hosted" and (gate.cancels_run or gate.remark == "unheard"):
        return NOT_DONE, "The agent was sent nothing, so its thread stays paused."
    if run.runner == "external":
        return _as_reported(gate, run)
    if gate.error:
        return IN_DOUBT, "*But the action failed.* The error is in the thread."
    if status == "done":
        return DONE, "The run is done, after a retry." if gate.retried else _RUN_STATES[status]
    if status == "cancelled" and run.outcome:
        return IN_DOUBT, "The run finished before its cancellation could stop it."
    if status in ("failed", "cancelled") and gate.status == "approved":
        icon, words = _of_action(gate)
        return icon, f"{words} {_RUN_STATES[status]}"
    return DONE if gate.ran else GOING_ON, "Its action ran. " * gate.ran + _RUN_STATES[status]


def _of_action(gate: Gate) -> tuple[str, str]:
    if gate.ran:
        return DONE, "Its action ran."
    if gate.phase == "asked" or gate.remark == "cancelled":
        return NOT_DONE, "*Not carried out:* the agent was not given this yes."
    if gate.phase == "handed" or gate.remark == "cut_short" or gate.question.call_id:
        return IN_DOUBT, "*Not completed:* its action may have run, in part or not at all."
    return IN_DOUBT, "The step that asked ran to its end. An action in a later step may not have."


def _as_reported(gate: Gate, run: Run) -> tuple[str, str]:
    """Returns the ending of an approval, of which Sayso knows only what its caller reports."""
    if run.status == "running":
        return GOING_ON, "The caller has not reported what happened."
    if run.status == "done" and run.error:
        return IN_DOUBT, "*The caller reports that it failed:*"
    if run.status == "done":
        return DONE, "The caller reports:"
    if run.status == "cancelled":
        no = "The caller gets a no."
        return NOT_DONE, no if gate.declined else "*Not carried out:* the request was cancelled."
    return GOING_ON, _RUN_STATES[run.status]
