"""The reference pages name all that the code offers."""

import re
from dataclasses import fields
from typing import get_args

import pytest
import typer.main

import sayso
import sayso_client
from sayso import cli
from sayso.api import models
from sayso.domain.callers import RemoteGraph, Source
from sayso.domain.ending import State
from sayso.domain.rules import Rule
from sayso.domain.rules.file_tests import FileTest
from sayso.domain.views import GateOut, RunOut
from sayso.tickets.ticket import Ticket
from sayso_triage.settings import Settings as TriageSettings
from tests.docs.pages import DOCS, ROOT


def reference(name):
    return (DOCS / "reference" / name).read_text()


def keys_of(*classes):
    return [field.alias or name for model in classes for name, field in model.model_fields.items()]


def in_source(pattern, folder):
    source = "".join(file.read_text() for file in (ROOT / folder).rglob("*.py"))
    return re.findall(pattern, source)


REQUESTS = [models.NewRun, models.RunConfig, models.Claim, models.NewOutcome, models.Withdrawal]
NAMES = {
    "rule keys": ("rules.md", keys_of(Rule, FileTest, RemoteGraph, Source)),
    "triage settings": ("settings.md", keys_of(TriageSettings)),
    "ticket fields": ("triage.md", keys_of(Ticket)),
    "verdict keys": ("payloads.md", [field.name for field in fields(sayso.Verdict)]),
    "endings": ("cards.md", get_args(State)),
    "requests": ("http.md", keys_of(*REQUESTS)),
    "answers": ("http.md", keys_of(RunOut, GateOut, models.ApprovalOut)),
    "client": ("client.md", sayso_client.__all__),
    "client verdict": ("client.md", [field.name for field in fields(sayso_client.Verdict)]),
    "audit events": ("audit-and-metrics.md", in_source(r'\.audit\(\s*"(\w+)"', "bot")),
    "client flags": ("commands.md", in_source(r'add\w*\(\s*"(--[a-z-]+)"', "client/sayso_client")),
}


@pytest.mark.parametrize(("page", "names"), NAMES.values(), ids=NAMES)
def test_the_reference_has_every_name(page, names):
    text = reference(page)
    assert names
    assert [name for name in names if not re.search(rf"`{name}[`( ]", text)] == []


def commands_under(command, name):
    subcommands = getattr(command, "commands", {})
    if not subcommands:
        yield name, command
    for subname, subcommand in subcommands.items():
        yield from commands_under(subcommand, f"{name} {subname}")


def test_every_command_is_listed_with_its_flags():
    lines = reference("commands.md").splitlines()
    for name, command in commands_under(typer.main.get_command(cli.app), "sayso"):
        [line] = [line for line in lines if re.match(rf"(\||##) `{name}[` ]", line)]
        spellings = [(option.secondary_opts or option.opts)[0] for option in command.params]
        flags = {flag for flag in spellings if flag.startswith("--")}
        assert set(re.findall(r"`(--[a-z-]+)`", line)) == flags, name


@pytest.mark.storm
def test_every_route_and_metric_is_listed(launch_once):
    bot = launch_once([])
    paths = bot.http.get("/openapi.json").json()["paths"]
    routes = [f"{method.upper()} {path}" for path, methods in paths.items() for method in methods]
    metrics = re.findall(r"# TYPE (sayso_\w+) ", bot.http.get("/metrics").text)
    metrics = [name for name in metrics if not name.endswith("_created")]
    assert routes
    assert metrics
    assert [route for route in routes if f"`{route}`" not in reference("http.md")] == []
    assert [name for name in metrics if f"`{name}`" not in reference("audit-and-metrics.md")] == []
