import pytest
import sqlalchemy as sa

from sayso.runners.kinds import KINDS
from sayso.store import tables
from sayso.store.database import Database


@pytest.fixture
def database(database_url):
    """Gives a `Database` with empty tables and no server, on each kind of database."""
    url = database_url.replace("postgresql:", "postgresql+psycopg:")
    database = Database(sa.make_url(url), KINDS)
    tables.metadata.create_all(database.engine)
    yield database
    database.engine.dispose()
