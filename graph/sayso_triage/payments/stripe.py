"""Finds and refunds payments in Stripe for the triage graph. It needs the `stripe` extra.

A `Payment` here is one Stripe charge. A shop may have put its order number on the charge, on the
charge's PaymentIntent, or on the Checkout Session in which the customer paid, so all three are
searched.
"""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

import stripe

from sayso_triage.money import from_minor, to_minor
from sayso_triage.payments import Payment, Refund, Refused
from sayso_triage.state import JsonObject

T = TypeVar("T")

# Each matching payment costs two calls, and two matches are already enough to need a person.
_MAX_MATCHES = 5
# Checkout Sessions cannot be searched, so the newest are listed, a hundred for each call.
_MAX_SESSIONS = 1000


class StripePayments:
    """Implements `Payments`. An order is looked for in the metadata key `order_field`."""

    def __init__(self, key: str, url: str, order_field: str) -> None:
        client = stripe.StripeClient(key, base_addresses={"api": url}, max_network_retries=2)
        self._api = client.v1
        self._order_field = order_field

    def for_order(self, order: str) -> list[Payment]:
        """Returns the payments of an order number, or of a charge's or a PaymentIntent's id."""
        if order.startswith(("ch_", "py_", "pi_")):  # py_ is a charge not made by card
            return self._payments_of_charges(self._charges_of(order))
        search: Any = {
            "query": f"metadata[{_quote(self._order_field)}]:{_quote(order)}",
            "limit": 100,
        }
        payments = self._payments_of_charges(self._api.charges.search(search).data)
        if payments:
            return payments
        # A charge copies its PaymentIntent's metadata only once, and never a Checkout Session's.
        payments = self._search_intents(search) or self._search_sessions(order)
        return [payment.model_copy(update={"order": order}) for payment in payments]

    def for_customer(self, email: str) -> list[Payment]:
        spellings = sorted({email, email.lower()})  # Stripe's filters are case-sensitive
        charges: list[stripe.Charge] = []
        for spelling in spellings:
            for customer in self._api.customers.list({"email": spelling}).data:
                charges += self._api.charges.list({"customer": customer.id, "limit": 100}).data
        sessions = (session for spelling in spellings for session in self._paid_sessions(spelling))
        payments = self._payments_of_charges(charges) + self._payments_of_sessions(sessions)
        by_id = {payment.id: payment for payment in payments}
        return list(by_id.values())

    def diagnose(self) -> str | None:
        """Returns what is wrong with the API key, or None if it may read all that is needed.

        The right to make refunds is not checked, since only making a refund would prove it.
        """
        needed: dict[str, Any] = {
            "charges": self._api.charges,
            "customers": self._api.customers,
            "refunds": self._api.refunds,
            "PaymentIntents": self._api.payment_intents,
            "Checkout Sessions": self._api.checkout.sessions,
        }
        forbidden = []
        for name, service in needed.items():
            try:
                service.list({"limit": 1})
            except stripe.AuthenticationError:
                return "Stripe does not accept STRIPE_API_KEY."
            except stripe.PermissionError:
                forbidden.append(name)
            except stripe.StripeError as error:
                return f"Stripe could not be asked: {type(error).__name__}."
        if forbidden:
            return (
                f"STRIPE_API_KEY may not read {', '.join(forbidden)}. "
                "Grant that in Stripe's dashboard, along with the right to make refunds."
            )
        return None

    def get(self, payment_id: str) -> Payment:
        charge = self._api.charges.retrieve(payment_id, {"expand": ["customer"]})
        listed = self._api.refunds.list({"charge": payment_id, "limit": 100}).auto_paging_iter()
        currency = charge.currency.upper()
        emails = (
            getattr(charge.customer, "email", None),  # a guest or a deleted customer has none
            charge.receipt_email,
            charge.billing_details.email,
        )
        captured = from_minor(charge.amount_captured, currency)
        uncaptured = from_minor(getattr(charge, "amount", 0), currency) - captured
        refunds = [_as_refund(refund) for refund in listed]
        refunds.reverse()  # Stripe lists the newest first
        # A `doubt` is a reason why a person must check the payment before any refund.
        refunds, doubt = _without_release(refunds, uncaptured)
        dashboard_path = "" if charge.livemode else "test/"
        return Payment(
            id=charge.id,
            order=charge.metadata.to_dict().get(self._order_field),
            emails=list(dict.fromkeys(email.lower() for email in emails if email)),
            amount=captured,
            currency=currency,
            paid_on=_day(charge.created),
            disputed=charge.disputed,
            refunds=refunds,
            doubt=doubt,
            whose_money=_whose_money(charge.to_dict()),
            url=f"https://dashboard.stripe.com/{dashboard_path}payments/{charge.id}",
        )

    def refund(self, payment: Payment, amount: Decimal, *, key: str, ticket_id: str) -> Refund:
        """Makes the refund, or raises Refused if Stripe turns it down.

        If the connection or Stripe itself fails, the refund may have been made, so RuntimeError is
        raised instead.
        """
        try:
            refund = self._api.refunds.create(
                {
                    "charge": payment.id,
                    "amount": to_minor(amount, payment.currency),
                    "reason": "requested_by_customer",
                    # Stripe may forget an idempotency key after a day. Metadata stays.
                    "metadata": {"sayso_key": key, "sayso_ticket": ticket_id},
                },
                {"idempotency_key": key},
            )
        except (stripe.InvalidRequestError, stripe.CardError) as error:
            raise Refused(f"Stripe refused: {error.user_message}") from error
        except stripe.PermissionError as error:
            raise Refused("Stripe refused: STRIPE_API_KEY may not make refunds.") from error
        except stripe.AuthenticationError as error:
            raise Refused("Stripe refused: it does not accept STRIPE_API_KEY.") from error
        except (stripe.APIConnectionError, stripe.APIError) as error:
            raise RuntimeError(
                f"Stripe did not say whether it refunded {payment.name}. "
                "Retry is safe: it looks for the refund before it makes one."
            ) from error
        return _as_refund(refund)

    def _search_intents(self, search: Any) -> list[Payment]:
        intents = _if_allowed(lambda: self._api.payment_intents.search(search).data)
        intent_ids = [intent.id for intent in intents]
        return self._payments_of_intents(intent_ids[:_MAX_MATCHES])

    def _search_sessions(self, order: str) -> list[Payment]:
        sessions = (
            session for session in self._paid_sessions() if order in self._orders_of(session)
        )
        return self._payments_of_sessions(sessions)

    def _charges_of(self, object_id: str) -> list[stripe.Charge]:
        """Returns the charge with this id, or a PaymentIntent's latest charge, if there is one."""

        def retrieve() -> list[stripe.Charge]:
            if not object_id.startswith("pi_"):
                return [self._api.charges.retrieve(object_id)]
            latest = self._api.payment_intents.retrieve(object_id).latest_charge
            if not latest:
                return []
            charge_id = latest if isinstance(latest, str) else latest.id
            return [self._api.charges.retrieve(charge_id)]

        return list(_if_allowed(retrieve))

    def _paid_sessions(self, email: str | None = None) -> Iterator[JsonObject]:
        """Yields the newest paid Checkout Sessions, and fetches each page only when it is read."""
        query: Any = {"status": "complete", "limit": 100}
        if email:
            query["customer_details"] = {"email": email}
        listed = _if_allowed(lambda: self._api.checkout.sessions.list(query).auto_paging_iter())
        for session in islice(listed, _MAX_SESSIONS):
            fields = session.to_dict()
            if fields.get("payment_status") == "paid":
                yield fields

    def _orders_of(self, session: JsonObject) -> list[str]:
        metadata = session.get("metadata") or {}
        orders = [metadata.get(self._order_field), session.get("client_reference_id")]
        return [order for order in orders if order]

    def _payments_of_sessions(self, sessions: Iterable[JsonObject]) -> list[Payment]:
        by_id = {}
        for session in islice(sessions, _MAX_MATCHES):
            for payment in self._payments_of_intents(self._intents_of(session)):
                by_id[payment.id] = self._with_details_from(session, payment)
        return list(by_id.values())

    def _with_details_from(self, session: JsonObject, payment: Payment) -> Payment:
        """Adds the session's order and email address, which its charge may lack."""
        order = payment.order
        if not order:
            orders = self._orders_of(session)
            order = orders[0] if orders else None
        customer = session.get("customer_details") or {}
        email = (customer.get("email") or "").lower()
        emails = payment.emails
        if email and email not in emails:
            emails = (*emails, email)
        return payment.model_copy(update={"order": order, "emails": emails})

    def _intents_of(self, session: JsonObject) -> list[str]:
        """Returns the session's PaymentIntent, or for a subscription those of its invoice."""
        if session.get("payment_intent"):
            return [session["payment_intent"]]
        if not session.get("invoice"):
            return []
        invoice_payments = _if_allowed(
            lambda: self._api.invoice_payments.list({"invoice": session["invoice"]}).data
        )
        intent_ids = [paid.payment.to_dict().get("payment_intent") for paid in invoice_payments]
        return [intent_id for intent_id in intent_ids if intent_id]

    def _payments_of_intents(self, intent_ids: list[str]) -> list[Payment]:
        charges: list[stripe.Charge] = []
        for intent_id in intent_ids:
            charges += self._charges_of(intent_id)
        return self._payments_of_charges(charges)

    def _payments_of_charges(self, charges: list[stripe.Charge]) -> list[Payment]:
        """Returns the newest of the charges that took money."""
        created_at = {
            charge.id: charge.created
            for charge in charges
            if charge.status == "succeeded" and charge.captured
        }
        newest = sorted(created_at, key=lambda charge_id: created_at[charge_id], reverse=True)
        # Stripe's search results can be out of date, so each charge is fetched again.
        return [self.get(charge_id) for charge_id in newest[:_MAX_MATCHES]]


