"""A gate's card, in each of its states."""

import re
from dataclasses import dataclass

from sayso.domain.edits import one_tap_options
from sayso.domain.gate import Gate
from sayso.domain.question import Decision
from sayso.domain.rules import EVERYONE, Policy, Rule
from sayso.domain.run import Run
from sayso.domain.transitions import may_allow_for_run, offered
from sayso.domain.values import to_text
from sayso.slack.render import blocks as b
from sayso.slack.render import details, endings
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.text import head, height, visible

MOST_LINES = 40
_FRAME_LINES = 8  # the sender's name, the buttons, and the line on what was shortened
_UNHEARD = {
    "hosted": "Reject cancels the run",
    "remote": "Reject sends the agent nothing and leaves its thread paused",
    "external": "Reject sends the agent nothing and leaves it paused",
}


@dataclass(frozen=True)
class CardState:
    """This holds all that a card is rendered from."""

    gate: Gate
    run: Run
    policy: Policy
    one_of_several: bool = False
    """Whether its run had other gates open when it was asked."""
    too_few_approvers: bool = False
    refused: tuple[str, ...] = ()
    """Those whom its rule escalates to, but whose clicks would be refused."""


def card(state: CardState) -> Content:
    return _pending(state) if state.gate.pending else _decided(state.gate, state.run)


def moved(gate: Gate) -> Content:
    """Returns what is left in a channel that the gate has moved from."""
    words = f"Moved to {b.place(gate.channel)}, because another rule applies to it now."
    question = b.rich_text([b.paragraph(b.span(b.one_line(gate.title, 80), "strike"))])
    return Content(words, [question, b.section(b.markup(f"↪️ {words}"))])


def _pending(state: CardState) -> Content:
    gate = state.gate
    rule = state.policy.named(gate.rule)
    notes, facts = _notes(state, rule), _facts(state, rule)
    approvers = state.policy.approvers(gate.audience, gate.requested_by)
    named = [each for each in approvers if each != EVERYONE]
    # Slack may not notify of a mention in a context block.
    (notes if named else facts).append(f"Who can decide: {b.mentions(approvers, most=6)}")
    # A mention or a date is drawn shorter than its markup.
    status_lines = height(re.sub("<.*?>", "@somebody", "\n".join([*notes, *facts, _origin(gate)])))
    shown = details.details(gate, MOST_LINES - _FRAME_LINES - status_lines)
    if not shown.shows_action:
        notes.insert(0, "✂️ *This is not all of it.* Open it in full to say yes.")
    elif shown.shortened:
        facts.insert(0, f"✂️ Shortened to fit: {', '.join(shown.shortened)}")
    status = [b.section(b.markup("\n".join(notes)))] * bool(notes)
    status += [b.context(b.markup("\n".join(facts)))] * bool(facts)
    decisions = offered(gate, rule)
    buttons = [each for one in decisions for each in _buttons(gate, one, shown.shows_action)]
    if state.one_of_several:
        buttons += [b.button("Review all", "review_all", {"thread": gate.thread_id})]
    if shown.shows_action and may_allow_for_run(gate, rule) and state.run.runner != "external":
        buttons += [b.button("Allow for this run", "allow", _about(gate) | {"whole": True})]
    buttons += _revoke(gate, state.run)
    if "approve" in decisions and shown.shows_action:
        buttons += [b.button("Approve with note", "open_approve", _about(gate))]
    ending = [*status, *b.actions(buttons + _show_all(gate) * bool(shown.shortened)), _footer(gate)]
    simpler = [b.section(b.plain(shown.plain)), *ending]
    call = f" ({b.mentions(named, most=50)})" if named else ""
    return Content(
        b.escape(f"Approval needed: {gate.title}") + call, shown.blocks + ending, simpler
    )


def _buttons(gate: Gate, decision: Decision, shows_action: bool) -> list[Block]:
    about = _about(gate)
    if decision == "approve" and shows_action:
        return [b.button("Approve", "approve", about | {"whole": True}, "primary")]
    if decision == "approve":
        return [b.button("Review in full", "open_approve", about, "primary")]
    if decision != "edit" or not gate.question.form:
        return [
            b.button(decision.capitalize(), decision, about, {"reject": "danger"}.get(decision))
        ]
    choices = [
        b.button(to_text(*option.values()), f"choose_{place}", about | {"option": place})
        for place, option in enumerate(one_tap_options(gate.question) if shows_action else [])
    ]
    return choices or [b.button("Answer", "edit", about, None if gate.revision else "primary")]


