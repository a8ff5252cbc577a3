"""Runs the statements of a click on the driver, after SQLAlchemy has compiled each one once.

`Connection.execute` takes several times as long as the driver does, and a click has dozens of them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import sqlalchemy as sa

_Converter = Callable[[Any], Any]
_DOUBLE_PRECISION = 701
"""PostgreSQL's code for the type of our floats. No other type asks what the driver has returned."""


@dataclass(frozen=True)
class _Compiled:
    sql: str
    constants: dict[str, Any]
    positions: list[str] | None
    to_driver: dict[str, _Converter]
    from_driver: list[tuple[int, _Converter]]


def execute(connection: sa.Connection, statement: Any, values: Mapping[str, Any]) -> list[Any]:
    """Returns the rows as sequences. The statement must be a constant, with no list to expand."""
    compiled = _compile(statement, connection.dialect, tuple(values))
    named = {**compiled.constants, **values}
    named |= {name: convert(named[name]) for name, convert in compiled.to_driver.items()}
    given = named if compiled.positions is None else [named[name] for name in compiled.positions]
    driver: Any = connection.connection.driver_connection
    try:
        cursor = driver.execute(compiled.sql, given)
        rows = list(map(list, cursor.fetchall())) if statement.exported_columns else []
    except connection.dialect.loaded_dbapi.Error as error:
        # As `Connection.execute` would, this wraps the error and discards dead connections.
        connection._handle_dbapi_exception(error, compiled.sql, given, None, None)
    for row in rows:
        for place, convert in compiled.from_driver:
            row[place] = convert(row[place])
    return rows


@lru_cache(maxsize=500)
def _compile(statement: Any, dialect: sa.Dialect, names: tuple[str, ...]) -> _Compiled:
    compiled = statement.compile(dialect=dialect, column_keys=list(names))
    to_driver = {
        name: bind.type.dialect_impl(dialect).bind_processor(dialect)
        for bind, name in compiled.bind_names.items()
    }
    from_driver = [
        column.type.dialect_impl(dialect).result_processor(dialect, _DOUBLE_PRECISION)
        for column in statement.exported_columns
    ]
    return _Compiled(
        compiled.string,
        {name: bind.value for bind, name in compiled.bind_names.items() if not bind.required},
        compiled.positiontup,
        {name: convert for name, convert in to_driver.items() if convert},
        [(place, convert) for place, convert in enumerate(from_driver) if convert],
    )
