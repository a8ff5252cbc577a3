"""Runs `sayso rules replay` and `sayso rules suggest`, which read people's past verdicts.

Both help an operator to see which gates a rule could decide in place of a person. Neither changes
anything.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

from rich.console import Console
from rich.progress import track

from sayso.cli.environment import command_database, command_settings
from sayso.cli.rules_check import read_policy, with_rules_file
from sayso.cli.terminal import print_json, print_table, printable
from sayso.domain.callers import DEFAULT_SOURCE
from sayso.domain.durations import count
from sayso.domain.history import suggestions
from sayso.domain.history.replay import Replay, Tally
from sayso.domain.history.suggestion_text import as_toml
from sayso.domain.history.verdicts import PastVerdict
from sayso.domain.values import Json
from sayso.store import history
from sayso.store.database import Database


def replay(file: Path, *, as_json: bool, dev: bool) -> None:
    """Prints what each rule in the file would have decided, beside what people did decide.

    Each rule that approves or rejects gets a `Tally`, which counts people's verdicts on the gates
    that the rule would have taken.
    """
    settings = with_rules_file(command_settings(dev=dev), file)
    replayed = Replay(read_policy(settings))
    for verdict in _verdicts(command_database(dev=dev), "Replaying"):
        replayed.add(verdict)
    if as_json:
        print_json([_as_json(tally) for tally in replayed.tallies.values()])
        return
    print(f"People gave {count(replayed.verdicts, 'verdict')}.")
    if not replayed.tallies:
        print("No rule in this file approves or rejects.")
    for tally in replayed.tallies.values():
        _print_tally(tally)
    print()
    for caveat in _caveats(replayed):
        print(caveat)


def suggest(*, dev: bool) -> None:
    """Prints, as TOML, rules that enough past verdicts support and none contradicts.

    The verdicts are read twice: first to draft rules for the kinds of gate (a graph and an action)
    that are approved most often, and then to test each draft against every verdict.
    """
    policy = read_policy(command_settings(dev=dev))
    database = command_database(dev=dev)
    kinds = history.busiest_kinds(database, suggestions.MAX_KINDS)
    drafted = suggestions.draft(_verdicts(database, "Reading"), kinds, policy)
    proved = suggestions.prove(drafted, _verdicts(database, "Checking")) if drafted else []
    # These programs have asked over HTTP, but have no `[source.NAME]` table in the rules file.
    undeclared = history.sources(database).difference(policy.sources, [DEFAULT_SOURCE])
    sys.stdout.buffer.write(as_toml(proved, policy, undeclared).encode())  # TOML is always UTF-8


def _verdicts(database: Database, activity: str) -> Iterator[PastVerdict]:
    """Returns people's verdicts, oldest first, with a progress bar if there is a terminal."""
    gates = history.decided_by_people(database)
    if sys.stderr.isatty():
        total = history.count_decided_by_people(database)
        gates = iter(track(gates, activity, total, console=Console(stderr=True), transient=True))
    return map(PastVerdict.of, gates)


def _as_json(tally: Tally) -> Json:
    return {"rule": tally.rule.name, "gates": tally.gates, **tally.outcomes}


def _print_tally(tally: Tally) -> None:
    verb = "approved" if tally.rule.decide == "approve" else "rejected"
    contrary = [f"{outcome} {number:,}" for outcome, number in tally.contrary.items() if number]
    line = f'"{tally.rule.name}" would have {verb} {tally.gates:,} of {tally.of_its_kind:,}'
    if contrary:
        line += f"; people {' and '.join(contrary)} of those"
    elif tally.gates:
        line += f"; people {verb} all of those"
    print(f"\n{printable(line)}.")
    if tally.examples:
        print_table(["Decided", "Thread", "Verdict", "By", "Arguments", "Note"], tally.examples)
    unlisted = sum(tally.contrary.values()) - len(tally.examples)
    if unlisted:
        print(f"These are the latest. There are {unlisted:,} more.")


def _caveats(replayed: Replay) -> Iterator[str]:
    """Yields each way in which the replay may differ from what the rules would really do.

    A doubt is a gate on which a rule could not be checked. One cause is a stored argument that was
    masked, because it looked like a secret.
    """
    rules = replayed.policy.rules
    if replayed.doubts:
        yield (
            f"{count(replayed.doubts, 'gate')} would have gone to a person, because a rule could "
            f"not be checked. The latest: {printable(replayed.latest_doubt)}"
        )
    if replayed.masked_doubts:
        yield (
            f"Of those, {replayed.masked_doubts:,} had masked values. A running rule sees the real "
            "ones, so it may decide such gates."
        )
    if any(rule.per or rule.spot_check for rule in rules):
        yield "Limits and spot checks were left out. They would have sent some gates to people."
    if any(rule.total_above for rule in rules):
        yield "For total_above, each gate was taken alone, without the rest of its run."
    yield "Gates that a rule or an allowance decided, or that nobody answered, were left out."
    yield "Nothing was changed."
