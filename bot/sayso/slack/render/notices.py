"""Draws the messages that are not cards: outcomes, failures, reminders and warnings.

A `Message` is a notice's stored row, and its `body` says what kind of notice it is. `card_link` is
the address of the gate's card, if that has been posted.
"""

from collections.abc import Sequence

from sayso.domain.bodies import (
    AboutGate,
    Answer,
    Bypassed,
    Escalation,
    Failure,
    GraphNotice,
    Outcome,
    Reminder,
    Swallowed,
    TicketChanged,
    ToolFailed,
    VoteNote,
)
from sayso.domain.captions import captions
from sayso.domain.durations import format_duration
from sayso.domain.ending import ending
from sayso.domain.gate import Gate
from sayso.domain.message import Message
from sayso.domain.rules import EVERYONE, REQUESTER, Policy, is_user
from sayso.domain.run import Run
from sayso.slack.render import blocks as b
from sayso.slack.render import details, markdown
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.endings import verdict_line
from sayso.slack.render.text import head, visible

REFUSALS = {
    "not_member": "You are not allowed to do this: only full members of this workspace can.",
    "unverified": "Slack could not confirm who you are, so nothing was recorded. Please try again.",
    "own_request": "You requested this, so someone else must approve it. Reject withdraws it.",
    "repeated": "You have already approved this. It needs someone else's approval too.",
    "stale": "This was edited since you opened it, so nothing was recorded. Look at it again.",
    "private": "This comes from a private chat, so only those who may decide it can open it.",
    "closed": "That failure has already been dealt with, so nothing happened.",
}
"""What a person is told when their click is refused, by the reason for the refusal."""
_ERROR_LINES = 10
_OUTCOME_LINES = 25


def failure(
    message: Message,
    body: Failure,
    run: Run,
    gate: Gate | None,
    policy: Policy,
    card_link: str | None,
    thread_ts: str | None,
) -> Content:
    """Returns the notice of a failed run, with its buttons until someone has used one."""
    retry_has_ended = body.ended and body.closed == "retried"
    if retry_has_ended:
        icon = "🔁" if run.error else "✅"
        text = "The retry has finished." if run.error else "The retry succeeded."
        heading = f"{icon} *{text}* The run had failed with:"
    else:
        text = f"The run failed: {body.error}"
        when = "after a verdict" if gate and gate.decision else "before any verdict"
        heading = f"⚠️ *The run failed* {when}."
        if not body.closed and card_link and thread_ts:
            # The reply is also shown in the channel, where Slack leaves out its buttons.
            link = b.link(_thread_url(card_link, thread_ts), "Open its thread")
            heading += f" {link} to decide what happens next."

    about = [run.graph, f"thread {run.public_id}"]
    if gate and message.parent_id:
        about.insert(0, b.one_line(gate.title, 200))
    blocks = [
        b.section(b.markup(heading)),
        *_quote(message, body.error, _ERROR_LINES),
        b.context(b.plain(" · ".join(about))),
    ]
    if gate and not gate.has_card:
        blocks += recap(run, gate, None)

    text = b.escape(text)
    if body.closed:
        blocks.append(_how_failure_was_closed(body))
    else:
        approvers = policy.approvers(run.audience, run.requested_by)
        blocks += _retry_or_give_up(body, run, b.mentions(approvers))
        text += b.mentions_to_notify(approvers)
    return Content(text, blocks, broadcast=message.channel != run.conversation)


def _thread_url(card_link: str, thread_ts: str) -> str:
    """Returns a link that opens the card's Slack thread, from `.../archives/CHANNEL/pTS`."""
    address = card_link.partition("?")[0]
    channel = address.split("/")[-2]
    return f"{address}?thread_ts={thread_ts}&cid={channel}"


def _how_failure_was_closed(body: Failure) -> Block:
    by = f" by {b.mention(body.by)}" if body.by else ""
    if body.closed == "retried":
        return b.section(b.markup(f"🔁 Retried{by}."))
    return b.section(b.markup(f"⏹️ Given up{by}: it is cancelled."))


def _retry_or_give_up(body: Failure, run: Run, who: str) -> list[Block]:
    value = {"thread": run.thread_id, "failure": body.number}
    words = f"Give up cancels the run. Who can decide: {who}"
    buttons = [b.button("Give up", "give_up", value)]
    if run.retryable:
        words = f"Retry goes on from the last finished step. {words}"
        buttons.insert(0, b.button("Retry", "retry", value, "primary"))
    return [b.section(b.markup(words)), *b.actions(buttons)]


