"""`sayso doctor`. It goes on past a failure as far as it can, and changes nothing."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

import aiohttp
import sqlalchemy as sa

from sayso.cli.environment import prepare_environment
from sayso.cli.project import check_secrets, remote_names_if_readable
from sayso.cli.terminal import printable
from sayso.domain.durations import count
from sayso.domain.rules import Policy
from sayso.errors import SaysoError, Unavailable
from sayso.logs import configure_logs
from sayso.runners import kinds
from sayso.runners.hosted.graphs import answer_warnings, load_graphs
from sayso.runners.hosted.specs import find_specs
from sayso.runners.remote.server import Server
from sayso.settings import (
    BotSettings,
    Settings,
    api_keys,
    load_policy,
    load_settings,
    misspelt_settings,
)
from sayso.slack.app_checks import check_slack
from sayso.slack.client import Slack
from sayso.store.database import Database
from sayso.store.migrate import check_database
from sayso.tickets.submit import Intake

T = TypeVar("T")


class _Report:
    def __init__(self) -> None:
        self.failures = 0

    def add(self, subject: str, problem: str | None) -> None:
        self.failures += problem is not None
        print(f"{'FAIL' if problem else 'ok':<5} {subject}")
        for line in (problem or "").splitlines():
            print(f"      {printable(line)}")

    def check(self, subject: str, action: Callable[[], T]) -> T | None:
        try:
            result = action()
        except SaysoError as error:
            self.add(subject, str(error))
            return None
        self.add(subject, None)
        return result


def doctor(specs: list[str]) -> None:
    prepare_environment(dev=False)
    configure_logs(logging.WARNING)
    report = _Report()
    bot = report.check("Settings", lambda: load_settings(BotSettings))
    try:
        settings = bot or load_settings(Settings)
    except SaysoError:  # it has been reported just above, and the graphs to check are unknown
        if specs:
            report.check("Graphs", lambda: load_graphs(specs))
    else:
        report.check("Database", lambda: _check_database(settings.database_url))
        policy = _check_project(report, settings, specs or settings.graphs)
        if bot:
            asyncio.run(_check_slack(report, bot, policy))
    if report.failures:
        raise SaysoError(f"{count(report.failures, 'check')} failed.")


def _check_project(report: _Report, settings: Settings, specs: list[str]) -> Policy:
    remote = remote_names_if_readable(settings)
    names: list[str] = []
    with suppress(SaysoError):  # the check of the graphs will report it
        names = [spec.name for spec in find_specs(specs, remote)]
    subject = f"Graphs: {', '.join(names)}" if names else "Graphs"
    graphs = report.check(subject, lambda: load_graphs(specs, remote))
    intake = Intake.for_graphs(Database(settings.database_url, kinds.KINDS), graphs or {})
    for checked, problem in intake.extension.diagnose() if intake else ():
        report.add(checked, problem)
    policy = report.check("Rules", lambda: check_secrets(settings, load_policy(settings, names)))
    if not policy:
        return Policy(settings.default_rule)
    print(f"      {printable(', '.join(rule.name for rule in policy.rules)) or 'There are none.'}")
    warnings = [
        *answer_warnings(graphs or {}, policy),
        *kinds.rule_warnings(graphs or {}, policy, has_api=bool(settings.api_token)),
        *misspelt_settings(settings),
    ]
    for warning in warnings:
        print(f"warn  {printable(warning)}")
    for name, graph in policy.remote_graphs.items():
        server = Server(graph, api_keys(policy).get(name))
        report.check(f"Agent Server of {name}", partial(asyncio.run, server.check()))
    return policy


def _check_database(url: sa.URL) -> None:
    if url.get_backend_name() == "sqlite" and not Path(str(url.database)).exists():
        return  # the first start makes it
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
    if in_use and (failed := database.failed_jobs()):
        raise SaysoError(f"{count(len(failed), 'job')} ran out of attempts. See `sayso jobs`.")


async def _check_slack(report: _Report, settings: BotSettings, policy: Policy) -> None:
    async with aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(10)) as session:
        slack = Slack(session, settings.bot_token, settings.api_url)
        more = [settings.digest_channel] if settings.digest_channel else []
        async for subject, problem in check_slack(
            slack, settings.app_token, policy, more, chat=bool(settings.chat_graph)
        ):
            report.add(subject, problem)
