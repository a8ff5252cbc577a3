"""Checks the Slack app's tokens, scopes, channels and approvers, without posting anything.

`sayso doctor` prints the findings.
"""

from collections.abc import AsyncIterator, Iterator

from sayso.domain.rules import EVERYONE, Audience, Policy, is_user
from sayso.slack.client import Slack, SlackError
from sayso.slack.directory import Directory
from sayso.slack.manifest import read_manifest
from sayso.store.database import wall_clock

Finding = tuple[str, str | None]
"""What was checked and, if it failed, what is wrong and how to mend it."""

_INVITE = "Type /invite @Sayso in the channel."
_CHAT_SCOPE = "app_mentions:read"
_FOR_CHAT = (
    f"It needs the scope {_CHAT_SCOPE}, the events app_mention and message.im, and a Messages tab "
    "that takes messages. Paste manifest.yml over the app's manifest, and reinstall the app."
)
_ADVICE = {
    "channel_not_found": f"Check the id. If the channel is private: {_INVITE}",
    "not_in_channel": _INVITE,
    "is_archived": "Unarchive the channel, or choose another.",
    "no_such_subteam": "Check the group's id: open the group in Slack, then ⋮ and Copy group ID.",
    "plan_upgrade_required": "User groups need a paid plan. List user ids instead.",
    "missing_scope": "Add the scopes of manifest.yml, and reinstall the app.",
    "tls_error": "If a proxy inspects TLS, set SSL_CERT_FILE to its certificate authority's file.",
    "no_answer": "Check the network, and SLACK_API_URL.",
}


async def check_slack(
    slack: Slack, app_token: str | None, policy: Policy, more_channels: list[str], *, chat: bool
) -> AsyncIterator[Finding]:
    """Yields a finding for each check. If the bot's token fails, nothing else is checked.

    `more_channels` are checked as well as the rules' channels. `chat` says whether a graph is set
    up for people to talk to, which needs one more scope.
    """
    try:
        granted = (await slack.call("auth.test")).headers.get("x-oauth-scopes")
    except SlackError as error:
        yield "SLACK_BOT_TOKEN", _advice(error)
        return
    yield "SLACK_BOT_TOKEN", None
    if app_token:
        try:
            await slack.call("apps.connections.open", app_token=app_token)
            yield "SLACK_APP_TOKEN", None
        except SlackError as error:
            yield "SLACK_APP_TOKEN", f"{_advice(error)} It needs the scope connections:write."
    if granted is not None:
        for finding in _check_scopes(granted, chat=chat):
            yield finding

    directory = Directory(slack, wall_clock)
    rules = [policy.default, *policy.rules]
    channels = [rule.channel for rule in rules] + more_channels
    for channel in dict.fromkeys(channels):
        yield f"Channel {channel}", await _check_channel(slack, channel)
    for rule in rules:
        subject = f'Approvers of the rule "{rule.name}"' if rule.name else "SAYSO_APPROVERS"
        yield subject, await _check_approvers(directory, policy, rule.name)


def _check_scopes(granted: str, *, chat: bool) -> Iterator[Finding]:
    """Compares the token's scopes with the manifest's. Only chat needs the scope for mentions."""
    needed = read_manifest()["oauth_config"]["scopes"]["bot"]
    lacking = set(needed) - set(granted.replace(" ", "").split(","))
    missing = ", ".join(sorted(lacking - {_CHAT_SCOPE}))
    advice = f"Missing {missing}. Add them under OAuth & Permissions, and reinstall the app."
    yield "Scopes", advice if missing else None

    can_chat = _CHAT_SCOPE not in lacking
    if can_chat and chat:
        yield "Chat is on", None
    elif can_chat:
        yield "Chat is off: SAYSO_CHAT_GRAPH turns it on", None
    elif chat:
        yield "Chat", _FOR_CHAT
    else:
        yield f"Chat is off. {_FOR_CHAT}", None


async def _check_channel(slack: Slack, channel: str) -> str | None:
    """Returns why the bot cannot post in the channel, or None if it can."""
    try:
        response = await slack.call("conversations.info", channel=channel)
    except SlackError as error:
        return _advice(error)
    described = response["channel"]
    if described.get("is_archived"):
        return f"It is archived. {_ADVICE['is_archived']}"
    if not described.get("is_member"):
        return f"Sayso is not in it. {_INVITE}"
    return None


async def _check_approvers(directory: Directory, policy: Policy, rule: str) -> str | None:
    """Returns what is wrong with a rule's approvers, or None if they can meet its quorum."""
    quorum = policy.named(rule).quorum
    approvers = policy.approvers(Audience(rule, escalated=True))
    being_checked = ""
    try:
        for approver in approvers:
            if approver == EVERYONE:
                continue
            being_checked = approver
            if not is_user(approver):
                await directory.members(approver)  # raises if the group cannot be read
            elif not await directory.is_member(approver):
                return f"{approver} is not an active full member of this workspace. Check the id."
        empty_groups = await directory.refused_among(approvers)
        if empty_groups:
            return f"{empty_groups[0]} has no full member, so nobody in it could decide."

        being_checked = EVERYONE
        audience = Audience(rule)
        # If the rule lets the requester approve, theirs can be one of the approvals.
        needed = quorum - 1 if policy.trusts_requester(audience) else quorum
        if needed and not await directory.has_enough(policy, audience, needed, set()):
            return (
                f"They come to fewer than {quorum} full member(s). Add people, or lower the quorum."
            )
    except SlackError as error:
        return f"{being_checked}: {_advice(error)}"
    return None


def _advice(error: SlackError) -> str:
    default = "Copy the token again from the app's page." if error.kind == "token" else "Try again."
    return f"{error}. {_ADVICE.get(error.code, default)}"
