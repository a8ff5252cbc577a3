"""Says what has become of a gate's action, since an approved action may yet fail or never run.

Cards, lists, the API and webhooks all take the ending from here, so that they agree.
"""

from dataclasses import dataclass
from typing import Literal

from sayso.domain.gate import Gate, Remark
from sayso.domain.run import Run

State = Literal[
    "pending",  # there is no verdict yet
    "going_on",  # the agent has the yes, or is about to get it
    "done",
    "unreported",  # the agent took the yes, and will say no more
    "failed",
    "unknown",  # the action may have run, in whole or in part
    "not_done",
]


@dataclass(frozen=True)
class Ending:
    """An ending is a state with its words. A card shows the `warning` before the `detail`."""

    state: State
    detail: str = ""
    warning: str = ""


# A remark is a gate's record of why its verdict did not take effect in the usual way. These remarks
# settle the ending, whatever the run's status is.
_AFTER_A_REMARK: dict[Remark | None, Ending] = {
    "changed": Ending(
        "not_done", "The question changed after this card was posted, so it is asked again."
    ),
    "unstable": Ending(
        "not_done", "The question changed again after this card was posted, so the run failed."
    ),
    "unaccepted": Ending(
        "not_done", "The graph did not accept the answer, so a new card asks again."
    ),
    "followed_up": Ending(
        "not_done", "The customer has written again, so this was not carried out."
    ),
    "timed_out": Ending("not_done", "Nobody answered in time, so the caller has stopped waiting."),
    "elsewhere": Ending("unknown", "Its thread was answered or deleted elsewhere."),
    "bypassed": Ending("unknown", "Check what it did.", "🚨 The graph went on without asking."),
    "not_done": Ending("not_done", "the outcome says why.", "Not carried out:"),
    "partly_done": Ending(
        "unknown", "the outcome says which.", "Not all of the run's actions were carried out:"
    ),
    "unreported": Ending("unreported", "The caller has the yes, and does not report what it does."),
}
# What a card says of the run, for each result of `_state_of_turn`.
_OF_THE_RUN = {
    "queued": "The run is going on…",
    "running": "The run is going on…",
    "waiting": "The run is waiting for another decision.",
    "done": "The run is done.",
    "failed": "The run failed. Its notice has the error, and a way to retry.",
    "cancelled": "The run was cancelled.",
    "finished_anyway": "The run finished before its cancellation could stop it.",
    "replaced": "The run has since started again, on newer input.",
}


def ending(gate: Gate, run: Run) -> Ending:
    """Returns what has become of the gate's action, and claims no more than is known."""
    if gate.pending:
        return Ending("pending")
    if gate.result.remark in _AFTER_A_REMARK:
        return _AFTER_A_REMARK[gate.result.remark]
    # A no that the agent has no way to receive. Sayso cannot stop an agent that runs elsewhere.
    is_undeliverable_no = gate.cancels_run or gate.result.remark == "unheard"
    if is_undeliverable_no and not run.runner.runs_here:
        return Ending("not_done", "The agent was sent nothing, so its thread stays paused.")
    known = _as_reported(gate, run) if run.runner.reports_itself else _as_observed(gate, run)
    if gate.status != "approved":
        return Ending("not_done", known.detail, known.warning)
    return known


def _as_observed(gate: Gate, run: Run) -> Ending:
    """Returns the ending of a gate whose run Sayso has carried on itself."""
    result = gate.result
    if result.error:
        return Ending("failed", "The error is in the thread.", "But the action failed.")
    turn = _state_of_turn(gate, run)
    words = _OF_THE_RUN[turn]
    if turn == "done" and gate.question.guess and gate.status == "approved":
        return Ending("unknown", f"{words} The yes was a guess, so check its outcome.")
    if turn == "done":
        return Ending("done", "The run is done, after a retry." if result.retried else words)
    if gate.status != "approved" or turn == "finished_anyway":
        return Ending("unknown", words)
    if result.ran:
        return Ending("done", f"Its action ran. {words}")
    if turn in ("queued", "running", "waiting"):
        return Ending("going_on", words)
    return _after_early_end(gate, words)


def _after_early_end(gate: Gate, words: str) -> Ending:
    """Returns the ending of a yes whose turn has failed, been cancelled or been replaced."""
    result = gate.result
    # The phase is "asked" until the verdict is sent, and "handed" once the agent may have got it.
    if result.phase == "asked" or result.remark == "cancelled":
        return Ending("not_done", f"the agent was not given this yes. {words}", "Not carried out:")
    if result.phase == "handed" or result.remark == "cut_short" or gate.question.call_id:
        caveat = "its action may have run, in part or not at all."
        return Ending("unknown", f"{caveat} {words}", "Not completed:")
    caveat = "The step that asked ran to its end. An action in a later step may not have."
    return Ending("unknown", f"{caveat} {words}")


def _state_of_turn(gate: Gate, run: Run) -> str:
    """Returns a key of `_OF_THE_RUN` for the gate's own turn, which the run may have left."""
    if gate.result.turn_ended:
        return gate.result.turn_ended
    if run.turn != gate.turn:
        return "cancelled" if gate.result.remark in ("cancelled", "cut_short") else "done"
    if run.status == "cancelled" and run.outcome:
        return "finished_anyway"
    return run.status


def _as_reported(gate: Gate, run: Run) -> Ending:
    """Returns the ending of an approval, of which Sayso knows only what its caller reports."""
    if run.status == "running":
        return Ending("going_on", "The caller has not reported what happened.")
    if run.status == "done" and (gate.result.error or run.error) and not gate.result.ran:
        return Ending("failed", warning="The caller reports that it failed:")
    if run.status == "done":
        return Ending("done", "The caller reports:")
    if run.status == "cancelled" and gate.declined and gate.result.remark != "cancelled":
        return Ending("not_done", "The caller gets a no.")
    if run.status == "cancelled":
        return Ending("not_done", "the request was cancelled.", "Not carried out:")
    return Ending("going_on", _OF_THE_RUN[run.status])
