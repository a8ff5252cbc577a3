"""Runs `sayso cancel`, `sayso digest` and `sayso jobs`, with which an operator steps in by hand.

These never call Slack. They write to the database, and a running Sayso server does the jobs that
they queue.
"""

import time
import uuid

from sayso.cli.environment import command_database, command_settings
from sayso.cli.rules_check import read_policy
from sayso.cli.terminal import print_table
from sayso.domain.durations import count, format_duration
from sayso.domain.message import UNSENT, Message
from sayso.domain.rules import Policy
from sayso.domain.values import clean
from sayso.errors import SaysoError
from sayso.service import decide
from sayso.settings import Settings
from sayso.store.database import Database
from sayso.webhooks import event_of, send_again

_DELIVERY_SECONDS = 15
"""How long `sayso digest` waits for a server to post the digest."""


def cancel(thread_id: str, *, dev: bool) -> None:
    database = command_database(dev=dev)
    database.sends_webhooks = bool(command_settings(dev=dev).webhook_url)
    decide.cancel(database, clean(thread_id))
    print("It is cancelled. A step that is at work may still take effect.")


def digest(specs: list[str], *, dev: bool) -> None:
    """Queues a digest now, and waits for a server to post it.

    `specs` are the values of `--graph`. The graph that takes tickets can add a line to the digest.
    """
    # These two load LangGraph and DBOS, which the other commands here need not wait for.
    from sayso.cli.tickets import open_intake
    from sayso.periodic import digests

    settings = command_settings(dev=dev)
    database = command_database(dev=dev)
    intake = open_intake(database, settings, specs)
    # A digest is sent once for each occasion. A random one never counts as a repeat.
    occasion = uuid.uuid4().hex
    queued = digests(database, settings, intake).queue(occasion, _digest_policy(settings))
    if not queued:
        stale = format_duration(settings.stale_after)
        print(f"No digest was sent: no run has failed, and no gate has waited {stale}.")
        return
    unsent = _wait_for_delivery(database, queued)
    if unsent:
        raise SaysoError("\n".join(_why_not_sent(message) for message in unsent))


def _wait_for_delivery(database: Database, unsent: list[Message]) -> list[Message]:
    """Prints each message's link once it is sent, and returns those that were not sent in time."""
    deadline = time.monotonic() + _DELIVERY_SECONDS
    while unsent and time.monotonic() < deadline:
        time.sleep(0.1)
        with database.read() as reader:
            current = reader.messages([message.id for message in unsent]).values()
        unsent = [message for message in current if message.state == UNSENT]
        for message in current:
            if message.link:
                print(f"Sent to {message.channel}: {message.link}")
    return unsent


def _digest_policy(settings: Settings) -> Policy:
    """Reads the rules, since the digest reports a rule's verdicts in that rule's channel.

    Without SAYSO_CHANNEL, a rule that names no channel inherits a placeholder. That is an error if
    the rule approves or rejects by itself, since its verdicts could be reported nowhere.
    """
    placeholder = settings.default_rule
    default = placeholder.model_copy(update={"channel": settings.channel or placeholder.channel})
    policy = read_policy(settings, default=default)
    for rule in policy.deciding_rules:
        if rule.channel == placeholder.channel:
            raise SaysoError(f'SAYSO_CHANNEL: is not set, and the rule "{rule.name}" reports there')
    return policy


def _why_not_sent(message: Message) -> str:
    once = f"Slack stops answering {message.problem}" if message.problem else "a server runs"
    return f"The digest for {message.channel} is queued, and goes out once {once}."


def jobs(*, retry: bool, dev: bool) -> None:
    """Lists the failed jobs and the failing webhooks. With `retry`, also queues them again."""
    database = command_database(dev=dev)
    failed = database.failed_jobs()
    with database.read() as reader:
        webhooks = reader.failing_webhooks()
    if not failed and not webhooks:
        print("No job has run out of attempts, and no webhook is failing.")
        return
    rows = [(stored.job.kind, stored.job.subject, stored.error) for stored in failed]
    for message in webhooks:
        attempts = count(event_of(message).failures, "attempt")
        state = "will be tried again" if message.state == UNSENT else "given up"
        rows.append(("webhook", message.id, f"{message.problem}, {attempts}; {state}"))
    print_table(["Job", "For", "Error"], rows)
    if not retry:
        print("\nOnce the cause is mended, `sayso jobs --retry` runs them again.")
        return
    for stored in failed:
        database.queue.run_again(stored)
    for message in webhooks:
        send_again(database, message)
    print(f"\n{count(len(rows), 'job')} queued again.")
