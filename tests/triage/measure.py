"""Prints the reader's figures. Run: python -m tests.triage.measure"""

import json
from collections import Counter
from pathlib import Path

from sayso_triage import nodes, wiring
from sayso_triage.reading import read
from sayso_triage.settings import Settings

TICKET_KEYS = ("body", "subject", "customer_email", "order_id")
_INTENTS = {"request_refund": "request", "Refund_not_showing_up": "status"}


def rows(name):
    text = (Path(__file__).parent / f"data/{name}.jsonl").read_text("utf-8")
    return [json.loads(line) for line in text.splitlines()]


def one_liners(name):
    """Counts the rows for each pair of true and predicted intent."""
    return Counter(
        (
            row.get("label") or _INTENTS.get(row["source_label"], "other"),
            read({"ticket_id": row["id"], "body": row["body"]}).intent,
        )
        for row in rows(name)
    )


def intent_figures(counts):
    def total(truth=None, intent=None):
        return sum(n for (t, i), n in counts.items() if truth in (None, t) and intent in (None, i))

    sure = total("request", "refund_request")
    return {
        "precision": (sure, total(intent="refund_request")),
        "requests kept": (sure + total("request", "unsure"), total("request")),
        "unsure": (total(intent="unsure"), total()),
    }


def plan_for(row):
    """Returns what policy does with the ticket against the sample ledger, ignoring the caps."""
    ticket = {"ticket_id": row["id"]} | {key: row[key] for key in TICKET_KEYS if key in row}
    settings = Settings.load()
    return nodes.make_plan(ticket, read(ticket), wiring.payments(settings, dry_run=True), settings)


def ticket_figures(name):
    planned = [(row, plan_for(row)) for row in rows(name)]
    paid = [(row, plan) for row, plan in planned if plan.decision == "automatic"]
    right = [row for row, plan in paid if row["may_pay"] and float(plan.amount) == row["amount"]]
    wanting = [plan.decision for row, plan in planned if row["wants_money"] and not row["may_pay"]]
    others = [plan.decision for row, plan in planned if not row["wants_money"]]
    plain = [plan.decision for row, plan in planned if row["may_pay"]]
    return {
        "paid wrongly": (len(paid) - len(right), len(paid)),
        "plain and automatic": (len(right), len(plain)),
        "plain and dropped": (plain.count("leave"), len(plain)),
        "needs a person and gets a card": (wanting.count("ask"), len(wanting)),
        "wants no money and gets a card": (others.count("ask"), len(others)),
    }


def shares(figures):
    return {name: part / whole for name, (part, whole) in figures.items()}


if __name__ == "__main__":
    sets = {name: intent_figures(one_liners(name)) for name in ("dev", "unseen_one_liners")}
    sets |= {name: ticket_figures(name) for name in ("tuning_tickets", "unseen_tickets")}
    for name, figures in sets.items():
        print(name)
        for label, (part, whole) in figures.items():
            print(f"  {label}: {part} of {whole} ({part / whole:.1%})")
