"""Looks for `answers` that let a gate's code hear a no, where today a no cancels the run."""

from typing import Any

from sayso.domain.checking.layout import END, Layout
from sayso.domain.checking.trial import try_answer
from sayso.domain.checking.values import is_known

_USUAL_PAIRS: list[tuple[Any, Any]] = [
    ("approve", "reject"),
    ("yes", "no"),
    (True, False),
    ({"approved": True}, {"approved": False}),
    ({"decision": "approve"}, {"decision": "reject"}),
]


def tried_answers(layout: Layout, gate: str, yes: Any) -> dict[str, Any] | None:
    """Returns `answers` whose yes does just what `yes` does, and whose no calls nothing at all.

    Which call is the action cannot be known, so a no that leads to any is not suggested.
    """
    if _has_parallel_nodes(layout):
        return None  # a cancel stops the other branches, and an answer would let them go on
    today = try_answer(layout, gate, yes)
    if not today.may("acts") or today.may("fails"):
        return None
    is_word = is_known(yes)  # the verdict is not, since it holds a person's note
    pairs = [(yes, _opposite(yes, no)) for no in ("reject", "no")] if is_word else _USUAL_PAIRS
    for approve, reject in pairs:
        refused = try_answer(layout, gate, reject)
        is_harmless = not refused.may("acts") and not refused.may("fails")
        if is_harmless and try_answer(layout, gate, approve) == today:
            return {"approve": approve, "reject": reject}
    return None


def _has_parallel_nodes(layout: Layout) -> bool:
    return any(
        len((step.edges | choice) - {END}) > 1
        for step in layout.steps.values()
        for choice in step.choices
    )


def _opposite(yes: Any, no: Any) -> Any:
    """Returns `yes` with `no` in place of its word."""
    if isinstance(yes, dict):
        return {key: _opposite(part, no) for key, part in yes.items()}
    if isinstance(yes, list):
        return [_opposite(part, no) for part in yes]
    if yes is True:
        return False
    return "no" if no == "reject" and yes.lower().startswith("y") else no
