"""Draws a gate's card: while it waits, once it is decided, and after it has moved.

A waiting card must fit a phone, so its details may be cut. If its action is cut, no button on it
says yes in one click. An allowance is what Allow for this run gives: a person's yes to the later
calls of the same action.
"""

import re
from dataclasses import dataclass, replace

from sayso.domain.durations import format_duration
from sayso.domain.edits import one_tap_options
from sayso.domain.ending import ending
from sayso.domain.gate import Gate
from sayso.domain.identifiers import public_id
from sayso.domain.question import Decision
from sayso.domain.rules import EVERYONE, Policy, Rule
from sayso.domain.run import Run
from sayso.domain.transitions import may_allow_for_run, offered
from sayso.domain.values import JsonObject, to_text
from sayso.slack.render import blocks as b
from sayso.slack.render import details, endings
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.choices import without_buttons
from sayso.slack.render.text import head, height, visible

MOST_LINES = 40
"""The greatest height of a waiting card, in a phone's lines."""
_FRAME_LINES = 8  # the sender's name, the buttons, and the line on what was shortened
_QUOTE_LINES = 3
"""The most lines that a decided card shows of a note or an outcome."""
_WHAT_ALLOW_DOES = "*Allow for this run* also approves its later calls, with any arguments"


@dataclass(frozen=True)
class CardState:
    """Holds all that a card is rendered from."""

    gate: Gate
    run: Run
    policy: Policy
    one_of_several: bool = False
    """Whether its run had other gates open when it was asked."""
    too_few_approvers: bool = False
    refused: tuple[str, ...] = ()
    """Those whom its rule escalates to, but whose clicks would be refused."""
    is_private: bool = False
    """Whether the words of a private chat have been taken out of `gate`."""
    hides_action: bool = False
    """Whether that took out a part of the action too, so that the card must offer no yes."""


def card(state: CardState) -> Content:
    if state.gate.pending:
        return _pending(state)
    return _decided(state.gate, state.run, is_private=state.is_private)


def moved(gate: Gate) -> Content:
    """Returns what is left in a channel that the gate has moved from."""
    words = f"Moved to {b.place(gate.channel)}, because another rule applies to it now."
    question = b.rich_text([b.paragraph(b.span(b.one_line(gate.title, 80), "strike"))])
    return Content(words, [question, b.section(b.markup(f"↪️ {words}"))])


def _pending(state: CardState) -> Content:
    """Draws a waiting card. Its details get the room that the lines about its state leave."""
    gate = state.gate
    rule = state.policy.named(gate.rule)
    prominent = _prominent_lines(state, rule)
    small = _small_lines(state, rule)
    approvers = state.policy.approvers(gate.audience, gate.requested_by)
    who = f"Who can decide: {b.mentions(approvers, most=6)}"
    if any(approver != EVERYONE for approver in approvers):
        prominent.append(who)  # Slack may not notify of a mention in a context block
    else:
        small.append(who)
    on_allowing = [_WHAT_ALLOW_DOES] if _offers_allowance(state, rule) else []

    room = _room_beside([*prominent, *small, *on_allowing, _footer_text(gate)])
    shown = details.details(without_buttons(gate), room)
    if state.hides_action:
        shown = replace(shown, shows_action=False)
    if shown.shows_action:
        small += on_allowing
        if shown.shortened:
            small.insert(0, f"✂️ Shortened to fit: {', '.join(shown.shortened)}")
    else:
        prominent.insert(0, "✂️ *This is not all of it.* Open it in full to say yes.")

    bottom = []
    if prominent:
        bottom.append(b.section(b.markup("\n".join(prominent))))
    if small:
        bottom.append(b.context(b.markup("\n".join(small))))
    bottom += _button_rows(state, rule, shown)
    bottom.append(_footer(gate))
    text = b.escape(f"Approval needed: {gate.title}") + b.mentions_to_notify(approvers)
    simpler = [b.section(b.plain(shown.plain)), *bottom]
    return Content(text, shown.blocks + bottom, simpler)


def _room_beside(markup_lines: list[str]) -> int:
    """Returns how many lines a card has left for the gate's details."""
    # A mention or a date is drawn shorter than its markup.
    as_drawn = re.sub("<.*?>", "@somebody", "\n".join(markup_lines))
    return MOST_LINES - _FRAME_LINES - height(as_drawn)


