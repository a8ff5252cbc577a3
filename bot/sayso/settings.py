"""Defines the settings, and reads them from the environment and `.env`.

`docs/reference/settings.md` says what each one means. A wrong value gives an error that names its
environment variable.
"""

import base64
import difflib
import os
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from croniter import CroniterError, croniter
from dotenv import load_dotenv
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    TypeAdapter,
    ValidationError,
    ValidationInfo,
    field_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from sayso.domain.callers import http_url
from sayso.domain.durations import Duration, PositiveDuration
from sayso.domain.rules import EVERYONE, Approvers, ChannelId, Rule
from sayso.errors import SaysoError
from sayso.store.connection_budget import DEFAULT_CONNECTIONS, FEWEST_CONNECTIONS

_DRIVERS = {
    "sqlite": "sqlite",
    "postgres": "postgresql+psycopg",
    "postgresql": "postgresql+psycopg",
}
_SHORTEST_WEBHOOK_KEY = 24  # bytes, the least that the Standard Webhooks specification allows
_LONGEST_COMMAND = 32  # characters, which is Slack's limit for a slash command


def _split_at_commas(value: object) -> object:
    if not isinstance(value, str):
        return value
    return [part for part in value.split(",") if part.strip()]


def _strictness(value: object) -> bool | str:
    """Parses SAYSO_STRICT_ANSWERS, which is a boolean or the word "explicit"."""
    if str(value).strip().lower() == "explicit":
        return "explicit"
    try:
        return TypeAdapter(bool).validate_python(value)
    except ValidationError:
        raise ValueError("must be true, false or explicit") from None


def _database_url(value: str | sa.URL) -> sa.URL:
    """Returns the URL with Sayso's driver. No error quotes it, since it may hold a password."""
    try:
        url = sa.make_url(value)
        url = url.set(drivername=_DRIVERS[url.get_backend_name()])
    except (sa.exc.ArgumentError, KeyError, ValueError):
        raise ValueError("must be sqlite:///FILE or postgresql://USER@HOST/DATABASE") from None
    if url.drivername != "sqlite":
        return url
    if url.database in (None, "", ":memory:"):
        raise ValueError("must name a file: a database in memory would lose every waiting run")
    file = Path(str(url.database)).resolve()
    return url.set(database=str(file))


def _webhook_key(secret: str) -> bytes:
    """Returns the key that a secret encodes, which is empty if the secret is not base64."""
    try:
        return base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    except ValueError:
        return b""


class Settings(BaseSettings):
    """Every command has these settings. The field `api_token` is read from SAYSO_API_TOKEN."""

    model_config = SettingsConfigDict(
        env_prefix="SAYSO_", env_ignore_empty=True, frozen=True, str_strip_whitespace=True
    )

    database_url: Annotated[Any, NoDecode, BeforeValidator(_database_url)] = Field(
        "sqlite:///.sayso/sayso.db", repr=False
    )
    database_connections: int = Field(DEFAULT_CONNECTIONS, le=1000)
    api_token: str | None = Field(None, repr=False)
    graphs: Annotated[list[str], NoDecode, BeforeValidator(_split_at_commas)] = []
    chat_graph: str | None = None
    chat_in_shared_channels: bool = False
    concurrency: int = Field(16, ge=1, le=1000)
    rules: Path | None = None
    strict_answers: Annotated[bool | Literal["explicit"], BeforeValidator(_strictness)] = False
    command: str = "/triage"
    stale_after: Duration = timedelta(hours=24)
    digest_cron: str = "0 9 * * *"
    timezone: str = "UTC"
    channel: str | None = None
    digest_channel: ChannelId | None = None
    post_interval: Duration = timedelta(seconds=1)
    takeover_after: PositiveDuration = timedelta(seconds=15)
    run_timeout: PositiveDuration = timedelta(minutes=15)
    retention: PositiveDuration | None = None
    webhook_url: Annotated[str, AfterValidator(http_url)] | None = Field(None, repr=False)
    webhook_secret: str | None = Field(None, repr=False)

    @property
    def default_rule(self) -> Rule:
        """Returns the rule for a gate that no rule in the file matches.

        Here it is a placeholder, since a subcommand that does not talk to Slack needs no channel.
        """
        return Rule(name="", channel="C0", approvers=(EVERYONE,))

    @property
    def rules_file(self) -> Path:
        return self.rules or Path("sayso.toml")

    @field_validator("database_connections")
    @classmethod
    def _is_enough(cls, connections: int) -> int:
        if connections < FEWEST_CONNECTIONS:
            raise ValueError(
                f"{connections} is too few. A server needs at least {FEWEST_CONNECTIONS}"
            )
        return connections

    @field_validator("webhook_secret")
    @classmethod
    def _can_sign(cls, secret: str | None, info: ValidationInfo) -> str | None:
        """Requires a secret that can sign webhooks, if either a secret or a URL is set."""
        if not secret and not info.data.get("webhook_url"):
            return None
        if len(_webhook_key(secret or "")) < _SHORTEST_WEBHOOK_KEY:
            raise ValueError(
                "must be whsec_ and the base64 of 24 random bytes or more. "
                "Try: echo whsec_$(openssl rand -base64 32)"
            )
        return secret

    @field_validator("command")
    @classmethod
    def _is_a_command(cls, command: str) -> str:
        name = command.removeprefix("/").replace("-", "").replace("_", "")
        if not command.startswith("/") or not name.isalnum() or len(command) > _LONGEST_COMMAND:
            raise ValueError(f"{command!r} is not a slash command such as /triage")
        return command.lower()

    @field_validator("digest_cron")
    @classmethod
    def _is_a_schedule(cls, cron: str) -> str:
        now = datetime.now(UTC)
        try:
            # In a line of six fields, DBOS takes the first for seconds.
            croniter(cron, now, second_at_beginning=True).get_next()
            # Start-up also looks back, for a digest that was missed.
            croniter(cron, now, second_at_beginning=True).get_prev()
        except (CroniterError, ValueError):
            raise ValueError(f'{cron!r} is not a cron line such as "0 9 * * 1-5"') from None
        return cron

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, zone: str) -> str:
        try:
            ZoneInfo(zone)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{zone!r} is not a time zone such as Europe/Paris") from None
        return zone


