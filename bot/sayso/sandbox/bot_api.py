"""Lets a person start tickets and runs from the page of the sandbox, the local stand-in for Slack.

Slack itself has nothing like this. The sandbox forwards each request to the bot's HTTP API and adds
the API token, so that the browser never sees the token.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import aiohttp
from fastapi import Response

from .json_values import json_response


@dataclass(frozen=True)
class BotLink:
    """Says where the bot's API is, and what the page may start through it."""

    api_url: str
    api_token: str = field(repr=False)
    graphs: Sequence[str]
    takes_tickets: bool
    notice: str = ""
    """The page shows this sentence, which may say whether actions are real."""


async def forward(bot: BotLink, route: str, body: bytes) -> Response:
    """Posts the body to one of the bot's routes, and returns its response, or 502 if none comes."""
    headers = {"Authorization": f"Bearer {bot.api_token}", "Content-Type": "application/json"}
    url = f"{bot.api_url}/{route}"
    timeout = aiohttp.ClientTimeout(15)  # seconds, for the whole request
    try:
        request = aiohttp.request("POST", url, data=body, headers=headers, timeout=timeout)
        async with request as answer:
            return Response(await answer.read(), answer.status, media_type=answer.content_type)
    except (aiohttp.ClientError, TimeoutError):
        return json_response({"detail": "The bot did not answer."}, 502)
