"""The digest's message. It lists a few and counts the rest, so any backlog fits."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

from sayso.domain.bodies import Backlog, Digest, LastDay, needs_a_look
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

_OTHER_CHANNELS = 8
_LINKS_EACH = 3


@dataclass(frozen=True)
class Listed:
    """Holds the rows that a digest names, as they are now."""

    gates: Mapping[str, Gate]
    runs: Mapping[str, Run]
    messages: Mapping[str, Message]
    unreported: Mapping[str, tuple[Run, Gate | None]]
    """The runs that had no outcome, each with the gate that was decided last."""


def digest(message: Message, body: Digest, listed: Listed, policy: Policy, command: str) -> Content:
    now, parts = datetime.fromisoformat(body.at), body.parts
    oldest = min((datetime.fromisoformat(p["oldest"]) for p in parts if p["oldest"]), default=None)
    title = headline(
        waiting=sum(part["waiting"] for part in parts),
        oldest=oldest,
        failed=sum(part["failed"] for part in parts),
        unreported=sum(part.get("unreported", 0) for part in parts),
        now=now,
    )
    blocks = [b.header(title)]
    here = [
        gate for gate in listed.gates.values() if gate.pending and gate.channel == message.channel
    ]
    awaited = (who for gate in here for who in _awaited(gate, policy))
    named = [who for who in dict.fromkeys(awaited) if who != EVERYONE]
    waiting_for = f"Waiting for {b.mentions(named, 'and', most=30)}" if named else ""
    blocks += [b.section(b.markup(waiting_for))] * bool(waiting_for)
    for part in parts:
        if part["channel"] == message.channel:
            blocks += _stale(part, listed, policy, now) + _failed(part, listed, now)
            blocks += _unreported(part, listed, now)
    others = [p for p in parts if p["channel"] != message.channel and needs_a_look(p)]
    blocks += [
        b.section(b.markup(_elsewhere(part, listed, message.channel)))
        for part in others[:_OTHER_CHANNELS]
    ]
    if rest := others[_OTHER_CHANNELS:]:
        stale = sum(part["stale"] for part in rest)
        failed = sum(part["failed"] for part in rest)
        counts = f"In other channels: {stale:,} stale, {failed:,} failed"
        if unreported := sum(part.get("unreported", 0) for part in rest):
            counts += f", {unreported:,} with no outcome"
        blocks += [b.section(b.markup(counts))]
    blocks += [b.section(b.plain(body.graph_line))] if body.graph_line else []
    blocks += rules.day(body.rules)
    closing = f"{_last_day(body.last_day)}\n`{command} pending` lists what you can decide."
    text = f"{title}. {waiting_for}" if waiting_for else title
    return Content(text, [*blocks, b.context(b.markup(closing))])


def has_news(parts: list[Backlog], listed: Listed) -> bool:
    """Returns False once everything that the digest counts is known to have been dealt with."""
    decided = sum(not gate.pending for gate in listed.gates.values())
    retried = sum(run.status != "failed" for run in listed.runs.values())
    reported = sum(run.status != "running" for run, _ in listed.unreported.values())
    return sum(map(needs_a_look, parts)) > decided + retried + reported


def _unreported(part: Backlog, listed: Listed, now: datetime) -> list[Block]:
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
    approvers = policy.approvers(gate.audience, gate.requested_by)
    return [approver for approver in approvers if approver not in gate.approvers]


def _stale(part: Backlog, listed: Listed, policy: Policy, now: datetime) -> list[Block]:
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


def _failed(part: Backlog, listed: Listed, now: datetime) -> list[Block]:
    blocks = _heading("⚠️", part["failed"], "failed run", len(part["runs"]))
    for run in (listed.runs[each] for each in part["runs"]):
        notice = link_or_problem(listed.messages.get(failure_id(run)), "Open notice")
        words = f"{b.clip(run.public_id, 60)}: {run.error or run.status}"
        blocks += _row(
            b.one_line(words, 150), [f"{format_duration(now - run.updated_at)} ago", notice]
        )
    return blocks


def _heading(icon: str, total: int, noun: str, shown: int) -> list[Block]:
    more = f", of which the {shown} oldest:" if total > shown else ""
    return [b.section(b.markup(f"{icon} *{count(total, noun)}*{more}"))] if total else []


def _row(words: str, facts: list[str]) -> list[Block]:
    return [b.section(b.plain(words)), b.context(b.markup(" · ".join(facts)))]


def _elsewhere(part: Backlog, listed: Listed, channel: str) -> str:
    """Returns only counts and links for another channel, which may be private."""
    ids = [nearest_card(listed.gates[gate_id], channel).id for gate_id in part["gates"]]
    ids += [failure_id(listed.runs[each]) for each in part["runs"]]
    urls = [found.link for each in ids if (found := listed.messages.get(each)) and found.link]
    links = [b.link(url, f"open {n}") for n, url in enumerate(urls[:_LINKS_EACH], 1)]
    counts = f"{part['waiting']:,} waiting, {part['stale']:,} stale, {part['failed']:,} failed"
    if part.get("unreported"):
        counts += f", {part['unreported']:,} with no outcome"
    return " · ".join([f"{b.place(part['channel'])}: {counts}", *links])


def _last_day(figures: LastDay) -> str:
    verdicts = [f"{number:,} {status}" for status, number in sorted(figures["verdicts"].items())]
    decided = ", ".join(verdicts) or "nothing decided by people"
    if figures.get("by_allowance"):
        decided += f"; {figures['by_allowance']:,} approved by an allowance"
    ungated = count(figures["ungated"], "run")
    return f"In the last day: {decided}; {ungated} finished without a gate."
