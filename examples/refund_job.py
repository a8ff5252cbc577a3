"""A job that asks before it refunds, and that is safe to run again.

Start `sayso dev`, paste the export line that it prints, and run this twice:

    pip install ./client
    python examples/refund_job.py 4421 120
"""

import sys

from sayso_client import Client, Spent


def refund(order: str, amount: int) -> str:
    sayso = Client()
    try:
        verdict = sayso.ask(
            f"Refund order {order}?",
            action={"name": "refund", "args": {"amount": amount}},
            id=f"refund-{order}",
            once=True,
            timeout=4 * 3600,
        )
    except Spent:
        return f"An earlier run took the yes for order {order}."
    if not verdict:
        return f"Nothing was refunded: the request was {verdict.status}."
    outcome = f"Refunded {verdict.args['amount']} on order {order}."  # the real call goes here
    sayso.report(verdict.id, ok=True, text=outcome)
    return outcome


if __name__ == "__main__":
    print(refund(sys.argv[1], int(sys.argv[2])))
