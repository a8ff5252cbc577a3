"""What happens when someone clicks, submits a form, types the command or opens Home.

A listener never runs a graph. It acknowledges a verdict only once that is committed.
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
from sayso.service.chat import Chat
from sayso.slack.listeners import browsing, commands, failures, messages, rules, together, verdicts
from sayso.slack.listeners.request import Listener, Request, Services

# Posted cards carry these ids for as long as they exist, so none may change.
_BUTTONS: dict[str, Listener] = {
    **dict.fromkeys(["approve", "allow"], verdicts.approve),
    "revoke": verdicts.revoke,
    "resume_rule": rules.resume,
    "stop_run": verdicts.stop_run,
    "review_all": together.open_view,
    **{f"choose_{place}": verdicts.choose for place in range(MAX_TAPS)},
    **dict.fromkeys(["open_approve", "edit", "reject", "respond"], verdicts.open_form),
    **dict.fromkeys(["form_earlier", "form_later"], verdicts.open_form),
    **dict.fromkeys(["retry", "give_up"], failures.retry_or_give_up),
    **dict.fromkeys(["show_all", "show_earlier", "show_later"], browsing.show_all),
    **dict.fromkeys(["review", "review_failure"], browsing.review),
    **dict.fromkeys(
        ["turn_previous", "turn_next", "turn_earlier", "turn_more"], browsing.turn_page
    ),
}
_FORMS: dict[str, Listener] = {"verdict": verdicts.submit_form, "review_all": together.submit}


def bolt_app(
    services: Services,
    signing_secret: str | None,
    *,
    chat: Chat | None,
    subcommands: Mapping[str, Listener],
    forms: Mapping[str, Listener],
) -> AsyncApp:
    """Returns the app. Other packages add `subcommands` by name, and `forms` by callback id."""

    async def authorize(team_id: str | None, enterprise_id: str | None) -> AuthorizeResult:
        # Bolt's own would call auth.test inside the first click's three seconds.
        return AuthorizeResult(enterprise_id=enterprise_id, team_id=team_id)

    with _without_ambient_settings():
        app = AsyncApp(
            name="sayso",
            authorize=authorize,
            client=AsyncWebClient(),  # unused: listeners call Slack through `services`
            signing_secret=signing_secret or "",
            ignoring_self_events_enabled=False,
        )

    def bound(listener: Listener) -> Callable[..., Awaitable[None]]:
        async def listen(ack: Any, body: dict[str, Any]) -> None:
            await Request(services, body, ack).handle(listener)

        return listen

    @app.middleware
    async def receive(
        body: dict[str, Any], next_: Callable[[], Awaitable[None]]
    ) -> BoltResponse | None:
        """Takes messages here, since Bolt would acknowledge them before a listener stored them."""
        if (body.get("event") or {}).get("type") not in messages.EVENTS:
            await next_()
            return None
        return BoltResponse(status=200 if await messages.receive(services, chat, body) else 503)

    for action_id, listener in _BUTTONS.items():
        app.action(action_id)(bound(listener))
    for callback_id, listener in (_FORMS | dict(forms)).items():
        app.view(callback_id)(bound(listener))
    app.command(services.command)(bound(partial(commands.dispatch, subcommands)))
    app.event("app_home_opened")(bound(browsing.open_home))
    return app


@contextmanager
def _without_ambient_settings() -> Iterator[None]:
    """Hides two variables from Bolt. A graph's SLACK_CLIENT_ID would turn OAuth on."""
    names = ["SLACK_CLIENT_ID", "SLACK_BOT_TOKEN"]
    hidden = {name: os.environ.pop(name) for name in names if name in os.environ}
    try:
        yield
    finally:
        os.environ.update(hidden)
