"""A gate's card, in each of its states."""

from dataclasses import dataclass

from sayso.domain.edits import one_tap_options
from sayso.domain.gate import Gate
from sayso.domain.question import Decision
from sayso.domain.rules import Policy, Rule
from sayso.domain.run import Run
from sayso.domain.transitions import offered
from sayso.domain.values import to_text
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.details import Body, arguments

_STYLES = {"approve": "primary", "reject": "danger"}
_RUN_STATES = {
    "queued": "The run is going on…",
    "running": "The run is going on…",
    "waiting": "The run is waiting for another decision.",
    "done": "The run is done.",
    "failed": "⚠️ *The run failed.* Its notice has the error, and a way to retry.",
    "cancelled": "The run was cancelled.",
}
_UNHEARD = {
    "hosted": "Reject cancels the run",
    "remote": "Reject sends the agent nothing and leaves its thread paused",
    "external": "Reject sends the agent nothing and leaves it paused",
}
_REMARKS = {
    "changed": "The question changed after this card was posted, so a new card asks again.",
    "unaccepted": "The graph did not accept the answer, so a new card asks again.",
    "elsewhere": "Its thread was answered or deleted elsewhere.",
    "bypassed": "🚨 *The graph went on without asking.* Check what it did.",
}


@dataclass(frozen=True)
class CardState:
    """This holds all that a card is rendered from."""

    gate: Gate
    run: Run
    policy: Policy
    too_few_approvers: bool = False
    """Too few people are left to approve it."""


def card(state: CardState) -> Content:
    gate = state.gate
    body, rule = Body(gate), state.policy.named(gate.rule)
    buttons = [each for decision in offered(gate, rule) for each in _buttons(gate, decision)]
    show_all = [b.button("Show all", "show_all", {"gate": gate.id, "page": 0})]
    status = _waiting(state, rule) if gate.pending else _decided(gate, state.run)
    blocks = list(body.blocks)
    if body.shortened:
        cut = f"✂️ Shortened to fit: {', '.join(body.shortened)}. Show all has the full text."
        blocks.append(b.context(b.plain(cut)))
    blocks += status + b.actions(buttons + show_all * bool(body.shortened)) + [_footer(gate)]
    summary = _summary(gate)
    word = "Approval needed" if gate.pending else gate.status.capitalize()
    simpler = [
        b.section(b.plain(summary, 2500)),
        *status,
        *b.actions(buttons + show_all),
        _footer(gate),
    ]
    return Content(b.escape(f"{word}: {gate.question.text}"), blocks, simpler)


def _buttons(gate: Gate, decision: Decision) -> list[Block]:
    value = {"gate": gate.id, "revision": gate.revision}
    if decision != "edit" or not gate.question.form:
        return [b.button(decision.capitalize(), decision, value, _STYLES.get(decision))]
    choices = [
        b.button(to_text(*option.values()), f"choose_{place}", value | {"option": place})
        for place, option in enumerate(one_tap_options(gate.question))
    ]
    return choices or [b.button("Answer", "edit", value, None if gate.revision else "primary")]


def moved(gate: Gate) -> Content:
    """Returns what is left in a channel that the gate has moved from."""
    words = f"Moved to <#{gate.channel}>, because another rule applies to it now."
    question = b.rich_text([b.paragraph(b.span(b.clip(gate.question.text, 300), "strike"))])
    return Content(words, [question, b.section(b.markup(f"↪️ {words}"))])


def verdict_line(gate: Gate) -> str:
    """Returns markup that says who decided the gate, how and when."""
    at = f" · {b.when(gate.decided_at)}" if gate.decided_at else ""
    by = b.mention(gate.decided_by) if gate.decided_by else ""
    match gate.status:
        case "approved":
            how = "Approved with edits" if gate.edits and gate.question.args else "Approved"
            how = "Answered" if gate.question.form else how
            return f"✅ *{how}* by {b.mentions(gate.approvals, 'and')}{at}"
        case "rejected":
            own = ", who had requested it" if gate.decided_by == gate.requested_by else ""
            return f"🚫 *Rejected* by {by}{own}{at}"
        case "responded":
            return f"💬 *Responded* by {by}, in place of the action{at}"
        case "expired":
            return f"⌛ *Expired* with no decision, which counts as a no{at}"
        case _:
            return "↩️ *Withdrawn*" + (f": the verdict of {by} was not applied" if by else "")


