"""Draws the slash command's help, its figures and a run's timeline."""

import difflib
from collections.abc import Sequence
from datetime import timedelta

from sayso.domain.durations import count, format_duration
from sayso.domain.run import Run
from sayso.domain.values import to_text
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Content
from sayso.store.audit_trail import Entry
from sayso.store.statistics import KindStatistics

TIMELINE_LENGTH = 20
"""How many of a run's latest events are shown."""
_MOST_KINDS = 15
"""How many kinds of gate `stats` shows. A kind is one action of one graph."""
# The words for the audit trail's events. An event that is not here is shown by its own name.
_EVENTS = {
    "seconded": "approved, with more approvals needed",
    "refused": "click refused",
    "allowed": "allowed for this run",
    "revoked": "no longer allowed for this run",
    "reopened": "asked again, because its allowance was revoked",
    "claimed": "its caller took the yes",
    "rerouted": "moved to another rule",
    "bypassed": "went on without asking",
    "swallowed": "skipped a gate",
    "queued": "ready to go on",
    "referred": "left to people",
    "rule_paused": "its rule was paused",
    "tool_failed": "the action failed",
}
# The words for an event's `cause`, such as why a click or a chat message was refused.
_CAUSES = {
    "closed": "It was already decided.",
    "not_member": "They are not a full member of this workspace.",
    "not_approver": "They are not one of its approvers.",
    "unverified": "Slack could not confirm who they were.",
    "own_request": "It was their own request.",
    "repeated": "They had already approved it.",
    "stale": "It had been edited since they saw it.",
    "cancelled": "The run was cancelled.",
    "changed": "The question had changed.",
    "unstable": "The question had changed again.",
    "timed_out": "Nobody answered in time.",
    "unaccepted": "The graph did not accept the answer.",
    "bypassed": "The step ran again without asking.",
    "unheard": "The graph has no way to hear a no.",
    "elsewhere": "It was answered or deleted elsewhere.",
    "followed_up": "The customer had written again.",
    "under_card": "It was written under a card.",
    "shared_channel": "Its channel is shared with another organisation.",
    "empty": "It had no text.",
    "queued": "The run was still at work.",
    "running": "The run was still at work.",
    "waiting": "The run was waiting for a decision.",
    "failed": "The run had failed.",
}


def words(text: str) -> Content:
    """Returns a message of our own markup."""
    return Content(text, [b.section(b.markup(text))])


def help_text(command: str, typed: str = "") -> Content:
    """Returns the list of subcommands, after a line on what was wrong with the `typed` one."""
    meanings = {
        "pending": "what is waiting for you, oldest first",
        "status THREAD_ID": "one run's timeline",
        "stats": "how each kind of gate is decided, and how fast",
        "new": "submit a ticket in your own name",
        "help": "this list",
    }
    lines = [f"`{command} {usage}`  {meaning}" for usage, meaning in meanings.items()]
    listed = words("\n".join(lines))
    if typed.lower() in ("", "help"):
        return listed
    if typed.lower() == "status":
        cause = "Add a thread id after status."
    else:
        names = [usage.split()[0] for usage in meanings]
        similar = difflib.get_close_matches(typed.lower()[:40], names, n=1)
        hint = f" Did you mean {similar[0]}?" if similar else ""
        cause = f'There is no "{b.one_line(typed, 40)}".{hint}'
    return Content(b.escape(cause), [b.section(b.plain(cause)), *listed.blocks])


def stats(kinds: Sequence[KindStatistics]) -> Content:
    if not kinds:
        return words("No gate has been decided yet.")
    blocks = [b.header("Gates by kind")]
    for kind in kinds[:_MOST_KINDS]:
        lines = _by_people(kind)
        if kind.by_rules:
            counts = ", ".join(f"{number:,} {verdict}" for verdict, number in kind.by_rules.items())
            lines += [f"By rules: {counts}"]
        if kind.by_allowance:
            lines += [f"By allowances: {kind.by_allowance:,} approved"]
        if kind.rubber_stamped:
            lines += [
                "⚠️ Approved over 99% of the time: it is rubber-stamped, or need not be a gate.",
                "`sayso rules suggest` prints any rules that these verdicts support.",
            ]
        name = b.span(b.one_line(f"{kind.graph} · {kind.action or 'no action'}", 150), "bold")
        blocks += [b.rich_text([b.paragraph(name), b.paragraph(b.span("\n".join(lines)))])]
    if len(kinds) > _MOST_KINDS:
        blocks += [
            b.context(b.markup(f"`sayso stats` has {len(kinds) - _MOST_KINDS} rarer kinds too."))
        ]
    return Content("Gates by kind", blocks)


def _by_people(kind: KindStatistics) -> list[str]:
    """Returns lines on how people decided a kind of gate, and how long they took."""
    if not kind.count:
        return []
    shares = [f"{share} {name}" for name, share in kind.percentages.items() if share != "0%"]
    median = format_duration(timedelta(seconds=kind.median_wait))
    p90 = format_duration(timedelta(seconds=kind.p90_wait))
    return [
        f"{count(kind.count, 'verdict')}: {', '.join(shares)}",
        f"Wait: median {median}, 90th percentile {p90}",
    ]


def timeline(run: Run, entries: Sequence[Entry]) -> Content:
    title = f"{b.clip(run.public_id, 100)} is {run.status}"
    blocks = [b.header(title)]
    if len(entries) > TIMELINE_LENGTH:
        earlier = count(len(entries) - TIMELINE_LENGTH, "earlier event")
        blocks += [b.context(b.markup(f"`sayso audit` has {earlier}."))]
    for entry in entries[-TIMELINE_LENGTH:]:
        event = _EVENTS.get(entry.event, entry.event.replace("_", " "))
        who = f" · {b.mention(entry.actor)}" if entry.actor else ""
        elements = [b.markup(f"{b.when(entry.at)} · *{event}*{who}")]
        said = _what_was_said(entry)
        if said:
            elements.append(b.plain(b.one_line(said, 250)))
        blocks += [b.context(*elements)]
    return Content(b.escape(title), blocks)


def _what_was_said(entry: Entry) -> str:
    """Returns the detail beside an event in a timeline, such as its question, note or cause."""
    detail = entry.detail
    if entry.event == "edited":
        return f"{to_text(detail['before'])} → {to_text(detail['after'])}"
    if entry.event == "asked" and detail.get("question") and detail.get("args"):
        return f"{detail['question']} {to_text(detail['args'])}"
    if detail.get("by_rule"):
        return f'Not asked, because the rule "{detail["rule"]}" decided it.'
    if detail.get("by_allowance"):
        return "Not asked, because they had allowed it for this run."
    for key in ("question", "note", "outcome", "error"):
        if detail.get(key):
            return str(detail[key])
    return _CAUSES.get(detail.get("cause", ""), "")
