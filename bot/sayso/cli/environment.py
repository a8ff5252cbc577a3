"""Gives a `sayso` subcommand its settings and its database.

With `--dev`, these are the ones that `sayso dev` uses, whose data is in a folder of its own.
"""

import logging
import os
import sys
from pathlib import Path

import sqlalchemy as sa

from sayso.cli.terminal import printable
from sayso.errors import SaysoError
from sayso.logs import configure_logs
from sayso.proxies import exempt_this_machine
from sayso.rules_loading import misspelt_settings
from sayso.runners import kinds
from sayso.settings import Settings, load_settings, read_dotenv
from sayso.store.database import Database
from sayso.store.opening import open_database

DEV_FOLDER = Path(".sayso/dev")
DEV_CHANNEL = "C0APPROVALS"
"""The sandbox's channel, which takes the place of SAYSO_CHANNEL."""


def prepare_environment(*, dev: bool) -> None:
    """Loads `.env`, keeps local requests off any proxy, and for `dev` sets the sandbox's values."""
    read_dotenv()
    exempt_this_machine()
    if not dev:
        return
    # These two go in the environment, because the bundled triage graph reads them as well.
    os.environ["SAYSO_SANDBOX"] = "1"
    os.environ["SAYSO_DATABASE_URL"] = f"sqlite:///{DEV_FOLDER.resolve() / 'sayso.db'}"
    # Nobody trying Sayso out will wait a day for a digest, or a second for each card.
    for name, value in {"SAYSO_STALE_AFTER": "1m", "SAYSO_POST_INTERVAL": "0s"}.items():
        os.environ[name] = os.environ.get(name) or value


def command_settings(*, dev: bool) -> Settings:
    """Prepares the environment and the logs for a command, and returns its settings."""
    prepare_environment(dev=dev)
    configure_logs(logging.WARNING)
    if dev:
        return load_settings(Settings, channel=DEV_CHANNEL)
    return load_settings(Settings)


def command_database(*, dev: bool) -> Database:
    """Opens the database, and makes a new SQLite file if there is none.

    If only the database of `sayso dev` exists, the user has probably forgotten `--dev`, so this
    raises a SaysoError instead.
    """
    settings = command_settings(dev=dev)
    url = settings.database_url
    for warning in misspelt_settings(settings):
        print(printable(warning), file=sys.stderr)
    if has_only_dev_database(url):
        raise SaysoError(
            f"There is no database at {url.database}. To use that of `sayso dev`, add --dev."
        )
    if is_missing_file(url):
        print(f"There was no database at {url.database}, so this one is new.", file=sys.stderr)
    return open_database(url, kinds.KINDS)


def has_only_dev_database(url: sa.URL) -> bool:
    return is_missing_file(url) and (DEV_FOLDER / "sayso.db").exists()


def is_missing_file(url: sa.URL) -> bool:
    """Returns whether the URL names a SQLite database that has not been made yet."""
    return url.get_backend_name() == "sqlite" and not Path(url.database or "").exists()
