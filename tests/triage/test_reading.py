import time
import tomllib
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sayso_triage.reading import read
from tests.triage.measure import intent_figures, one_liners, plan_for, shares, ticket_figures

EXAMPLES = tomllib.loads((Path(__file__).parent / "data/examples.toml").read_text("utf-8"))


def reading(body, **fields):
    return read({"ticket_id": "1", "body": body, **fields})


def test_the_classifier_meets_its_targets_on_public_data():
    measured = shares(intent_figures(one_liners("dev")))
    assert measured["precision"] >= 0.90
    assert measured["requests kept"] >= 0.90
    assert measured["unsure"] <= 0.15


@pytest.mark.parametrize("intent", EXAMPLES)
def test_example_messages_get_their_intent(intent):
    got = {text: reading(text).intent for text in EXAMPLES[intent]}
    assert {text: other for text, other in got.items() if other != intent} == {}


@pytest.mark.parametrize(
    ("subject", "body", "intent"),
    [
        ("Refund request", "The mug is chipped.", "unsure"),
        ("Please refund me", "The mug is chipped.", "unsure"),
        ("Refund request", "I don't want a refund, only a new mug.", "other"),
        ("Where is my refund?", "Order 4421", "refund_status"),
        ("Re: Please refund me", "Thanks, all sorted.", "other"),
    ],
)
def test_a_subject_alone_never_makes_a_sure_request(subject, body, intent):
    assert reading(body, subject=subject).intent == intent


@pytest.mark.parametrize(
    "quoted",
    [
        "> Please refund $90 for order 4422",
        "On Mon, 4 May 2026, Ada <ada@example.com> wrote:\n> Please refund $90 for order 4422",
        "On Mon, 4 May 2026 at 10:00, Ada\n<ada@example.com> wrote:\n\nRefund $90 for order 4422",
        "-----Original Message-----\nPlease refund $90 for order 4422",
        "From: Ada\r\nSent: Monday\r\nTo: Support\r\n\r\nPlease refund $90 for order 4422",
        "Am 04.05.2026 um 10:00 schrieb Ada:\nPlease refund $90 for order 4422",
    ],
)
def test_quoted_replies_are_ignored(quoted):
    got = reading(f"Thanks, it turned up.\n\n{quoted}")
    assert (got.intent, got.amount, got.orders) == ("other", None, ())


@pytest.mark.parametrize(
    "body",
    [
        "On 4 May 2026, Support wrote:\n> Would a $5 voucher do?\n\nNo. Please refund $20.",
        "From: Ada\nTo: Support\n\nPlease refund $20.",
        "On Monday I wrote:\nnothing helped. Please refund $20.",
    ],
)
def test_the_customers_own_words_are_kept_wherever_they_are(body):
    assert (reading(body).intent, reading(body).amount) == ("refund_request", 20)


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("$1,200", "1200", "USD"),
        ("1.200,50 €", "1200.50", "EUR"),
        ("1 200,50 €", "1200.50", "EUR"),
        ("1\u202f200 €", "1200", "EUR"),
        ("order #4421 for 84.99", "84.99", None),
        ("I bought 2 shirts, refund $40", "40", "USD"),
        ("I bought 2 $20 shirts", "20", "USD"),
        ("order 4421, 120 dollars", "120", "USD"),
        ("$1.5k", "1500", "USD"),
        ("3 thousand dollars", "3000", "USD"),
        ("two thousand, five hundred pounds", "2500", "GBP"),
        ("nineteen dollars and fifty cents", "19.50", "USD"),
        ("charged an extra pound.", "1", "GBP"),
        ("$40, yes, forty dollars", "40", "USD"),
        ("20 USD 3 days ago", "20", "USD"),
        ("$20 CAD", "20", "CAD"),
        ("CHF 1'200.50", "1200.50", "CHF"),
        ("Rs. 1,20,000", "120000", "INR"),
        ("¥4,800", "4800", "JPY"),
        ("5.120 KWD", "5.120", "KWD"),
    ],
)
def test_a_stated_amount_is_read(text, amount, currency):
    got = reading(text)
    assert (got.amount, next(iter(got.currencies), None)) == (Decimal(amount), currency)