def quoted_text(message: Message, run: Run | None, gate: Gate | None) -> str:
    """Returns all of the words of other people or programs that a notice quotes."""
    match message.body:
        case ToolFailed():
            error = gate.result.error if gate else None
            return error or ""
        case Failure(error=error):
            return error
        case VoteNote(text=text) | TicketChanged(text=text) | GraphNotice(text=text):
            return text
        case Outcome() as body:
            # Under a card, `body.error` is left out. A tool's error has its own notice under the
            # card that approved the tool, and that card may be in a private channel.
            is_under_card = message.parent_id and not isinstance(body, Answer)
            # If the agent or the caller says that the action failed, its words are the error too.
            error_repeats_text = body.action != "done" or (run and run.runner.reports_itself)
            if is_under_card or error_repeats_text:
                return body.text or ""
            return "\n\n".join(filter(None, [body.error, body.text]))
    return ""


def outcome(
    message: Message,
    body: Outcome,
    run: Run,
    gate: Gate | None,
    card_link: str | None,
    others: Sequence[Gate],
) -> Content:
    """Draws how a run ended. Away from a card, it also says what was asked and decided.

    `others` are the turn's other gates, which `recap` tells this gate apart from.
    """
    heading = how_it_ended(body, run, gate)
    said = quoted_text(message, run, gate)
    blocks = [
        b.section(b.markup(heading)),
        *_quote(message, said, _OUTCOME_LINES, draws_tables=True),
    ]
    text = b.escape(said, 700) or heading.replace("*", "")
    if message.parent_id:
        return Content(text, blocks)
    # It has no card above it: it goes to the requester, or its card's channel is closed.
    is_to_requester = is_user(message.channel)
    whose = "Your request · " if is_to_requester else ""
    about = b.context(b.plain(f"{whose}{run.graph} · thread {run.public_id}"))
    if not gate:
        return Content(text, [about, *blocks])
    asked = recap(run, gate, card_link, others, names_asker=not is_to_requester)
    return Content(f"{b.escape(gate.title, 150)} · {text}", [about, *asked, *blocks])


def how_it_ended(body: Outcome, run: Run, gate: Gate | None) -> str:
    """Returns an outcome's heading as markup: finished, failed, or why the run was cancelled."""
    by = f" by {b.mention(body.by)}" if body.by else ""
    if body.status == "failed":
        heading = "⚠️ *The run failed.* Its approvers can retry it."
    elif body.action == "not_done":
        heading = "⛔ *Finished, but its action was not carried out.*"
    elif body.status == "done" and body.error:
        heading = "⚠️ *Finished, but an approved action failed.*"
    elif body.status == "done":
        heading = "🏁 *Outcome*"
    elif body.text:
        heading = "⚠️ *The run had finished before the cancellation could stop it.*"
    elif body.cause == "stopped":
        heading = f"⏹️ *The run was stopped*{by}."
    elif body.cause == "declined":
        heading = "⏹️ *The answer was no*, so the caller must not go ahead."
    elif body.cause == "timed_out":
        heading = "⌛ *Nobody answered in time*, so the caller must not go ahead."
    elif body.cause == "changed":
        heading = "⏹️ *The question has changed*, so this verdict was not applied."
    elif body.cause == "elsewhere":
        heading = "⏹️ *Its thread was deleted* on the Agent Server."
    elif body.cause and not run.runner.runs_here:
        heading = (
            "⏹️ *The agent was sent nothing*, because it may not hear a no. Its thread stays paused."
        )
    elif body.cause == "bypassed":
        heading = "⏹️ *The run was cancelled* before its next step, because the answer was no."
    elif body.cause or (gate and gate.cancels_run):
        heading = "⏹️ *The run was cancelled*, because its graph has no way to hear a no."
    else:
        heading = f"⏹️ *The run was cancelled*{by}."
    if body.at_work:
        heading += " The step that was at work may still take effect."
    return heading


def from_graph(message: Message, body: GraphNotice) -> Content:
    """Draws a notice whose title and text a graph has written."""
    blocks = [b.section(b.plain(body.title, 600)), *_quote(message, body.text, _OUTCOME_LINES)]
    return Content(b.escape(f"{body.title} {body.text}", 700), blocks)


def swallowed(body: Swallowed, run: Run) -> Content:
    """Draws the warning that a node caught its own `interrupt()`, so that nobody was asked."""
    words = (
        "🚨 *A gate was skipped.* The graph called interrupt(), and its own `except` caught that, "
        "so it went on without asking anyone. Check what it did, and let `GraphInterrupt` pass."
    )
    where = f"In {body.node} · {run.graph} · thread {run.public_id}"
    return Content(
        words.replace("*", ""), [b.section(b.markup(words)), b.context(b.plain(where, 500))]
    )


