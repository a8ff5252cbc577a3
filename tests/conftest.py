import gc
import os
import shutil
import tempfile
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.bot import Bot
from tests.support.postgres import Postgres, find_programs
from tests.support.processes import Process
from tests.support.slack import Slack

pytest_plugins = ["tests.support.scheduling"]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure():
    """Keep temporary files in memory where there is room, since syncing them is costly."""
    memory = Path("/dev/shm")
    if os.access(memory, os.W_OK) and shutil.disk_usage(memory).free > 4 * 2**30:
        tempfile.tempdir = os.environ.setdefault("TMPDIR", str(memory))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything that tests need, so there a skip hides a broken set-up."""
    report = yield
    if report.skipped and os.environ.get("FAIL_ON_SKIP"):
        report.outcome = "failed"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_collection():
    """What the test modules import lives to the end, so the garbage collector can skip it."""
    gc.disable()
    try:
        return (yield)
    finally:
        gc.freeze()
        gc.enable()


@pytest.fixture(scope="session")
def old_python():
    """Its environment has the client and LangGraph 1.0, and nothing of the bot's."""
    python = Path(__file__).parents[1] / ".venv-langgraph-1.0/bin/python"
    if not python.exists():
        pytest.skip("LangGraph 1.0 is not installed: run make langgraph-1.0")
    return python


@pytest.fixture(scope="session")
def postgres():
    if not find_programs():
        pytest.skip("PostgreSQL is not installed: there is no initdb")
    with Postgres() as server:
        yield server


@pytest.fixture(
    scope="session", params=["sqlite", pytest.param("postgres", marks=pytest.mark.second_database)]
)
def database_kind(request):
    return request.param


@pytest.fixture(scope="session")
def new_database(request, database_kind, tmp_path_factory):
    """Makes an empty database and gives its URL. Tests that use it run on both kinds."""
    if database_kind == "postgres":
        return request.getfixturevalue("postgres").new_database
    return lambda: f"sqlite:///{tmp_path_factory.mktemp('database')}/sayso.db"


@pytest.fixture
def database_url(new_database):
    return new_database()


def _migrate(url, folder):
    command = Process(["audit"], {"SAYSO_DATABASE_URL": url}, folder).wait()
    assert command.code == 0, command.err
    return url


@pytest.fixture(scope="session")
def new_migrated_sqlite(tmp_path_factory):
    """Copies a database that was migrated once into a folder, and gives the copy's URL."""
    template = tmp_path_factory.mktemp("template")
    _migrate(f"sqlite:///{template}/sayso.db", template)

    def copy(folder=None):
        folder = folder or tmp_path_factory.mktemp("database")
        if not (folder / "sayso.db").exists():
            for file in template.glob("sayso.db*"):  # with its write-ahead log
                shutil.copy(file, folder)
        return f"sqlite:///{folder}/sayso.db"

    return copy


@pytest.fixture(scope="session")
def new_migrated_postgres(postgres, tmp_path_factory):
    template = _migrate(postgres.new_database(), tmp_path_factory.mktemp("template"))
    return partial(postgres.new_database, copy_of=template)


@pytest.fixture(scope="session")
def new_migrated_database(request, database_kind):
    return request.getfixturevalue(f"new_migrated_{database_kind}")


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
def launch(new_migrated_database, tmp_path):
    """Starts bots for one test, on each kind of database."""
    with _launcher(new_migrated_database, tmp_path) as launch:
        yield launch


@pytest.fixture(scope="module")
def launch_shared(new_migrated_database, tmp_path_factory):
    """Starts a bot for all of a module's tests, on each kind of database."""
    with _launcher(new_migrated_database, tmp_path_factory.mktemp("bot")) as launch:
        yield launch


@pytest.fixture
def launch_once(new_migrated_sqlite, tmp_path):
    """For behaviour in which the kind of database plays no part."""
    with _launcher(partial(new_migrated_sqlite, tmp_path), tmp_path) as launch:
        yield launch


@pytest.fixture
def launch_replica(postgres, tmp_path):
    """Starts bots on PostgreSQL. The database is empty, so they run the migrations themselves."""
    with _launcher(postgres.new_database, tmp_path) as launch:
        yield launch


@pytest.fixture(scope="module")
def launch_shared_replica(new_migrated_postgres, tmp_path_factory):
    """Starts a bot for all of a module's tests, on PostgreSQL alone."""
    with _launcher(new_migrated_postgres, tmp_path_factory.mktemp("bot")) as launch:
        yield launch
