"""What a decided card says: the verdict, and what is known to have come of it."""

from sayso.domain.ending import Ending, State
from sayso.domain.gate import Gate
from sayso.slack.render import blocks as b

_ICONS: dict[State | None, str] = {
    "going_on": "⏳",
    "done": "✅",
    "unreported": "☑️",
    "failed": "⚠️",
    "unknown": "⚠️",
    "not_done": "⛔",
}
"""The icon of an approved gate, by what is known to have become of its action."""


def verdict_line(gate: Gate, ending: Ending | None = None) -> str:
    """Returns markup that says who decided the gate, how and when.

    Without its `ending`, a yes gets an icon that claims nothing about the action.
    """
    when = f" · {b.when(gate.verdict.at)}" if gate.verdict else ""
    by = b.mention(gate.decided_by) if gate.decided_by else ""
    if gate.decided_by_rule:
        by = f'the rule "{b.escape(gate.decided_by_rule)}"'
    match gate.status:
        case "approved":
            icon = _ICONS[ending.state] if ending else "👍"
            approvers = by if gate.decided_by_rule else b.mentions(gate.approvers, "and")
            return f"{icon} *{_kind_of_yes(gate)}* by {approvers}{when}"
        case "rejected":
            is_own = gate.decided_by and gate.decided_by == gate.requested_by
            own = ", who had requested it" if is_own else ""
            return f"🚫 *Rejected* by {by}{own}{when}"
        case "responded":
            return f"💬 *Responded* by {by}, in place of the action{when}"
        case "expired":
            return f"⌛ *Expired* with no decision, which counts as a no{when}"
        case _ if gate.result.remark == "timed_out":
            return "⌛ *Withdrawn*"
        case _ if by:
            return f"↩️ *Withdrawn*: the verdict of {by} was not applied"
        case _:
            return "↩️ *Withdrawn*"


def ending_line(ending: Ending) -> str:
    """Returns markup that says what became of the action, with any warning first and in bold."""
    warning = f"*{ending.warning}*" if ending.warning else ""
    return f"{warning} {ending.detail}".strip()


def _kind_of_yes(gate: Gate) -> str:
    if gate.question.form:
        return "Answered"
    return "Approved with edits" if gate.edit.values and gate.question.args else "Approved"
