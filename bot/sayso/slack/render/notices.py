"""What is said in a card's thread, to a requester, and when a run fails."""

from dataclasses import replace
from itertools import islice

from sayso.domain.durations import format_duration
from sayso.domain.gate import Gate
from sayso.domain.message import Message
from sayso.domain.rules import EVERYONE, Policy
from sayso.domain.run import Run
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.cards import verdict_line

REFUSALS = {
    "not_member": "You are not allowed to do this: only full members of this workspace can.",
    "unverified": "Slack could not confirm who you are, so nothing was recorded. Please try again.",
    "own_request": "You requested this, so someone else must approve it. Reject withdraws it.",
    "repeated": "You have already approved this. It needs someone else's approval too.",
    "stale": "This was edited since you opened it, so nothing was recorded. Look at it again.",
    "closed": "That failure has already been dealt with, so nothing happened.",
}
_MAX_PIECES = 3


def failure(message: Message, run: Run, gate: Gate | None, policy: Policy) -> Content:
    body = message.body
    went = "after a verdict" if gate and gate.decision else "before any verdict"
    # It shows in the channel too, away from its card.
    about = [b.one_line(gate.question.text, 200)] if gate and message.parent_id else []
    blocks = [
        b.section(b.markup(f"⚠️ *The run failed* {went}.")),
        b.section(b.plain(body["error"])),
        b.context(b.plain(" · ".join([*about, run.graph, f"thread {run.thread_id}"]))),
    ]
    if closed := body.get("closed"):
        by = f" by {b.mention(body['by'])}" if body["by"] else ""
        words = f"🔁 Retried{by}." if closed == "retried" else f"⏹️ Given up{by}: it is cancelled."
        blocks += [b.section(b.markup(words))]
    else:
        value = {"thread": run.thread_id, "failure": body["number"]}
        retry = [b.button("Retry", "retry", value, "primary")] * run.retryable
        hint = "Retry goes on from the last finished step. " * run.retryable
        who = b.mentions(policy.approvers(run.audience))
        blocks += [b.context(b.markup(f"{hint}Who can decide: {who}"))]
        blocks += b.actions([*retry, b.button("Give up", "give_up", value)])
    return Content(b.escape(f"The run failed: {body['error']}"), blocks, broadcast=True)


def outcome(message: Message, run: Run, gate: Gate | None) -> Content:
    body = message.body
    by = f" by {b.mention(body['by'])}" if body.get("by") else ""
    if body["status"] == "failed":
        heading = "⚠️ *The run failed.* Its approvers can retry it."
    elif body["status"] == "done":
        heading = (
            "⚠️ *Finished, but an approved action failed.*" if body["error"] else "🏁 *Outcome*"
        )
    elif body["text"]:
        heading = "⚠️ *The run had finished before the cancellation could stop it.*"
    elif body.get("cause") == "declined":
        heading = "⏹️ *The answer was no*, so the caller must not go ahead."
    elif body.get("cause") == "elsewhere":
        heading = "⏹️ *Its thread was deleted* on the Agent Server."
    elif body.get("cause") and run.runner != "hosted":
        heading = (
            "⏹️ *The agent was sent nothing*, because it may not hear a no. Its thread stays paused."
        )
    elif body.get("cause") == "bypassed":
        heading = "⏹️ *The run was cancelled* before its next step, because the answer was no."
    elif body.get("cause") or (gate and gate.cancels_run):
        heading = "⏹️ *The run was cancelled*, because its graph has no way to hear a no."
    else:
        heading = f"⏹️ *The run was cancelled*{by}."
    if body.get("at_work"):
        heading += " The step that was at work may still take effect."
    # A tool's error is in the thread of its own card, which may be in a private channel.
    said = "\n\n".join(
        filter(
            None,
            [
                None if message.parent_id or run.runner == "external" else body["error"],
                body["text"],
            ],
        )
    )
    blocks = [b.section(b.markup(heading)), *_words(said)]
    if not message.parent_id:  # a direct message, with no card above it
        blocks = [*_recap(run, gate), *blocks]
    return Content(b.escape(said, 700) or heading.replace("*", ""), blocks)


def swallowed(message: Message, run: Run) -> Content:
    words = (
        "🚨 *A gate was skipped.* The graph called interrupt(), and its own `except` caught that, "
        "so it went on without asking anyone. Check what it did, and let `GraphInterrupt` pass."
    )
    where = f"In {message.body['node']} · {run.graph} · thread {run.thread_id}"
    notice = _notice(words)
    return replace(notice, blocks=[*notice.blocks, b.context(b.plain(where, 500))])


def about_gate(message: Message, gate: Gate, policy: Policy) -> Content | None:
    """Returns None for a reminder or an escalation that is no longer needed."""
    rule = policy.named(gate.rule)
    if message.kind in ("reminded", "escalated") and not gate.pending:
        return None
    match message.kind:
        case "reminded":
            left = [each for each in policy.approvers(gate.audience) if each not in gate.approvals]
            named = [each for each in left if each not in (EVERYONE, gate.requested_by)]
            waited = f" after {format_duration(rule.remind_after)}" if rule.remind_after else ""
            words = f"⏰ Reminder: this is still waiting{waited}."
            words += f" {b.mentions(named, most=50)}, please take a look." if named else ""
            return _notice(words, broadcast=EVERYONE in left)
        case "escalated":
            who = b.mentions(rule.escalate_to, "and", most=50)
            words = f"📣 Escalated to {who}, who can now decide this too."
            return _notice(words, broadcast=EVERYONE in rule.escalate_to)
        case "ticket_changed":
            words = "📝 *The ticket has changed* since this was asked. The agent has not seen this:"
            return _notice(words, message.body["text"] or " ")
        case "tool_failed":
            return _notice("⚠️ *The approved action failed.* The agent was told:", gate.error or "")
        case _:
            words = (
                "🚨 *The graph went on without asking.* The step that asked has run again without "
                "asking, so no verdict reached it. It may have acted: check what it did."
            )
            return _notice(words, broadcast=True)


def _notice(words: str, quoted: str = "", *, broadcast: bool = False) -> Content:
    text = f"{words.replace('*', '')} {b.escape(quoted)}".strip()
    return Content(text, [b.section(b.markup(words)), *_words(quoted)], broadcast=broadcast)


def _words(text: str) -> list[Block]:
    parts = list(islice(b.pieces(text), _MAX_PIECES + 1))
    blocks = [b.section(b.plain(part)) for part in parts[:_MAX_PIECES]]
    if len(parts) > _MAX_PIECES:
        blocks += [b.context(b.plain(f"✂️ Shortened to fit, from {len(text):,} characters."))]
    return blocks


def _recap(run: Run, gate: Gate | None) -> list[Block]:
    about = b.context(b.plain(f"Your request · {run.graph} · thread {run.thread_id}"))
    if not gate:
        return [about]
    return [
        about,
        b.section(b.plain(gate.question.text, 300)),
        b.context(b.markup(verdict_line(gate))),
    ]
