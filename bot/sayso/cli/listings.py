"""`sayso pending` and `sayso stats`."""

from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from sayso.cli.environment import command_database
from sayso.cli.terminal import print_json, print_table
from sayso.domain.captions import captions
from sayso.domain.durations import count, format_duration
from sayso.domain.run import Run
from sayso.domain.views import RunOut
from sayso.store import queues, statistics
from sayso.store.statistics import VERDICTS, KindStatistics


def pending(*, as_json: bool, dev: bool) -> None:
    database = command_database(dev=dev)
    with database.read() as reader:
        pages = list(queues.pending_pages(reader))
        _, failures = queues.failed_runs(reader, sa.true(), None)
        _, unreported = queues.unreported_runs(reader, sa.true(), database.clock(), None)
        problems = statistics.slack_problems(reader)
        if as_json:
            return print_json(
                {
                    "gates": [view for page in pages for view in queues.gate_views(reader, page)],
                    "failed": list(map(_without_gates, failures)),
                    "unreported": list(map(_without_gates, unreported)),
                    "undelivered": problems,
                }
            )
    gates = [gate for page in pages for gate in page]

    def age(since: datetime) -> str:
        return format_duration(database.clock() - since)

    if gates:
        print(f"{len(gates):,} waiting, the oldest for {age(gates[0].created_at)}\n")
        names = captions(gates)
        rows = []
        for gate in gates:
            caption = names[gate.id]
            where = [age(gate.created_at), gate.public_id, gate.channel]
            rows.append([*where, caption.title, caption.values, gate.requested_by])
        print_table(["Waiting", "Thread", "Channel", "Question", "Values", "Asked by"], rows)
    elif not failures:
        print("Nothing is waiting.")
    if failures:
        print("\n" * bool(gates) + f"{count(len(failures), 'failed run')}\n")
        failed = ((age(run.updated_at), run.public_id, (run.error or "")[:200]) for run in failures)
        print_table(["Since", "Thread", "Error"], failed)
    if unreported:
        print(f"\n{count(len(unreported), 'run')} at work elsewhere, with no outcome yet\n")
        late = (
            (age(run.working_since or run.updated_at), run.public_id, run.graph)
            for run in unreported
        )
        print_table(["Since", "Thread", "Graph or source"], late)
    for channel, problem in problems.items():
        print(f"\nMessages to {channel} are not being delivered: {problem}. See `sayso doctor`.")


def _without_gates(run: Run) -> dict[str, Any]:
    return RunOut.of(run, []).model_dump(exclude={"gates"})


def stats(*, as_json: bool, dev: bool) -> None:
    with command_database(dev=dev).read() as reader:
        kinds = statistics.by_kind(reader)
    if as_json:
        print_json(list(map(_as_json, kinds)))
    elif not kinds:
        print("No gate has been decided yet.")
    else:
        verdicts = map(str.capitalize, VERDICTS)
        headings = [
            "Graph",
            "Action",
            "Count",
            *verdicts,
            "Median",
            "90th",
            "By rules",
            "Allowed",
            "",
        ]
        print_table(headings, map(_as_row, kinds))
        if any(kind.rubber_stamped for kind in kinds):
            print("\n! Approved over 99% of the time: it is rubber-stamped, or need not be a gate.")
            print("  `sayso rules suggest` prints any rules that these verdicts support.")


def _as_json(kind: KindStatistics) -> dict[str, Any]:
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


def _as_row(kind: KindStatistics) -> list[Any]:
    shares = kind.percentages.values()
    waits = [format_duration(timedelta(seconds=wait)) for wait in (kind.median_wait, kind.p90_wait)]
    unasked = [sum(kind.by_rules.values()), kind.by_allowance]
    flag = "!" if kind.rubber_stamped else ""
    return [kind.graph, kind.action, kind.count, *shares, *waits, *unasked, flag]
