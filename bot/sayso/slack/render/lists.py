"""Draws a person's review queue, for `/triage pending` and App Home alike.

The queue has waiting gates, then failed runs, then "unreported" runs, which are at work outside
Sayso and have not said how they ended. The digest shares the public helpers here.
"""

from collections.abc import Container
from dataclasses import asdict
from datetime import datetime

from sayso.domain.captions import Caption, captions
from sayso.domain.durations import count, format_duration
from sayso.domain.ending import ending
from sayso.domain.gate import Gate
from sayso.domain.message import Message, card, card_among, failure_id
from sayso.domain.run import Run
from sayso.service.review import FAILURES_A_PAGE, Page, Position
from sayso.slack.render import blocks as b
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.endings import ending_line
from sayso.store.queues import MOST_COUNTED

_MOST_BLOCKS = 50
"""Slack's limit for a message."""


def headline(
    waiting: int, oldest: datetime | None, failed: int, unreported: int, now: datetime
) -> str:
    """Returns a list's title, which counts its gates or, if it has none, its runs."""
    if oldest:
        return f"{waiting:,} waiting, the oldest for {format_duration(now - oldest)}"
    if failed:
        return f"{count(failed, 'failed run')} to look at"
    return _runs_without_outcome(unreported) if unreported else "Nothing is waiting"


def link_or_problem(message: Message | None, label: str) -> str:
    """Returns a link to a card or a notice, and what keeps it from Slack, if anything does."""
    parts = [b.link(message.link, label)] if message and message.link else []
    if message and message.problem:
        parts += [
            f"⚠️ not delivered to {b.place(message.channel)}: `{b.escape(message.problem, 60)}`"
        ]
    return " · ".join(parts) or "not posted yet"


def queue(page: Page, user: str, readable: Container[str], *, incomplete: bool) -> Content:
    """Draws one page of a person's queue.

    `readable` has the ids of the channels and direct messages that they can open. `incomplete` adds
    a warning that Slack could not say which groups they are in.
    """
    oldest = page.oldest.created_at if page.oldest else None
    title = headline(page.waiting, oldest, page.failed, page.unreported, page.now)
    is_empty = not (page.oldest or page.failed or page.unreported)
    blocks = [b.header(f"{title} for you" if is_empty else title)]
    if incomplete:
        warning = (
            "⚠️ Slack could not say which groups or channels you are in, so some may be missing."
        )
        blocks += [b.context(b.markup(warning))]
    elif is_empty:
        blocks += [
            b.context(b.plain("Gates that you may decide, or that you requested, show up here."))
        ]
    blocks += _gate_blocks(page, user, readable)
    blocks += _failure_blocks(page)
    blocks += _unreported_blocks(page, readable, room=_MOST_BLOCKS - len(blocks))
    return Content(title, blocks)


def _gate_blocks(page: Page, user: str, readable: Container[str]) -> list[Block]:
    blocks = []
    names = captions(page.gates)
    for gate in page.gates:
        link = _card_link(gate, page, readable)
        blocks += [b.divider(), *_gate_row(gate, names[gate.id], link, page, user)]
    return blocks + b.actions(_gate_paging(page))


def _failure_blocks(page: Page) -> list[Block]:
    if not page.failed:
        return []
    blocks = [b.divider(), b.section(b.markup(f"⚠️ *{count(page.failed, 'failed run')}*"))]
    for run in page.failures:
        blocks += _failure_row(run, page)
    return blocks + b.actions(_failure_paging(page))


def _unreported_blocks(page: Page, readable: Container[str], room: int) -> list[Block]:
    """Returns as many of the unreported runs as fit in `room` blocks."""
    if not page.unreported:
        return []
    most_rows = (room - 2) // 2  # the divider and the heading take two blocks, and so does each row
    shown = page.oldest_unreported[:most_rows]
    blocks = [b.divider(), unreported_heading(page.unreported, len(shown))]
    for run, gate in shown:
        link = _card_link(gate, page, readable) if gate else ""
        blocks += unreported_row(run, gate, link, page.now)
    return blocks


def _card_link(gate: Gate, page: Page, readable: Container[str]) -> str:
    readable_card = card_among(gate, readable)
    message = page.messages.get((readable_card or card(gate)).id)
    if not readable_card and message and message.link:
        return "its card is where you cannot open it"
    return link_or_problem(message, "Open card")