def _if_allowed(call: Callable[[], Iterable[T]]) -> Iterator[T]:
    """Yields the call's results, or nothing if the object is missing or the key may not read it."""
    try:
        yield from call()
    except stripe.PermissionError:
        return
    except stripe.InvalidRequestError as error:
        if error.http_status != 404:
            raise


def _whose_money(charge: JsonObject) -> str | None:
    """Says who would bear a refund, if Stripe Connect shares the charge with another account."""
    own_loss = (
        "A refund from here comes out of your platform's balance, and the seller keeps their "
        "share. To take that back too, reverse the transfer in Stripe."
    )
    transfer_data = charge.get("transfer_data") or {}
    seller = transfer_data.get("destination")
    if seller or charge.get("transfer"):
        account = f"the connected account {seller}" if seller else "a connected account"
        return f"This marketplace payment was passed on to {account}. {own_loss}"
    if charge.get("on_behalf_of"):
        return f"This was charged for the connected account {charge['on_behalf_of']}. {own_loss}"
    if charge.get("transfer_group"):
        return f"This payment may have been passed on to a connected account. {own_loss}"
    if charge.get("source_transfer"):
        return (
            "This money is a transfer from a platform, which charged the customer. "
            "A refund from here comes out of your balance, and may not reach the customer."
        )
    if charge.get("application_fee_amount"):
        return (
            "A platform took a fee from this payment. "
            "A refund from here comes out of your balance, and the platform keeps its fee."
        )
    return None


