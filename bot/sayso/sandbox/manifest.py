"""Reads a Slack app's manifest, so that the sandbox allows only what the app has asked for."""

from dataclasses import dataclass
from typing import Self

from .errors import ApiError
from .json_values import JsonObject


@dataclass(frozen=True)
class Manifest:
    """These are the parts of a manifest that the sandbox enforces."""

    name: str
    scopes: list[str]
    commands: list[JsonObject]
    events: list[str]
    has_home: bool
    has_messages_tab: bool
    takes_messages: bool

    @classmethod
    def read(cls, manifest: JsonObject) -> Self:
        features = manifest.get("features", {})
        tabs = features.get("app_home", {})
        subscriptions = manifest.get("settings", {}).get("event_subscriptions", {})
        oauth = manifest.get("oauth_config", {})
        return cls(
            name=manifest["display_information"]["name"],
            scopes=oauth.get("scopes", {}).get("bot", []),
            commands=features.get("slash_commands", []),
            events=subscriptions.get("bot_events", []),
            has_home=tabs.get("home_tab_enabled", False),
            has_messages_tab=tabs.get("messages_tab_enabled", False),
            takes_messages=not tabs.get("messages_tab_read_only_enabled", True),
        )

    def has_command(self, name: str) -> bool:
        if "commands" not in self.scopes:
            return False
        return any(command["command"] == name for command in self.commands)

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise ApiError("missing_scope", needed=scope, provided=",".join(self.scopes))
