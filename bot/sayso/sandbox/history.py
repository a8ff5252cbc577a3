"""Stores every message in order, optionally in a file so that it survives a restart."""

import json
import time
from bisect import bisect_left
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from .message import Message


class History:
    def __init__(self, file: Path | None) -> None:
        self.version = 0
        self._file = file
        self._latest = 0
        self._messages: dict[str, Message] = {}
        self._lists: dict[tuple[str, ...], list[str]] = {}
        if file:
            self._load(file)

    def next_ts(self) -> str:
        """Returns a timestamp that is unique in the workspace, so that it alone names a message."""
        self._latest = max(self._latest + 1, time.time_ns() // 1000)
        return f"{self._latest // 10**6}.{self._latest % 10**6:06}"

    def save(self, message: Message) -> Message:
        if self._file and not message.only_for:
            with self._file.open("a") as file:
                file.write(_line(message))
        self._remember(message)
        return message

    def delete(self, ts: str) -> None:
        self.save(replace(self[ts], deleted=True))

    def __getitem__(self, ts: str) -> Message:
        return self._messages[ts]

    def find(self, channel: str, ts: object) -> Message | None:
        """Returns the message, unless it is deleted or ephemeral: the Web API cannot see those."""
        message = self._messages.get(str(ts))
        if message and message.channel == channel and not (message.deleted or message.only_for):
            return message
        return None

    def top_level(self) -> list[Message]:
        return self._list("top level")

    def timeline(self, channel: str, since: float = 0) -> list[Message]:
        """Returns a channel's top-level messages, and the replies that were also sent to it."""
        return self._list("channel", channel, since=since)

    def replies(self, ts: str) -> list[Message]:
        return self._list("thread", ts)

    def ephemeral(self, user: str) -> list[Message]:
        return self._list("user", user)

    def _list(self, *key: str, since: float = 0) -> list[Message]:
        order = self._lists.get(key, [])
        messages = (self._messages[ts] for ts in order[bisect_left(order, since, key=float) :])
        return [message for message in messages if not message.deleted]

    def _remember(self, message: Message) -> None:
        is_new = message.ts not in self._messages
        self._messages[message.ts] = message
        if is_new:
            for key in _lists_of(message):
                self._lists.setdefault(key, []).append(message.ts)
        self.version += 1

    def _load(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        for line in file.read_text().splitlines():
            with suppress(json.JSONDecodeError):  # a kill can cut the last line short
                self._remember(Message(**json.loads(line)))
        self._latest = max((int(ts.replace(".", "")) for ts in self._messages), default=0)
        # Writing it afresh drops that line, and every version of a message but the last.
        fresh = file.with_name(f"{file.name}.new")
        fresh.write_text("".join(map(_line, self._messages.values())))
        fresh.replace(file)


def _lists_of(message: Message) -> list[tuple[str, ...]]:
    if message.only_for:
        return [("user", message.only_for)]
    if not message.thread_ts:
        return [("top level",), ("channel", message.channel)]
    if message.broadcast:
        return [("thread", message.thread_ts), ("channel", message.channel)]
    return [("thread", message.thread_ts)]


def _line(message: Message) -> str:
    return json.dumps(asdict(message)) + "\n"
