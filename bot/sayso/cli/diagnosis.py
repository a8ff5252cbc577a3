"""Runs `sayso doctor`, which checks the settings, the database, the graphs, the rules and Slack.

It goes on past a failure as far as it can, so that one run lists every problem. It changes nothing.
"""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import aiohttp
import sqlalchemy as sa

from sayso.cli.environment import is_missing_file, prepare_environment
from sayso.cli.project import check_secrets, remote_names_if_readable
from sayso.cli.terminal import printable
from sayso.domain.durations import count
from sayso.domain.rules import Policy
from sayso.errors import SaysoError, Unavailable
from sayso.logs import configure_logs
from sayso.rules_loading import api_keys, load_policy, misspelt_settings
from sayso.runners import kinds
from sayso.runners.hosted.graphs import HostedGraph, answer_warnings, load_graphs
from sayso.runners.hosted.specs import find_specs
from sayso.runners.remote.server import Server
from sayso.settings import BotSettings, Settings, load_settings
from sayso.slack.app_checks import check_slack
from sayso.slack.client import Slack
from sayso.store.database import Database
from sayso.store.migrate import check_database
from sayso.tickets.submit import Intake

T = TypeVar("T")


class _Report:
    """A report prints the result of each check as it is made, and counts the failures."""

    def __init__(self) -> None:
        self.failures = 0

    def add(self, subject: str, problem: str | None) -> None:
        if problem is not None:
            self.failures += 1
        label = "FAIL" if problem else "ok"
        print(f"{label:<5} {subject}")
        for line in (problem or "").splitlines():
            print(f"      {printable(line)}")

    def check(self, subject: str, action: Callable[[], T]) -> T | None:
        """Runs one check, and returns its result, or None if it failed."""
        try:
            result = action()
        except SaysoError as error:
            self.add(subject, str(error))
            return None
        self.add(subject, None)
        return result


def doctor(specs: list[str]) -> None:
    """Prints each check's result, and raises a SaysoError if any failed.

    `specs` are the values of `--graph`.
    """
    prepare_environment(dev=False)
    configure_logs(logging.WARNING)
    report = _Report()
    bot_settings = report.check("Settings", lambda: load_settings(BotSettings))
    try:
        # If only Slack's settings are wrong, the rest are enough for every check but Slack's.
        settings = bot_settings or load_settings(Settings)
    except SaysoError:
        # The check above has reported this. Without settings, only `--graph` can name graphs.
        if specs:
            report.check("Graphs", lambda: load_graphs(specs))
    else:
        report.check("Database", lambda: _check_database(settings.database_url))
        policy = _check_project(report, settings, specs or settings.graphs)
        if bot_settings:
            asyncio.run(_check_slack(report, bot_settings, policy))
    if report.failures:
        raise SaysoError(f"{count(report.failures, 'check')} failed.")


def _check_project(report: _Report, settings: Settings, specs: list[str]) -> Policy:
    """Checks the graphs, the rules and any Agent Servers, and returns the rules.

    If the rules cannot be read, the result has only the default rule, so that Slack can still be
    checked.
    """
    remote = remote_names_if_readable(settings)
    names: list[str] = []
    with suppress(SaysoError):  # the check of the graphs will report it
        names = [spec.name for spec in find_specs(specs, remote)]
    subject = f"Graphs: {', '.join(names)}" if names else "Graphs"
    graphs = report.check(subject, lambda: load_graphs(specs, remote)) or {}

    # The graph that takes support tickets can add checks of its own, such as of its help desk.
    intake = Intake.for_graphs(Database(settings.database_url, kinds.KINDS), graphs)
    if intake:
        for checked, problem in intake.extension.diagnose():
            report.add(checked, problem)

    policy = report.check("Rules", lambda: check_secrets(settings, load_policy(settings, names)))
    if not policy:
        return Policy(settings.default_rule)
    _describe_rules(settings, graphs, policy)
    for name, graph in policy.remote_graphs.items():
        server = Server(graph, api_keys(policy).get(name))
        report.check(f"Agent Server of {name}", partial(asyncio.run, server.check()))
    return policy


def _describe_rules(settings: Settings, graphs: dict[str, HostedGraph], policy: Policy) -> None:
    names = printable(", ".join(rule.name for rule in policy.rules))
    print(f"      {names or 'There are none.'}")
    warnings = [
        *answer_warnings(graphs, policy),
        *kinds.rule_warnings(graphs, policy, has_api=bool(settings.api_token)),
        *misspelt_settings(settings),
    ]
    for warning in warnings:
        print(f"warn  {printable(warning)}")


def _check_database(url: sa.URL) -> None:
    """Raises a SaysoError if the database cannot be used, or has jobs that ran out of attempts."""
    if is_missing_file(url):
        return  # a server makes the SQLite file when it first starts
    database = Database(url, kinds.KINDS)
    try:
        check_database(database)
        with database.read() as reader:
            in_use = sa.inspect(reader.connection).has_table("sayso_runs")
    except (Unavailable, sa.exc.DatabaseError) as error:
        cause = getattr(error, "orig", error)
        raise SaysoError(
            f"{cause}\nCheck SAYSO_DATABASE_URL, and that the server is up."
        ) from error
    if not in_use:
        return
    failed = database.failed_jobs()
    if failed:
        raise SaysoError(f"{count(len(failed), 'job')} ran out of attempts. See `sayso jobs`.")


async def _check_slack(report: _Report, settings: BotSettings, policy: Policy) -> None:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10)) as session:
        slack = Slack(session, settings.bot_token, settings.api_url)
        other_channels = [settings.digest_channel] if settings.digest_channel else []
        async for subject, problem in check_slack(
            slack, settings.app_token, policy, other_channels, chat=bool(settings.chat_graph)
        ):
            report.add(subject, problem)
