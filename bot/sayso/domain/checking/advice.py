"""Looks for `answers` that let a gate's code be told of a no, where today a no cancels the run.

Code such as `if interrupt("Send?") == "yes": send()` is sent "yes" for a yes, and nothing for a no.
Trying "no" on its source shows that it then calls nothing, so `sayso check` can suggest
`answers = { approve = "yes", reject = "no" }`.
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


def tried_answers(layout: Layout, gate: str, yes: Any) -> JsonObject | None:
    """Returns `answers` whose yes does just what `yes` does, and whose no calls nothing at all.

    Which call is the action cannot be known, so a no that leads to any is not suggested.
    """
    if _has_parallel_nodes(layout):
        return None  # a cancel stops the other branches, and an answer would let them go on
    today = try_answer(layout, gate, yes)
    if not today.may("acts") or today.may("fails"):
        return None
    if is_known(yes):
        pairs = [(yes, _opposite(yes, no)) for no in ("reject", "no")]
    else:  # it is the verdict, which holds a person's note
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
    """Returns `yes` with `no` in place of its word."""
    if isinstance(yes, dict):
        return {key: _opposite(part, no) for key, part in yes.items()}
    if isinstance(yes, list):
        return [_opposite(part, no) for part in yes]
    if yes is True:
        return False
    if no == "reject" and yes.lower().startswith("y"):
        return "no"  # the word that goes with "yes"
    return no
