"""The settings and the database that a command works with."""

import logging
import os
from pathlib import Path

from sayso.logs import configure_logs
from sayso.settings import Settings, load_settings, read_dotenv
from sayso.store.database import Database
from sayso.store.opening import open_database

DEV_FOLDER = Path(".sayso/dev")


def prepare_environment(*, dev: bool) -> None:
    read_dotenv()
    if not dev:
        return
    # In the environment, because the bundled graph reads these two as well.
    os.environ["SAYSO_SANDBOX"] = "1"
    os.environ["SAYSO_DATABASE_URL"] = f"sqlite:///{DEV_FOLDER.resolve() / 'sayso.db'}"
    # Nobody trying it out will wait a day for a digest, or a second for each card.
    for name, value in {"SAYSO_STALE_AFTER": "1m", "SAYSO_POST_INTERVAL": "0s"}.items():
        os.environ[name] = os.environ.get(name) or value


def command_settings(*, dev: bool) -> Settings:
    prepare_environment(dev=dev)
    configure_logs(logging.WARNING)
    return load_settings(Settings)


def command_database(*, dev: bool) -> Database:
    return open_database(command_settings(dev=dev).database_url)
