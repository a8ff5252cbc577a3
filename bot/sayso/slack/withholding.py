"""Keeps the words of a private chat out of messages and lists that are shown anywhere else.

A chat is a conversation with the agent in Slack, and is named here by its channel's id. Only Slack
knows whether that channel is private, and Slack cannot be asked in the middle of a database query.
So rows are first read as if every chat were private, and are read again if one turns out to be
public.
"""

import asyncio
from collections.abc import Callable, Collection
from typing import TypeVar

from sayso.domain import privacy
from sayso.domain.dialects import USER_ASKED
from sayso.domain.gate import Gate
from sayso.domain.privacy import PublicGate
from sayso.domain.run import Run
from sayso.service.chat import latest_request
from sayso.slack.directory import Directory
from sayso.store.database import Database
from sayso.store.rows import Reader

T = TypeVar("T")


class Withholding:
    """Takes a chat's words out of runs and gates, unless the chat is among the `public` ones."""

    def __init__(self, reader: Reader, public: Collection[str]) -> None:
        self.reader = reader
        self.withheld: set[str] = set()
        self._public = public

    def applies(self, chat: str | None, shown_in: str | None) -> bool:
        """Returns whether a chat's words must be left out of a message in the channel `shown_in`.

        If so, the chat is added to `withheld`, so that Slack can be asked about it afterwards.
        """
        if not chat or chat == shown_in or chat in self._public:
            return False
        self.withheld.add(chat)
        return True

    def run(self, run: Run, shown_in: str | None = None) -> Run:
        return privacy.public_run(run) if self.applies(run.conversation, shown_in) else run

    def gate(self, gate: Gate, shown_in: str | None = None) -> Gate:
        if self.applies(gate.origin.conversation, shown_in):
            return self.public_gate(gate).gate
        return gate

    def public_gate(self, gate: Gate) -> PublicGate:
        """Returns the gate without the person's request, and without whatever may quote it."""
        request = gate.question.context.get(USER_ASKED)
        if self.reader.run(gate.thread_id).turn == gate.turn:
            request = latest_request(self.reader, gate.thread_id)
        return privacy.public_gate(gate, request)


async def read_withholding(
    database: Database, directory: Directory, query: Callable[[Withholding], T]
) -> T:
    """Runs the query, and runs it again if Slack says that a chat which it met is public."""

    def read(public: Collection[str]) -> tuple[T, list[str]]:
        with database.read() as reader:
            withholding = Withholding(reader, public)
            return query(withholding), sorted(withholding.withheld)

    result, chats = await asyncio.to_thread(read, ())
    answers = await asyncio.gather(*(directory.is_private(chat) for chat in chats))
    public = [chat for chat, is_private in zip(chats, answers, strict=True) if not is_private]
    if public:
        result, _ = await asyncio.to_thread(read, public)
    return result
