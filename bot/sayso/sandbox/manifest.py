from dataclasses import dataclass
from typing import Self

from .errors import ApiError
from .json_values import Json


@dataclass(frozen=True)
class Manifest:
    name: str
    scopes: list[str]
    commands: list[Json]
    events: list[str]
    has_home: bool
    has_messages_tab: bool
    takes_messages: bool

    @classmethod
    def read(cls, manifest: Json) -> Self:
        features = manifest.get("features", {})
        tabs = features.get("app_home", {})
        subscriptions = manifest.get("settings", {}).get("event_subscriptions", {})
        return cls(
            name=manifest["display_information"]["name"],
            scopes=manifest.get("oauth_config", {}).get("scopes", {}).get("bot", []),
            commands=features.get("slash_commands", []),
            events=subscriptions.get("bot_events", []),
            has_home=tabs.get("home_tab_enabled", False),
            has_messages_tab=tabs.get("messages_tab_enabled", False),
            takes_messages=not tabs.get("messages_tab_read_only_enabled", True),
        )

    def require(self, scope: str) -> None:
        if scope not in self.scopes:
            raise ApiError("missing_scope", needed=scope, provided=",".join(self.scopes))