def _about(gate: Gate) -> dict[str, object]:
    return {"gate": gate.id, "revision": gate.revision}


def _show_all(gate: Gate) -> list[Block]:
    return [b.button("Show all", "show_all", {"gate": gate.id, "page": 0})]


def _revoke(gate: Gate, run: Run) -> list[Block]:
    in_force = bool(gate.allowed_by) and run.turn == gate.turn and not run.ended
    return [b.button("Revoke", "revoke", {"gate": gate.id})] * in_force


def _allowance(gate: Gate) -> list[str]:
    who = b.mentions(gate.allowed_by, "and", 4)
    if gate.by_allowance:
        since = f" by {who}" if gate.allowed_by else ", which has since been revoked"
        return [f"🔓 Not asked, because its action was allowed for this run{since}."]
    return [f"🔓 {who} allowed this action for this run, so later ones are not asked."] * bool(
        gate.allowed_by
    )


def _notes(state: CardState, rule: Rule) -> list[str]:
    gate, notes = state.gate, _allowance(state.gate)
    if rule.quorum > 1:
        so_far = f", from {b.mentions(gate.approvals, 'and', 4)}" if gate.approvals else ""
        notes += [f"👥 *{len(gate.approvals)} of {rule.quorum} approvals* so far{so_far}"]
    if gate.edited_by:
        notes += [f"✏️ Edited by {b.mention(gate.edited_by)}. Approvals before that do not count."]
    if state.too_few_approvers:
        own = gate.requested_by and not state.policy.trusts_requester(gate.audience)
        why = "Nobody may approve their own request." if own else "Only full members count."
        notes += [f"⚠️ *Too few approvers*: it needs {rule.quorum}, which cannot be met. {why}"]
    if state.refused:
        who = b.mentions(state.refused, "and", 3)
        notes += [f"⚠️ It escalates to {who}, who will be refused: only full members can decide."]
    if state.run.status == "failed":
        notes += ["⚠️ The run failed in another step. A verdict takes effect once it is retried."]
    return notes


def _facts(state: CardState, rule: Rule) -> list[str]:
    gate = state.gate
    facts = []
    if gate.requested_by and not state.policy.trusts_requester(gate.audience):
        facts += [f"Requested by {b.mention(gate.requested_by)}, who can only withdraw it (Reject)"]
    if rule.expire_after:
        facts += [f"Expires {b.when(gate.created_at + rule.expire_after)}"]
    if offered(gate, rule) == ["edit", "reject"] and not gate.question.form:
        facts += ["To say yes, fill in the form under Edit"]
    if "reject" not in gate.question.decisions:
        expiry = ", and so does expiry" if rule.expire_after else ""
        facts += [_UNHEARD[state.run.runner] + expiry]
    return facts


def _decided(gate: Gate, run: Run) -> Content:
    icon, then = endings.ending(gate, run)
    status = b.section(
        b.markup("\n".join([endings.verdict_line(gate, icon), *_allowance(gate), then]))
    )
    title, (action, is_whole) = head(visible(gate.title), 2), details.summary(gate, 2)
    said = [run.runner == "external" and run.outcome, gate.decided_by and gate.note]
    quotes = [visible(each) for each in said if each]
    heading = [b.paragraph(b.span(title, "bold")), *[b.paragraph(b.span(action))] * bool(action)]
    quoted = [b.paragraph(b.span(head(each, 3)), kind="quote") for each in quotes]

    rest = [*details.why_rows(gate), *details.alternative_rows(gate)]
    is_whole &= title == visible(gate.title) and all(height(each) <= 3 for each in quotes)
    is_whole &= not rest and not next(details.evidence_rows(gate), None)
    ending = [*b.actions(_revoke(gate, run) + _show_all(gate) * (not is_whole)), _footer(gate)]
    blocks = [b.rich_text(heading), status, *[b.rich_text(quoted)] * bool(quoted), *ending]
    simpler = [b.section(b.plain(f"{title}\n{action}")), status, *ending]
    word = gate.status.capitalize()
    if gate.status == "approved" and icon in (endings.IN_DOUBT, endings.NOT_DONE):
        word = "Approved, but not completed"
    return Content(b.escape(f"{word}: {gate.title}"), blocks, simpler)


def _origin(gate: Gate) -> str:
    parts = [gate.graph, f"thread {gate.thread_id}", gate.rule and f"rule: {gate.rule}"]
    return b.clip(" · ".join(filter(None, parts)), 240)


def _footer(gate: Gate) -> Block:
    return b.context(b.plain(_origin(gate)))
