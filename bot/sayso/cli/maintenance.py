"""`sayso cancel`, `sayso digest` and `sayso jobs`. They leave what follows to a server."""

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
from sayso.webhooks import event_of, send_again

_DELIVERY_SECONDS = 15


def cancel(thread_id: str, *, dev: bool) -> None:
    database = command_database(dev=dev)
    database.sends_webhooks = bool(command_settings(dev=dev).webhook_url)
    decide.cancel(database, clean(thread_id))
    print("It is cancelled. A step that is at work may still take effect.")


def digest(specs: list[str], *, dev: bool) -> None:
    from sayso.cli.tickets import open_intake  # these two load LangGraph and DBOS
    from sayso.periodic import digests

    settings = command_settings(dev=dev)
    database = command_database(dev=dev)
    intake = open_intake(database, settings, specs)
    unsent = digests(database, settings, intake).queue(uuid.uuid4().hex, _digest_policy(settings))
    if not unsent:
        stale = format_duration(settings.stale_after)
        return print(f"No digest was sent: no run has failed, and no gate has waited {stale}.")
    deadline = time.monotonic() + _DELIVERY_SECONDS
    while unsent and time.monotonic() < deadline:
        time.sleep(0.1)
        with database.read() as reader:
            current = reader.messages([message.id for message in unsent]).values()
        unsent = [message for message in current if message.state == UNSENT]
        for message in current:
            if message.link:
                print(f"Sent to {message.channel}: {message.link}")
    if unsent:
        raise SaysoError("\n".join(map(_why_not_sent, unsent)))


def _digest_policy(settings: Settings) -> Policy:
    """Reads the rules, since the digest tells each one's channel what it has decided."""
    unknown = settings.default_rule
    default = unknown.model_copy(update={"channel": settings.channel or unknown.channel})
    policy = read_policy(settings, default=default)
    for rule in policy.deciding_rules:
        if rule.channel == unknown.channel:
            raise SaysoError(f'SAYSO_CHANNEL: is not set, and the rule "{rule.name}" reports there')
    return policy


def _why_not_sent(message: Message) -> str:
    once = f"Slack stops answering {message.problem}" if message.problem else "a server runs"
    return f"The digest for {message.channel} is queued, and goes out once {once}."


def jobs(*, retry: bool, dev: bool) -> None:
    database = command_database(dev=dev)
    failed = database.failed_jobs()
    with database.read() as reader:
        hooks = reader.failing_webhooks()
    if not failed and not hooks:
        return print("No job has run out of attempts, and no webhook is failing.")
    rows = [(each.job.kind, each.job.subject, each.error) for each in failed]
    for each in hooks:
        attempts = count(event_of(each).failures, "attempt")
        state = "will be tried again" if each.state == UNSENT else "given up"
        rows.append(("webhook", each.id, f"{each.problem}, {attempts}; {state}"))
    print_table(["Job", "For", "Error"], rows)
    if not retry:
        return print("\nOnce the cause is mended, `sayso jobs --retry` runs them again.")
    for job in failed:
        database.queue.run_again(job)
    for message in hooks:
        send_again(database, message)
    return print(f"\n{count(len(rows), 'job')} queued again.")
