"""The rules. Each is a pure function of the evidence, and yields a line for each breach."""

from collections import Counter, defaultdict
from decimal import Decimal
from itertools import combinations

from tests.chaos import routine

VERDICTS = ("approved", "rejected")
# What the audit trail may say of a click that was acknowledged. A form is refused in its ack.
_TRACES = {
    "approve": ("approved", "seconded", "refused"),
    "edit": ("approved", "seconded"),
    "reject": ("rejected",),
    "retry": ("retried", "refused"),
}
_NOTICE_SECONDS = 10


def ticket_lost(evidence):
    """Each run that was taken is on record, and started once however often it was sent."""
    started = Counter(each.thread for each in evidence.entries("submitted"))
    for thread in {each.thread for each in evidence.submissions if each.status in (200, 202)}:
        if started[thread] != 1:
            yield f"{thread} was acknowledged, and started {started[thread]} times"


def click_lost(evidence):
    """Each acknowledged click has an audit row of its own from before its ack, or a notice."""
    rows, notices = _grouped(evidence.audit, "actor", "thread", "gate"), list(evidence.notices)
    acked = (each for each in evidence.clicks if each.answer == "ack")
    for click in sorted(acked, key=lambda each: each.answered):
        own = rows[click.user, click.thread, click.gate]
        traces = [
            row
            for row in own
            if row.event in _TRACES[click.decision] and click.sent <= row.at <= click.answered
        ]
        told = [
            each
            for each in notices
            if each.user == click.user and click.sent <= each.at <= click.answered + _NOTICE_SECONDS
        ]
        if traces:
            own.remove(traces[0])
        elif told:
            notices.remove(told[0])
        else:
            yield f"{click.thread}: {click.decision} by {click.user} was acknowledged, unrecorded"


def verdict_lost(evidence):
    """No verdict is set aside, and each yes is acted on. `one_refund` does this for triage."""
    paid, asked = {(row["thread"], row["item"]) for row in evidence.noted("paid")}, _asked(evidence)
    for row in evidence.entries("withdrawn", "bypassed"):
        yield f"{row.thread}: {row.gate} was {row.event}"
    for row in evidence.entries("approved"):
        if row.detail["action"] == "pay" and asked[row.gate] not in paid:
            yield f"{row.thread}: {row.gate} was approved, and nothing was paid"


def one_verdict(evidence):
    for (gate,), rows in _grouped(evidence.entries(*VERDICTS), "gate").items():
        if len(rows) > 1:
            yield f"{rows[0].thread}: {gate} was {' and '.join(row.event for row in rows)}"


def verdict_without_click(evidence):
    """Enough full members chose it, on that question's card, having seen that amount."""
    clicks, asked = _grouped(evidence.clicks, "gate"), _asked(evidence)
    quorums = {case.thread: case.quorum for case in evidence.cases}
    for row in evidence.entries(*VERDICTS):
        if row.detail.get("by_rule"):
            continue  # `rule_went_too_far` checks these
        yes = row.event == "approved"
        backers = {
            click.user
            for click in clicks[row.gate,]
            if (click.thread, click.item) == asked[row.gate]
            and click.sent <= row.at
            and click.answer != "turned_down"
            and (click.amount == _amount(row) if yes else click.decision == "reject")
        }
        named = set(row.detail["approvers"]) if yes else {row.actor}
        if not named <= backers - evidence.guests or (yes and len(named) < quorums[row.thread]):
            yield f"{row.thread}: {row.gate} was {row.event} by {named}; {backers} clicked for that"


def rule_went_too_far(evidence):
    """The rule approves only small routine payments, and in no period more than its limits."""
    approvals = [row for row in evidence.entries(*VERDICTS) if row.detail.get("by_rule")]
    for last in approvals:
        if not last.thread.startswith("routine-") or _amount(last) > routine.MAX_AMOUNT:
            yield f"{last.thread}: a rule decided {last.gate}, which it does not match"
        start = last.at - routine.PERIOD_SECONDS
        amounts = [_amount(row) for row in approvals if start < row.at <= last.at]
        if len(amounts) > routine.MAX_COUNT or sum(amounts) > routine.MAX_TOTAL:
            yield f"{last.thread}: a rule approved {len(amounts)} for {sum(amounts)} in one period"


def action_without_yes(evidence):
    asked, yeses = _asked(evidence), defaultdict(list)
    for row in evidence.entries("approved"):
        yeses[asked[row.gate]].append(row)
    for paid in evidence.noted("paid"):
        if not any(
            yes.at <= paid["at"] and _amount(yes) == paid["amount"]
            for yes in yeses[paid["thread"], paid["item"]]
        ):
            yield f"{paid['thread']}: paid {paid['amount']} for {paid['item']} with no yes to that"


def repeated_past_the_bound(evidence):
    """An action runs at most three times, and three more after each Retry."""
    retries = _grouped(evidence.entries("retried"), "thread")
    times = Counter(
        (row["thread"], row["item"], sum(each.at <= row["at"] for each in retries[row["thread"],]))
        for row in evidence.noted("paid")
    )
    for (thread, item, _), number in times.items():
        if number > 3:
            yield f"{thread}: {item} was paid {number} times with no Retry between"


