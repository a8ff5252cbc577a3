"""Prints the classifier's figures. Run: python -m tests.triage.measure"""

import json
from collections import Counter
from pathlib import Path

from sayso_triage.reading import read


def measure():
    """Counts the rows for each pair of true and predicted intent."""
    counts = Counter()
    for line in (Path(__file__).parent / "data/dev.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        truth = {"request_refund": "request", "Refund_not_showing_up": "status"}
        intent = read({"ticket_id": row["id"], "body": row["body"]}).intent
        counts[truth.get(row["source_label"], "other"), intent] += 1
    return counts


def figures(counts):
    def total(truth=None, intent=None):
        return sum(n for (t, i), n in counts.items() if truth in (None, t) and intent in (None, i))

    sure = total("request", "refund_request")
    return {
        "precision": sure / total(intent="refund_request"),
        "requests kept": (sure + total("request", "unsure")) / total("request"),
        "unsure": total(intent="unsure") / total(),
    }


if __name__ == "__main__":
    counts = measure()
    for (truth, intent), n in sorted(counts.items()):
        print(f"{truth:8} read as {intent:15} {n:4}")
    for name, value in figures(counts).items():
        print(f"{name}: {value:.3f}")
