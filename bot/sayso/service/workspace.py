"""Ties a database to one Slack workspace.

Otherwise a Sayso with another workspace's token, pointed at this database by mistake, would take
over its gates.
"""

from sayso.domain.message import Message
from sayso.domain.values import fingerprint
from sayso.errors import SaysoError
from sayso.store import install
from sayso.store.database import Database


def claim(database: Database, token: str, team: str | None) -> None:
    """Records the workspace, or raises SaysoError if the database belongs to another.

    `team` is the id of the workspace that Slack says the bot `token` is for, or None while Slack is
    down. Nothing is recorded then, and a database that has a workspace accepts only the token that
    it last recorded.
    """
    with database.write() as tx:
        owner = install.get(tx.connection, "slack_team")
        is_known = install.get(tx.connection, "slack_token") == fingerprint(token)
        if team and owner in (None, team):
            install.put(tx.connection, "slack_team", team)
            install.put(tx.connection, "slack_token", fingerprint(token))
        elif team:
            raise SaysoError(
                f"SLACK_BOT_TOKEN is for the workspace {team}, but this database is {owner}'s. "
                + advice(team)
            )
        elif owner and not is_known:
            raise SaysoError("SLACK_BOT_TOKEN is new, and Slack is not there to say whose it is.")


def unclaimed_card(database: Database) -> Message | None:
    """Returns the latest card, if the database has cards but no workspace on record.

    Database format 0001 recorded none. The card's link shows which workspace it was.
    """
    with database.read() as reader:
        return None if install.get(reader.connection, "slack_team") else reader.latest_card()


def advice(team: str) -> str:
    """Returns the end of an error message: how to move the database to the workspace `team`."""
    return (
        "Give each install its own database or schema. To move this one on purpose, run: "
        f"INSERT INTO sayso_install (key, value) VALUES ('slack_team', '{team}') "
        "ON CONFLICT (key) DO UPDATE SET value = excluded.value"
    )
