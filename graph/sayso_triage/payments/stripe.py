"""Finds and refunds payments in Stripe. This module needs the `stripe` extra."""

from datetime import UTC, date, datetime
from decimal import Decimal

import stripe

from sayso_triage.money import from_minor, to_minor
from sayso_triage.payments import Payment, Refund, Refused

_MAX_MATCHES = 5  # each costs two calls, and a second one already means asking a person


class StripePayments:
    def __init__(self, key: str, url: str, order_field: str) -> None:
        client = stripe.StripeClient(key, base_addresses={"api": url}, max_network_retries=2)
        self._api = client.v1
        self._order_field = order_field

    def for_order(self, order: str) -> list[Payment]:
        if order.startswith("ch_"):
            return self._paid(self._charge(order))
        query = f"metadata[{_quote(self._order_field)}]:{_quote(order)}"
        return self._paid(self._api.charges.search({"query": query, "limit": 100}).data)

    def for_customer(self, email: str) -> list[Payment]:
        charges = [
            charge
            for spelling in sorted({email, email.lower()})  # Stripe's filter is case-sensitive
            for customer in self._api.customers.list({"email": spelling}).data
            for charge in self._api.charges.list({"customer": customer.id, "limit": 100}).data
        ]
        return self._paid(charges)

    def get(self, payment_id: str) -> Payment:
        charge = self._api.charges.retrieve(payment_id, {"expand": ["customer"]})
        refunds = self._api.refunds.list({"charge": payment_id, "limit": 100}).auto_paging_iter()
        currency = charge.currency.upper()
        emails = (
            getattr(charge.customer, "email", None),  # a guest or a deleted customer has none
            charge.receipt_email,
            charge.billing_details.email,
        )
        mode = "" if charge.livemode else "test/"
        return Payment(
            id=charge.id,
            order=charge.metadata.to_dict().get(self._order_field),
            emails=list(dict.fromkeys(email.lower() for email in emails if email)),
            amount=from_minor(charge.amount_captured, currency),
            currency=currency,
            paid_on=_day(charge.created),
            disputed=charge.disputed,
            refunds=[_refund(each) for each in refunds][::-1],
            url=f"https://dashboard.stripe.com/{mode}payments/{charge.id}",
        )

    def refund(self, payment: Payment, amount: Decimal, *, key: str, ticket_id: str) -> Refund:
        try:
            made = self._api.refunds.create(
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
        except (stripe.APIConnectionError, stripe.APIError) as error:
            raise RuntimeError(
                f"Stripe did not say whether it refunded {payment.name}. "
                "Retry is safe: it looks for the refund before it makes one."
            ) from error
        return _refund(made)

    def _charge(self, charge_id: str) -> list[stripe.Charge]:
        try:
            return [self._api.charges.retrieve(charge_id)]
        except stripe.InvalidRequestError as error:
            if error.code == "resource_missing":
                return []
            raise

    def _paid(self, charges: list[stripe.Charge]) -> list[Payment]:
        # Stripe's search results can be out of date, so each charge is fetched again.
        paid = {c.id: c.created for c in charges if c.status == "succeeded" and c.captured}
        newest = sorted(paid, key=paid.__getitem__, reverse=True)
        return [self.get(charge_id) for charge_id in newest[:_MAX_MATCHES]]


def _refund(refund: stripe.Refund) -> Refund:
    fields = refund.to_dict()  # Stripe leaves out the reasons that do not apply
    return Refund(
        id=refund.id,
        amount=from_minor(refund.amount, refund.currency.upper()),
        made_on=_day(refund.created),
        status=refund.status or "pending",
        detail=fields.get("failure_reason") or fields.get("pending_reason"),
        key=(fields.get("metadata") or {}).get("sayso_key"),
    )


def _quote(text: str) -> str:
    """Quotes text for Stripe's search language, so that it cannot change the query."""
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


def _day(timestamp: int) -> date:
    return datetime.fromtimestamp(timestamp, UTC).date()