@pytest.mark.parametrize(
    "text",
    [
        *["I paid $40, refund $10", "$40 or €40", "$20-30", "between 20 and 30 euros", "$1.200"],
        *["a few hundred dollars", "nineteen ninety nine dollars", "twenty dollars fifty", "12€50"],
        *["KWD 5,120", "$5m", "$0", "refund 40", "refund the shipping", "a partial refund"],
        *["Refund the blue mug from order 4430", "refund it, I am keeping the rest"],
        *["a refund for the mug in my order", "refund everything except the lamp"],
    ],
)
def test_a_doubtful_amount_gives_none_and_says_so(text):
    assert (reading(text).amount, reading(text).amount_unclear) == (None, True)


@pytest.mark.parametrize("words", ["minus the", "less", "except for the", "but deduct the"])
def test_a_sum_to_be_taken_off_is_not_taken_for_the_request(words):
    assert reading(f"Refund order 4431 {words} $4 shipping").amount_unclear


@pytest.mark.parametrize(
    "text",
    [
        "order 4421",
        "it was free",
        "refund my payment from order 4421",
        "refund the full amount from my order",
        "5 pounds of coffee",
        "the 10.30 train",
        "of 12.05.2024",
        "PHP 8",
    ],
)
def test_other_numbers_are_not_money(text):
    assert (reading(text).amount, reading(text).amount_unclear) == (None, False)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    cents=st.integers(1, 10**9),
    marks=st.sampled_from([",.", ".,"]),
    form=st.sampled_from(["€{}", "{} €", "{}€", "EUR {}", "{} eur", "{} euros"]),
)
def test_any_sum_is_read_back_however_it_is_written(cents, marks, form):
    amount = Decimal(cents).scaleb(-2)
    written = form.format(f"{amount:,}".translate(str.maketrans(",.", marks)))
    assert reading(f"Order 4421 had 2 items, so refund {written}.").amount == amount


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("Order #A-1001.", ("A-1001",)),
        ("my order number is 4421", ("4421",)),
        ("order\xa0number\xa0４４２１", ("4421",)),
        ("orders 4421 and 4422", ("4421", "4422")),
        ("order 4421, 120 dollars", ("4421",)),
        ("#4421, see ticket #9001", ("4421",)),
        ("my order 3rd May, an order of 300", ()),
    ],
)
def test_orders_are_read(text, orders):
    assert reading(text).orders == orders


@pytest.mark.parametrize(
    "filler", ["1", "1.", "On 1 wrote ", "refund ", "$1 ", "\ud800\0"], ids=ascii
)
def test_a_huge_ticket_is_read_quickly_and_never_taken_as_sure(filler):
    started = time.process_time()
    got = reading("Please refund me. " + filler * 200_000)
    assert time.process_time() - started < 3
    assert got.intent == "unsure"


@pytest.mark.parametrize(
    "text", ["a" + "\u0315\u0300" * 100_000, "\ufdfa" * 50_000], ids=["marks", "wide"]
)
def test_no_field_takes_long_to_read(text):
    began = time.process_time()
    read({"ticket_id": "1", "body": text, "subject": text, "order_id": text})
    assert time.process_time() - began < 1


@pytest.mark.parametrize("name", ["tuning_tickets", "unseen_tickets"])
def test_whole_tickets_meet_their_targets(name):
    measured = shares(ticket_figures(name))
    assert measured["paid wrongly"] == measured["plain and dropped"] == 0
    assert measured["plain and automatic"] >= 1 / 3
    assert measured["needs a person and gets a card"] >= 0.9


def test_unseen_one_liners_meet_their_targets():
    measured = shares(intent_figures(one_liners("unseen_one_liners")))
    assert measured["precision"] >= 0.85
    assert measured["unsure"] <= 0.20


def test_a_stray_sum_does_not_replace_the_whole():
    body = "Please refund everything. The bus to your shop cost me $3."
    assert plan_for({"id": "1", "body": body, "order_id": "6000"}).amount == 49


