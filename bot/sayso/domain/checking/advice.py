"""Suggests `answers` for the rules file, for a gate whose no would otherwise cancel the run.

Code such as `if interrupt("Send?") == "yes": send()` is sent "yes" for a yes, and a no cancels its
run. Stepping through its source with the answer "no" (see `trial.py`) shows that it then calls
nothing, so `sayso check` can suggest `answers = { approve = "yes", reject = "no" }`.
"""

from typing import Any

from sayso.domain.checking.layout import END, Layout
from sayso.domain.checking.trial import try_answer
from sayso.domain.checking.values import is_known
from sayso.domain.values import Json, JsonObject

_USUAL_PAIRS: list[tuple[Json, Json]] = [
    ("approve", "reject"),
    ("yes", "no"),
    (True, False),
    ({"approved": True}, {"approved": False}),
    ({"decision": "approve"}, {"decision": "reject"}),
]
"""The yes and the no to try, in this order, on code that is sent a whole verdict as its yes."""


def tried_answers(layout: Layout, gate: str, yes: Any) -> JsonObject | None:
    """Returns safe `answers` for the node `gate`, or None if none are found.

    `yes` is what an approval sends without `answers`. The suggested yes must do just what `yes`
    does. The suggested no must neither fail nor "act", which is to do anything that is not known to
    be harmless, because Sayso cannot tell which call is the gate's action.
    """
    if _has_parallel_nodes(layout):
        return None  # a cancel stops the other branches, and an answer would let them go on
    today = try_answer(layout, gate, yes)
    if not today.may("acts") or today.may("fails"):
        return None
    if is_known(yes):
        pairs = [(yes, _opposite(yes, no)) for no in ("reject", "no")]
    else:  # `yes` is a verdict, whose approver and note cannot be written in a rules file
        pairs = _USUAL_PAIRS
    for approve, reject in pairs:
        refused = try_answer(layout, gate, reject)
        is_harmless = not refused.may("acts") and not refused.may("fails")
        if is_harmless and try_answer(layout, gate, approve) == today:
            return {"approve": approve, "reject": reject}
    return None


def _has_parallel_nodes(layout: Layout) -> bool:
    for step in layout.steps.values():
        for choice in step.choices:
            started = (step.edges | choice) - {END}
            if len(started) > 1:
                return True
    return False


def _opposite(yes: Json, no: str) -> Json:
    """Returns a no in the shape of `yes`: `{"choice": "approve"}` gives `{"choice": no}`."""
    if isinstance(yes, dict):
        return {key: _opposite(part, no) for key, part in yes.items()}
    if isinstance(yes, list):
        return [_opposite(part, no) for part in yes]
    if yes is True:
        return False
    if no == "reject" and yes.lower().startswith("y"):
        return "no"  # the word that goes with "yes"
    return no
