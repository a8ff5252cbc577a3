"""`make bench`: Sayso against its targets, and against a bot that keeps none of its promises."""

import argparse
import os
import platform
from contextlib import nullcontext

from tests.bench import deciding, hook, measures, relay
from tests.support.postgres import Postgres

MEASURES = {
    measure.__name__: measure
    for measure in [
        measures.speed,
        measures.under_load,
        measures.burst,
        measures.at_scale,
        measures.endurance,
        deciding.rules,
        deciding.rules_at_scale,
        deciding.replay,
        hook.hook,
        relay.mcp_relay,
    ]
}


def report(rows):
    for what, figure, target, met in rows:
        verdict = {True: "met", False: "MISSED", None: ""}[met]
        print(f"  {what:<50} {figure:<26} {target:<18} {verdict}", flush=True)


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--only", nargs="+", choices=MEASURES, default=MEASURES)
parser.add_argument(
    "--on", nargs="+", choices=["sqlite", "postgres"], default=["sqlite", "postgres"]
)
arguments = parser.parse_args()

print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}")
report(measures.start_up())
for database in arguments.on:
    print(database)
    with Postgres(fsync=True) if database == "postgres" else nullcontext() as postgres:
        for name in arguments.only:
            report(MEASURES[name](postgres))
