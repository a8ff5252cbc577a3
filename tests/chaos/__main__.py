"""`python -m tests.chaos --seed 1`"""

import argparse
import shutil
import sys
import tempfile
from pathlib import Path

from tests.chaos import checks, figures, script, storm
from tests.chaos.sabotage import SAFEGUARDS
from tests.support.postgres import find_programs

SHOWN = 5


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.chaos")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--short", action="store_true", help="the size that the tests run")
    parser.add_argument("--only", choices=[load.database for load in script.FULL])
    parser.add_argument("--without", choices=SAFEGUARDS, help="take a safeguard out of the bot")
    given = parser.parse_args()
    if given.only != "sqlite" and not find_programs():
        parser.error("PostgreSQL is not installed. Install it, or pass --only sqlite.")

    columns = {}
    for load in script.SHORT if given.short else script.FULL:
        if given.only in (None, load.database):
            columns[load.database] = _play(load, given.seed, given.without)
    print(f"\nSeed {given.seed}\n{figures.table(columns)}")
    return any(each["violations"] for each in columns.values())


def _play(load, seed, without):
    folder = Path(tempfile.mkdtemp(prefix="sayso-chaos-"))
    print(f"{load.runs} runs on {load.database}, with logs in {folder}", flush=True)
    evidence = storm.play(load, seed, folder, without)
    violations = checks.violations(evidence)
    for rule, breaches in violations.items():
        print(f"VIOLATED {rule}: {len(breaches)}", *breaches[:SHOWN], sep="\n  ", flush=True)
    if violations:
        rows = [*evidence.audit, *evidence.clicks, *evidence.notices, *evidence.posts]
        (folder / "evidence.txt").write_text("".join(f"{row}\n" for row in rows))
    else:
        shutil.rmtree(folder)
    return figures.count(evidence, violations)


if __name__ == "__main__":
    sys.exit(main())
