"""Sends a copy of a card, by direct message, to each approver who is not in the card's channel."""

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
"""The most people who get a copy of one card each time that its approvers are looked up."""

log = structlog.get_logger()


@dataclass(frozen=True)
class AbsentApprovers:
    """Finds the approvers who are not in a card's channel, and queues a copy for each."""

    database: Database
    current_policy: CurrentPolicy
    directory: Directory

    async def send_copies(self, gate_id: str) -> None:
        """Queues the missing copies for a waiting gate. Raises RetryLater if Slack is busy."""
        gate = await asyncio.to_thread(self._gate, gate_id)
        if not gate.pending:
            return
        try:
            absent = await self._find(gate)
        except SlackError as error:
            log.warning("approvers_not_found", error=error.code, gate_id=gate_id)
            if error.transient:
                raise RetryLater(error.retry_after or 10) from error
            return  # the card itself meets the same problem, and `sayso doctor` names it
        if set(absent) - set(gate.routing.copied_to):
            await asyncio.to_thread(self._save, gate, absent)

    async def _find(self, gate: Gate) -> list[str]:
        """Returns who needs a copy: absent approvers, and sometimes the rule's own channel."""
        policy = self.current_policy()
        requester = gate.requested_by
        approvers = set(policy.approvers(gate.audience, requester))
        named = await self.directory.people(approvers - {EVERYONE})
        if not policy.trusts_requester(gate.audience):
            named -= gate.requesters
        is_private = is_direct(gate.channel)
        present = {requester} if is_private else await self.directory.members(gate.channel)
        candidates = sorted(named - present)[:MOST_COPIES]
        absent = [user for user in candidates if await self.directory.is_member(user)]

        rule_channel = policy.named(gate.rule).channel
        if rule_channel == gate.channel:
            return absent
        # The card went to the requester. The rule's channel gets a copy if its members may decide
        # too, or if the requester's own click would be refused.
        if EVERYONE in approvers or not await self.directory.is_member(requester or ""):
            absent.append(rule_channel)
        return absent

    def _gate(self, gate_id: str) -> Gate:
        with self.database.read() as reader:
            return reader.gate(gate_id)

    def _save(self, seen: Gate, absent: list[str]) -> None:
        """Records and queues the copies. `seen` is the gate as it was before Slack was asked."""
        with self.database.write() as tx:
            tx.lock_run(seen.thread_id)
            gate = tx.gate(seen.id)
            if not gate.pending or gate.rule != seen.rule:
                return  # it changed while Slack was being asked
            copied_to = tuple(sorted({*gate.routing.copied_to, *absent}))
            tx.save_gate(gate, gate.with_routing(copied_to=copied_to))
            its_card = tx.message(card(gate).id)
            body = its_card.body if its_card else Card()
            for place in absent:
                copy = replace(card_copy(gate, place), body=body)
                is_new = tx.post(copy)
                if not is_new:
                    tx.redraw(copy.id, place)
