"""A made-up package gets all that the triage graph gets, in the same way."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import sqlalchemy as sa
from playwright.sync_api import expect

import sayso
from sayso.errors import SaysoError
from sayso.runners.hosted import specs
from sayso.runners.kinds import KINDS
from sayso.store.opening import open_database
from tests.support.browser import browser_page
from tests.support.postgres import free_port
from tests.support.processes import Process, clean_environment
from tests.support.slack import eventually

expect.set_options(timeout=20_000)

FILES = {
    "acme_leave-1.0.dist-info/METADATA": "Name: acme-leave\nVersion: 1.0\n",
    "acme_leave-1.0.dist-info/entry_points.txt": """
[sayso.graphs]
leave = acme_leave:graph

[sayso.reports]
absences = acme_reports:absences
audit = acme_reports:absences
broken = acme_missing:report
""",
    "acme_reports.py": '''
def absences(since, before, zone):
    """Print the approved leave."""
    if not since:
        raise ValueError("Give --since.")
    return ["who", "days", "before"], [["=ada", 0, before.date()]]
''',
    "acme_leave.py": """
import os
from types import SimpleNamespace
from typing import TypedDict

from langgraph.graph import START, StateGraph

from sayso import ask

class State(TypedDict):
    body: str
    follow_ups: list[str]

def book(state):
    ask("Book the leave?", action={"name": "book", "args": {"days": 20}})

def sayso_check():
    if "ACME_BROKEN" in os.environ:
        raise ValueError("The calendar is not set up.")

graph = StateGraph(State).add_node(book).add_edge(START, "book").compile()
SAYSO_SAMPLES = {"summer": {"body": "Four weeks, please"}}
sayso_extension = SimpleNamespace(
    sandbox_notice="No leave is booked here.",
    sample_rule={"name": "long leave", "above": {"days": 10}, "quorum": 3},
)
""",
}


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """Puts the package on the path, which each `Process` inherits."""
    site = tmp_path / "site"
    for name, text in FILES.items():
        (site / name).parent.mkdir(parents=True, exist_ok=True)
        (site / name).write_text(text)
    monkeypatch.syspath_prepend(site)
    return site


def test_the_bot_never_names_the_triage_package():
    files = Path(sayso.__file__).parent.rglob("*")
    sources = [file for file in files if file.is_file() and file.suffix != ".pyc"]
    assert [file for file in sources if b"sayso_triage" in file.read_bytes()] == []


def test_help_lists_the_reports_and_loads_nothing_heavy(installed):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "sayso", "--help"],
        env=clean_environment() | {"PYTHONPATH": os.fspath(installed)},
        capture_output=True,
        text=True,
    )
    assert "Print the approved leave." in result.stdout
    assert "Print the register" in result.stdout
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "typer" in loaded
    assert not {"langgraph", "pydantic", "sqlalchemy"} & loaded


def test_a_report_is_a_command_and_a_faulty_one_stops_no_other(installed, tmp_path):
    def run(*arguments):
        return Process(arguments, {}, tmp_path).wait()

    report = run("absences", "--since", "2026-03-01", "--until", "2026-03-31", "--csv")
    assert report.out.splitlines() == ['"who","days","before"', '''"'=ada","0","2026-04-01"''']
    assert "broken (acme_missing:report) is left out: No module named" in report.err
    assert "audit (acme_reports:absences) is left out: another command" in report.err
    assert "Print the audit trail" in run("audit", "--help").out
    refused = run("absences")
    assert (refused.code, refused.err.splitlines()[-1]) == (1, "Give --since.")


def test_dev_hosts_each_installed_graph_with_its_notice_and_rule(installed, tmp_path):
    port = free_port()
    dev = Process(["dev", "--port", port], {}, tmp_path)
    try:
        eventually(lambda: dev.out or dev.code is not None, 60)
        assert dev.code is None, dev.err
        with browser_page() as page:
            page.goto(f"http://127.0.0.1:{port}")
            expect(page.locator("#notice")).to_contain_text(
                "No leave is booked here. The bundled graph moves no money here"
            )
            cards = page.locator("#messages article")
            expect(cards.filter(has_text="Book the leave?")).to_contain_text("3 approvals")
            expect(cards.filter(has_text="Refund $450.00")).to_contain_text("2 approvals")
    finally:
        dev.kill()


def test_a_graph_that_fails_its_check_still_takes_follow_ups(installed, tmp_path):
    for body in ("Four weeks", "Never mind"):
        (tmp_path / "t.csv").write_text(f"id,body\n1,{body}\n")
        arguments = ["submit", "t.csv", "--graph", "acme_leave:graph"]
        result = Process(arguments, {"ACME_BROKEN": "1"}, tmp_path).wait()
        assert "The calendar is not set up." in result.err
    database = open_database(sa.make_url(f"sqlite:///{tmp_path}/.sayso/sayso.db"), KINDS)
    with database.read() as reader:
        assert reader.start("1").input["follow_ups"] == ["Never mind"]


def test_having_no_graph_at_all_is_an_error(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [])
    with pytest.raises(SaysoError, match="No installed package has a graph"):
        specs.find_specs([])
