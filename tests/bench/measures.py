"""Each measure gives rows of: what, the figure, the target, and whether it was met."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

from tests.bench.rig import rig
from tests.support.seeding import seed_gates

REVIEWERS = 10


def time_clicks(one, count):
    times = []
    for card in [one.card() for _ in range(count)]:
        time.sleep(0.05)
        times.append(one.approve(card))
    return times


def cycles_a_second(one, count):
    """Whole cycles a second: submit, card, click, outcome and closed card."""
    started = time.perf_counter()
    with ThreadPoolExecutor(REVIEWERS) as pool:
        list(pool.map(lambda _: one.approve(one.card()), range(count)))
    return count / (time.perf_counter() - started)


def speed(postgres):
    """In alternating rounds, so that both bots meet the same machine."""
    with rig(postgres) as ours, rig(postgres, baseline=True) as theirs:
        times, rates = {ours: [], theirs: []}, {ours: [], theirs: []}
        callers = []
        for one in (ours, theirs):
            cycles_a_second(one, 30)
        for one in (ours, theirs) * 5:
            times[one] += time_clicks(one, 20)
            callers += [one.answer_a_caller() for _ in range(6 if one is ours else 0)]
            rates[one].append(cycles_a_second(one, 100))
    b = 1000 * median(times[theirs])
    for what, ours_took, most in (
        ("outcome", times[ours], 5),
        ("a waiting caller's answer", callers, 1.2),
    ):
        a = 1000 * median(ours_took)
        figure = f"{a:.0f} ms / {b:.1f} ms = {a / b:.1f}"
        yield f"Click to {what}, median", figure, f"{most} or less", a <= most * b
    a, b = (median(rates[one]) for one in (ours, theirs))
    yield "Whole cycles a second", f"{a:.0f} / {b:.0f} = {a / b:.2f}", "", None


def under_load(postgres):
    with rig(postgres, SAYSO_CONCURRENCY="64") as one:
        cycles_a_second(one, 30)
        cards = [one.card() for _ in range(500)]
        for card in [one.card(seconds=600) for _ in range(50)]:
            one.click(card)
        time.sleep(2)
        with ThreadPoolExecutor(REVIEWERS) as pool:
            bursts = []
            for at in range(0, 300, REVIEWERS):
                bursts += pool.map(one.click, cards[at : at + REVIEWERS])
                list(map(one.finish, cards[at : at + REVIEWERS]))
            nonstop = list(pool.map(one.click, cards[300:]))
    for how, acks in (("ten clicks at once", bursts), ("ten clicking without pause", nonstop)):
        p99 = 1000 * quantiles(acks, n=100)[98]
        yield f"Ack, 99th percentile, {how}", f"{p99:.0f} ms", "under 1000", p99 < 1000
    with rig(postgres) as one:
        for card in [one.card(seconds=120) for _ in range(15)]:
            one.click(card)
        time.sleep(1)
        slowest = max(1000 / cycles_a_second(one, 1) for _ in range(10))
    yield (
        "A cycle beside 15 blocked slots of 16, worst",
        f"{slowest:.0f} ms",
        "under 1000",
        slowest < 1000,
    )


def burst(postgres):
    """100 verdicts from ten reviewers, under Slack's limits and Sayso's own pace."""
    with rig(postgres, SAYSO_POST_INTERVAL="1s", limits=True) as one:
        cards = [one.card() for _ in range(100)]
        started = time.perf_counter()
        with ThreadPoolExecutor(REVIEWERS) as pool:
            list(pool.map(one.click, cards))
        recorded = time.perf_counter() - started
        replied = max(map(one.finish, cards)) - started
        finished = time.perf_counter() - started
        closed = sorted(one.closed_at[card.ts] - started for card in cards)
        updates = sum(not call.error for call in one.slack.calls("chat.update"))
    yield "Burst: all verdicts recorded", f"{recorded:.1f} s", "", None
    closed_soon = sum(seconds <= 15 for seconds in closed)
    yield "Burst: cards whose buttons are gone within 15 s", f"{closed_soon}", "", None
    yield "Burst: buttons gone from all cards", f"{closed[-1]:.0f} s", "", None
    yield "Burst: all outcomes posted", f"{replied:.0f} s", "", None
    yield "Burst: verdicts shown in full, a minute", f"{6000 / finished:.0f}", "", None
    yield "Burst: updates for a verdict", f"{updates / 100:.2f}", "about 1", updates <= 120


def at_scale(postgres):
    with rig(postgres) as few, rig(postgres) as many:
        lists, clicks = {few: [], many: []}, {few: [], many: []}
        for one, count in ((few, 100), (many, 1_000_000)):
            seed_gates(one.bot, count)
            cycles_a_second(one, 50)
        for one in (few, many) * 3:
            lists[one] += [one.list_pending() for _ in range(20)]
            clicks[one] += time_clicks(one, 15)
        for what, times in (("First page", lists), ("Click", clicks)):
            a, b = (1000 * median(times[one]) for one in (many, few))
            figure = f"{a:.0f} ms / {b:.0f} ms = {a / b:.1f}"
            yield f"{what}, 1,000,000 waiting against 100", figure, "2 or less", a <= 2 * b
        yield _memory("Memory, 1,000,000 waiting against 100", many.megabytes(), few.megabytes())
        time.sleep(2)
        before = many.cpu_seconds()
        time.sleep(20)
        idle = 100 * (many.cpu_seconds() - before) / 20
        yield "Idle CPU, 1,000,000 waiting", f"{idle:.1f}%", "under 3%", idle < 3


def endurance(postgres):
    with rig(postgres) as one:
        cycles_a_second(one, 100)
        before = one.megabytes()
        cycles_a_second(one, 9900)
        yield _memory("Memory, after 10,000 cycles against 100", one.megabytes(), before)


def _memory(what, a, b):
    return (
        what,
        f"{a:.0f} MB / {b:.0f} MB = {a / b:.2f}",
        "1.10, and 250 MB",
        a <= min(1.1 * b, 250),
    )


def start_up():
    def run(*arguments):
        started = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - started, done.stdout

    seconds = median(run("-m", "sayso", "--help")[0] for _ in range(7))
    yield "sayso --help", f"{seconds:.2f} s", "under 0.4", seconds < 0.4
    timed = "import langgraph.graph; from time import perf_counter as now; "
    timed += "began = now(); import sayso; print(now() - began)"
    extra = 1000 * median(float(run("-c", timed)[1]) for _ in range(3))
    yield "import sayso, after LangGraph", f"{extra:.1f} ms", "under 50", extra < 50
