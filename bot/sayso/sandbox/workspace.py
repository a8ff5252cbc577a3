"""Holds the users, channels and user groups of the sandbox, the local stand-in for Slack.

They may change while the sandbox is running, as when a test removes someone from a group.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

# Slack's ids for the workspace (a "team"), the app, the app's bot, and the user that the bot posts
# as.
TEAM = "T0SANDBOX"
APP = "A0SAYSO"
BOT = "B0SAYSO"
BOT_USER = "U0SAYSO"


@dataclass
class User:
    """A user is a person, or the bot itself."""

    id: str
    name: str
    team: str = TEAM
    guest: bool = False
    deactivated: bool = False

    @property
    def role(self) -> str:
        """Returns "bot", "guest", "member", or "outsider" for someone of another organisation."""
        if self.id == BOT_USER:
            return "bot"
        if self.team != TEAM:
            return "outsider"
        return "guest" if self.guest else "member"


@dataclass
class Channel:
    """A channel is any conversation, including a person's direct messages with the bot."""

    id: str
    name: str
    members: set[str]
    private: bool = False
    archived: bool = False
    shared: bool = False
    """Whether it is shared with another organisation, through Slack Connect."""

    @property
    def kind(self) -> str:
        """Returns the prefix of this conversation's OAuth scopes, as in `groups:history`."""
        if self.id.startswith("D"):
            return "im"
        return "groups" if self.private else "channels"

    def is_visible_to(self, user: User) -> bool:
        return user.id in self.members or (user.role == "member" and not self.private)


@dataclass
class Group:
    """A group is one of Slack's user groups."""

    id: str
    name: str
    members: set[str]


def direct_channel(user: str) -> str:
    """Returns the channel id of this user's direct messages with the bot."""
    return f"D{user}"


@dataclass
class Workspace:
    """Keeps users, channels and groups by id. Tests change them to imitate an administrator."""

    users: dict[str, User] = field(default_factory=dict)
    channels: dict[str, Channel] = field(default_factory=dict)
    groups: dict[str, Group] = field(default_factory=dict)

    @classmethod
    def sample(cls) -> Self:
        """Returns a workspace with four members, a guest, an outsider, two channels and a group."""
        workspace = cls()
        for name in ("Sayso", "Alice", "Bob", "Carol", "Dave"):
            workspace.add_user(f"U0{name.upper()}", name)
        workspace.add_user("U0GUEST", "Grace", guest=True)
        workspace.add_user("U0OUTSIDER", "Oscar", team="T0OTHER")
        workspace.add_channel("C0APPROVALS", "approvals", members=workspace.users)
        finance = ["U0ALICE", "U0CAROL", "U0DAVE"]
        workspace.add_channel("C0FINANCE", "finance", members=finance, private=True)
        workspace.add_group("S0FINANCE", "finance", members=["U0ALICE", "U0CAROL"])
        return workspace

    def include(self, ids: Iterable[str]) -> None:
        """Adds each of these users, channels and groups that does not exist yet.

        `sayso dev` passes the ids in the rules, so that rules written for a real workspace work
        here. A new group gets the first three full members, so that someone can approve for it.
        """
        unknown = sorted(set(ids) - {*self.users, *self.channels, *self.groups})
        # An id's first letter gives its kind. Users come first, as new channels include them.
        user_ids = [new_id for new_id in unknown if new_id.startswith(("U", "W"))]
        channel_ids = [new_id for new_id in unknown if new_id.startswith(("C", "G"))]
        group_ids = [new_id for new_id in unknown if new_id.startswith("S")]
        for user in user_ids:
            self.add_user(user, channels=self.channels)
        for channel in channel_ids:
            self.add_channel(channel, private=channel.startswith("G"))
        for group in group_ids:
            self.add_group(group, members=self.full_members()[:3])

    def full_members(self) -> list[str]:
        return [user.id for user in self.users.values() if user.role == "member"]

    def conversation(self, channel: str) -> Channel | None:
        """Returns the channel with this id, or the direct messages that `direct_channel` names."""
        if channel.startswith("D"):
            user = channel.removeprefix("D")
            if user in self.users:
                return Channel(channel, "directmessage", {user, BOT_USER}, private=True)
        return self.channels.get(channel)

    def add_user(
        self,
        user: str,
        name: str = "",
        *,
        guest: bool = False,
        team: str = TEAM,
        channels: Iterable[str] = (),
    ) -> None:
        self.users[user] = User(user, name or user, team, guest)
        for channel in channels:
            self.add_member(channel, user)

    def add_channel(
        self,
        channel: str,
        name: str = "",
        *,
        members: Iterable[str] | None = None,
        private: bool = False,
        shared: bool = False,
    ) -> None:
        """Adds a channel that holds the bot and `members`: by default, all full members."""
        people = self.full_members() if members is None else members
        everyone = {BOT_USER, *people}
        self.channels[channel] = Channel(channel, name or channel, everyone, private, shared=shared)

    def add_group(self, group: str, name: str = "", *, members: Iterable[str]) -> None:
        self.groups[group] = Group(group, name or group, set(members))

    def add_member(self, channel_or_group: str, user: str) -> None:
        self._members(channel_or_group).add(user)

    def remove_member(self, channel_or_group: str, user: str) -> None:
        self._members(channel_or_group).remove(user)

    def add_bot(self, channel: str) -> None:
        self.add_member(channel, BOT_USER)

    def remove_bot(self, channel: str) -> None:
        self.remove_member(channel, BOT_USER)

    def archive(self, channel: str) -> None:
        self.channels[channel].archived = True

    def unarchive(self, channel: str) -> None:
        self.channels[channel].archived = False

    def deactivate(self, user: str) -> None:
        self.users[user].deactivated = True

    def _members(self, channel_or_group: str) -> set[str]:
        if channel_or_group in self.groups:
            return self.groups[channel_or_group].members
        return self.channels[channel_or_group].members
