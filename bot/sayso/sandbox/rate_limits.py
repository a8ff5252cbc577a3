"""Enforces Slack's rate limits in the sandbox, the local stand-in for Slack.

Slack puts most Web API methods in a tier, and promises at least so many calls a minute for each
tier. The sandbox allows only that many, so a bot that copes here does not depend on any more.
"""

import math
from collections import defaultdict, deque

_TIER_2 = 20
_TIER_3 = 50
_TIER_4 = 100
_CALLS_PER_MINUTE = {
    "usergroups.list": _TIER_2,
    "usergroups.users.list": _TIER_2,
    "apps.connections.open": _TIER_3,
    "chat.delete": _TIER_3,
    "chat.update": _TIER_3,
    "conversations.history": _TIER_3,
    "conversations.info": _TIER_3,
    "conversations.open": _TIER_3,
    "conversations.replies": _TIER_3,
    "chat.postEphemeral": _TIER_4,
    "conversations.members": _TIER_4,
    "users.info": _TIER_4,
    "views.open": _TIER_4,
    "views.publish": _TIER_4,
    "views.push": _TIER_4,
    "views.update": _TIER_4,
    # Slack says "several hundred" a minute for a workspace.
    "chat.postMessage": 300,
}
# Slack allows one post a second in a channel, and tolerates bursts of a size that it does not give.
_BURST_OF_POSTS = 20


class RateLimits:
    """Counts each method's calls in the last minute, and each channel's posts."""

    def __init__(self) -> None:
        self._calls: defaultdict[str, deque[float]] = defaultdict(deque)
        self._backlog_ends: dict[str, float] = {}
        """Says, for each channel, when its posts so far would end if they went out at one a second.

        A post is refused if it would put that time more than `_BURST_OF_POSTS` seconds ahead.
        """

    def retry_after(self, method: str, channel: object, now: float) -> int:
        """Returns the seconds to wait if the call is over a limit, or counts it and returns 0."""
        if method not in _CALLS_PER_MINUTE:
            return 0
        calls = self._calls[method]
        while calls and calls[0] <= now - 60:
            calls.popleft()
        if len(calls) >= _CALLS_PER_MINUTE[method]:
            return math.ceil(calls[0] + 60 - now)
        if method == "chat.postMessage":
            backlog_end = max(now, self._backlog_ends.get(str(channel), now)) + 1
            if backlog_end > now + _BURST_OF_POSTS:
                return 1
            self._backlog_ends[str(channel)] = backlog_end
        calls.append(now)
        return 0
