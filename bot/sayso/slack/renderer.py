"""Draws a stored message from the rows as they are at this moment."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace

from sayso.domain.gate import Gate
from sayso.domain.message import Message, card, failure_id
from sayso.domain.rules import Policy
from sayso.domain.run import Run
from sayso.slack.client import SlackError
from sayso.slack.directory import Directory
from sayso.slack.render import cards, digests, notices
from sayso.slack.render.blocks import Content
from sayso.store.database import Database
from sayso.store.rows import Reader


@dataclass(frozen=True)
class Rendered:
    message: Message
    content: Content
    needed: bool = True
    """False if events have overtaken it, so that it is not worth posting."""
    parent: Message | None = None
    linked: tuple[str, ...] = ()
    """The messages that it links to."""


@dataclass(frozen=True)
class Renderer:
    database: Database
    policy: Policy
    directory: Directory
    command: str

    async def render(self, message_id: str) -> Rendered | None:
        rendered, state = await asyncio.to_thread(self._read, message_id)
        if rendered and state and await self._too_few_approvers(state.gate):
            return replace(rendered, content=cards.card(replace(state, too_few_approvers=True)))
        return rendered

    def _read(self, message_id: str) -> tuple[Rendered | None, cards.CardState | None]:
        with self.database.read() as reader:
            if not (found := reader.message_about(message_id)):
                return None, None
            message, run, gate = found
            if message.kind == "digest":
                return self._digest(reader, message), None
            assert run is not None
            if gate and message.id == card(gate).id:
                state = cards.CardState(gate, run, self.policy)
                return Rendered(message, cards.card(state)), state
            parent = reader.message(message.parent_id) if message.parent_id else None
            return replace(self._notice(message, run, gate, parent), parent=parent), None

    def _notice(
        self, message: Message, run: Run, gate: Gate | None, parent: Message | None
    ) -> Rendered:
        if message.kind == "failure":
            content = notices.failure(message, run, gate, self.policy, parent)
            # One that Slack has been refusing would block its partition for a failure that is over.
            return Rendered(message, content, not (message.problem and "closed" in message.body))
        if message.kind == "outcome":
            return Rendered(message, notices.outcome(message, run, gate))
        if message.kind == "swallowed":
            return Rendered(message, notices.swallowed(message, run))
        assert gate is not None
        if message.kind == "card":
            return Rendered(message, cards.moved(gate), needed=False)
        notice = notices.about_gate(message, gate, self.policy, parent)
        needed = notice is not None and message.channel == gate.channel
        return Rendered(message, notice or Content("", []), needed)

    def _digest(self, reader: Reader, message: Message) -> Rendered:
        parts = message.body["parts"]
        gates = {each: reader.gate(each) for part in parts for each in part["gates"]}
        runs = {each: reader.run(each) for part in parts for each in part["runs"]}
        ids = [card(gate).id for gate in gates.values()] + list(map(failure_id, runs.values()))
        listed = digests.Listed(gates, runs, reader.messages(ids))
        content = digests.digest(message, listed, self.policy, self.command)
        # After an outage of the channel, only the latest is posted, if it still has news.
        latest = all(
            d.body["at"] <= message.body["at"] for d in reader.owed_digests(message.channel)
        )
        return Rendered(
            message, content, latest and digests.has_news(parts, listed), linked=tuple(ids)
        )

    async def _too_few_approvers(self, gate: Gate) -> bool:
        if gate.pending and gate.requested_by:
            quorum = self.policy.named(gate.rule).quorum
            with suppress(SlackError):  # a card without the warning is better than no card
                return not await self.directory.has_enough(gate.audience, quorum, gate.requested_by)
        return False
