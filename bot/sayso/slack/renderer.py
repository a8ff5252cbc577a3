"""Reads a stored message and the rows that it is about, and draws it with `render/`.

A message's row says what kind of message it is (its `body`) and which run or gate it is about. It
is drawn just before each post or update, so that even a late job shows the current state.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import timedelta

from sayso.domain import bodies, privacy
from sayso.domain.gate import Gate, last_decided
from sayso.domain.message import UNSENT, Message, card, failure_id, nearest_card
from sayso.domain.privacy import PublicGate
from sayso.domain.rules import EVERYONE, CurrentPolicy, Policy
from sayso.domain.run import Run
from sayso.slack.client import SlackError
from sayso.slack.directory import Directory
from sayso.slack.render import cards, conversation, digests, notices, rules
from sayso.slack.render.blocks import Content
from sayso.slack.withholding import Withholding, read_withholding
from sayso.store.database import Database
from sayso.store.rows import Reader

_LONGEST_WAIT_FOR_A_REFUSED_CARD = timedelta(seconds=10)
"""How long a notice in a chat waits to link to a card that Slack is refusing to post."""


@dataclass(frozen=True)
class Rendered:
    """A stored message with its content, and with what delivery must know to send it."""

    message: Message
    content: Content
    needed: bool = True
    """False if events have overtaken it, so that it is not worth posting."""
    parent: Message | None = None
    """The message that it replies to."""
    thread_ts: str | None = None
    """The Slack thread that it goes in: its parent's, or the one that its parent is in."""
    linked: tuple[str, ...] = ()
    """The messages that it refers to, which are posted again if they have been deleted."""
    state: cards.CardState | None = None
    """What a card's content was drawn from."""
    wait_seconds: float = 0
    """How long to put off posting it, because the card that it links to is not yet in Slack."""

    def showing(self, fingerprint: str | None) -> "Rendered":
        """Returns a copy whose row says that Slack shows the content with this fingerprint."""
        return replace(self, message=replace(self.message, shown=fingerprint))