def _button_rows(state: CardState, rule: Rule, shown: details.Details) -> list[Block]:
    """Returns the buttons. If they need several rows, the verdicts have the first to themselves."""
    gate = state.gate
    decisions = offered(gate, rule)
    verdicts = []
    for decision in decisions:
        verdicts += _decision_buttons(gate, decision, shown.shows_action)
    others = []
    if state.one_of_several:
        others += [b.button("Review all", "review_all", {"thread": gate.thread_id})]
    if shown.shows_action and _offers_allowance(state, rule):
        others += [_allow_button(gate, state.run, rule)]
    others += _revoke_buttons(gate, state.run)
    if "approve" in decisions and shown.shows_action:
        others += [b.button("Approve with note", "open_approve", _button_value(gate))]
    if shown.shortened or state.is_private:
        others += [b.show_all(gate=gate.id)]
    needs_several_rows = len(verdicts + others) > b.BUTTONS_A_ROW
    if needs_several_rows and len(verdicts) < b.BUTTONS_A_ROW:
        return b.actions(verdicts) + b.actions(others)
    return b.actions(verdicts + others)


def _offers_allowance(state: CardState, rule: Rule) -> bool:
    """Returns whether the card may have the button Allow for this run."""
    # An HTTP caller ties its approvals together by naming a run, which is their `group`. Without
    # one, Sayso cannot know which later gates are from the same caller.
    has_later_gates = bool(state.run.group) or not state.run.runner.reports_itself
    return has_later_gates and may_allow_for_run(state.gate, rule)


def _allow_button(gate: Gate, run: Run, rule: Rule) -> Block:
    action = b.one_line(gate.question.action or "", 50)
    effect = "Nobody is asked about them first."
    if rule.quorum > 1:
        effect = f"It counts as one of the {rule.quorum} approvals that each needs."
    lasts = run.runner.allowance_lasts
    limit = f", and it lasts {format_duration(lasts)} at most" if lasts else ""
    text = (
        f"This approves this call and, in your name, later calls of {action} in this run, "
        f"with any arguments. {effect} Revoke ends that{limit}."
    )
    button = b.button("Allow for this run", "allow", _button_value(gate) | {"whole": True})
    return b.confirmed(button, "Allow with any arguments?", text, "Allow")


def _decision_buttons(gate: Gate, decision: Decision, shows_action: bool) -> list[Block]:
    """Returns the buttons for one decision. A yes takes one click only if the action is shown."""
    about = _button_value(gate)
    if decision == "approve" and shows_action:
        # "whole" tells the listener that this card showed the whole action.
        return [b.button("Approve", "approve", about | {"whole": True}, "primary")]
    if decision == "approve":
        return [b.button("Review in full", "open_approve", about, "primary")]
    if decision == "edit" and gate.question.form:
        return _answer_buttons(gate, shows_action)
    style = "danger" if decision == "reject" else None
    return [b.button(decision.capitalize(), decision, about, style)]


def _answer_buttons(gate: Gate, shows_action: bool) -> list[Block]:
    """Returns a button for each option of a question, or else one that opens its form."""
    about = _button_value(gate)
    options = one_tap_options(gate.question) if shows_action else []
    if not options:
        style = None if gate.edit.revision else "primary"
        return [b.button("Answer", "edit", about, style)]
    buttons = []
    for index, option in enumerate(options):
        (answer,) = option.values()  # such a question has only one field
        buttons.append(b.button(to_text(answer), f"choose_{index}", about | {"option": index}))
    return buttons


def _button_value(gate: Gate) -> JsonObject:
    """Returns a button's value. With the revision, a click made before an edit can be refused."""
    return {"gate": gate.id, "revision": gate.edit.revision}


def _revoke_buttons(gate: Gate, run: Run) -> list[Block]:
    """Returns Revoke if the gate has an allowance that could still cover later gates."""
    goes_on = run.group or (run.turn == gate.turn and not run.ended)
    if gate.allowed_by and goes_on:
        return [b.button("Revoke", "revoke", {"gate": gate.id})]
    return []


def _allowance_lines(gate: Gate) -> list[str]:
    if gate.by_allowance and not gate.allowed_by:
        return ["🔓 Its action was allowed for this run, which has since been revoked."]
    if not gate.allowed_by:
        return []
    who = b.mentions(gate.allowed_by, "and", most=4)
    if gate.status == "approved" and all(vote.source == "allowance" for vote in gate.votes):
        return [f"🔓 Not asked, because its action was allowed for this run by {who}."]
    return [f"🔓 {who} allowed this action for this run, with any arguments."]


