"""Lists the sample support tickets that `sayso dev` submits to the triage graph when it starts.

They show a new user the graph's main paths, such as a card, an automatic refund, and a question
that needs no refund. The orders that they name are in `payments/sample.py`.
"""

from sayso_triage.state import Ticket


def _ticket(name: str, customer: str, subject: str, body: str) -> Ticket:
    email = f"{customer}@example.com"
    return {
        "ticket_id": f"sample-{name}",
        "customer_email": email,
        "subject": subject,
        "body": body,
    }


_TICKETS = [
    _ticket(
        "lamp",
        "maya",
        "One lamp arrived broken",
        "One of the three lamps in order 4421 arrived with a cracked base. "
        "Could you refund the $120 for that one? The other two are lovely.",
    ),
    _ticket(
        "desk",
        "omar",
        "Desk never arrived",
        "My standing desk (order 4422) was due last week and the courier has lost it. "
        "I have bought one elsewhere, so please refund the $450.",
    ),
    _ticket(
        "late",
        "ines",
        "Kettle stopped working",
        "The kettle from order 4425 no longer switches on. Can I get my money back?",
    ),
    _ticket(
        "automatic",
        "lena",
        "Wrong size",
        "The bulbs in order 4423 do not fit my lamp. Please refund them.",
    ),
    _ticket(
        "status",
        "theo",
        "Order 4424",
        "I sent the rug back last week. Where is my refund?",
    ),
    _ticket(
        "question",
        "noor",
        "Shipping to Norway",
        "Do you ship to Norway, and how long does it take?",
    ),
    _ticket(
        "no-payment",
        "sam",
        "Refund please",
        "I would like a refund for order 9999.",
    ),
]

# `sayso dev` looks for this name in a graph's module. Each key becomes a run's thread id.
SAYSO_SAMPLES = {ticket["ticket_id"]: ticket for ticket in _TICKETS}
