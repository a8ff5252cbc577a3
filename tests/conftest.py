import os
from contextlib import ExitStack, contextmanager

import pytest
from hypothesis import HealthCheck, settings

from tests.support.bot import Bot
from tests.support.postgres import Postgres, find_programs
from tests.support.slack import Slack

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything that tests need, so there a skip hides a broken set-up."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome = "failed"
    return report


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    with Postgres() as server:
        yield server


@pytest.fixture(scope="session", params=["sqlite", "postgres"])
def new_database(request, tmp_path_factory):
    """Makes an empty database and gives its URL. Tests that use it run on both kinds."""
    if request.param == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database')}/sayso.db"


@pytest.fixture
def database_url(new_database):
    return new_database()


@contextmanager
def _launcher(new_database, folder):
    with Slack() as slack, ExitStack() as running:

        def launch(graphs, *, rules=None, beside=None, wait=True, **settings):
            """`beside` is a bot whose database this one shares."""
            if rules:
                (folder / "sayso.toml").write_text(rules)
            url = beside.env["SAYSO_DATABASE_URL"] if beside else new_database()
            bot = Bot(slack, folder, url, graphs, **settings).spawn()
            running.callback(bot.close)
            return bot.ready() if wait else bot

        launch.slack = slack
        yield launch


@pytest.fixture
def launch(new_database, tmp_path):
    """Starts bots for one test, on each kind of database."""
    with _launcher(new_database, tmp_path) as launch:
        yield launch


@pytest.fixture(scope="module")
def launch_shared(new_database, tmp_path_factory):
    """Starts a bot for all of a module's tests, on each kind of database."""
    with _launcher(new_database, tmp_path_factory.mktemp("bot")) as launch:
        yield launch


@pytest.fixture
def launch_once(tmp_path):
    """For behaviour in which the kind of database plays no part."""
    with _launcher(lambda: f"sqlite:///{tmp_path}/sayso.db", tmp_path) as launch:
        yield launch


@pytest.fixture
def launch_replica(postgres, tmp_path):
    with _launcher(postgres.new_database, tmp_path) as launch:
        yield launch
