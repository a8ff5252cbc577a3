import pytest

from tests.support.postgres import Postgres, find_programs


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