@dataclass(frozen=True)
class Renderer:
    """Draws every message. It keeps a private chat's words out of those that go elsewhere."""

    database: Database
    current_policy: CurrentPolicy
    directory: Directory
    command: str
    """The slash command, which a digest tells its readers to use."""

    async def render(self, message_id: str, earlier: Rendered | None = None) -> Rendered | None:
        """Returns None if the message is gone. An unchanged card keeps the `earlier` content."""
        rendered = await read_withholding(
            self.database, self.directory, lambda rows: self._read(rows, message_id, earlier)
        )
        if rendered and rendered.state and rendered.state.gate.pending:
            with suppress(SlackError):  # a card without the warning is better than no card
                checked = await self._check_approvers(rendered.state)
                if checked != rendered.state:
                    return replace(rendered, content=cards.card(checked), state=checked)
        return rendered

    def _read(
        self, withholding: Withholding, message_id: str, earlier: Rendered | None
    ) -> Rendered | None:
        """Reads a message's rows, takes out a private chat's words, and draws it by its kind."""
        reader = withholding.reader
        rows = reader.message_about(message_id)
        if not rows:
            return None
        stored, run, gate = rows
        if isinstance(stored.body, bodies.Digest):
            return self._digest(withholding, stored, stored.body)

        message = stored
        public = None
        is_private = withholding.applies(_chat_of(run, gate), shown_in=stored.channel)
        if is_private:
            message = replace(stored, body=privacy.public_body(stored.body))
            if run:
                run = privacy.public_run(run)
            if gate:
                public = withholding.public_gate(gate)
                gate = public.gate

        body = message.body
        parent = reader.message(message.parent_id) if message.parent_id else None
        thread_ts = _thread_ts(reader, parent)
        if run and gate and isinstance(body, bodies.Card) and message.channel in gate.places:
            state = cards.CardState(gate, run, self.current_policy(), body.one_of_several)
            rendered = _card(message, state, public, earlier)
        elif isinstance(body, bodies.InChat) or not message.parent_id:
            its_card = reader.message(nearest_card(gate, message.channel).id) if gate else None
            others = _other_gates(reader, run, gate, body)
            rendered = self._notice(message, run, gate, its_card, thread_ts=None, others=others)
        else:
            rendered = self._notice(message, run, gate, parent, thread_ts)

        content = rendered.content
        if is_private and isinstance(body, bodies.Failure | bodies.ToolFailed):
            content = conversation.with_show_all(content, message)
        # Delivery may save the message again, so it gets the one whose body is whole.
        return replace(
            rendered, message=stored, content=content, parent=parent, thread_ts=thread_ts
        )

    def _notice(
        self,
        message: Message,
        run: Run | None,
        gate: Gate | None,
        above: Message | None,
        thread_ts: str | None,
        others: Sequence[Gate] = (),
    ) -> Rendered:
        """Draws a message that is neither a current card nor a digest.

        `above` is the message that it replies to, or else its gate's card. `others` are the other
        gates of the turn, which a summary of this gate must not be confused with.
        """
        policy = self.current_policy()
        link = above.link if above else None
        body = message.body
        if isinstance(body, bodies.ChatNotice):
            return Rendered(message, conversation.notice(body))
        if isinstance(body, bodies.GraphNotice):
            return Rendered(message, notices.from_graph(message, body))
        if isinstance(body, bodies.RulePaused):
            return Rendered(message, rules.paused(message, body, policy, link))
        assert run is not None
        match body:
            case bodies.Failure():
                content = notices.failure(message, body, run, gate, policy, link, thread_ts)
                # If Slack keeps refusing it, a failure that is over must not hold up its channel.
                is_obsolete = message.problem and body.closed
                return Rendered(message, content, needed=not is_obsolete)
            case bodies.Answer():
                content = conversation.answer(message, body, run, gate, link, others)
                return Rendered(message, content)
            case bodies.Outcome():
                return Rendered(message, notices.outcome(message, body, run, gate, link, others))
            case bodies.Swallowed():
                return Rendered(message, notices.swallowed(body, run))
        assert gate is not None
        return self._notice_about_gate(message, run, gate, policy, above)

    def _notice_about_gate(
        self, message: Message, run: Run, gate: Gate, policy: Policy, above: Message | None
    ) -> Rendered:
        body = message.body
        link = above.link if above else None
        # A card gets here only if its gate has moved to another channel.
        if isinstance(body, bodies.Card):
            return Rendered(message, cards.moved(gate), needed=False)
        if isinstance(body, bodies.Asking):
            content = conversation.asking(gate, policy, link)
            wait = _wait_for_link(above, self.database.clock() - gate.created_at)
            return Rendered(message, content, needed=gate.pending, wait_seconds=wait)
        assert isinstance(body, bodies.AboutGate)
        notice = notices.about_gate(message, body, gate, policy, link)
        if notice and not gate.has_card:
            return Rendered(message, notices.with_recap(notice, run, gate))
        needed = notice is not None and message.channel in gate.places
        # A deleted card is normally noticed when it is updated. A reminder comes with no update,
        # so the card is listed in `linked`, which has delivery check that it is still there.
        is_nudge = isinstance(body, bodies.Reminder | bodies.Escalation)
        linked = (above.id,) if above and is_nudge else ()
        return Rendered(message, notice or Content("", []), needed, linked=linked)

    def _digest(self, withholding: Withholding, message: Message, body: bodies.Digest) -> Rendered:
        reader = withholding.reader
        listed = _read_listed(withholding, body, message.channel)
        linked = [nearest_card(gate, message.channel).id for gate in listed.gates.values()]
        linked += [failure_id(run) for run in listed.runs.values()]
        linked += [card(gate).id for _, gate in listed.unreported.values() if gate]
        listed = replace(listed, messages=reader.messages(linked))
        content = digests.digest(message, body, listed, self.current_policy(), self.command)
        # Digests pile up while a channel refuses them. Only the latest is posted, if it has news.
        unsent = reader.unsent_messages(kind=body.kind, channel=message.channel)
        times = [other.body.at for other in unsent if isinstance(other.body, bodies.Digest)]
        is_latest = all(time <= body.at for time in times)
        has_news = bool(body.graph_line or body.rules) or digests.has_news(body.parts, listed)
        return Rendered(message, content, is_latest and has_news, linked=tuple(linked))

    async def _check_approvers(self, state: cards.CardState) -> cards.CardState:
        """Asks Slack whether enough approvers can decide the gate, for the card's warnings."""
        has_enough = await self._has_enough_approvers(state.gate, state.policy)
        rule = state.policy.named(state.gate.rule)
        refused = await self.directory.refused_among(rule.escalate_to)
        return replace(state, too_few_approvers=not has_enough, refused=refused)

    async def _has_enough_approvers(self, gate: Gate, policy: Policy) -> bool:
        rule = policy.named(gate.rule)
        needed = rule.quorum
        may_approve_own = policy.trusts_requester(gate.audience)
        if (
            gate.requested_by
            and may_approve_own
            and await self.directory.is_member(gate.requested_by)
        ):
            needed -= 1  # the requester counts as one, and is left out of the search below
        if needed < 1:
            return True
        is_open_to_all = rule.approvers == (EVERYONE,) and not gate.requesters
        # If any one member of the channel can approve, Slack is not asked to list them.
        if needed == 1 and is_open_to_all:
            return True
        return await self.directory.has_enough(
            policy, gate.audience, needed, without=gate.requesters
        )


