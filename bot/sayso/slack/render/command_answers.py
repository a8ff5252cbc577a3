"""The slash command's other answers: help, figures, and a run's timeline."""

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
_KINDS = 15
_EVENTS = {"seconded": "approved, with more approvals needed", "refused": "click refused"}


def words(text: str) -> Content:
    """Returns a message of our own markup."""
    return Content(text, [b.section(b.markup(text))])


def help_text(command: str) -> Content:
    lines = {
        "pending": "what is waiting for you, oldest first",
        "status THREAD_ID": "one run's timeline",
        "stats": "how each kind of gate is decided, and how fast",
        "new": "submit a ticket in your own name",
        "help": "this list",
    }
    return words("\n".join(f"`{command} {word}`  {meaning}" for word, meaning in lines.items()))


def stats(kinds: Sequence[KindStatistics]) -> Content:
    if not kinds:
        return words("No gate has been decided yet.")
    blocks = [b.header("Gates by kind")]
    for kind in kinds[:_KINDS]:
        shares = [f"{share:.0%} {name}" for name, share in kind.shares.items() if share]
        median, p90 = (
            format_duration(timedelta(seconds=s)) for s in (kind.median_wait, kind.p90_wait)
        )
        lines = [
            f"{count(kind.count, 'verdict')}: {', '.join(shares)}",
            f"Wait: median {median}, 90th percentile {p90}",
        ]
        if kind.rubber_stamped:
            lines += [
                "⚠️ Approved over 99% of the time: it is rubber-stamped, or need not be a gate."
            ]
        name = b.span(b.one_line(f"{kind.graph} · {kind.action or 'no action'}", 150), "bold")
        blocks += [b.rich_text([b.paragraph(name), b.paragraph(b.span("\n".join(lines)))])]
    if len(kinds) > _KINDS:
        blocks += [b.context(b.markup(f"`sayso stats` has {len(kinds) - _KINDS} rarer kinds too."))]
    return Content("Gates by kind", blocks)


def timeline(run: Run, entries: Sequence[Entry]) -> Content:
    title = f"{b.clip(run.thread_id, 100)} is {run.status}"
    blocks = [b.header(title)]
    if len(entries) > TIMELINE_LENGTH:
        earlier = count(len(entries) - TIMELINE_LENGTH, "earlier event")
        blocks += [b.context(b.markup(f"`sayso audit` has {earlier}."))]
    for entry in entries[-TIMELINE_LENGTH:]:
        event = _EVENTS.get(entry.event, entry.event.replace("_", " "))
        who = f" · {b.mention(entry.actor)}" if entry.actor else ""
        line = b.markup(f"{b.when(entry.at)} · *{event}*{who}")
        said = _what_was_said(entry)
        blocks += [b.context(line, *[b.plain(b.one_line(said, 250))] * bool(said))]
    return Content(b.escape(title), blocks)


def _what_was_said(entry: Entry) -> str:
    detail = entry.detail
    if entry.event == "edited":
        return f"{to_text(detail['before'])} → {to_text(detail['after'])}"
    keys = ("question", "note", "outcome", "error", "cause")
    return next((str(detail[key]) for key in keys if detail.get(key)), "")
