"""Settings, from the environment and `.env`."""

import base64
import difflib
import os
import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import replace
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
from sayso.domain.rules import EVERYONE, Approvers, ChannelId, Policy, Rule
from sayso.domain.rules_file import parse_rules, remote_tables
from sayso.errors import SaysoError
from sayso.store.connection_budget import DEFAULT_CONNECTIONS, FEWEST_CONNECTIONS


def _split(given: Any) -> Any:
    return [part for part in given.split(",") if part.strip()] if isinstance(given, str) else given


def _strictness(given: Any) -> bool | str:
    if str(given).strip().lower() == "explicit":
        return "explicit"
    try:
        return TypeAdapter(bool).validate_python(given)
    except ValidationError:
        raise ValueError("must be true, false or explicit") from None


def _database_url(given: Any) -> sa.URL:
    """No message here quotes the URL, which may hold a password."""
    drivers = {"sqlite": "sqlite", "postgres": "postgresql+psycopg"}
    drivers["postgresql"] = drivers["postgres"]
    try:
        url = sa.make_url(given)
        url = url.set(drivername=drivers[url.get_backend_name()])
    except (sa.exc.ArgumentError, KeyError, ValueError):
        raise ValueError("must be sqlite:///FILE or postgresql://USER@HOST/DATABASE") from None
    if url.drivername != "sqlite":
        return url
    if url.database in (None, "", ":memory:"):
        raise ValueError("must name a file: a database in memory would lose every waiting run")
    return url.set(database=str(Path(str(url.database)).resolve()))


class Settings(BaseSettings):
    """Holds the settings of every command. Each field is read as SAYSO_ and its name."""

    model_config = SettingsConfigDict(
        env_prefix="SAYSO_", env_ignore_empty=True, frozen=True, str_strip_whitespace=True
    )

    database_url: Annotated[Any, NoDecode, BeforeValidator(_database_url)] = Field(
        "sqlite:///.sayso/sayso.db", repr=False
    )
    database_connections: int = Field(DEFAULT_CONNECTIONS, le=1000)
    api_token: str | None = Field(None, repr=False)
    graphs: Annotated[list[str], NoDecode, BeforeValidator(_split)] = []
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
        """A command that does not talk to Slack reads the rules without knowing any channel."""
        return Rule(name="", channel="C0", approvers=(EVERYONE,))

    @property
    def rules_file(self) -> Path:
        return self.rules or Path("sayso.toml")

    @field_validator("database_connections")
    @classmethod
    def _is_enough(cls, given: int) -> int:
        if given < FEWEST_CONNECTIONS:
            raise ValueError(f"{given} is too few. A server needs at least {FEWEST_CONNECTIONS}")
        return given

    @field_validator("webhook_secret")
    @classmethod
    def _can_sign(cls, given: str | None, info: ValidationInfo) -> str | None:
        if not given and not info.data.get("webhook_url"):
            return None
        with suppress(ValueError):
            if len(base64.b64decode((given or "").removeprefix("whsec_"), validate=True)) >= 24:
                return given
        raise ValueError(
            "must be whsec_ and the base64 of 24 random bytes or more. "
            "Try: echo whsec_$(openssl rand -base64 32)"
        )

    @field_validator("command")
    @classmethod
    def _is_a_command(cls, given: str) -> str:
        name = given.removeprefix("/").replace("-", "").replace("_", "")
        if not given.startswith("/") or not name.isalnum() or len(given) > 32:
            raise ValueError(f"{given!r} is not a slash command such as /triage")
        return given.lower()

    @field_validator("digest_cron")
    @classmethod
    def _is_a_schedule(cls, given: str) -> str:
        try:
            for step in (croniter.get_next, croniter.get_prev):  # start-up looks back as well
                step(croniter(given, datetime.now(UTC), second_at_beginning=True))
        except (CroniterError, ValueError):
            raise ValueError(f'{given!r} is not a cron line such as "0 9 * * 1-5"') from None
        return given

    @field_validator("timezone")
    @classmethod
    def _is_a_zone(cls, given: str) -> str:
        try:
            ZoneInfo(given)
        except (KeyError, ValueError, OSError):
            raise ValueError(f"{given!r} is not a time zone such as Europe/Paris") from None
        return given


class BotSettings(Settings):
    """These add what it takes to talk to Slack."""

    bot_token: str = Field(validation_alias="SLACK_BOT_TOKEN", repr=False)
    app_token: str | None = Field(None, validation_alias="SLACK_APP_TOKEN", repr=False)
    signing_secret: str | None = Field(None, validation_alias="SLACK_SIGNING_SECRET", repr=False)
    api_url: str = Field("https://slack.com/api/", validation_alias="SLACK_API_URL")
    channel: ChannelId
    approvers: Annotated[Approvers, NoDecode, BeforeValidator(_split)]

    @property
    def default_rule(self) -> Rule:
        return Rule(name="", channel=self.channel, approvers=self.approvers)

    @field_validator("bot_token", "app_token")
    @classmethod
    def _is_that_token(cls, given: str | None, info: ValidationInfo) -> str | None:
        prefix, page = "xapp-", "Basic Information, App-Level Tokens"
        if info.field_name == "bot_token":
            prefix, page = "xoxb-", "OAuth & Permissions"
        if given is not None and not (given.startswith(prefix) and given.isprintable()):
            raise ValueError(
                f"must start with {prefix}. It is on the Slack app's page under {page}"
            )
        return given

    @field_validator("signing_secret")
    @classmethod
    def _has_a_transport(cls, given: str | None, info: ValidationInfo) -> str | None:
        if not given and info.data.get("app_token", "was wrong") is None:
            raise ValueError(
                "is not set, nor is SLACK_APP_TOKEN. Socket Mode needs that; HTTP, this"
            )
        return given

    @field_validator("api_url")
    @classmethod
    def _is_a_base_url(cls, given: str) -> str:
        if not given.startswith(("http://", "https://")):
            raise ValueError("must be a URL such as https://slack.com/api/")
        return given.rstrip("/") + "/"


