"""Fills a database with waiting runs faster than running them would."""

import uuid

import sqlalchemy as sa

from tests.support.slack import eventually


def seed_gates(bot, count, graph="pay"):
    """One real run, and copies of its rows, checkpoints included, up to `count` in all."""
    run = bot.start(graph)
    run.until("waiting")
    sent = f"SELECT 1 FROM sayso_messages WHERE thread_id = '{run.id}' AND state = 'sent'"
    eventually(lambda: bot.sql(sent))
    bot.sql(f"UPDATE sayso_tallies SET pending = pending + {count - 1} WHERE rule = ''")
    copy_run(bot, run.id, run.gates[0]["id"], count)


def copy_run(bot, thread_id, gate_id, count):
    """Copies the rows of a run that has one gate, up to `count` in all."""
    url = bot.env["SAYSO_DATABASE_URL"].replace("postgresql:", "postgresql+psycopg:")
    engine = sa.create_engine(url, poolclass=sa.NullPool)
    inspector = sa.inspect(engine)
    prefix = uuid.uuid4().hex[:6]
    for table in inspector.get_table_names():
        names = [c["name"] for c in inspector.get_columns(table) if c["name"] != "number"]
        if "thread_id" not in names:
            continue
        copied = {
            "thread_id": f"'{prefix}-' || n",
            "gate_id": "gate_id || '-' || n",
            "key": "key || '-' || n",
            "id": f"replace(id, '{gate_id}', '{gate_id}-' || n)",
        }
        columns = ", ".join(f'"{name}"' for name in names)
        values = ", ".join(copied.get(name, f'"{name}"') for name in names)
        bot.sql(
            f"WITH RECURSIVE copies(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM copies "
            f"WHERE n < {count - 1}) INSERT INTO {table} ({columns}) "
            f"SELECT {values} FROM copies, {table} WHERE thread_id = '{thread_id}' ORDER BY n"
        )
    if engine.name == "postgresql":
        bot.sql("ANALYZE")  # as autovacuum would have, had they come one by one