class BotSettings(Settings):
    """A command that talks to Slack needs these settings as well."""

    bot_token: str = Field(validation_alias="SLACK_BOT_TOKEN", repr=False)
    app_token: str | None = Field(None, validation_alias="SLACK_APP_TOKEN", repr=False)
    signing_secret: str | None = Field(None, validation_alias="SLACK_SIGNING_SECRET", repr=False)
    api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")
    channel: ChannelId
    approvers: Annotated[Approvers, NoDecode, BeforeValidator(_split_at_commas)]

    @property
    def default_rule(self) -> Rule:
        return Rule(name="", channel=self.channel, approvers=self.approvers)

    @field_validator("bot_token", "app_token")
    @classmethod
    def _has_its_prefix(cls, token: str | None, info: ValidationInfo) -> str | None:
        if info.field_name == "bot_token":
            prefix = "xoxb-"
            page = "OAuth & Permissions"
        else:
            prefix = "xapp-"
            page = "Basic Information, App-Level Tokens"
        if token is not None and not (token.startswith(prefix) and token.isprintable()):
            raise ValueError(
                f"must start with {prefix}. It is on the Slack app's page under {page}"
            )
        return token

    @field_validator("signing_secret")
    @classmethod
    def _has_a_transport(cls, secret: str | None, info: ValidationInfo) -> str | None:
        """Requires a way to hear from Slack: an app token, or a signing secret for HTTP."""
        # An app token that is wrong is absent from `info.data`, and has an error of its own.
        lacks_app_token = "app_token" in info.data and info.data["app_token"] is None
        if not secret and lacks_app_token:
            raise ValueError(
                "is not set, nor is SLACK_APP_TOKEN. Set SLACK_APP_TOKEN to use Socket Mode, or "
                "SLACK_SIGNING_SECRET to take Slack's requests over HTTP"
            )
        return secret

    @field_validator("api_url")
    @classmethod
    def _is_a_base_url(cls, url: str) -> str:
        if not url.startswith(("http://", "https://")):
            raise ValueError("must be a URL such as https://slack.com/api/")
        return url.rstrip("/") + "/"


S = TypeVar("S", bound=Settings)


def read_dotenv() -> None:
    """Loads `.env` into the environment, where graphs see it too. A variable already set wins."""
    try:
        load_dotenv(".env", encoding="utf-8-sig")
    except ValueError as error:
        raise SaysoError(".env: this is not UTF-8 text. Save it as UTF-8.") from error
    except OSError as error:
        raise SaysoError(f".env cannot be read: {error.strerror}.") from error


def load_settings(kind: type[S], **overrides: Any) -> S:
    """Reads the settings, or raises a SaysoError with a line for each one that is wrong."""
    try:
        return kind(**overrides)
    except ValidationError as error:
        lines = [_explain(kind, problem) for problem in error.errors()]
        raise SaysoError("\n".join(lines)) from None


def known_variables() -> set[str]:
    """Returns the names of the environment variables that Sayso reads."""
    of_fields = {_variable(BotSettings, field) for field in BotSettings.model_fields}
    # The client reads SAYSO_URL, and `sayso dev` sets SAYSO_SANDBOX for graphs.
    return of_fields | {"SAYSO_URL", "SAYSO_SANDBOX"}


def _variable(kind: type[Settings], field: str) -> str:
    return str(kind.model_fields[field].validation_alias or f"SAYSO_{field.upper()}")


def _explain(kind: type[Settings], problem: Mapping[str, Any]) -> str:
    """Returns one of pydantic's errors as a line that names the environment variable."""
    name = str(problem["loc"][0])
    if name in kind.model_fields:
        name = _variable(kind, name)
    name = name.upper()
    if problem["type"] != "missing":
        return f"{name}: {problem['msg'].removeprefix('Value error, ')}"
    unknown = {variable.upper() for variable in os.environ} - known_variables()
    similar = difflib.get_close_matches(name, unknown, n=1, cutoff=0.85)
    if similar:
        return f"{name}: is not set. Is {similar[0]} meant for it?"
    return f"{name}: is not set"
