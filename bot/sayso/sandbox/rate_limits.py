"""Slack's published rate limits, at the least that it promises."""

import math
from collections import defaultdict, deque

_TIER_2, _TIER_3, _TIER_4 = 20, 50, 100
_A_MINUTE = {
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
    def __init__(self) -> None:
        self._calls: defaultdict[str, deque[float]] = defaultdict(deque)
        self._posts_paid_until: dict[str, float] = {}

    def retry_after(self, method: str, channel: object, now: float) -> int:
        """Returns the seconds to wait, or counts the call and returns 0."""
        if method not in _A_MINUTE:
            return 0
        calls = self._calls[method]
        while calls and calls[0] <= now - 60:
            calls.popleft()
        if len(calls) >= _A_MINUTE[method]:
            return math.ceil(calls[0] + 60 - now)
        if method == "chat.postMessage":
            paid_until = max(now, self._posts_paid_until.get(str(channel), now)) + 1
            if paid_until > now + _BURST_OF_POSTS:
                return 1
            self._posts_paid_until[str(channel)] = paid_until
        calls.append(now)
        return 0
