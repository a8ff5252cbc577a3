"""Checks that Sayso's PostgreSQL role has the rights that it needs, before anything is changed.

Each error has the GRANT statements that an administrator should run.
"""

import sqlalchemy as sa

from sayso.errors import SaysoError
from sayso.store import install

_ROLE = sa.text("SELECT quote_ident(current_user)")
# Finds the roles that own some of Sayso's tables, and whose rights our role does not inherit.
# `shares_tables` says whether our role may read and update all those tables anyway.
_OTHER_OWNERS = sa.text("""
    SELECT quote_ident(pg_get_userbyid(relowner)) AS name,
        bool_and(has_table_privilege(pg_class.oid, 'SELECT')
            AND has_table_privilege(pg_class.oid, 'UPDATE')) AS shares_tables
    FROM pg_class JOIN pg_namespace ON pg_namespace.oid = relnamespace
    WHERE relkind = 'r' AND nspname = current_schema() AND starts_with(relname, 'sayso_')
        AND NOT pg_has_role(relowner, 'USAGE')
    GROUP BY relowner
""")
# Finds what our role may create. `:jobs` is the schema for the tables of Sayso's job queue.
_RIGHTS = sa.text("""
    SELECT quote_ident(current_database()) AS database,
        quote_ident(current_schema()) AS schema,
        has_schema_privilege(current_schema(), 'CREATE') AS creates_tables,
        has_database_privilege(current_database(), 'CREATE') AS creates_schemas,
        quote_ident(:jobs) AS job_schema,
        to_regnamespace(quote_ident(:jobs)) IS NOT NULL AS has_job_schema,
        has_schema_privilege(to_regnamespace(quote_ident(:jobs)), 'USAGE') AS uses_job_schema
""")


def require_use_of_tables(connection: sa.Connection) -> None:
    """Raises SaysoError if another role owns Sayso's tables, and has not shared them."""
    owners = connection.execute(_OTHER_OWNERS)
    _refuse_if_missing(connection, [owner.name for owner in owners if not owner.shares_tables])


def require_ownership(connection: sa.Connection) -> None:
    """Raises SaysoError if another role owns Sayso's tables, since only an owner can alter them."""
    _refuse_if_missing(connection, [owner.name for owner in connection.execute(_OTHER_OWNERS)])


def require_right_to_create(connection: sa.Connection) -> None:
    """Raises SaysoError unless the role can create tables, and use or create the jobs' schema.

    This is needed even when no migration is due, since LangGraph tries to create its tables at each
    start.
    """
    rights = connection.execute(_RIGHTS, {"jobs": install.intended_job_schema(connection)}).one()
    if rights.schema is None:
        raise SaysoError(
            "SAYSO_DATABASE_URL: this role has no schema on its search path that it may use. "
            "Create the schema, and grant the role USAGE and CREATE on it."
        )
    missing = []
    if not rights.creates_tables:
        missing.append(f"CREATE ON SCHEMA {rights.schema}")
    if rights.has_job_schema and not rights.uses_job_schema:
        missing.append(f"USAGE, CREATE ON SCHEMA {rights.job_schema}")
    if not rights.has_job_schema and not rights.creates_schemas:
        missing.append(f"CREATE ON DATABASE {rights.database}")
    _refuse_if_missing(connection, missing)


def _refuse_if_missing(connection: sa.Connection, missing: list[str]) -> None:
    """Raises SaysoError with a GRANT for each item of `missing`, if there are any.

    An item is a right, such as "CREATE ON SCHEMA public", or the name of a role to join.
    """
    if not missing:
        return
    role = connection.scalar(_ROLE)
    grants = "\n".join(f"GRANT {right} TO {role};" for right in missing)
    raise SaysoError(
        f"SAYSO_DATABASE_URL: the role {role} cannot create or upgrade Sayso's tables. "
        f"As an administrator of this database, run:\n{grants}"
    )