def _chat_of(run: Run | None, gate: Gate | None) -> str | None:
    """Returns the channel of the chat that a message is about, if it is about one."""
    if gate and gate.origin.conversation:
        return gate.origin.conversation
    return run.conversation if run else None


def _thread_ts(reader: Reader, parent: Message | None) -> str | None:
    """Returns the thread for a reply to `parent`. Slack's threads do not nest."""
    root = parent
    if parent and parent.parent_id:
        root = reader.message(parent.parent_id)
    return root.ts if root else None


def _card(
    message: Message, state: cards.CardState, public: PublicGate | None, earlier: Rendered | None
) -> Rendered:
    """Draws a card. `public` is set if a private chat's words were taken out of its gate."""
    if public:
        state = replace(state, is_private=True, hides_action=not public.shows_action)
    content = earlier.content if earlier and earlier.state == state else cards.card(state)
    # A copy for an approver who is not in the channel is of no use once the gate is decided.
    is_needed = state.gate.pending or message.channel == state.gate.channel
    return Rendered(message, content, is_needed, state=state)


def _read_listed(withholding: Withholding, body: bodies.Digest, channel: str) -> digests.Listed:
    """Reads the gates and the runs that a digest names, as they may be shown in its channel."""
    reader = withholding.reader
    gates = {}
    runs = {}
    unreported = {}
    for part in body.parts:
        for gate_id in part["gates"]:
            gates[gate_id] = withholding.gate(reader.gate(gate_id), channel)
        for thread_id in part["runs"]:
            runs[thread_id] = withholding.run(reader.run(thread_id), channel)
        for thread_id in part.get("unreported_runs", []):
            run = reader.run(thread_id)
            last = last_decided(reader.gates_of_turn(run))
            unreported[thread_id] = (run, withholding.gate(last, channel) if last else None)
    return digests.Listed(gates, runs, messages={}, unreported=unreported)


def _wait_for_link(its_card: Message | None, age: timedelta) -> float:
    """Returns the seconds after which to look for a card's link again, or 0 to do without it."""
    if not its_card or its_card.state != UNSENT:
        return 0
    if its_card.problem and age > _LONGEST_WAIT_FOR_A_REFUSED_CARD:
        return 0
    # An old card is behind a backlog, so the wait grows with its age, from 0.3 to 5 seconds.
    return min(max(age.total_seconds() / 4, 0.3), 5)


def _other_gates(
    reader: Reader, run: Run | None, gate: Gate | None, body: bodies.Body
) -> list[Gate]:
    """Returns the turn's other gates, if the message may have a recap: a summary of its gate.

    The recap names the values that differ from those of the other gates.
    """
    if not (run and gate and isinstance(body, bodies.Outcome)):
        return []
    if isinstance(body, bodies.Answer) and not gate.declined:
        return []
    return [other for other in reader.gates_of_turn(run) if other.id != gate.id]
