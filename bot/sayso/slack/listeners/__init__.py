"""Builds the Bolt app, which routes each click, form, slash command and event to its listener.

Bolt is Slack's framework for apps. A listener never runs a graph. It acknowledges a verdict to
Slack only once the verdict is committed, so an acknowledged click is never lost.
"""

import os
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from slack_bolt import BoltResponse
from slack_bolt.async_app import AsyncApp
from slack_bolt.authorization import AuthorizeResult
from slack_sdk.web.async_client import AsyncWebClient

from sayso.domain.edits import MAX_TAPS
from sayso.domain.values import JsonObject
from sayso.service.chat import Chat
from sayso.slack.listeners import browsing, commands, failures, messages, rules, together, verdicts
from sayso.slack.listeners.request import Listener, Request, Services

# The listener for each button's action id. Posted cards keep their ids, so none may change.
_BUTTONS: dict[str, Listener] = {
    "approve": verdicts.approve,
    "allow": verdicts.approve,
    "revoke": verdicts.revoke,
    "resume_rule": rules.resume,
    "stop_run": verdicts.stop_run,
    "review_all": together.open_view,
    # A question with a few options has a button for each option.
    **{f"choose_{index}": verdicts.choose for index in range(MAX_TAPS)},
    "open_approve": verdicts.open_form,
    "edit": verdicts.open_form,
    "reject": verdicts.open_form,
    "respond": verdicts.open_form,
    # Previous and Next, in a form that has several pages.
    "form_earlier": verdicts.open_form,
    "form_later": verdicts.open_form,
    "retry": failures.retry_or_give_up,
    "give_up": failures.retry_or_give_up,
    "show_all": browsing.show_all,
    "show_earlier": browsing.show_all,
    "show_later": browsing.show_all,
    "review": browsing.review,
    "review_failure": browsing.review,
    # These turn the pages of a person's queue: two for its gates, then two for its failed runs.
    "turn_previous": browsing.turn_page,
    "turn_next": browsing.turn_page,
    "turn_earlier": browsing.turn_page,
    "turn_more": browsing.turn_page,
}
_FORMS: dict[str, Listener] = {"verdict": verdicts.submit_form, "review_all": together.submit}
"""The listener for each submitted form, by the form's callback id."""


def bolt_app(
    services: Services,
    signing_secret: str | None,
    *,
    chat: Chat | None,
    subcommands: Mapping[str, Listener],
    forms: Mapping[str, Listener],
) -> AsyncApp:
    """Returns the app, with every listener registered.

    `signing_secret` verifies requests that come over HTTP. It may be None only in Socket Mode:
    `sayso/settings.py` requires it unless there is an app token, and with an app token
    `sayso/app.py` does not serve the route for Slack's requests.

    `chat` passes mentions and direct messages to the graph that people can talk to. If it is None,
    they are ignored. Other packages add `subcommands` of the slash command by name, and `forms` by
    callback id.
    """

    async def authorize(team_id: str | None, enterprise_id: str | None) -> AuthorizeResult:
        # Bolt's default calls Slack's auth.test during the first click, which would use up some
        # of the three seconds that Slack waits for an acknowledgement.
        return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)

    with _without_ambient_settings():
        app = AsyncApp(
            name="sayso",
            authorize=authorize,
            client=AsyncWebClient(),  # unused: listeners call Slack through `services`
            signing_secret=signing_secret or "",
            # Bolt's filter needs the bot's ids, which `authorize` does not look up.
            # `messages.receive` ignores the bot's own messages instead.
            ignoring_self_events_enabled=False,
        )

    def for_bolt(listener: Listener) -> Callable[..., Awaitable[None]]:
        async def listen(ack: Any, body: JsonObject) -> None:
            await Request(services, body, ack).handle(listener)

        return listen

    @app.middleware
    async def receive(
        body: JsonObject, next_: Callable[[], Awaitable[None]]
    ) -> BoltResponse | None:
        """Takes messages here, since Bolt would acknowledge them before a listener stored them."""
        event = body.get("event") or {}
        if event.get("type") not in messages.EVENTS:
            await next_()
            return None
        is_handled = await messages.receive(services, chat, body)
        # A 503 leaves the event unacknowledged, so Slack sends the message again.
        return BoltResponse(status=200 if is_handled else 503)

    for action_id, listener in _BUTTONS.items():
        app.action(action_id)(for_bolt(listener))
    for callback_id, listener in (_FORMS | dict(forms)).items():
        app.view(callback_id)(for_bolt(listener))
    app.command(services.command)(for_bolt(partial(commands.dispatch, subcommands)))
    app.event("app_home_opened")(for_bolt(browsing.open_home))
    return app


@contextmanager
def _without_ambient_settings() -> Iterator[None]:
    """Hides two environment variables, which Bolt would read while the app is being built.

    Hosted graphs share this process, and may set SLACK_CLIENT_ID and SLACK_CLIENT_SECRET for their
    own use. With both set, Bolt turns its OAuth flow on. With SLACK_BOT_TOKEN set, Bolt warns that
    the token is unused.
    """
    names = ["SLACK_CLIENT_ID", "SLACK_BOT_TOKEN"]
    hidden = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)