def _without_release(refunds: list[Refund], uncaptured: Decimal) -> tuple[list[Refund], str | None]:
    """Drops the entry that looks like a refund but only released money that was never captured.

    If a shop authorised $100 and captured $80, API versions before 2025-03-31 listed the other $20
    as a refund. Returns the remaining refunds and, if one was dropped, a reason for a person to
    check.
    """
    candidates = [refund for refund in refunds if refund.amount == uncaptured and not refund.key]
    if not candidates:
        return refunds, None
    release = candidates[0]
    doubt = (
        f"It was captured in part, and {release.id} was taken for the release of the rest rather "
        "than a refund. Check that in Stripe."
    )
    return [refund for refund in refunds if refund is not release], doubt


def _as_refund(refund: stripe.Refund) -> Refund:
    fields = refund.to_dict()  # Stripe leaves out the reasons that do not apply
    metadata = fields.get("metadata") or {}
    return Refund(
        id=refund.id,
        amount=from_minor(refund.amount, refund.currency.upper()),
        made_on=_day(refund.created),
        status=refund.status or "pending",
        detail=fields.get("failure_reason") or fields.get("pending_reason"),
        key=metadata.get("sayso_key"),
    )


def _quote(text: str) -> str:
    """Quotes text for Stripe's search language, so that it cannot change the query."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _day(timestamp: int) -> date:
    return datetime.fromtimestamp(timestamp, UTC).date()
