"""Fakes Stripe, a help desk and a model provider, each a real server on loopback."""

import base64
import json
import re
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from standardwebhooks import Webhook


class Server:
    """`answer(method, url, headers, body)` gives (status, JSON), or None to hang up."""

    def before(self, method):
        """A test replaces this to hold a call up while others go on."""

    def __enter__(self):
        fake, lock = self, threading.Lock()

        class Handler(BaseHTTPRequestHandler):
            def handle_any(self):
                body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
                fake.before(self.command)
                with lock:
                    answer = fake.answer(self.command, urlsplit(self.path), self.headers, body)
                if answer:
                    self.send_response(answer[0])
                    self.send_header("content-type", "application/json")
                    self.send_header("stripe-should-retry", "false")  # spares tests the back-off
                    self.end_headers()
                    self.wfile.write(json.dumps(answer[1]).encode())

            do_GET = do_POST = do_PUT = handle_any  # noqa: N815

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=[0.005], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class FakeStripe(Server):
    def __init__(self):
        self.charges, self.refunds, self.customers = {}, [], {}
        self.intents, self.sessions = {}, []
        self.forbidden = set()  # the kinds of object that the key may not use, or "POST refunds"
        self.keys = {}  # clear it to let idempotency keys expire
        self.calls = []
        self.next_refund = {}  # fields of the next refund, such as its status
        self.after_refunding = []  # answers given in place of the next refunds' own

    def charge(self, order, amount, *, currency="usd", email="ada@example.com", days_ago=1, **more):
        customer = self.customers.setdefault(email, f"cus_{len(self.customers)}")
        charge = {
            "object": "charge",
            "id": f"ch_{len(self.charges):010}",
            "amount": amount,
            "amount_captured": amount,
            "currency": currency,
            "created": int(time.time()) - days_ago * 86400,
            "status": "succeeded",
            "captured": True,
            "disputed": False,
            "livemode": False,
            "customer": customer,
            "receipt_email": None,
            "billing_details": {"email": None},
            "metadata": {"order_id": order},
        } | more
        self.charges[charge["id"]] = charge
        return charge

    def intent(self, charge, **metadata):
        intent = {"object": "payment_intent", "id": f"pi_{len(self.intents):010}"}
        self.intents[intent["id"]] = intent | {"latest_charge": charge["id"], "metadata": metadata}
        return intent["id"]

    def checkout(self, amount, email, **session):
        """Makes a guest's payment, whose order and address are on its Checkout Session alone."""
        charge = self.charge("", amount, customer=None, metadata={})
        paid = {"payment_status": "paid", "payment_intent": self.intent(charge)}
        self.sessions.append(
            {"object": "checkout.session", "customer_details": {"email": email}} | paid | session
        )

    def refund(self, charge, amount, **more):
        refund = {
            "object": "refund",
            "id": f"re_{len(self.refunds)}",
            "charge": charge["id"],
            "amount": amount,
            "currency": charge["currency"],
            "created": int(time.time()),
            "status": "succeeded",
            "metadata": {},
        } | more
        self.refunds.append(refund)
        return refund

    @property
    def paid(self):
        return [refund["amount"] for refund in self.refunds]

    def answer(self, method, url, headers, body):
        self.calls.append((method, url.path))
        if "_wrong" in headers["authorization"]:
            return error(401, "Invalid API Key provided")
        kind = url.path.split("/")[2]
        if kind in self.forbidden or f"{method} {kind}" in self.forbidden:
            return error(403, "The provided key does not have the required permissions")
        if method == "POST":
            key = headers["idempotency-key"]
            if key not in self.keys:
                self.keys[key] = self._create_refund(dict(parse_qsl(body)))
            return self.after_refunding.pop() if self.after_refunding else self.keys[key]
        query = dict(parse_qsl(url.query))
        match url.path.split("/")[2:]:
            case ["charges" | "payment_intents" as kind, "search"]:
                text = r"'((?:[^'\\]|\\.)*)'"
                field, value = re.fullmatch(rf"metadata\[{text}\]:{text}", query["query"]).groups()
                value = re.sub(r"\\(.)", r"\1", value)
                objects = self.charges if kind == "charges" else self.intents
                found = [c for c in objects.values() if c["metadata"].get(field) == value]
                return _list(found, "search_result")
            case ["charges"]:
                charges = self.charges.values()
                return _list(c for c in charges if query.get("customer") in (None, c["customer"]))
            case ["payment_intents"]:
                return _list(self.intents.values())
            case ["payment_intents", intent_id] if intent_id in self.intents:
                return 200, self.intents[intent_id]
            case ["checkout", "sessions"]:
                email = query.get("customer_details[email]")
                return _list(
                    s for s in self.sessions if email in (None, s["customer_details"]["email"])
                )
            case ["charges", charge_id] if charge := self.charges.get(charge_id):
                if query.get("expand[0]") == "customer":
                    charge = charge | {"customer": self._customer(id=charge["customer"])}
                return 200, charge
            case ["customers"]:
                return _list(filter(None, [self._customer(email=query.get("email"))]))
            case ["refunds"]:
                return _list(r for r in self.refunds[::-1] if r["charge"] == query.get("charge"))
        return error(404, "No such object", "resource_missing")

    def _customer(self, **wanted):
        everyone = ({"object": "customer", "id": i, "email": e} for e, i in self.customers.items())
        return next((each for each in everyone if wanted.items() <= each.items()), None)

    def _create_refund(self, form):
        charge, amount = self.charges[form["charge"]], int(form["amount"])
        theirs = [
            r for r in self.refunds if r["charge"] == charge["id"] and r["status"] != "failed"
        ]
        if charge["disputed"]:
            return error(400, "This charge has been charged back.", "charge_disputed")
        if amount + sum(r["amount"] for r in theirs) > charge["amount_captured"]:
            return error(400, "The refund is greater than the unrefunded amount.", None)
        metadata = {k[9:-1]: v for k, v in form.items() if k.startswith("metadata[")}
        return 200, self.refund(charge, amount, metadata=metadata, **self.next_refund)


def error(status, message, code=None):
    kind = "invalid_request_error" if status < 500 else "api_error"
    return status, {"error": {"type": kind, "message": message, "code": code}}


def _list(items, kind="list"):
    return 200, {"object": kind, "data": list(items), "has_more": False, "url": "/"}


class FakeHelpDesk(Server):
    secret = "whsec_" + base64.b64encode(b"a secret for tests and nothing else").decode()

    def __init__(self):
        self.deliveries = []
        self.statuses = []  # for the next calls; after those, `status`
        self.status = 200

    def answer(self, method, url, headers, body):
        event = Webhook(self.secret).verify(body, dict(headers))
        self.deliveries.append(
            {"id": headers["webhook-id"], "type": event["type"], **event["data"]}
        )
        return self.statuses.pop(0) if self.statuses else self.status, {}

    @property
    def types(self):
        return [each["type"] for each in self.deliveries]


class FakeModel(Server):
    """Speaks OpenAI's chat API, and says what it is told to."""

    def __init__(self):
        self.says, self.status, self.prompts = {}, 200, []

    def answer(self, method, url, headers, body):
        self.prompts.append(json.loads(body)["messages"][-1]["content"])
        message = {"role": "assistant", "content": json.dumps(self.says)}
        choice = {"index": 0, "finish_reason": "stop", "message": message}
        return self.status, {"id": "1", "object": "chat.completion", "choices": [choice]}
