"""Reads a Slack app's manifest for the sandbox, the local stand-in for Slack.

The sandbox allows only the scopes, slash commands and events that the manifest asks for. So if the
manifest lacks something that the bot needs, the bot fails here as it would in Slack.
"""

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
    """Is True if people may write to the bot in its Messages tab, and not only read there."""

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
        """Raises Slack's `missing_scope` error unless the app has this OAuth scope."""
        if scope not in self.scopes:
            raise ApiError("missing_scope", needed=scope, provided=",".join(self.scopes))