def wrong_question(evidence):
    """What a graph hears is the verdict of the gate that asked that very question."""
    asked, verdicts = _asked(evidence), _verdicts(evidence)
    for heard in evidence.noted("heard"):
        question, gate = (heard["thread"], heard["item"]), heard["gate"]
        said = "approved" if heard["approved"] else "rejected"
        if (asked.get(gate), verdicts.get(gate)) != (question, said):
            yield f"{question} heard {said} from {asked.get(gate)}, which was {verdicts.get(gate)}"


def one_refund(evidence):
    refunds = Counter(evidence.refunds)
    approvals = Counter(
        (row.detail["args"]["payment"], _amount(row))
        for row in evidence.entries("approved")
        if row.detail["action"] == "issue_refund"
    )
    for each in (refunds - approvals) + (approvals - refunds):
        yield f"{each[0]}: {approvals[each]} approvals of {each[1]}, and {refunds[each]} refunds"


def stale_card(evidence):
    """Once a run is done, nothing about it has buttons, and each card gives its own verdict."""
    done, asked = {row.thread for row in evidence.entries("done")}, _asked(evidence)
    verdicts = {asked[gate]: verdict for gate, verdict in _verdicts(evidence).items()}
    for post in evidence.posts:
        verdict = verdicts.get((post.thread, post.item))
        if post.buttons and (verdict or post.thread in done):
            yield f"{post.thread}: a settled {post.kind} still offers {post.buttons}"
        elif verdict and (post.shows, post.says_done) != (verdict, post.thread in done):
            yield f"{post.thread}: {post.item} was {verdict}, and its card is out of date: {post}"


def run_stuck(evidence):
    """Each run asked all its questions, finished, and said so in Slack."""
    done, asked = {row.thread for row in evidence.entries("done")}, set(_asked(evidence).values())
    reported = {post.thread for post in evidence.posts if post.kind == "outcome"}
    for case in evidence.cases:
        if case.thread not in done:
            yield f"{case.thread} never finished"
        elif case.thread not in reported:
            yield f"{case.thread} finished, and no outcome was posted"
        elif unasked := [item for item in case.amounts if (case.thread, item) not in asked]:
            yield f"{case.thread} finished without asking about {unasked}"
    for status, number in Counter(evidence.unfinished_jobs).items():
        yield f"{number} jobs are left {status}"


def posted_twice(evidence):
    """Slack has no idempotency key, so a replica that stalls just before a post will make it after
    its successor has. It must then retract it. A lone server has no successor, and no excuse."""
    failures = Counter(row.thread for row in evidence.entries("failed"))
    for (thread, kind, item), posts in _grouped(evidence.posts, "thread", "kind", "item").items():
        if kind == "retracted":
            most = len(posts) if evidence.load.servers > 1 else 0
        else:
            most = failures[thread] if kind == "failure" else 1
        if len(posts) > most:
            yield f"{thread}: {len(posts)} posts of {kind} {item or ''}".strip()


def two_workers(evidence):
    """One process may be in several of a thread's nodes at once, as in a fan-out. Two may not."""
    left, visits = {row["visit"]: row["at"] for row in evidence.noted("leave")}, defaultdict(list)
    for row in sorted(evidence.noted("enter"), key=lambda row: row["at"]):
        visits[row["thread"]].append(row)
    for thread, rows in visits.items():
        for first, second in combinations(rows, 2):
            until = left.get(first["visit"]) or evidence.deaths[first["worker"]]
            parallel = first["worker"] == second["worker"] and first["node"] != second["node"]
            cut_off = any(
                first["at"] <= up and down <= second["at"] for down, up in evidence.database_down
            )
            if second["at"] < until and not parallel and not cut_off:
                yield (
                    f"{thread}: {second['worker']} entered {second['node']} "
                    f"while {first['worker']} was in {first['node']}"
                )


RULES = [
    ticket_lost,
    click_lost,
    verdict_lost,
    one_verdict,
    verdict_without_click,
    rule_went_too_far,
    action_without_yes,
    repeated_past_the_bound,
    wrong_question,
    one_refund,
    stale_card,
    run_stuck,
    posted_twice,
    two_workers,
]


def violations(evidence):
    """The breaches of each rule that has any."""
    return {rule.__name__: found for rule in RULES if (found := list(rule(evidence)))}


def _asked(evidence):
    """By gate: its thread and item."""
    rows = evidence.entries("asked")
    return {row.gate: (row.thread, row.detail["args"].get("item", "refund")) for row in rows}


def _verdicts(evidence):
    return {row.gate: row.event for row in evidence.entries(*VERDICTS)}


def _amount(row):
    return Decimal(str(row.detail["args"]["amount"]))


def _grouped(rows, *names):
    groups = defaultdict(list)
    for row in rows:
        groups[tuple(getattr(row, name) for name in names)].append(row)
    return groups
