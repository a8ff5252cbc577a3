"""Reads the triage graph's settings from the environment: refund limits, Stripe and help desks."""

import difflib
import os
import re
from decimal import Decimal
from typing import Annotated, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    HttpUrl,
    PositiveInt,
    ValidationError,
    ValidationInfo,
    field_validator,
)

# `sayso dev` sets SAYSO_SANDBOX=1. Variables with these prefixes are then ignored, so that a trial
# moves no money and sends nothing, whatever .env holds.
_IGNORED_IN_SANDBOX = (
    "STRIPE_",
    "ZENDESK_",
    "TRIAGE_WEBHOOK_",
    "TRIAGE_MODEL",
    "TRIAGE_DATABASE_URL",
)


def environment() -> dict[str, str]:
    """Returns the environment variables that apply. An empty one counts as unset."""
    variables = {name: value.strip() for name, value in os.environ.items() if value.strip()}
    if variables.get("SAYSO_SANDBOX") == "1":
        variables = {
            name: value
            for name, value in variables.items()
            if not name.startswith(_IGNORED_IN_SANDBOX)
        }
    if "SAYSO_DATABASE_URL" in variables:
        variables.setdefault("TRIAGE_DATABASE_URL", variables["SAYSO_DATABASE_URL"])
    return variables


def misspelt_names() -> list[str]:
    """Returns a warning for each TRIAGE_ variable that is no setting."""
    known = [str(field.alias) for field in Settings.model_fields.values()]
    warnings = []
    for name in sorted(os.environ):
        if name.startswith("TRIAGE_") and name not in known:
            closest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            warnings.append(f"{name} is not a setting. Did you mean {closest}?")
    return warnings


def _parse_amounts(text: str) -> dict[str, Decimal]:
    """Turns text such as "50 USD, 5000 JPY" into an amount for each currency code."""
    sums = {}
    for part in text.upper().split(","):
        match = re.fullmatch(r"\s*(?P<amount>\d+(?:\.\d+)?) *(?P<currency>[A-Z]{3})\s*", part)
        if not match or match["currency"] in sums:
            raise ValueError(
                f'write one sum for each currency, like "50 USD, 5000 JPY", not "{text}"'
            )
        sums[match["currency"]] = Decimal(match["amount"])
    return sums


Amounts = Annotated[dict[str, Decimal], BeforeValidator(_parse_amounts)]


class Settings(BaseModel):
    """Each field's alias is the environment variable that sets it."""

    model_config = ConfigDict(frozen=True)

    auto_refunds: bool = Field(True, alias="TRIAGE_AUTO_REFUNDS")
    auto_limit: Amounts = Field("50 USD", alias="TRIAGE_AUTO_LIMIT", validate_default=True)
    """Only a refund below this amount can be paid without a person."""
    customer_cap: Amounts = Field("100 USD", alias="TRIAGE_CUSTOMER_CAP", validate_default=True)
    """This is the most that one customer is refunded automatically in 30 days."""
    daily_cap: Amounts = Field("250 USD", alias="TRIAGE_DAILY_CAP", validate_default=True)
    """This is the most that all customers together are refunded automatically in 24 hours."""
    window_days: PositiveInt = Field(30, alias="TRIAGE_WINDOW_DAYS")
    """A payment that is older than this is refunded only after a person's yes."""
    model: str | None = Field(None, alias="TRIAGE_MODEL")
    """Names a LangChain chat model that gives a second opinion on each ticket."""
    database_url: str = Field("sqlite:///.sayso/sayso.db", alias="TRIAGE_DATABASE_URL", repr=False)
    webhook_url: HttpUrl | None = Field(None, alias="TRIAGE_WEBHOOK_URL", repr=False)
    webhook_secret: str = Field(
        "", alias="TRIAGE_WEBHOOK_SECRET", validate_default=True, repr=False
    )
    stripe_key: str | None = Field(None, alias="STRIPE_API_KEY", repr=False)
    stripe_url: HttpUrl = Field(HttpUrl("https://api.stripe.com"), alias="STRIPE_API_URL")
    stripe_order_field: str = Field("order_id", alias="STRIPE_ORDER_FIELD")
    """Names the key in a Stripe payment's metadata that holds the order number."""
    zendesk_client_id: str = Field("", alias="ZENDESK_CLIENT_ID")
    zendesk_client_secret: str = Field("", alias="ZENDESK_CLIENT_SECRET", repr=False)
    zendesk_webhook_secret: str = Field("", alias="ZENDESK_WEBHOOK_SECRET", repr=False)
    zendesk_url: HttpUrl | None = Field(None, alias="ZENDESK_URL")
    zendesk_order_field: int | None = Field(None, alias="ZENDESK_ORDER_FIELD")
    """Holds the id of the custom ticket field in Zendesk that has the order number."""

    @classmethod
    def load(cls) -> Self:
        """Returns the current settings, or raises ValueError with a line for each wrong one."""
        try:
            return cls.model_validate(environment())
        except ValidationError as error:
            raise ValueError(cls._describe(error)) from None  # pydantic's own text quotes secrets

    @classmethod
    def _describe(cls, error: ValidationError) -> str:
        problems = {}
        for detail in error.errors():
            name = str(detail["loc"][0])
            # pydantic names a given value by its alias, but a default by its field.
            if name in cls.model_fields:
                name = str(cls.model_fields[name].alias)
            problems[name] = detail["msg"].removeprefix("Value error, ")
        return "\n".join(f"{name}: {problem}" for name, problem in problems.items())

    @field_validator("customer_cap", "daily_cap")
    @classmethod
    def _covers_each_limit(cls, cap: Amounts, info: ValidationInfo) -> Amounts:
        limits = info.data.get("auto_limit", {})
        missing = sorted(limits.keys() - cap.keys())
        if missing:
            raise ValueError(f"add a sum in {' and '.join(missing)}, as TRIAGE_AUTO_LIMIT has one")
        return cap

    @field_validator("database_url")
    @classmethod
    def _is_a_known_database(cls, url: str) -> str:
        if not re.match(r"sqlite:///(?!:memory:).|postgres(ql)?(\+psycopg)?://", url):
            raise ValueError("use sqlite:///FILE or postgresql://USER:PASSWORD@HOST/NAME")
        return url

    @field_validator("webhook_secret")
    @classmethod
    def _can_sign(cls, secret: str, info: ValidationInfo) -> str:
        # A Standard Webhooks secret: an optional "whsec_", then at least 16 base64 characters.
        base64 = r"(whsec_)?([A-Za-z0-9+/]{4}){4,}([A-Za-z0-9+/]{2,3}=*)?"
        if info.data.get("webhook_url") and not re.fullmatch(base64, secret):
            raise ValueError(
                "TRIAGE_WEBHOOK_URL needs a base64 secret to sign with; "
                "make one with: echo whsec_$(openssl rand -base64 32)"
            )
        return secret

    @field_validator("zendesk_url")
    @classmethod
    def _has_credentials(cls, url: HttpUrl | None, info: ValidationInfo) -> HttpUrl | None:
        needed = ("zendesk_client_id", "zendesk_client_secret", "zendesk_webhook_secret")
        missing = [name.upper() for name in needed if not info.data.get(name)]
        if url and missing:
            raise ValueError(f"set {' and '.join(missing)} too")
        return url

    @field_validator("stripe_key")
    @classmethod
    def _is_a_secret_key(cls, key: str | None) -> str | None:
        if key and not key.startswith(("sk_", "rk_")):
            raise ValueError("use a restricted key (rk_...) or a secret key (sk_...)")
        return key
