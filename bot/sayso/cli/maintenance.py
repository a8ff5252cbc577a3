"""`sayso digest` and `sayso jobs`. Both leave the work itself to a running server."""

import time
import uuid

from sayso.cli.environment import command_database, command_settings
from sayso.cli.terminal import print_table
from sayso.domain.durations import count, format_duration
from sayso.errors import SaysoError
from sayso.service.digest import queue_digest
from sayso.store.opening import open_database

_PATIENCE = 15


def digest(*, dev: bool) -> None:
    settings = command_settings(dev=dev)
    database = open_database(settings.database_url)
    owed = queue_digest(database, uuid.uuid4().hex, settings.stale_after, settings.digest_channel)
    if not owed:
        stale = format_duration(settings.stale_after)
        return print(f"No digest was sent: no run has failed, and no gate has waited {stale}.")
    deadline = time.monotonic() + _PATIENCE
    while owed and time.monotonic() < deadline:
        time.sleep(0.1)
        with database.read() as reader:
            current = reader.messages([message.id for message in owed]).values()
        owed = [message for message in current if message.state == "owed"]
        for message in current:
            if message.link:
                print(f"Sent to {message.channel}: {message.link}")
    if owed:
        raise SaysoError(
            "\n".join(
                f"The digest for {message.channel} is queued, and goes out once "
                + (
                    f"Slack stops answering {message.problem}."
                    if message.problem
                    else "a server runs."
                )
                for message in owed
            )
        )


def jobs(*, retry: bool) -> None:
    database = command_database(dev=False)
    failed = database.failed_jobs()
    if not failed:
        return print("No job has run out of attempts.")
    rows = ((each.job.kind, each.job.subject, each.error) for each in failed)
    print_table(["Job", "For", "Error"], rows)
    if not retry:
        return print("\nOnce the cause is mended, `sayso jobs --retry` runs them again.")
    for each in failed:
        database.queue.run_again(each)
    return print(f"\n{count(len(failed), 'job')} queued again.")