T = TypeVar("T")
S = TypeVar("S", bound=Settings)


def read_dotenv() -> None:
    """Loads `.env` into the environment, for graphs. A variable that is already set wins."""
    try:
        load_dotenv(".env", encoding="utf-8-sig")
    except ValueError as error:
        raise SaysoError(".env: this is not UTF-8 text. Save it as UTF-8.") from error


def load_settings(kind: type[S], **overrides: Any) -> S:
    try:
        return kind(**overrides)
    except ValidationError as error:
        raise SaysoError("\n".join(_explain(kind, each) for each in error.errors())) from None


def load_policy(settings: Settings, hosted: Collection[str]) -> Policy:
    policy = from_rules_file(
        settings, lambda text: parse_rules(text, settings.default_rule, hosted)
    )
    graphs = [*hosted, *policy.remote_graphs]
    if settings.chat_graph and settings.chat_graph not in graphs:
        cause = f"no graph named {settings.chat_graph!r} is loaded (known: {', '.join(graphs)})"
        raise SaysoError(f"SAYSO_CHAT_GRAPH: {cause}")
    return replace(policy, strict_answers=settings.strict_answers)


def misspelt_settings(settings: Settings) -> Iterator[str]:
    """Leaves out the variables that the rules file names, which hold tokens and keys."""
    known = _known_variables()
    named: list[str] = []
    with suppress(SaysoError):  # whoever needs the rules reports that
        named = from_rules_file(settings, re.compile(r"\w+").findall)
    for name in sorted(os.environ.keys() - named):
        if name.upper().startswith("SAYSO_") and name.upper() not in known:
            close = difflib.get_close_matches(name.upper(), known, n=1, cutoff=0.7)
            yield f"{name} is not a setting." + "".join(f" Did you mean {each}?" for each in close)


def remote_names(settings: Settings) -> set[str]:
    """Returns the names, ours and the server's, of the graphs that are on Agent Servers."""
    tables = from_rules_file(settings, remote_tables)
    return {*tables, *(str(table["assistant"]) for table in tables.values())}


def source_tokens(settings: Settings, policy: Policy) -> dict[str, str]:
    """Returns the source that each scoped token is for."""
    tokens: dict[str, str] = {}
    for name, source in policy.sources.items():
        if source.token_env:
            token = secret_from(source.token_env, f"[source.{name}]: token_env")
            if token in (*tokens, settings.api_token):
                raise SaysoError(
                    f"[source.{name}]: {source.token_env} must differ from every other token"
                )
            tokens[token] = name
    return tokens


def api_keys(policy: Policy) -> dict[str, str]:
    """Returns the key of each remote graph that has one."""
    return {
        name: secret_from(graph.api_key_env, f"[graph.{name}]: api_key_env")
        for name, graph in policy.remote_graphs.items()
        if graph.api_key_env
    }


def secret_from(variable: str, named_by: str) -> str:
    # The name is not quoted unless it looks like one, since it may be the secret itself.
    if not (secret := os.environ.get(variable, "").strip()):
        name = (
            variable if re.fullmatch("[A-Z][A-Z0-9_]*", variable) else "the variable that it names"
        )
        raise SaysoError(f"{named_by}: {name} is not set")
    return secret


def from_rules_file(settings: Settings, parse: Callable[[str], T]) -> T:
    file = settings.rules_file
    try:
        return parse(
            file.read_text(encoding="utf-8-sig") if settings.rules or file.exists() else ""
        )
    except OSError as error:
        raise SaysoError(f"SAYSO_RULES: cannot read {file}: {error.strerror}") from error
    except UnicodeError as error:
        raise SaysoError(f"{file}: this is not UTF-8 text. Save it as UTF-8.") from error
    except SaysoError as error:
        lines = (f"{file}: {line}" for line in str(error).splitlines())
        raise SaysoError("\n".join(lines)) from error


def _known_variables() -> set[str]:
    fields = {_variable(BotSettings, name) for name in BotSettings.model_fields}
    return fields | {"SAYSO_URL", "SAYSO_SANDBOX"}


def _variable(kind: type[Settings], field: str) -> str:
    return str(kind.model_fields[field].validation_alias or f"SAYSO_{field.upper()}")


def _explain(kind: type[Settings], error: Any) -> str:
    name = str(error["loc"][0])
    if name in kind.model_fields:
        name = _variable(kind, name)
    if error["type"] != "missing":
        return f"{name.upper()}: {error['msg'].removeprefix('Value error, ')}"
    unknown = {each.upper() for each in os.environ} - _known_variables()
    close = difflib.get_close_matches(name.upper(), unknown, n=1, cutoff=0.85)
    return f"{name.upper()}: is not set" + "".join(f". Is {each} meant for it?" for each in close)
