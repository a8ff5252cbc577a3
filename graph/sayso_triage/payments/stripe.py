"""Finds and refunds payments in Stripe. This module needs the `stripe` extra."""

from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, date, datetime
from decimal import Decimal
from itertools import islice
from typing import Any, TypeVar

import stripe

from sayso_triage.money import from_minor, to_minor
from sayso_triage.payments import Payment, Refund, Refused

T = TypeVar("T")

_MAX_MATCHES = 5  # each costs two calls, and a second one already means asking a person
# Checkout Sessions cannot be searched, so the newest are listed, a hundred for each call.
_MAX_SESSIONS = 1000


class StripePayments:
    def __init__(self, key: str, url: str, order_field: str) -> None:
        client = stripe.StripeClient(key, base_addresses={"api": url}, max_network_retries=2)
        self._api = client.v1
        self._order_field = order_field

    def for_order(self, order: str) -> list[Payment]:
        if order.startswith(("ch_", "py_", "pi_")):  # py_ is a charge not made by card
            return self._paid(self._charges_of(order))
        search: Any = {
            "query": f"metadata[{_quote(self._order_field)}]:{_quote(order)}",
            "limit": 100,
        }
        if found := self._paid(self._api.charges.search(search).data):
            return found
        # A charge copies its PaymentIntent's metadata only once, and never a Checkout Session's.
        intents = [
            each.id for each in _if_allowed(lambda: self._api.payment_intents.search(search).data)
        ]
        found = self._paid(
            [charge for each in intents[:_MAX_MATCHES] for charge in self._charges_of(each)]
        )
        sessions = (each for each in self._sessions() if order in self._orders_of(each))
        return [
            each.model_copy(update={"order": order}) for each in found or self._paid_in(sessions)
        ]

    def for_customer(self, email: str) -> list[Payment]:
        spellings = sorted({email, email.lower()})  # Stripe's filters are case-sensitive
        charges = [
            charge
            for spelling in spellings
            for customer in self._api.customers.list({"email": spelling}).data
            for charge in self._api.charges.list({"customer": customer.id, "limit": 100}).data
        ]
        sessions = (each for spelling in spellings for each in self._sessions(spelling))
        return list(
            {each.id: each for each in self._paid(charges) + self._paid_in(sessions)}.values()
        )

    def diagnose(self) -> str | None:
        """Returns what is wrong with the key. No read can prove that it may make refunds."""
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
        refunds = self._api.refunds.list({"charge": payment_id, "limit": 100}).auto_paging_iter()
        currency = charge.currency.upper()
        emails = (
            getattr(charge.customer, "email", None),  # a guest or a deleted customer has none
            charge.receipt_email,
            charge.billing_details.email,
        )
        captured = from_minor(charge.amount_captured, currency)
        uncaptured = from_minor(getattr(charge, "amount", 0), currency) - captured
        made, doubt = _without_release([_refund(each) for each in refunds][::-1], uncaptured)
        mode = "" if charge.livemode else "test/"
        return Payment(
            id=charge.id,
            order=charge.metadata.to_dict().get(self._order_field),
            emails=list(dict.fromkeys(email.lower() for email in emails if email)),
            amount=captured,
            currency=currency,
            paid_on=_day(charge.created),
            disputed=charge.disputed,
            refunds=made,
            doubt=doubt,
            whose_money=_whose_money(charge.to_dict()),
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
        except stripe.PermissionError as error:
            raise Refused("Stripe refused: STRIPE_API_KEY may not make refunds.") from error
        except stripe.AuthenticationError as error:
            raise Refused("Stripe refused: it does not accept STRIPE_API_KEY.") from error
        except (stripe.APIConnectionError, stripe.APIError) as error:
            raise RuntimeError(
                f"Stripe did not say whether it refunded {payment.name}. "
                "Retry is safe: it looks for the refund before it makes one."
            ) from error
        return _refund(made)

    def _charges_of(self, object_id: str) -> list[stripe.Charge]:
        """Returns the charge that has this id, or the latest of the PaymentIntent that has."""

        def retrieve() -> list[stripe.Charge]:
            latest: Any = object_id
            if object_id.startswith("pi_"):
                latest = self._api.payment_intents.retrieve(object_id).latest_charge
            return [self._api.charges.retrieve(getattr(latest, "id", latest))] if latest else []

        return list(_if_allowed(retrieve))

    def _sessions(self, email: str | None = None) -> Iterator[dict[str, Any]]:
        query: Any = {"status": "complete", "limit": 100}
        query |= {"customer_details": {"email": email}} if email else {}
        listed = _if_allowed(lambda: self._api.checkout.sessions.list(query).auto_paging_iter())
        sessions = (each.to_dict() for each in islice(listed, _MAX_SESSIONS))
        return (each for each in sessions if each.get("payment_status") == "paid")

    def _orders_of(self, session: dict[str, Any]) -> list[str]:
        metadata = session.get("metadata") or {}
        return list(
            filter(None, [metadata.get(self._order_field), session.get("client_reference_id")])
        )

    def _paid_in(self, sessions: Iterable[dict[str, Any]]) -> list[Payment]:
        found = {}
        for session in islice(sessions, _MAX_MATCHES):
            email = ((session.get("customer_details") or {}).get("email") or "").lower()
            charges = [c for each in self._intents_of(session) for c in self._charges_of(each)]
            for payment in self._paid(charges):
                order = payment.order or next(iter(self._orders_of(session)), None)
                emails = tuple(dict.fromkeys(filter(None, [*payment.emails, email])))
                found[payment.id] = payment.model_copy(update={"order": order, "emails": emails})
        return list(found.values())

    def _intents_of(self, session: dict[str, Any]) -> list[str]:
        """Returns the session's PaymentIntent, or for a subscription those of its invoice."""
        if session.get("payment_intent") or not session.get("invoice"):
            return list(filter(None, [session.get("payment_intent")]))
        paid = _if_allowed(
            lambda: self._api.invoice_payments.list({"invoice": session["invoice"]}).data
        )
        return [intent for each in paid if (intent := each.payment.to_dict().get("payment_intent"))]

    def _paid(self, charges: list[stripe.Charge]) -> list[Payment]:
        # Stripe's search results can be out of date, so each charge is fetched again.
        paid = {c.id: c.created for c in charges if c.status == "succeeded" and c.captured}
        newest = sorted(paid, key=paid.__getitem__, reverse=True)
        return [self.get(charge_id) for charge_id in newest[:_MAX_MATCHES]]


def _if_allowed(call: Callable[[], Iterable[T]]) -> Iterator[T]:
    """Yields nothing if there is no such object, or if a restricted key may not read it."""
    try:
        yield from call()
    except stripe.PermissionError:
        return
    except stripe.InvalidRequestError as error:
        if error.http_status != 404:
            raise


def _whose_money(charge: dict[str, Any]) -> str | None:
    """Says who would bear a refund, if Stripe Connect shares the charge with another account."""
    own_loss = (
        "A refund from here comes out of your platform's balance, and the seller keeps their "
        "share. To take that back too, reverse the transfer in Stripe."
    )
    seller = (charge.get("transfer_data") or {}).get("destination")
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
    """Drops the uncaptured part, which API versions before 2025-03-31 listed as a refund."""
    alike = [each for each in refunds if each.amount == uncaptured and not each.key]
    if not alike:
        return refunds, None
    return [each for each in refunds if each is not alike[0]], (
        f"It was captured in part, and {alike[0].id} was taken for the release of the rest rather "
        "than a refund. Check that in Stripe."
    )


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