def unreported_heading(total: int, shown: int) -> Block:
    oldest = "the oldest" if shown == 1 else f"the {shown} oldest"
    of_which = f", of which {oldest}:" if total > shown else ""
    return b.section(b.markup(f"⏳ *{_runs_without_outcome(total)}*{of_which}"))


def _runs_without_outcome(total: int) -> str:
    # The query stops counting at `MOST_COUNTED`.
    at_least = "At least " if total >= MOST_COUNTED else ""
    return f"{at_least}{count(total, 'run')} with no outcome yet"


def unreported_row(run: Run, gate: Gate | None, card_link: str, now: datetime) -> list[Block]:
    """Returns the row of a run that is at work elsewhere. `gate` is the one decided last."""
    about = captions([gate])[gate.id].lines if gate else b.one_line(run.graph, 160)
    words = f"{b.clip(run.public_id, 60)}: {about}"
    facts = [format_duration(now - (run.working_since or run.updated_at))]
    if gate:
        facts += [*asked_by(gate), ending_line(ending(gate, run))]
    if gate and gate.decided_by_rule:
        facts += [f'decided by the rule "{b.escape(gate.decided_by_rule)}"']
    elif gate:
        facts += [card_link]
    return [b.section(b.plain(words)), b.context(b.markup(" · ".join(filter(None, facts))))]


def asked_by(gate: Gate) -> list[str]:
    """Returns a phrase that says who asked, or an empty list if nobody did.

    A mention may notify, so a requester who has already approved is not mentioned.
    """
    if not gate.requested_by:
        return []
    if gate.requested_by in gate.approvers:
        return ["approved by the person who asked"]
    return [f"asked by {b.mention(gate.requested_by)}"]


def _gate_row(gate: Gate, caption: Caption, card_link: str, page: Page, user: str) -> list[Block]:
    asker = ["your request"] if gate.requested_by == user else asked_by(gate)
    facts = [format_duration(page.now - gate.created_at), *asker, card_link]
    if gate.edit.by:
        facts += [f"✏️ edited by {b.mention(gate.edit.by)}"]
    if gate.approvers:
        facts += [f"approved so far by {b.mentions(gate.approvers, 'and', most=3)}"]
    review = b.button("Review", "review", {"gate": gate.id, "at": asdict(page.position)})
    question = b.plain(caption.lines)
    return [b.section(question, review), b.context(b.markup(" · ".join(facts)))]


def _failure_row(run: Run, page: Page) -> list[Block]:
    notice = link_or_problem(page.messages.get(failure_id(run)), "Open notice")
    review = b.button(
        "Review", "review_failure", {"thread": run.thread_id, "at": asdict(page.position)}
    )
    words = b.plain(f"{b.clip(run.public_id, 60)}: {b.one_line(run.error or '', 160)}")
    age = f"{format_duration(page.now - run.updated_at)} ago"
    return [b.section(words, review), b.context(b.markup(f"{age} · {notice}"))]


def _gate_paging(page: Page) -> list[Block]:
    buttons = []
    skipped = page.failures_skipped
    if page.gates and page.oldest and page.gates[0].number > page.oldest.number:
        position = Position(page.gates[0].number, backwards=True, failures_skipped=skipped)
        buttons += [_go_to("Previous", "previous", position)]
    if page.more_gates:
        position = Position(page.gates[-1].number, failures_skipped=skipped)
        buttons += [_go_to("Next", "next", position)]
    return buttons


def _failure_paging(page: Page) -> list[Block]:
    """Returns the buttons that page through the failed runs, while the same gates stay shown."""
    cursor = page.gates[0].number - 1 if page.gates else 0
    targets = [
        ("Earlier failures", "earlier", page.failures_skipped - FAILURES_A_PAGE),
        ("More failures", "more", page.failures_skipped + FAILURES_A_PAGE),
    ]
    return [
        _go_to(label, name, Position(cursor, failures_skipped=skip))
        for label, name, skip in targets
        if 0 <= skip < page.failed
    ]


def _go_to(label: str, name: str, position: Position) -> Block:
    return b.button(label, f"turn_{name}", asdict(position))
