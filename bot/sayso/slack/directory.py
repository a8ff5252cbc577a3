"""Looks up who people are, and which groups and channels they are in, to tell who may decide.

An audience is the set of people who may decide under a rule, before or after it escalates. A place
is the Slack id of a user, a user group or a channel. Unless a method says otherwise, it raises
SlackError if Slack cannot tell.
"""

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
"""How long an answer is reused, and so how long a change in Slack can go unnoticed."""
_CHANNEL_LOOKUP_SECONDS = 1
_NOT_FULL_MEMBER = ("is_restricted", "is_ultra_restricted", "is_stranger", "is_bot", "deleted")
"""Slack's flags for the two kinds of guest, outsiders, bots and deactivated accounts."""

T = TypeVar("T")


class Directory:
    """Asks Slack about people and channels, and remembers the answers briefly."""

    def __init__(self, slack: Slack, clock: Clock) -> None:
        self._slack = slack
        self._clock = clock
        self._cache: dict[str, tuple[datetime, asyncio.Future[Any]]] = {}

    async def is_member(self, user: str) -> bool:
        """Returns whether this is a full, active, human member of our own workspace."""
        return await self._cached(user, lambda: self._fetch_user(user))

    async def includes(self, policy: Policy, audience: Audience, user: str) -> bool:
        """Returns whether the audience names this user, or a group or channel that they are in."""
        approvers = policy.approvers(audience)
        if user in approvers:
            return True
        failure = None
        groups = [approver for approver in approvers if not is_user(approver)]
        for group in groups:
            try:
                if user in await self.members(_place(policy, group, audience)):
                    return True
            except SlackError as error:
                failure = error  # another group may still include them
        if failure:
            raise failure
        return False

    async def has_enough(
        self, policy: Policy, audience: Audience, needed: int, without: set[str]
    ) -> bool:
        """Returns whether the audience has `needed` full members, not counting those `without`."""
        places = [_place(policy, approver, audience) for approver in policy.approvers(audience)]
        people = await self.people(places)
        return await self._has_members(people - without, needed)

    async def refused_among(self, approvers: Iterable[str]) -> tuple[str, ...]:
        """Returns the users who are not full members, and the groups that have none."""
        refused = []
        for approver in approvers:
            if approver in (EVERYONE, REQUESTER):
                continue
            people = await self.people([approver])
            if not await self._has_members(people, 1):
                refused.append(approver)
        return tuple(refused)

    async def people(self, places: Iterable[str]) -> set[str]:
        """Returns these users, and the members of these groups and channels."""
        people = set()
        for place in places:
            if is_user(place):
                people.add(place)
            else:
                people.update(await self.members(place))
        return people

    async def _has_members(self, people: set[str], needed: int) -> bool:
        members = 0
        for person in sorted(people):
            if await self.is_member(person):
                members += 1
            if members >= needed:
                return True
        return False

    async def audiences_with(
        self, policy: Policy, user: str, audiences: Iterable[Audience]
    ) -> tuple[set[Audience], bool]:
        """Returns the audiences that include this person, and whether any could not be checked.

        It never raises SlackError. Someone who is not a full member is in no audience.
        """
        audiences = list(audiences)
        checks = [self.includes(policy, audience, user) for audience in audiences]
        results = await asyncio.gather(self.is_member(user), *checks, return_exceptions=True)
        is_incomplete = any(isinstance(result, BaseException) for result in results)
        is_member, *answers = results
        if is_member is not True:
            return set(), is_incomplete
        answered = zip(audiences, answers, strict=True)
        return {audience for audience, answer in answered if answer is True}, is_incomplete

    async def members(self, place: str) -> set[str]:
        """Returns the members of a user group or a channel."""
        if _is_group(place):
            # Slack allows 20 calls a minute, whether they list one group's members or those of
            # every group. So all are fetched at once, and one alone only if that fails.
            with suppress(SlackError):
                groups = await self._cached("groups", self._fetch_groups)
                if place in groups:
                    return groups[place]
        return await self._cached(place, lambda: self._fetch_members(place))

    async def is_private(self, channel: str) -> bool:
        """Returns True unless Slack says that the channel is public and not a group message."""
        if is_direct(channel):
            return True
        described = await self._describe(channel)
        return described.get("is_private") is not False or bool(described.get("is_mpim"))

    async def can_read(self, user: str, channel: str) -> bool:
        """Returns False only if Slack says that the channel is private, and they are not in it."""
        described = await self._describe(channel)
        if not described.get("is_private"):
            return True
        with suppress(SlackError, TimeoutError):
            async with asyncio.timeout(_CHANNEL_LOOKUP_SECONDS):
                return user in await self.members(channel)
        return True

    async def is_shared(self, channel: str) -> bool:
        """Returns whether Slack says that the channel is shared with another organisation."""
        described = await self._describe(channel)
        return bool(described.get("is_ext_shared"))

    async def _describe(self, channel: str) -> JsonObject:
        """Returns what Slack says of a channel, or nothing if it does not answer promptly."""
        with suppress(SlackError, TimeoutError):
            async with asyncio.timeout(_CHANNEL_LOOKUP_SECONDS):
                return await self._cached(f"about {channel}", lambda: self._fetch_channel(channel))
        return {}

    async def _cached(self, key: str, fetch: Callable[[], Awaitable[T]]) -> T:
        """Returns a fresh answer, or fetches one. Callers that arrive together share one look-up.

        The look-up goes on even if a caller stops waiting for it.
        """
        now = self._clock()
        self._forget_stale_and_failed(now)
        if key not in self._cache:
            self._cache[key] = (now, asyncio.ensure_future(fetch()))
        _, lookup = self._cache[key]
        answer: T = await asyncio.shield(lookup)
        return answer

    def _forget_stale_and_failed(self, now: datetime) -> None:
        for key, (asked_at, lookup) in list(self._cache.items()):
            is_stale = abs(now - asked_at) >= FRESH_FOR
            if is_stale or (lookup.done() and lookup.exception()):
                del self._cache[key]

    async def _fetch_user(self, user: str) -> bool:
        me = await self._slack.identity()
        try:
            response = await self._slack.call("users.info", user=user)
        except SlackError as error:
            if error.code in ("user_not_found", "user_not_visible"):
                return False
            raise
        person = response["user"]
        # On Enterprise Grid, a member of several workspaces has only one of them as team_id.
        on_grid = person.get("enterprise_user") or {}
        teams = [person.get("team_id"), *on_grid.get("teams", [])]
        return me.team in teams and not any(person.get(flag) for flag in _NOT_FULL_MEMBER)

    async def _fetch_channel(self, channel: str) -> JsonObject:
        response = await self._slack.call("conversations.info", channel=channel)
        return response.get("channel") or {}

    async def _fetch_groups(self) -> dict[str, set[str]]:
        response = await self._slack.call("usergroups.list", include_users=True)
        groups = response.get("usergroups") or []
        return {group["id"]: set(group["users"]) for group in groups if "users" in group}

    async def _fetch_members(self, place: str) -> set[str]:
        if _is_group(place):
            response = await self._slack.call("usergroups.users.list", usergroup=place)
            return set(response["users"])
        pages = self._slack.pages("conversations.members", "members", channel=place)
        return {member async for member in pages}


def _is_group(place: str) -> bool:
    return place.startswith("S")


def _place(policy: Policy, approver: str, audience: Audience) -> str:
    """Returns the user, group or channel whose members an approver stands for."""
    return policy.named(audience.rule).channel if approver == EVERYONE else approver
