"""The settings of the agents that Sayso does not host, as `sayso.toml` gives them.

A `[source.NAME]` table becomes a `Source`, and a `[graph.NAME]` with a `url` a `RemoteGraph`.
"""

from urllib.parse import urlsplit

from pydantic import BaseModel, ConfigDict, field_validator

DEFAULT_SOURCE = "api"
"""The source of an approval whose caller names none."""


class Source(BaseModel):
    """A source is a program that asks through `/v1/approvals`."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    token_env: str | None = None
    """The environment variable that holds this source's own API token."""


class RemoteGraph(BaseModel):
    """A remote graph runs on a LangGraph Agent Server."""

    model_config = ConfigDict(frozen=True, extra="forbid", strict=True)

    url: str
    assistant: str
    """The graph's name, or an assistant's id, on the Agent Server."""
    api_key_env: str | None = None
    """The environment variable that holds the Agent Server's API key."""
    adopt: bool = False
    """Whether Sayso also posts cards for LangGraph threads that others have started there."""

    @field_validator("url")
    @classmethod
    def _is_http(cls, url: str) -> str:
        return http_url(url)


def http_url(url: str) -> str:
    """Returns the URL without spaces around it, or raises ValueError unless it is HTTP or HTTPS."""
    parts = urlsplit(url.strip())
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("must be a URL that starts with https:// or http://")
    return url.strip()
