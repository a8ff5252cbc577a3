"""Gives the triage graph its clients for the database, the chat model, help desks and payments.

The settings choose each client, which is created on first use and then cached. Importing this
module opens no connection.
"""

import logging
import threading
from datetime import UTC, datetime
from functools import lru_cache, partial
from importlib.util import find_spec
from typing import TYPE_CHECKING

from sayso_triage.database import Database
from sayso_triage.desks import Failed
from sayso_triage.desks.tasks import Task, Tasks
from sayso_triage.desks.webhook import WebhookDesk
from sayso_triage.desks.zendesk import NAME as ZENDESK
from sayso_triage.desks.zendesk import Zendesk
from sayso_triage.payments import Payments
from sayso_triage.payments.sample import SampleLedger
from sayso_triage.reading.model import Model, open_model
from sayso_triage.settings import Settings, environment, misspelt_names
from sayso_triage.state import Ticket

if TYPE_CHECKING:
    from sayso_triage.payments.stripe import StripePayments

# Each cache keeps one client, and makes a new one only if the settings have changed.
_database = lru_cache(maxsize=1)(Database)
_webhook = lru_cache(maxsize=1)(WebhookDesk)
_zendesk = lru_cache(maxsize=1)(Zendesk)
_model = lru_cache(maxsize=1)(open_model)

_opening_database = threading.Lock()


def now() -> datetime:
    return datetime.now(UTC)


def database(settings: Settings) -> Database:
    # Without the lock, runs that start together would each open their own connection.
    with _opening_database:
        return _database(settings.database_url)


def model(settings: Settings) -> Model | None:
    return _model(settings.model) if settings.model else None


def tasks(settings: Settings) -> Tasks:
    """Returns the stored queue of calls to help desks, each of which is called a task."""
    return Tasks(database(settings), lambda: now().timestamp())


def help_desk_for(ticket: Ticket, settings: Settings) -> str | None:
    """Returns the help desk that gets this ticket's replies: "zendesk", "webhook" or None.

    Zendesk gets replies only for tickets that came from Zendesk, since the id of a ticket from
    elsewhere could also be the id of an unrelated Zendesk ticket.
    """
    if ticket.get("help_desk") == ZENDESK:
        return ZENDESK
    return "webhook" if settings.webhook_url else None


def zendesk(settings: Settings) -> Zendesk:
    if not settings.zendesk_url:
        raise Failed("ZENDESK_URL is not set")
    url = str(settings.zendesk_url)
    return _zendesk(url, settings.zendesk_client_id, settings.zendesk_client_secret)


def post(settings: Settings, task: Task) -> None:
    """Sends the task's message to its help desk, or raises Failed."""
    if task.help_desk == ZENDESK:
        zendesk(settings).post(task, partial(tasks(settings).copies_before, task))
    elif settings.webhook_url:
        _webhook(str(settings.webhook_url), settings.webhook_secret).post(task)
    else:
        raise Failed("TRIAGE_WEBHOOK_URL is not set")


def payments(settings: Settings, *, dry_run: bool = False) -> Payments:
    """Returns Stripe if it has a key, and otherwise the payments of a fictional shop.

    With `dry_run`, the fictional shop opens no database and cannot refund. The flag does not affect
    Stripe.
    """
    if settings.stripe_key:
        return stripe(settings)
    return SampleLedger(None if dry_run else database(settings), now().date())


def stripe(settings: Settings) -> "StripePayments":
    url = str(settings.stripe_url).rstrip("/")
    return _stripe(settings.stripe_key, url, settings.stripe_order_field)


@lru_cache(maxsize=1)
def _stripe(key: str, url: str, order_field: str) -> "StripePayments":
    from sayso_triage.payments.stripe import StripePayments  # an optional extra

    return StripePayments(key, url, order_field)


def check() -> None:
    """Raises ValueError with a line for each wrong setting or missing library.

    Sayso calls this at start-up and in `sayso doctor`. It needs no network.
    """
    variables = environment()
    problems = []
    for warning in misspelt_names():
        logging.getLogger(__name__).warning(warning)
    try:
        Settings.load()
    except ValueError as error:
        problems.append(str(error))
    if "STRIPE_API_KEY" in variables and not find_spec("stripe"):
        problems.append(_how_to_install("STRIPE_API_KEY", "stripe"))
    if "TRIAGE_MODEL" in variables and not find_spec("langchain"):
        problems.append(_how_to_install("TRIAGE_MODEL", "models"))
    elif "TRIAGE_MODEL" in variables:
        try:
            _model(variables["TRIAGE_MODEL"])
        except Exception as error:  # providers raise different errors for a missing package or key
            problems.append(f"TRIAGE_MODEL: {' '.join(str(error).split())}")
    if problems:
        raise ValueError("\n".join(problems))


def _how_to_install(setting: str, extra: str) -> str:
    return f'{setting}: a library is missing. In Sayso\'s checkout, run: pip install ".[{extra}]"'
