"""How fast rules decide, and how fast a file is replayed."""

import json
import os
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median

from tests.bench.measures import REVIEWERS, cycles_a_second, time_clicks
from tests.bench.rig import rig
from tests.support.processes import clean_environment
from tests.support.seeding import copy_run

EARLIER_VERDICTS = 1_000_000
RULES = """
[[rule]]
name = "small refunds"
action = "refund"
when = "args.currency == 'USD' && double(args.amount) > 0.0 && double(args.amount) <= 20.0"
decide = "approve"
max_total = { amount = 100_000_000 }
max_count = 10_000_000
per = "24h"
"""


def _ask(bot, amount=5, **more):
    action = {"name": "refund", "args": {"amount": amount, "currency": "USD"}}
    body = {"id": uuid.uuid4().hex, "action": action, **more}
    return bot.http.post("/v1/approvals", json=body).json()


def _time_verdict(bot):
    started = time.perf_counter()
    approval = _ask(bot)
    assert approval["status"] == "approved"
    return time.perf_counter() - started


def _time_verdicts(bot, count):
    times = []
    for _ in range(count):
        time.sleep(0.05)
        times.append(_time_verdict(bot))
    return times


def _verdicts_a_second(bot, count):
    started = time.perf_counter()
    with ThreadPoolExecutor(REVIEWERS) as pool:
        list(pool.map(_time_verdict, [bot] * count))
    return count / (time.perf_counter() - started)


def _seed_rule_verdicts(bot, count):
    approval = _ask(bot)
    copy_run(bot, approval["id"], approval["gates"][0]["id"], count)
    totals = """'{"amount": "' || (5 * n) || '"}'"""
    if bot.env["SAYSO_DATABASE_URL"].startswith("postgresql"):
        totals = f"({totals})::json"
    bot.sql(
        f"WITH RECURSIVE copies(n) AS (SELECT 2 UNION ALL SELECT n + 1 FROM copies "
        f"WHERE n < {count}) INSERT INTO sayso_ledger_entries (ledger_id, number, at, totals) "
        f"SELECT ledger_id, n, at, {totals} FROM copies, sayso_ledger_entries WHERE number = 1"
    )


def rules(postgres):
    with rig(postgres, rules=RULES) as ours, rig(postgres, baseline=True) as theirs:
        _verdicts_a_second(ours.bot, 100)
        cycles_a_second(theirs, 30)
        verdicts, clicks, verdict_rates, cycle_rates = [], [], [], []
        for _ in range(5):
            verdicts += _time_verdicts(ours.bot, 20)
            verdict_rates.append(_verdicts_a_second(ours.bot, 300))
            clicks += time_clicks(theirs, 20)
            cycle_rates.append(cycles_a_second(theirs, 100))
    a, b = 1000 * median(verdicts), 1000 * median(clicks)
    figure = f"{a:.1f} ms / {b:.1f} ms = {a / b:.2f}"
    yield "Request to a rule's verdict, median", figure, "1 or less", a <= b
    a, b = median(verdict_rates), median(cycle_rates)
    figure = f"{a:.0f} / {b:.0f} = {a / b:.1f}"
    yield "Rules' verdicts a second, against whole cycles", figure, "3 or more", a >= 3 * b


def rules_at_scale(postgres):
    with rig(postgres, rules=RULES) as few, rig(postgres, rules=RULES) as many:
        _seed_rule_verdicts(many.bot, EARLIER_VERDICTS)
        times = {few: [], many: []}
        for one in (few, many):
            _verdicts_a_second(one.bot, 100)
        for one in (few, many) * 5:
            times[one] += _time_verdicts(one.bot, 30)
    a, b = 1000 * median(times[many]), 1000 * median(times[few])
    figure = f"{a:.1f} ms / {b:.1f} ms = {a / b:.2f}"
    yield "A rule's verdict, after 1,000,000 against 100", figure, "1, within 10%", a <= 1.1 * b


def replay(postgres):
    _, small_megabytes = _replay(postgres, 1000)
    seconds, megabytes = _replay(postgres, 100_000)
    yield "Replay of 100,000 verdicts", f"{seconds:.0f} s", "under 60", seconds < 60
    figure = f"{megabytes:.0f} MB / {small_megabytes:.0f} MB"
    yield "Its memory, against 1,000", figure, "within 10%", megabytes <= 1.1 * small_megabytes


def _replay(postgres, count):
    """Returns the seconds and the most memory that the command takes."""
    with rig(postgres) as one:
        bot = one.bot
        approval = _ask(bot, question="Pay <first>?")
        one.click(one.card_named("first"))
        copy_run(bot, approval["id"], approval["gates"][0]["id"], count)
        (bot.folder / "new.toml").write_text(RULES)
        command = [sys.executable, "-m", "sayso", "rules", "replay", "new.toml", "--json"]
        env = clean_environment() | bot.env
        started = time.perf_counter()
        with subprocess.Popen(command, env=env, cwd=bot.folder, stdout=subprocess.PIPE) as process:
            pages = 0
            while process.poll() is None:
                pages = max(pages, int(Path(f"/proc/{process.pid}/statm").read_text().split()[1]))
                time.sleep(0.05)
            (tally,) = json.load(process.stdout)
        assert tally["approved"] == count
        return time.perf_counter() - started, pages * os.sysconf("SC_PAGE_SIZE") / 1e6
