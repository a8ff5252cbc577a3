"""Asks `sayso dev` for twenty made-up small refunds, and says which of them got a card."""

import os
import random
import sys
import uuid

import httpx

url, token = os.environ.get("SAYSO_URL"), os.environ.get("SAYSO_API_TOKEN")
if not (url and token):
    sys.exit("Start `sayso dev` in this folder, and paste the export line that it prints.")
http = httpx.Client(base_url=url, headers={"Authorization": f"Bearer {token}"}, trust_env=False)

for _ in range(20):
    order = f"A-{uuid.uuid4().hex[:8]}"
    amount = random.randint(5, 15)
    args = {"order": order, "amount": amount, "currency": "USD"}
    question = f"Refund ${amount} on order {order}? (made up)"
    body = {"id": order, "question": question, "action": {"name": "issue_refund", "args": args}}
    approval = http.post("/v1/approvals", json=body).raise_for_status().json()
    if approval["status"] == "approved":
        http.post(f"/v1/approvals/{order}/claim", json={"will_report": False})
        print(f'${amount:<2} on {order}: approved by the rule "{approval["verdict"]["rule"]}"')
    elif approval["status"] == "pending":
        print(f"${amount:<2} on {order}: has a card, and waits for a person")
    else:
        print(f"${amount:<2} on {order}: {approval['status']}")
