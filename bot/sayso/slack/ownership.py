"""Stops Sayso from using a database whose cards are in a different Slack workspace.

A database normally records its workspace. This check is for one that has not, such as one written
by an early release, and goes by the link of its latest card.
"""

import asyncio
from urllib.parse import urlsplit

from sayso.errors import SaysoError
from sayso.service import workspace
from sayso.slack import posts
from sayso.slack.client import Slack
from sayso.store.database import Database


async def refuse_others_cards(database: Database, slack: Slack) -> None:
    """Raises SaysoError if the database's latest card is in another workspace.

    A workspace's address changes when it is renamed. So a card whose link has another address is
    still accepted if the bot's token can read that card.
    """
    me = await slack.identity()
    card = await asyncio.to_thread(workspace.unclaimed_card, database)
    if not card or not card.ts:
        return
    theirs = urlsplit(card.link or "").hostname
    ours = urlsplit(me.url).hostname
    if theirs != ours and not await posts.is_there(slack, card.channel, card.ts, None):
        raise SaysoError(
            f"SLACK_BOT_TOKEN is for {ours}, but this database's cards are in {theirs}. "
            + workspace.advice(me.team)
        )
