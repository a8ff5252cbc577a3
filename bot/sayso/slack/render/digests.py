"""Draws the digest: the daily message about stale gates, failed runs and runs with no outcome.

A gate is stale when it has waited too long. A digest's `parts` are one `Backlog` for each channel,
with counts and the ids of the oldest items. Only those are listed, so a backlog of any size fits.
An "unreported" run is at work outside Sayso, and has not said how it ended.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sayso.domain.bodies import Backlog, Digest, LastDay, count_needing_a_look
from sayso.domain.captions import captions
from sayso.domain.durations import count, format_duration
from sayso.domain.gate import Gate
from sayso.domain.message import Message, card, failure_id, nearest_card
from sayso.domain.rules import EVERYONE, Policy
from sayso.domain.run import Run
from sayso.slack.render import blocks as b
from sayso.slack.render import rules
from sayso.slack.render.blocks import Block, Content
from sayso.slack.render.lists import (
    asked_by,
    headline,
    link_or_problem,
    unreported_heading,
    unreported_row,
)

_MOST_OTHER_CHANNELS = 8
_LINKS_A_CHANNEL = 3


@dataclass(frozen=True)
class Listed:
    """Holds the rows that a digest names, as they are now."""

    gates: Mapping[str, Gate]
    runs: Mapping[str, Run]
    messages: Mapping[str, Message]
    """The cards and the notices of failures that the digest links to, by id."""
    unreported: Mapping[str, tuple[Run, Gate | None]]
    """The runs that had no outcome, each with the gate that was decided last."""


def digest(message: Message, body: Digest, listed: Listed, policy: Policy, command: str) -> Content:
    """Draws a digest, which lists its own channel's backlog and only counts those of others."""
    now = datetime.fromisoformat(body.at)
    title = _title(body.parts, now)
    blocks = [b.header(title)]
    waiting_for = _waiting_for(message.channel, listed, policy)
    if waiting_for:
        blocks += [b.section(b.markup(waiting_for))]
    for part in body.parts:
        if part["channel"] == message.channel:
            blocks += _stale_gate_blocks(part, listed, policy, now)
            blocks += _failed_run_blocks(part, listed, now)
            blocks += _unreported_run_blocks(part, listed, now)
    blocks += _other_channels(body.parts, listed, message.channel)
    if body.graph_line:
        blocks += [b.section(b.plain(body.graph_line))]
    blocks += rules.day(body.rules)
    closing = f"{_last_day_line(body.last_day)}\n`{command} pending` lists what you can decide."
    text = f"{title}. {waiting_for}" if waiting_for else title
    return Content(text, [*blocks, b.context(b.markup(closing))])


def has_news(parts: list[Backlog], listed: Listed) -> bool:
    """Returns False once everything that the digest counts is known to have been dealt with."""
    decided = [gate for gate in listed.gates.values() if not gate.pending]
    retried = [run for run in listed.runs.values() if run.status != "failed"]
    reported = [run for run, _ in listed.unreported.values() if run.status != "running"]
    counted = sum(count_needing_a_look(part) for part in parts)
    return counted > len(decided) + len(retried) + len(reported)


def _title(parts: list[Backlog], now: datetime) -> str:
    oldest = [datetime.fromisoformat(part["oldest"]) for part in parts if part["oldest"]]
    return headline(
        waiting=sum(part["waiting"] for part in parts),
        oldest=min(oldest, default=None),
        failed=sum(part["failed"] for part in parts),
        unreported=sum(part.get("unreported", 0) for part in parts),
        now=now,
    )


def _waiting_for(channel: str, listed: Listed, policy: Policy) -> str:
    """Returns the line that mentions the approvers of this channel's stale gates, if any."""
    awaited = []
    for gate in listed.gates.values():
        if gate.pending and gate.channel == channel:
            awaited += _awaited(gate, policy)
    named = [approver for approver in dict.fromkeys(awaited) if approver != EVERYONE]
    return f"Waiting for {b.mentions(named, 'and', most=30)}" if named else ""


