"""Runs `sayso pending` and `sayso stats`, each as a table or as JSON.

`pending` shows an operator what needs attention now. `stats` shows how each kind of gate, which is
a graph and an action, has been decided so far.
"""

from datetime import datetime, timedelta

import sqlalchemy as sa

from sayso.cli.environment import command_database
from sayso.cli.terminal import print_json, print_table
from sayso.domain.captions import captions
from sayso.domain.durations import count, format_duration
from sayso.domain.gate import Gate
from sayso.domain.run import Run
from sayso.domain.values import JsonObject
from sayso.domain.views import RunOut
from sayso.store import queues, statistics
from sayso.store.statistics import VERDICTS, KindStatistics

_LONGEST_ERROR = 200
"""The most characters of a run's error that the table shows."""


def pending(*, as_json: bool, dev: bool) -> None:
    """Prints the waiting gates, failed runs, unreported runs and channels that Slack refuses.

    An unreported run is at work outside Sayso, and has not said how it ended.
    """
    database = command_database(dev=dev)
    with database.read() as reader:
        pages = list(queues.pending_pages(reader))
        # `sa.true()` and None ask for every run, with no filter and no limit.
        _, failures = queues.failed_runs(reader, sa.true(), None)
        _, unreported = queues.unreported_runs(reader, sa.true(), database.clock(), None)
        problems = statistics.slack_problems(reader)
        if as_json:
            views = []
            for page in pages:
                views += queues.gate_views(reader, page)
            listing = {
                "gates": views,
                "failed": [_without_gates(run) for run in failures],
                "unreported": [_without_gates(run) for run in unreported],
                "undelivered": problems,
            }
            print_json(listing)
            return

    gates = [gate for page in pages for gate in page]
    now = database.clock()
    if gates:
        _print_gates(gates, now)
    if gates and failures:
        print()
    if failures:
        _print_failures(failures, now)
    if not gates and not failures:
        print("Nothing is waiting.")
    if unreported:
        _print_unreported(unreported, now)
    for channel, problem in problems.items():
        print(f"\nMessages to {channel} are not being delivered: {problem}. See `sayso doctor`.")


def _print_gates(gates: list[Gate], now: datetime) -> None:
    longest_wait = format_duration(now - gates[0].created_at)
    print(f"{len(gates):,} waiting, the oldest for {longest_wait}\n")
    caption_by_id = captions(gates)
    rows = []
    for gate in gates:
        age = format_duration(now - gate.created_at)
        caption = caption_by_id[gate.id]
        rows.append(
            [age, gate.public_id, gate.channel, caption.title, caption.values, gate.requested_by]
        )
    print_table(["Waiting", "Thread", "Channel", "Question", "Values", "Asked by"], rows)


def _print_failures(runs: list[Run], now: datetime) -> None:
    print(f"{count(len(runs), 'failed run')}\n")
    rows = []
    for run in runs:
        error = run.error or ""
        rows.append([format_duration(now - run.updated_at), run.public_id, error[:_LONGEST_ERROR]])
    print_table(["Since", "Thread", "Error"], rows)


def _print_unreported(runs: list[Run], now: datetime) -> None:
    print(f"\n{count(len(runs), 'run')} at work elsewhere, with no outcome yet\n")
    rows = []
    for run in runs:
        since = run.working_since or run.updated_at
        rows.append([format_duration(now - since), run.public_id, run.graph])
    print_table(["Since", "Thread", "Graph or source"], rows)


def _without_gates(run: Run) -> JsonObject:
    return RunOut.of(run, []).model_dump(exclude={"gates"})


def stats(*, as_json: bool, dev: bool) -> None:
    with command_database(dev=dev).read() as reader:
        kinds = statistics.by_kind(reader)
    if as_json:
        print_json([_as_json(kind) for kind in kinds])
    elif kinds:
        _print_statistics(kinds)
    else:
        print("No gate has been decided yet.")


def _print_statistics(kinds: list[KindStatistics]) -> None:
    verdicts = [verdict.capitalize() for verdict in VERDICTS]
    # "Median" and "90th" are waits for a verdict. "Allowed" counts the gates that passed on an
    # allowance, which is a person's yes to later gates of the same action. The last column has a
    # "!" for a kind that is nearly always approved.
    headings = ["Graph", "Action", "Count", *verdicts, "Median", "90th", "By rules", "Allowed", ""]
    print_table(headings, [_as_row(kind) for kind in kinds])
    if any(kind.rubber_stamped for kind in kinds):
        print("\n! Approved over 99% of the time: it is rubber-stamped, or need not be a gate.")
        print("  `sayso rules suggest` prints any rules that these verdicts support.")


def _as_json(kind: KindStatistics) -> JsonObject:
    return {
        "graph": kind.graph,
        "action": kind.action,
        "count": kind.count,
        **kind.shares,
        "median_wait_seconds": kind.median_wait,
        "p90_wait_seconds": kind.p90_wait,
        "approved_by_rules": kind.by_rules.get("approved", 0),
        "rejected_by_rules": kind.by_rules.get("rejected", 0),
        "approved_by_allowances": kind.by_allowance,
        "rubber_stamped": kind.rubber_stamped,
    }


def _as_row(kind: KindStatistics) -> list[object]:
    return [
        kind.graph,
        kind.action,
        kind.count,
        *kind.percentages.values(),
        format_duration(timedelta(seconds=kind.median_wait)),
        format_duration(timedelta(seconds=kind.p90_wait)),
        sum(kind.by_rules.values()),
        kind.by_allowance,
        "!" if kind.rubber_stamped else "",
    ]
