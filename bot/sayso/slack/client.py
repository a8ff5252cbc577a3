"""Slack's Web API, with every way that a call can fail sorted by what to do about it."""

import time
from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any, Literal

import aiohttp
from slack_sdk.errors import SlackApiError
from slack_sdk.web.async_client import AsyncWebClient
from slack_sdk.webhook.async_client import AsyncWebhookClient

from sayso.domain.rules import is_user
from sayso.domain.values import Json, JsonObject
from sayso.errors import SaysoError
from sayso.proxies import proxy_for

ErrorKind = Literal["busy", "unknown", "payload", "message", "token", "setup", "other"]
"""What can be done about a failed call. `_CODES` explains each kind, and the rest are `other`."""

# Slack's error codes for each kind, separated by spaces. `tls_error` and `no_answer` are our own.
_CODES: dict[ErrorKind, str] = {
    # The call did not take effect, and may work later.
    "busy": "ratelimited rate_limited service_unavailable request_timeout team_added_to_org "
    "org_login_required external_channel_migrating update_failed message_limit_exceeded "
    "tls_error",
    # The call may have taken effect.
    "unknown": "internal_error fatal_error no_answer",
    # A simpler message may be accepted.
    "payload": "invalid_blocks invalid_blocks_format invalid_arguments msg_blocks_too_long "
    "msg_too_long no_text block_mismatch view_too_large",
    # The message to update, or to reply to, is gone or closed.
    "message": "message_not_found cant_update_message edit_window_closed cannot_reply_to_message "
    "thread_not_found restricted_action_thread_locked restricted_action_non_threadable_channel",
    # The token is wrong, or is no longer valid.
    "token": "invalid_auth not_authed token_revoked token_expired account_inactive "
    "not_allowed_token_type",
    # Someone must mend something in Slack.
    "setup": "channel_not_found not_in_channel is_archived is_inactive restricted_action "
    "restricted_action_read_only_channel restricted_action_thread_only_channel ekm_access_denied "
    "missing_scope messages_tab_disabled not_enabled plan_upgrade_required no_such_subteam "
    "user_not_found cannot_dm_bot user_disabled",
}
_KIND_OF = {code: kind for kind, codes in _CODES.items() for code in codes.split()}


class SlackError(SaysoError):
    """A call to Slack has failed. Its `kind` says what can be done about that."""

    def __init__(self, method: str, code: str, retry_after: float = 0, detail: str = "") -> None:
        if code == "tls_error":
            summary = f"TLS failed on the way to Slack's {method}"
        else:
            summary = f"Slack answered {method} with {code}"
        super().__init__(f"{summary} ({detail})" if detail else summary)
        self.method = method
        self.code = code
        self.detail = detail
        self.retry_after = retry_after
        self.kind: ErrorKind = _KIND_OF.get(code, "other")
        self.transient = self.kind in ("busy", "unknown")


@dataclass(frozen=True)
class Identity:
    """The ids that Slack knows the bot by, and the address of its workspace."""

    team: str
    user: str
    bot: str | None
    url: str


