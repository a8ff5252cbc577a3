"""Turns a person's message in Slack into a run's next turn, or a reply that says why not."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime, timedelta

from sayso.domain.bodies import ChatNotice, Conversation
from sayso.domain.message import Message, chat_reply, conversation_id
from sayso.domain.run import Run, Start
from sayso.domain.runner_kind import RunnerKind
from sayso.domain.values import fingerprint
from sayso.errors import Conflict
from sayso.service.start import next_turn, start_turn
from sayso.store import audit_trail
from sayso.store.database import Database
from sayso.store.rows import Reader
from sayso.store.transaction import Transaction

MESSAGES_A_MINUTE = 20
"""How many messages one person may send the agent in a minute. Further ones are refused."""
_THREAD_PREFIX = "slack-"
_CLOCKS_DIFFER_BY = timedelta(seconds=5)
"""The margin for comparing one of Slack's timestamps with a time from Sayso's clock."""


@dataclass(frozen=True)
class IncomingMessage:
    """A message that a person has written to the agent."""

    user: str
    channel: str
    ts: str
    """Slack's timestamp of the message, which is also its id in the channel."""
    thread_ts: str
    """The timestamp of the first message in its Slack thread, which may be this message."""
    text: str
    unread: list[str] = field(default_factory=list)
    """The names of the parts that the agent does not get, such as files."""

    @property
    def thread_id(self) -> str:
        """Returns the id of the run that belongs to the message's Slack thread."""
        return f"{_THREAD_PREFIX}{self.channel}-{self.thread_ts}"


@dataclass(frozen=True)
class Chat:
    """Passes people's messages to one graph. Each Slack thread is one run."""

    database: Database
    graph: str
    runner: RunnerKind
    in_shared_channels: bool = False
    """Whether the agent may be used in channels that are shared with other organisations."""

    def receive(self, said: IncomingMessage, *, is_member: bool) -> None:
        """Starts a turn for a message or refuses it, and queues a notice that says which.

        `is_member` is whether the sender is a full member of the workspace. A message that Slack
        delivers again is ignored.
        """
        with self.database.write() as tx:
            if not _claim(tx, said):
                return
            # Notices with the same key are posted once. This key changes each minute, so a flood
            # of messages gets one "not_member" or "too_fast" a minute.
            key = f"{said.user}:{tx.now:%Y-%m-%dT%H:%M}"
            if not is_member:
                notice = "not_member"
            elif _messages_in_last_minute(tx, said.user) >= MESSAGES_A_MINUTE:
                notice = "too_fast"
            else:
                notice = self._start(tx, said)
                key = f"{said.channel}:{said.ts}"
            _store_thread_root(tx, said)
            unread = said.unread if notice in ("started", "empty") else []
            tx.post(chat_reply(said.thread_id, said.channel, ChatNotice(notice, unread), key))

    def refuse_in_shared_channel(self, said: IncomingMessage) -> bool:
        """Audits the refusal of a message in a channel that is shared with another organisation.

        Returns whether to tell the sender, which is not done for a repeated delivery or a flood.
        """
        with self.database.write() as tx:
            if not _claim(tx, said):
                return False
            if _messages_in_last_minute(tx, said.user) >= MESSAGES_A_MINUTE:
                return False
            _refuse(tx, self._new_run(tx, said), said, "shared_channel")
            return True

    def _new_run(self, tx: Transaction, said: IncomingMessage) -> Run:
        run = Run(said.thread_id, self.graph, tx.now, tx.now, runner=self.runner)
        return replace(run, requested_by=said.user, conversation=said.channel)

    def _start(self, tx: Transaction, said: IncomingMessage) -> str:
        """Returns "started", or the reason why not."""
        run = self._new_run(tx, said)
        if not said.text:
            return _refuse(tx, run, said, "empty")
        if said.thread_ts != said.ts and _may_be_under_card(tx, said):
            return _refuse(tx, run, said, "under_card")
        if not tx.add_run(run):
            earlier = tx.lock_run(run.thread_id)
            try:
                run = next_turn(tx, earlier, run)
            except Conflict:
                cause = "cancelled" if earlier.ended else earlier.status
                return _refuse(tx, run, said, cause)
        start_turn(tx, run, Start({"messages": [{"role": "user", "content": said.text}]}))
        return "started"


def latest_request(reader: Reader, thread_id: str) -> str | None:
    """Returns the message that started a chat's current turn, unless it has been erased."""
    match reader.start(thread_id).input:
        case {"messages": [{"content": str(text)}]}:
            return text
    return None


def _claim(tx: Transaction, said: IncomingMessage) -> bool:
    """Records the message as seen, or returns False if Slack has delivered it before."""
    return not tx.record_request(fingerprint(["chat", said.channel, said.ts]), said.thread_id)


def _store_thread_root(tx: Transaction, said: IncomingMessage) -> None:
    """Stores the first message of the person's thread as sent, so that replies can go under it."""
    root = Message(conversation_id(said.thread_id), Conversation(), said.channel)
    tx.post(replace(root, thread_id=said.thread_id, state="sent", ts=said.thread_ts))


def _may_be_under_card(tx: Transaction, said: IncomingMessage) -> bool:
    """Returns whether the message is a reply in a card's Slack thread, or could be.

    People can see a card, and write under it, before Sayso has learnt the card's timestamp. So a
    Slack thread that began after such a card's gate opened may be that card's.
    """
    # These are read first, so that a card that is confirmed meanwhile is still found.
    unsent = [
        *tx.unsent_messages(kind="card", channel=said.channel),
        *tx.unsent_messages(kind="card", channel=said.user),
    ]
    if tx.has_card_at(said.thread_ts):
        return True
    if tx.has_run(said.thread_id):
        return False
    unconfirmed = [tx.gate(card.gate_id) for card in unsent if card.tried_at and card.gate_id]
    thread_began = datetime.fromtimestamp(float(said.thread_ts), UTC)
    return any(gate.created_at < thread_began + _CLOCKS_DIFFER_BY for gate in unconfirmed)


def _messages_in_last_minute(tx: Transaction, user: str) -> int:
    """Counts only a person's chat messages, since an API caller can name anyone as requester."""
    since = tx.now - timedelta(minutes=1)
    events = ("submitted", "message_refused")
    return audit_trail.count_recent(tx, user, events, _THREAD_PREFIX, since)


def _refuse(tx: Transaction, run: Run, said: IncomingMessage, cause: str) -> str:
    tx.audit("message_refused", run, said.user, cause=cause)
    return cause