def about_gate(
    message: Message, body: AboutGate, gate: Gate, policy: Policy, card_link: str | None
) -> Content | None:
    """Draws a reply under a card. Returns None for a reminder or escalation of a closed gate."""
    if isinstance(body, Reminder | Escalation) and not gate.pending:
        return None
    broadcast = False
    match body:
        case Reminder():
            words, broadcast = _reminder(gate, policy)
        case Escalation():
            words, broadcast = _escalation(gate, policy)
        case VoteNote():
            words = f"👍 {b.mention(body.by)} approved, with a note:"
        case TicketChanged(is_follow_up=True):
            words = "📝 *The customer has written again:*"
        case TicketChanged():
            words = "📝 *The ticket has changed* since this was asked. The agent has not seen this:"
        case ToolFailed():
            words = "⚠️ *The approved action failed.* The agent was told:"
        case Bypassed():
            broadcast = True
            words = (
                "🚨 *The graph went on without asking.* The step that asked has run again without "
                "asking, so no verdict reached it. It may have acted: check what it did."
            )
    if broadcast and card_link:
        words += f" {b.link(card_link, 'Open the card')}"
    quoted = quoted_text(message, None, gate)
    blocks = [b.section(b.markup(words)), *_quote(message, quoted, _OUTCOME_LINES)]
    return Content(
        f"{words.replace('*', '')} {b.escape(quoted)}".strip(), blocks, broadcast=broadcast
    )


def _reminder(gate: Gate, policy: Policy) -> tuple[str, bool]:
    """Returns the words, and whether the whole channel must see them."""
    rule = policy.named(gate.rule)
    approvers = policy.approvers(gate.audience)
    awaited = [approver for approver in approvers if approver not in gate.approvers]
    named = [approver for approver in awaited if approver not in (EVERYONE, *gate.requesters)]
    requester = gate.requested_by
    if requester and policy.trusts_requester(gate.audience) and requester not in gate.approvers:
        named.append(requester)
    waited = f" after {format_duration(rule.remind_after)}" if rule.remind_after else ""
    words = f"⏰ Reminder: this is still waiting{waited}."
    if named:
        words += f" {b.mentions(named, most=50)}, please take a look."
    return words, EVERYONE in awaited


def _escalation(gate: Gate, policy: Policy) -> tuple[str, bool]:
    """Returns the words, and whether the whole channel must see them."""
    added = []
    for approver in policy.named(gate.rule).escalate_to:
        if approver != REQUESTER:
            added.append(approver)
        elif gate.requested_by:
            added.append(gate.requested_by)
    who = b.mentions(added, "and", most=50)
    return f"📣 Escalated to {who}, who can now decide this too.", EVERYONE in added


def _quote(message: Message, text: str, lines: int, *, draws_tables: bool = False) -> list[Block]:
    """Returns the first lines of someone else's text, with Show all if there are more."""
    whole = visible(text).strip("\n")
    if not whole.strip():
        return []
    shown = head(whole, lines)
    buttons = [] if shown == whole else [b.show_all(message=message.id)]
    quoted = markdown.with_tables_only(shown) if draws_tables else [b.section(b.plain(shown))]
    return [*quoted, *b.actions(buttons)]


def with_recap(notice: Content, run: Run, gate: Gate) -> Content:
    """Puts a `recap` above a notice whose gate has no card, as when a rule decided it."""
    about = b.context(b.plain(f"{run.graph} · thread {run.public_id}"))
    text = f"{b.escape(gate.title, 150)} · {notice.text}"
    return Content(text, [about, *recap(run, gate, None), *notice.blocks])


def recap(
    run: Run,
    gate: Gate,
    card_link: str | None,
    others: Sequence[Gate] = (),
    *,
    names_asker: bool = True,
) -> list[Block]:
    """Returns what was asked, its verdict and its note, for someone who cannot see the card.

    Of the gate's values, it picks those that differ from the values of `others`, the turn's other
    gates. It shows nothing of those gates.
    """
    if gate.has_card:
        values = captions([gate, *others])[gate.id].values
    elif gate.action_values:
        values, _ = details.summary(gate, lines=3)
    else:
        values = ""
    blocks = [b.section(b.plain(gate.title, 300))]
    if values:
        blocks += [b.rich_text([b.paragraph(b.span(values))])]
    if names_asker and gate.requested_by:
        blocks += [b.context(b.markup(f"Asked by {b.mention(gate.requested_by)}"))]
    blocks += [verdict(run, gate, card_link)]
    note = details.quotes(gate, run).get("Note")
    if note:
        blocks += [b.rich_text([b.paragraph(b.span(head(visible(note), lines=15)), kind="quote")])]
    return blocks


def verdict(run: Run, gate: Gate, card_link: str | None) -> Block:
    link = f" · {b.link(card_link, 'Open the card')}" if card_link else ""
    return b.context(b.markup(verdict_line(gate, ending(gate, run)) + link))