class Slack:
    """Calls Slack with the bot's token. It never retries, and raises SlackError on any failure."""

    def __init__(self, session: aiohttp.ClientSession, token: str, api_url: str) -> None:
        # The SDK's default handler sends a post again when a connection drops, which doubles it.
        self.web = AsyncWebClient(token, base_url=api_url, session=session, retry_handlers=[])
        self._sdk_proxy = self.web.proxy
        self.web.proxy = self.proxy_for(api_url)
        self._identity: Identity | None = None
        self._direct_channels: dict[str, str] = {}
        """For each user, the id of the channel that holds their direct messages with the bot."""
        self._not_before: dict[str, float] = {}
        """For each method that Slack has limited, when it may be called again."""

    def proxy_for(self, url: str) -> str | None:
        """Returns the proxy for a URL, or None if it is to be reached directly.

        The SDK ignores NO_PROXY, so we choose. The SDK's own choice is the fallback, which keeps
        HTTP_PROXY working.
        """
        return proxy_for(url, default=self._sdk_proxy)

    async def call(self, method: str, **arguments: Json) -> Any:
        """Calls a method such as "chat.update", and returns Slack's response.

        While a Retry-After for that method is in force, it raises SlackError without calling Slack,
        whichever channel the call is for.
        """
        wait = self._not_before.get(method, 0) - time.monotonic()
        if wait > 0:
            raise SlackError(method, "ratelimited", wait)
        try:
            return await getattr(self.web, method.replace(".", "_"))(**arguments)
        except SlackApiError as error:
            raise self._error_from(method, error.response) from None
        except aiohttp.ClientSSLError as error:
            cause = getattr(error, "certificate_error", None) or error.os_error
            raise SlackError(method, "tls_error", detail=str(cause)[:300]) from None
        except (aiohttp.ClientError, TimeoutError, ConnectionError):
            raise SlackError(method, "no_answer") from None

    async def pages(self, method: str, key: str, **arguments: Json) -> AsyncIterator[Json]:
        """Yields the items that are listed under `key` on every page of a method's answer."""
        cursor = None
        while True:
            response = await self.call(method, cursor=cursor, limit=999, **arguments)
            for item in response.get(key) or []:
                yield item
            metadata = response.get("response_metadata") or {}
            cursor = metadata.get("next_cursor")
            if not cursor:
                return

    async def identity(self) -> Identity:
        """Returns who the bot is. Slack is asked only the first time."""
        if not self._identity:
            me = await self.call("auth.test")
            url = me.get("url") or "https://slack.com/"
            self._identity = Identity(me["team_id"], me["user_id"], me.get("bot_id"), url)
        return self._identity

    async def channel_of(self, place: str) -> str:
        """Returns a channel's id as it is, or for a user's id, that of their direct messages."""
        if is_user(place) and place not in self._direct_channels:
            opened = await self.call("conversations.open", users=place)
            self._direct_channels[place] = opened["channel"]["id"]
        return self._direct_channels.get(place, place)

    async def respond(self, url: str, *, replace: bool = False, **message: Json) -> None:
        """Sends a message that only one person sees, through their click's or command's `url`.

        With `replace`, it overwrites the message that was clicked. That is Slack's default, which
        would overwrite a card, so it is turned off unless the caller asks for it.
        """
        client = AsyncWebhookClient(url, session=self.web.session, retry_handlers=[])
        client.proxy = self.proxy_for(url)
        try:
            response = await client.send_dict(
                message | {"response_type": "ephemeral", "replace_original": replace}
            )
        except (aiohttp.ClientError, TimeoutError, ConnectionError):
            raise SlackError("response_url", "no_answer") from None
        if response.status_code != 200:
            raise SlackError("response_url", f"http_{response.status_code}")

    def _error_from(self, method: str, response: Any) -> SlackError:
        """Returns the error for a refusal, and notes how long Slack has asked us to wait."""
        status = getattr(response, "status_code", 500)
        data = getattr(response, "data", None)
        if not isinstance(data, dict):
            data = {}
        # A 5xx counts as no answer, whatever it says, since the call may have taken effect.
        code = data.get("error") if status < 500 else None
        is_limited = status == 429
        if not is_limited and _KIND_OF.get(code or "") != "busy":
            return SlackError(method, code or "no_answer", detail=_detail(data))
        retry_after = str(response.headers.get("Retry-After", ""))
        wait = float(retry_after) if retry_after.isdigit() else 1
        # Without a Retry-After or a 429, only this call waits, and other calls may go ahead.
        blocked_for = wait if retry_after or is_limited else 0
        self._not_before[method] = time.monotonic() + blocked_for
        return SlackError(method, "ratelimited" if is_limited else str(code), wait)


def _detail(data: JsonObject) -> str:
    """Returns what Slack adds to an error: the block at fault, or the scope that it needs."""
    metadata = data.get("response_metadata") or {}
    messages = metadata.get("messages") or []
    parts = [str(message) for message in messages[:3]]
    if data.get("needed"):
        parts.insert(0, f"needs {data['needed']}")
    return "; ".join(parts)[:500]