@pytest.mark.parametrize(
    "sentence",
    [
        "The zip scratched me.",
        "I got a broken toe.",
        "The lid is cracked and it stained the rug.",
        "The mug is broken and it is in the post.",
        "The lamp was broken but it works.",
        "The mug is not broken.",
        "I did not order this.",
        "Maggots in order 6000.",
        "The replacement arrived broken.",
        "The jam had broken glass in it.",
    ],
)
def test_everyday_words_that_tell_of_more_than_a_fault_are_not_recognised(sentence):
    assert reading(f"The box was crushed. {sentence} Please refund me.").unrecognised == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "The battery leaked and burst.",
        "It burst.",
        "It leaks.",
        "The bottle of cleaner leaked.",
        "The bottle burst.",
        "The teapot shattered.",
        "The lamp flickers and smells.",
        "The cable is frayed.",
        "The door shattered.",
        "The smoking lamp arrived broken.",
        "The charger is cracked.",
        "The power bank split.",
        "The alarm does not work.",
        "The battery is dead and dented.",
        "The helmet strap snapped.",
        "The chair broke under me.",
        "The kettle does not switch off.",
    ],
)
def test_what_can_describe_a_hazard_is_not_an_ordinary_reason(sentence):
    assert reading(f"{sentence} Please refund me.").unrecognised == sentence
    assert reading("Please refund me.", subject=sentence).unrecognised


def test_a_hazard_is_not_taken_for_a_name_nor_a_harmless_fault_for_a_hazard():
    assert reading("The lid is cracked. Please refund me.\n\nBurst").unrecognised
    assert not reading("The charger does not work. Please refund me.").unrecognised
    assert not reading("The mug leaks. Please refund me.").unrecognised
    assert reading("The charger does not work. It is cracked. Please refund me.").unrecognised
    assert not reading("The charger never arrived. Please refund me.").unrecognised


@pytest.mark.parametrize(
    "text",
    ["The dog died.", "The cat treats were stale and the cat died.", "My back broke."],
)
def test_harm_to_a_pet_or_a_person_is_not_taken_for_a_fault_of_the_goods(text):
    assert reading(f"{text} Please refund me.").unrecognised == text
    assert not reading("The dog bowl is cracked on the back. Please refund me.").unrecognised


@pytest.mark.parametrize(
    ("ending", "is_a_name"),
    [
        *[(each, True) for each in ("\n\nJune Whitaker", "\n- Keisha", " Thanks, T. Okafor")],
        *[(each, False) for each in ("\nSorted", "\n\nDisregard.", "\n\nChargeback Filed")],
        *[(each, False) for each in (" Thanks, Not Yet", "\n\nOr Replace", "\n\nДочь Обожглась")],
    ],
)
def test_a_last_remark_is_not_taken_for_a_signature(ending, is_a_name):
    assert (reading(f"Please refund me.{ending}").unrecognised is None) == is_a_name


def test_a_ticket_in_capitals_may_end_in_one_name_only():
    assert not reading("PLEASE REFUND ME. THANK YOU. WALTER").unrecognised
    assert reading("PLEASE REFUND ME. THANK YOU. SON FELL ILL").unrecognised
    assert reading("PLEASE REFUND ME\n\nSON FELL ILL").unrecognised


def test_an_automatic_reply_is_never_plain():
    assert reading("Please refund me.", subject="Out of office").unrecognised


@pytest.mark.parametrize(
    "heading", ["##- Please type your reply above this line -##\n", "--- Forwarded message\n", "> "]
)
def test_a_request_that_is_all_quoted_reaches_a_person(heading):
    body = f"{heading}Please refund order 6000"
    row = {"id": "1", "body": body, "customer_email": "customer6000@example.com"}
    assert plan_for(row).decision == "ask"


def test_a_few_words_are_foreign_only_if_none_is_known():
    assert "English" in reading("Quiero mi dinero").problem
    assert reading("Lid missing").problem is None
