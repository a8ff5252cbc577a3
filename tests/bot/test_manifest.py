"""The files that users copy say what the code does."""

import re
from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from sayso.runners.kinds import KINDS
from sayso.sandbox.methods import METHODS
from sayso.settings import BotSettings, Settings
from sayso.slack.manifest import read_manifest
from sayso.store.opening import open_database
from sayso.store.tables import metadata

ROOT = Path(__file__).parents[2]
SCOPES = {
    "chat.postMessage": ["chat:write"],
    "conversations.history": ["channels:history", "groups:history", "im:history"],
    "conversations.members": ["channels:read", "groups:read"],
    "conversations.open": ["im:write"],
    "usergroups.users.list": ["usergroups:read"],
    "users.info": ["users:read"],
}


def test_the_manifest_and_the_sandbox_have_what_the_bot_uses_and_no_more():
    source = "".join(file.read_text() for file in (ROOT / "bot/sayso/slack").rglob("*.py"))
    used = set(
        re.findall(r'"((?:apps|auth|chat|conversations|users\w*|user\w+|views)\.[\w.]+)"', source)
    )
    assert used == set(METHODS)
    needed = {
        "commands",
        "app_mentions:read",
        *(scope for method in used for scope in SCOPES.get(method, [])),
    }
    assert set(read_manifest()["oauth_config"]["scopes"]["bot"]) == needed


def test_every_setting_is_explained():
    names = [
        f.validation_alias or f"SAYSO_{n.upper()}" for n, f in BotSettings.model_fields.items()
    ]
    for file in (".env.example", "docs/reference/settings.md"):
        text = (ROOT / file).read_text()
        assert [name for name in names if name not in text] == []


def test_the_migrations_make_the_schema(database_url):
    def ours(name, kind, _):
        return kind != "table" or (name.startswith("sayso_") and name != "sayso_version")

    database = open_database(Settings(database_url=database_url).database_url, KINDS)
    with database.read() as reader:
        context = MigrationContext.configure(reader.connection, opts={"include_name": ours})
        assert compare_metadata(context, metadata) == []
    database.engine.dispose()
