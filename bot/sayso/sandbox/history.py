"""Stores the messages of the sandbox, the local stand-in for Slack.

As in Slack, a message's id is its timestamp, `ts`. If there is a file, each version of a message is
appended to it as a line of JSON, so that messages survive a restart. Ephemeral messages, which only
one person sees (`only_for`), are kept in memory alone.
"""

import json
import time
from bisect import bisect_left
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path

from .message import Message


class History:
    """Keeps the messages by timestamp, and indexes them by channel, by thread and by reader."""

    def __init__(self, file: Path | None) -> None:
        self.version = 0
        """Rises with every change, so that the page knows when to draw again."""
        self._file = file
        self._latest_microseconds = 0
        self._messages: dict[str, Message] = {}
        self._indexes: dict[tuple[str, ...], list[str]] = {}
        """Maps a key such as ("thread", ts) to its messages' timestamps, oldest first."""
        if file:
            self._load(file)

    def next_ts(self) -> str:
        """Returns a timestamp that is unique in the workspace, so that it alone names a message."""
        self._latest_microseconds = max(self._latest_microseconds + 1, time.time_ns() // 1000)
        seconds, microseconds = divmod(self._latest_microseconds, 10**6)
        return f"{seconds}.{microseconds:06}"

    def save(self, message: Message) -> Message:
        """Stores a new message, or a new version of the message with the same timestamp."""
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
        if not message or message.channel != channel or message.deleted or message.only_for:
            return None
        return message

    def top_level(self) -> list[Message]:
        """Returns the messages of all channels that are neither replies nor ephemeral."""
        return self._list("top level")

    def timeline(self, channel: str, since: float = 0) -> list[Message]:
        """Returns a channel's top-level messages, and the replies that were also sent to it."""
        return self._list("channel", channel, since=since)

    def replies(self, ts: str) -> list[Message]:
        return self._list("thread", ts)

    def ephemeral(self, user: str) -> list[Message]:
        return self._list("user", user)

    def _list(self, *key: str, since: float = 0) -> list[Message]:
        timestamps = self._indexes.get(key, [])
        start = bisect_left(timestamps, since, key=float)
        messages = (self._messages[ts] for ts in timestamps[start:])
        return [message for message in messages if not message.deleted]

    def _remember(self, message: Message) -> None:
        is_new = message.ts not in self._messages
        self._messages[message.ts] = message
        if is_new:
            for key in _index_keys(message):
                self._indexes.setdefault(key, []).append(message.ts)
        self.version += 1

    def _load(self, file: Path) -> None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
        for line in file.read_text().splitlines():
            with suppress(json.JSONDecodeError):  # a kill can cut the last line short
                self._remember(Message(**json.loads(line)))
        microseconds = [int(ts.replace(".", "")) for ts in self._messages]
        self._latest_microseconds = max(microseconds, default=0)
        # Writing the file afresh drops any broken line, and every version of a message but the
        # last.
        fresh = file.with_name(f"{file.name}.new")
        fresh.write_text("".join(map(_line, self._messages.values())))
        fresh.replace(file)


def _index_keys(message: Message) -> list[tuple[str, ...]]:
    if message.only_for:
        return [("user", message.only_for)]
    if not message.thread_ts:
        return [("top level",), ("channel", message.channel)]
    if message.broadcast:
        return [("thread", message.thread_ts), ("channel", message.channel)]
    return [("thread", message.thread_ts)]


def _line(message: Message) -> str:
    return json.dumps(asdict(message)) + "\n"