def _other_channels(parts: list[Backlog], listed: Listed, channel: str) -> list[Block]:
    """Returns a line for each of the first few other channels, and one that sums up the rest."""
    others = [part for part in parts if part["channel"] != channel and count_needing_a_look(part)]
    lines = [_other_channel_line(part, listed, channel) for part in others[:_MOST_OTHER_CHANNELS]]
    rest = others[_MOST_OTHER_CHANNELS:]
    if rest:
        stale = sum(part["stale"] for part in rest)
        failed = sum(part["failed"] for part in rest)
        unreported = sum(part.get("unreported", 0) for part in rest)
        counts = f"In other channels: {stale:,} stale, {failed:,} failed"
        if unreported:
            counts += f", {unreported:,} with no outcome"
        # It shares the last block, since the fullest digest has none to spare of Slack's 50.
        lines[-1] += f"\n{counts}"
    return [b.section(b.markup(line)) for line in lines]


def _unreported_run_blocks(part: Backlog, listed: Listed, now: datetime) -> list[Block]:
    if not part.get("unreported"):
        return []
    blocks = [unreported_heading(part["unreported"], len(part["unreported_runs"]))]
    for thread_id in part["unreported_runs"]:
        run, gate = listed.unreported[thread_id]
        blocks += unreported_row(run, gate, _card_link(gate, listed) if gate else "", now)
    return blocks


def _card_link(gate: Gate, listed: Listed) -> str:
    return link_or_problem(listed.messages.get(card(gate).id), "Open card")


def _awaited(gate: Gate, policy: Policy) -> list[str]:
    """Returns the people and groups who may approve the gate, less those who already have."""
    approvers = policy.approvers(gate.audience, gate.requested_by)
    return [approver for approver in approvers if approver not in gate.approvers]


def _stale_gate_blocks(part: Backlog, listed: Listed, policy: Policy, now: datetime) -> list[Block]:
    blocks = _heading("⏳", part["stale"], "stale gate", len(part["gates"]))
    gates = [listed.gates[gate_id] for gate_id in part["gates"]]
    names = captions(gates)
    for gate in gates:
        waits = f"waiting for {b.mentions(_awaited(gate, policy), most=4)}"
        facts = [
            format_duration(now - gate.created_at),
            *asked_by(gate),
            waits if gate.pending else gate.status,
            _card_link(gate, listed),
        ]
        blocks += _row(names[gate.id].lines, facts)
    return blocks


def _failed_run_blocks(part: Backlog, listed: Listed, now: datetime) -> list[Block]:
    blocks = _heading("⚠️", part["failed"], "failed run", len(part["runs"]))
    for thread_id in part["runs"]:
        run = listed.runs[thread_id]
        notice = link_or_problem(listed.messages.get(failure_id(run)), "Open notice")
        words = f"{b.clip(run.public_id, 60)}: {run.error or run.status}"
        age = f"{format_duration(now - run.updated_at)} ago"
        blocks += _row(b.one_line(words, 150), [age, notice])
    return blocks


def _heading(icon: str, total: int, noun: str, shown: int) -> list[Block]:
    if not total:
        return []
    of_which = f", of which the {shown} oldest:" if total > shown else ""
    return [b.section(b.markup(f"{icon} *{count(total, noun)}*{of_which}"))]


def _row(words: str, facts: list[str]) -> list[Block]:
    return [b.section(b.plain(words)), b.context(b.markup(" · ".join(facts)))]


def _other_channel_line(part: Backlog, listed: Listed, channel: str) -> str:
    """Returns only counts and links for another channel, which may be private."""
    ids = [nearest_card(listed.gates[gate_id], channel).id for gate_id in part["gates"]]
    ids += [failure_id(listed.runs[thread_id]) for thread_id in part["runs"]]
    messages = [listed.messages.get(message_id) for message_id in ids]
    urls = [message.link for message in messages if message and message.link]
    links = [b.link(url, f"open {number}") for number, url in enumerate(urls[:_LINKS_A_CHANNEL], 1)]
    counts = f"{part['waiting']:,} waiting, {part['stale']:,} stale, {part['failed']:,} failed"
    if part.get("unreported"):
        counts += f", {part['unreported']:,} with no outcome"
    return " · ".join([f"{b.place(part['channel'])}: {counts}", *links])


def _last_day_line(figures: LastDay) -> str:
    verdicts = [f"{number:,} {status}" for status, number in sorted(figures["verdicts"].items())]
    decided = ", ".join(verdicts) or "nothing decided by people"
    if figures.get("by_allowance"):
        decided += f"; {figures['by_allowance']:,} approved by an allowance"
    ungated = count(figures["ungated"], "run")
    return f"In the last day: {decided}; {ungated} finished without a gate."
