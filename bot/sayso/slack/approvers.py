"""Sends a card to each approver who cannot see it where it is."""

import asyncio
from dataclasses import dataclass, replace

import structlog

from sayso.domain.bodies import Card
from sayso.domain.gate import Gate
from sayso.domain.message import card, card_copy
from sayso.domain.rules import EVERYONE, CurrentPolicy, is_direct
from sayso.errors import RetryLater
from sayso.slack.client import SlackError
from sayso.slack.directory import Directory
from sayso.store.database import Database

MOST_COPIES = 50

log = structlog.get_logger()


@dataclass(frozen=True)
class AbsentApprovers:
    database: Database
    current_policy: CurrentPolicy
    directory: Directory

    async def send_copies(self, gate_id: str) -> None:
        gate = await asyncio.to_thread(self._gate, gate_id)
        try:
            absent = await self._find(gate) if gate.pending else []
        except SlackError as error:
            log.warning("approvers_not_found", error=error.code, gate_id=gate_id)
            if error.transient:
                raise RetryLater(error.retry_after or 10) from error
            return  # the card itself meets the same problem, and `sayso doctor` names it
        if set(absent) - set(gate.routing.copied_to):
            await asyncio.to_thread(self._save, gate, absent)

    async def _find(self, gate: Gate) -> list[str]:
        """Returns the people, and the channel, that may decide the gate but cannot see its card."""
        policy = self.current_policy()
        requester, is_member = gate.requested_by, self.directory.is_member
        approvers = set(policy.approvers(gate.audience, requester))
        named = await self.directory.people(approvers - {EVERYONE})
        if not policy.trusts_requester(gate.audience):
            named -= gate.requesters
        private = is_direct(gate.channel)
        present = {requester} if private else await self.directory.members(gate.channel)
        absent = [user for user in sorted(named - present)[:MOST_COPIES] if await is_member(user)]
        channel = policy.named(gate.rule).channel
        if channel != gate.channel and (
            EVERYONE in approvers or not await is_member(requester or "")
        ):
            absent.append(channel)
        return absent

    def _gate(self, gate_id: str) -> Gate:
        with self.database.read() as reader:
            return reader.gate(gate_id)

    def _save(self, seen: Gate, absent: list[str]) -> None:
        with self.database.write() as tx:
            tx.lock_run(seen.thread_id)
            gate = tx.gate(seen.id)
            if gate.pending and gate.rule == seen.rule:
                copied_to = tuple(sorted({*gate.routing.copied_to, *absent}))
                tx.save_gate(gate, gate.with_routing(copied_to=copied_to))
                body = its_card.body if (its_card := tx.message(card(gate).id)) else Card()
                for user in absent:
                    if not tx.post(copy := replace(card_copy(gate, user), body=body)):
                        tx.redraw(copy.id, user)
