"""Validates the Slack ids and words by which a rule names its channel and its approvers.

The first letter of a Slack id says what it names: C or G a channel, D a direct message, U or W a
user, and S a user group.
"""

import re
from typing import Annotated

from pydantic import AfterValidator

EVERYONE = "channel"
"""This approver stands for the Slack workspace's full members who are in the card's channel."""
REQUESTER = "requester"
"""This approver stands for the run's `requested_by`, who may approve only if a rule says so."""


def _channel(written: str) -> str:
    if not re.fullmatch(r"[CG][A-Z0-9_]+", written.strip()):
        raise ValueError(
            f"{written!r} is not a channel id such as C0123ABCD. "
            "In Slack, click the channel's name: the id is at the foot of the About tab"
        )
    return written.strip()


def _approvers(written: tuple[str, ...]) -> tuple[str, ...]:
    words = (EVERYONE, REQUESTER)
    names = [name.strip() for name in written]
    names = [name.lower() if name.lower() in words else name for name in names]
    if not names:
        raise ValueError("is empty, so nobody could decide")
    for name in names:
        if name not in words and not re.fullmatch(r"[UWS][A-Z0-9_]+", name):
            raise ValueError(
                f'{name!r} is not a user id (U0123ABCD), a group id (S0123ABCD), "channel" '
                'or "requester". '
                "In Slack, open the profile or group, then ⋮ and Copy member ID or Copy group ID"
            )
    return tuple(dict.fromkeys(names))


ChannelId = Annotated[str, AfterValidator(_channel)]
Approvers = Annotated[tuple[str, ...], AfterValidator(_approvers)]


def is_user(approver: str) -> bool:
    return approver.startswith(("U", "W"))


def is_direct(channel: str) -> bool:
    """Returns whether a message to this user or channel is a direct message."""
    return is_user(channel) or channel.startswith("D")