def _prominent_lines(state: CardState, rule: Rule) -> list[str]:
    """Returns the markup, in full size, on the votes so far and on anything to beware of."""
    gate = state.gate
    lines = _allowance_lines(gate)
    if rule.quorum > 1:
        so_far = f", from {b.mentions(gate.approvers, 'and', most=4)}" if gate.approvers else ""
        lines += [f"👥 *{len(gate.approvers)} of {rule.quorum} approvals* so far{so_far}"]
    if gate.edit.by:
        lines += [f"✏️ Edited by {b.mention(gate.edit.by)}. Approvals before that do not count."]
    if state.too_few_approvers:
        if gate.requesters and not state.policy.trusts_requester(gate.audience):
            why = "Nobody may approve their own request."
        else:
            why = "Only full members count."
        lines += [f"⚠️ *Too few approvers*: it needs {rule.quorum}, which cannot be met. {why}"]
    if state.refused:
        who = b.mentions(state.refused, "and", most=3)
        lines += [f"⚠️ It escalates to {who}, who will be refused: only full members can decide."]
    why_asked = b.escape(gate.routing.doubt or gate.routing.referral, 400)
    if why_asked:
        label = "🎲 *Spot check.*" if gate.routing.spot_check else "✋ *A person must decide.*"
        lines += [f"{label} {why_asked}"]
    if gate.question.guess:
        lines += [f"⚠️ *The yes is a guess.* {b.escape(gate.question.guess, 300)}"]
    if state.run.status == "failed":
        lines += ["⚠️ The run failed in another step. A verdict takes effect once it is retried."]
    return lines


def _small_lines(state: CardState, rule: Rule) -> list[str]:
    """Returns the small print: who asked, when the gate expires, and what the buttons do."""
    gate = state.gate
    lines = []
    if state.is_private:
        lines += ["🔒 Asked in private. Those who can decide may read the request under Show all"]
    if not state.policy.trusts_requester(gate.audience):
        if gate.requested_by:
            who = b.mention(gate.requested_by)
            lines += [f"Requested by {who}, who can only withdraw it (Reject)"]
        others = gate.origin.earlier_requesters
        if others:
            lines += [f"Also asked by {b.mentions(others, 'and', most=1)}, who cannot approve it"]
    deadlines = []
    if gate.origin.deadline:
        deadlines.append(gate.origin.deadline)
    if rule.expire_after:
        deadlines.append(gate.created_at + rule.expire_after)
    if deadlines:
        lines += [f"Expires {b.when(min(deadlines))}"]
    if offered(gate, rule) == ["edit", "reject"] and not gate.question.form:
        lines += ["To say yes, fill in the form under Edit"]
    if "reject" not in gate.question.decisions:
        expiry = ", and so does expiry" if rule.expire_after else ""
        lines += [state.run.runner.undeliverable_no + expiry]
    return lines


def _decided(gate: Gate, run: Run, *, is_private: bool) -> Content:
    """Draws a closed gate in a few lines, with Show all if they leave anything out."""
    ended = ending(gate, run)
    if gate.status == "approved":
        gate = without_buttons(gate)
    lines = [endings.verdict_line(gate, ended), *_allowance_lines(gate), endings.ending_line(ended)]
    status = b.section(b.markup("\n".join(lines)))
    title = head(visible(gate.title), lines=2)
    action, is_action_whole = details.summary(gate, lines=4 if gate.edit.values else 2)
    quotes = [visible(text) for text in details.quotes(gate, run).values()]
    shows_everything = (
        is_action_whole
        and title == visible(gate.title)
        and all(height(quote) <= _QUOTE_LINES for quote in quotes)
        and not details.has_background(gate)
    )
    buttons = _revoke_buttons(gate, run)
    if is_private or not shows_everything:
        buttons.append(b.show_all(gate=gate.id))
    bottom = [*b.actions(buttons), _footer(gate)]

    heading = [b.paragraph(b.span(title, "bold"))]
    if action:
        heading.append(b.paragraph(b.span(action)))
    blocks = [b.rich_text(heading), status]
    if quotes:
        quoted = [b.paragraph(b.span(head(quote, _QUOTE_LINES)), kind="quote") for quote in quotes]
        blocks.append(b.rich_text(quoted))
    simpler = [b.section(b.plain(f"{title}\n{action}")), status, *bottom]

    label = gate.status.capitalize()
    if gate.status == "approved" and ended.state in ("failed", "unknown", "not_done"):
        label = "Approved, but not completed"
    return Content(b.escape(f"{label}: {gate.title}"), blocks + bottom, simpler)


def _footer_text(gate: Gate) -> str:
    """Returns the footer's text, which names the graph, the run's thread id and the rule."""
    parts = [gate.graph, f"thread {gate.public_id}"]
    if gate.origin.group:
        parts.append(f"run {public_id(gate.origin.group)}")
    if gate.rule:
        parts.append(f"rule: {gate.rule}")
    return b.clip(" · ".join(filter(None, parts)), 240)


def _footer(gate: Gate) -> Block:
    return b.context(b.plain(_footer_text(gate)))
