"""Alembic runs this, on the connection that `sayso.store.migrate` gives it."""

from alembic import context

from sayso.store.migrate import VERSION_TABLE

context.configure(connection=context.config.attributes["connection"], version_table=VERSION_TABLE)
context.run_migrations()