def _waiting(state: CardState, rule: Rule) -> list[Block]:
    gate = state.gate
    who = b.mentions(state.policy.approvers(gate.audience))
    notes, facts = [], [f"Who can decide: {who}"]
    if rule.quorum > 1:
        so_far = f", from {b.mentions(gate.approvals, 'and')}" if gate.approvals else ""
        notes += [f"👥 *{len(gate.approvals)} of {rule.quorum} approvals* so far{so_far}"]
    if gate.edited_by:
        notes += [f"✏️ Edited by {b.mention(gate.edited_by)}. Approvals before that do not count."]
    if state.too_few_approvers:
        notes += ["⚠️ *Too few approvers*: nobody may approve their own request."]
    if state.run.status == "failed":
        notes += ["⚠️ The run failed in another step. A verdict takes effect once it is retried."]
    if gate.requested_by:
        facts += [f"Requested by {b.mention(gate.requested_by)}, who can only withdraw it (Reject)"]
    if rule.expire_after:
        facts += [f"Expires {b.when(gate.created_at + rule.expire_after)}"]
    if offered(gate, rule) == ["edit", "reject"] and not gate.question.form:
        facts += ["To say yes, fill in the form under Edit"]
    if "reject" not in gate.question.decisions:
        expiry = ", and so does expiry" if rule.expire_after else ""
        facts += [_UNHEARD[state.run.runner] + expiry]
    blocks = [b.section(b.markup("\n".join(notes)))] if notes else []
    return [*blocks, b.context(b.markup("\n".join(facts)))]


def _decided(gate: Gate, run: Run) -> list[Block]:
    if gate.remark in _REMARKS:
        then = _REMARKS[gate.remark]
    elif run.runner != "hosted" and (gate.cancels_run or gate.remark == "unheard"):
        then = "The agent was sent nothing, so its thread stays paused."
    elif run.runner == "external":
        then = _caller_state(gate, run)
    elif gate.error:
        then = "⚠️ *But the action failed.* The error is in the thread."
    else:
        then = _RUN_STATES[run.status if run.turn == gate.turn else "done"]
    blocks = [b.section(b.markup(f"{verdict_line(gate)}\n{then}"))]
    if gate.note and gate.decided_by:
        blocks += [b.rich_text([b.paragraph(b.span(b.clip(gate.note, 600)), kind="quote")])]
    if run.runner == "external" and run.outcome:
        blocks += [b.section(b.plain(run.outcome, 300))]
    return blocks


def _caller_state(gate: Gate, run: Run) -> str:
    """Sayso knows only what the caller reports."""
    if run.status == "running":
        return "The caller has not reported what happened."
    if run.status == "done":
        return "⚠️ *The caller reports that it failed:*" if run.error else "The caller reports:"
    if run.status == "cancelled":
        return "The caller gets a no." if gate.declined else "The request was cancelled."
    return _RUN_STATES[run.status]


def _footer(gate: Gate) -> Block:
    parts = [gate.graph, f"thread {gate.thread_id}", gate.rule and f"rule: {gate.rule}"]
    return b.context(b.plain(" · ".join(filter(None, parts)), 400))


def _summary(gate: Gate) -> str:
    args = [f"{name}: {b.one_line(text, 200)}" for name, text in arguments(gate).items()]
    action = gate.question.action and f"Action: {gate.question.action}"
    lines = [b.clip(gate.question.text, 300), action, *args, b.clip(gate.question.rationale, 500)]
    return "\n".join(filter(None, lines))
