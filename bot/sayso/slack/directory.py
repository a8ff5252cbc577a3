"""Who people are, and which groups and channels they are in. Raises SlackError when in doubt."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Any, TypeVar

from sayso.domain.rules import EVERYONE, REQUESTER, Audience, Policy, is_direct, is_user
from sayso.domain.values import JsonObject
from sayso.slack.client import Slack, SlackError
from sayso.store.database import Clock

FRESH_FOR = timedelta(seconds=30)
_CHANNEL_LOOKUP_SECONDS = 1

T = TypeVar("T")


class Directory:
    """A directory asks Slack about people and channels, and remembers the answers briefly."""

    def __init__(self, slack: Slack, clock: Clock) -> None:
        self._slack = slack
        self._clock = clock
        self._cache: dict[str, tuple[datetime, asyncio.Future[Any]]] = {}

    async def is_member(self, user: str) -> bool:
        """Returns whether this is a full, active, human member of our own workspace."""
        return await self._cached(user, lambda: self._fetch_user(user))

    async def includes(self, policy: Policy, audience: Audience, user: str) -> bool:
        approvers = policy.approvers(audience)
        if user in approvers:
            return True
        doubt = None
        for group in (each for each in approvers if not is_user(each)):
            try:
                if user in await self.members(_place(policy, group, audience)):
                    return True
            except SlackError as error:
                doubt = error  # another group may still settle it
        if doubt:
            raise doubt
        return False

    async def has_enough(
        self, policy: Policy, audience: Audience, needed: int, without: set[str]
    ) -> bool:
        """Returns whether that many members could approve, leaving some people out."""
        places = [_place(policy, each, audience) for each in policy.approvers(audience)]
        return await self._has_members(await self.people(places) - without, needed)

    async def refused_among(self, approvers: Iterable[str]) -> tuple[str, ...]:
        """Returns the users who are no full members, and the groups that have none."""
        named = [each for each in approvers if each not in (EVERYONE, REQUESTER)]
        return tuple([e for e in named if not await self._has_members(await self.people([e]), 1)])

    async def people(self, places: Iterable[str]) -> set[str]:
        """Returns these users, and the members of these groups and channels."""
        found = [{each} if is_user(each) else await self.members(each) for each in places]
        return set().union(*found)

    async def _has_members(self, people: set[str], needed: int) -> bool:
        for person in sorted(people):
            if (needed := needed - await self.is_member(person)) <= 0:
                return True
        return False

    async def audiences_with(
        self, policy: Policy, user: str, audiences: Iterable[Audience]
    ) -> tuple[set[Audience], bool]:
        """Returns the audiences that include this person, and whether any could not be checked."""
        audiences = list(audiences)
        checks = [self.is_member(user), *(self.includes(policy, each, user) for each in audiences)]
        member, *answers = await asyncio.gather(*checks, return_exceptions=True)
        among = {each for each, answer in zip(audiences, answers, strict=True) if answer is True}
        doubt = any(isinstance(each, BaseException) for each in [member, *answers])
        return (among if member is True else set()), doubt

    async def members(self, place: str) -> set[str]:
        """Returns the members of a user group or a channel."""
        if place.startswith("S"):
            # Slack allows 20 calls a minute for either method, so one call lists every group.
            with suppress(SlackError):
                groups = await self._cached("groups", self._fetch_groups)
                if place in groups:
                    return groups[place]
        return await self._cached(place, lambda: self._fetch_members(place))

    async def is_private(self, channel: str) -> bool:
        """Returns True unless Slack says that the channel is public."""
        if is_direct(channel):
            return True
        described = await self._describe(channel)
        return described.get("is_private") is not False or bool(described.get("is_mpim"))

    async def can_read(self, user: str, channel: str) -> bool:
        """Returns False only if Slack says that the channel is private, and they are not in it."""
        if not (await self._describe(channel)).get("is_private"):
            return True
        with suppress(SlackError, TimeoutError):
            async with asyncio.timeout(_CHANNEL_LOOKUP_SECONDS):
                return user in await self.members(channel)
        return True

    async def is_shared(self, channel: str) -> bool:
        """Returns whether Slack says that the channel is shared with another organisation."""
        return bool((await self._describe(channel)).get("is_ext_shared"))

    async def _describe(self, channel: str) -> JsonObject:
        """Returns what Slack says of a channel, or nothing if it does not answer promptly."""
        with suppress(SlackError, TimeoutError):
            async with asyncio.timeout(_CHANNEL_LOOKUP_SECONDS):
                return await self._cached(f"about {channel}", lambda: self._fetch_channel(channel))
        return {}

    async def _cached(self, key: str, fetch: Callable[[], Awaitable[T]]) -> T:
        """Clicks that arrive together share one look-up, which outlives any that give up on it."""
        now = self._clock()
        self._cache = {
            known: (asked_at, lookup)
            for known, (asked_at, lookup) in self._cache.items()
            if abs(now - asked_at) < FRESH_FOR and not (lookup.done() and lookup.exception())
        }
        if key not in self._cache:
            self._cache[key] = now, asyncio.ensure_future(fetch())
        return await asyncio.shield(self._cache[key][1])  # type: ignore[no-any-return]

    async def _fetch_user(self, user: str) -> bool:
        ours = (await self._slack.identity()).team
        try:
            found = (await self._slack.call("users.info", user=user))["user"]
        except SlackError as error:
            if error.code in ("user_not_found", "user_not_visible"):
                return False
            raise
        # On Enterprise Grid, a member of several workspaces has only one of them as team_id.
        teams = [found.get("team_id"), *(found.get("enterprise_user") or {}).get("teams", [])]
        lesser = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted")
        return ours in teams and not any(found.get(flag) for flag in lesser)

    async def _fetch_channel(self, channel: str) -> JsonObject:
        return (await self._slack.call("conversations.info", channel=channel)).get("channel") or {}

    async def _fetch_groups(self) -> dict[str, set[str]]:
        response = await self._slack.call("usergroups.list", include_users=True)
        groups = response.get("usergroups") or []
        return {group["id"]: set(group["users"]) for group in groups if "users" in group}

    async def _fetch_members(self, place: str) -> set[str]:
        if place.startswith("S"):
            return set((await self._slack.call("usergroups.users.list", usergroup=place))["users"])
        pages = self._slack.pages("conversations.members", "members", channel=place)
        return {member async for member in pages}


def _place(policy: Policy, approver: str, audience: Audience) -> str:
    """Returns the user, group or channel whose members an approver stands for."""
    return policy.named(audience.rule).channel if approver == EVERYONE else approver
