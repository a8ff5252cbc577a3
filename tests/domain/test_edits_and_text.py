"""An edit reads as what it did, and a text is shown as it was written, but for credentials."""

from dataclasses import replace
from decimal import Decimal

import pytest

from sayso.domain.edits import read_form, same
from sayso.domain.gate import Edit, GateVerdict, Vote
from sayso.domain.question import Question
from sayso.sandbox.blockkit import accept_blocks, accept_view
from sayso.sandbox.json_values import objects
from sayso.service.redaction import readable_error, readable_outcome
from sayso.slack.render import blocks as b
from sayso.slack.render import forms, markdown
from tests.domain.test_card_contents import NOW, buttons, calling, card, code, gate_of, words

KIM, LEE, MAX = (f"{name}@customers.example.com" for name in ("kim", "lee", "max"))


def edited(gate, **values):
    return replace(gate, edit=Edit(values, "U1", 1))


def approved(gate):
    verdict = GateVerdict("approve", "U1", NOW)
    return replace(gate, status="approved", verdict=verdict, votes=(Vote("U1", 0, "", ()),))


@pytest.mark.parametrize(
    ("kept", "said"),
    [
        ([KIM, LEE], f'removed "{MAX}"'),
        ([KIM], f'removed "{LEE}", "{MAX}"'),
        ([LEE, MAX], f'removed "{KIM}"'),
        ([], f'removed "{KIM}", "{LEE}", "{MAX}"'),
    ],
)
def test_removing_recipients_reads_as_removing_them(kept, said):
    gate = edited(calling(to=[KIM, LEE, MAX]), to=kept)
    marked = [line for line in code(card(gate).blocks).splitlines() if "@" in line]
    assert [line[0] for line in marked] == [" " if to in kept else "-" for to in (KIM, LEE, MAX)]
    assert gate.title.endswith(f"({3 - len(kept)} fewer)")
    assert said in words(card(approved(gate)).blocks)


def test_a_decided_card_tells_an_addition_from_a_replacement():
    added = edited(calling(to=[KIM]), to=[KIM, LEE])
    assert f'to (edited): added "{LEE}"' in words(card(approved(added)).blocks)
    shortened = edited(calling(to=f"{KIM}, {LEE}"), to=KIM)
    assert f"{KIM} in place of {KIM}, {LEE}" in words(card(approved(shortened)).blocks)


def refund(question, **args):
    action = {"name": "refund", "args": {"amount": Decimal("120.00")} | args}
    return gate_of({"question": question, "action": action})


@pytest.mark.parametrize(
    ("question", "amount", "title"),
    [
        ("Refund $120.00 on order 1042?", "80", "Refund $80.00 on order 1042?"),
        ("Refund €120 on order 1042?", 1200.5, "Refund €1,200.50 on order 1042?"),
        ("Refund 120.000 KWD on order 7?", "0.25", "Refund 0.250 KWD on order 7?"),
        ("Refund $120 on payment pi_3Nx9 (#7)?", 80, "Refund $80 on payment pi_3Nx9 (#7)?"),
        ("Refund $120.", 80, "Refund $80."),
    ],
)
def test_an_edited_refund_keeps_its_order_and_its_currency(question, amount, title):
    assert edited(refund(question), amount=amount).title == f"Edited: {title}"


def test_a_long_question_is_still_said_to_be_shortened_once_its_form_is_answered():
    text = "Which of these should the reply mention? " * 20
    question = Question(text, args={"answer": ""}, form=True, decisions=["approve", "edit"])
    gate = edited(replace(calling(), question=question), answer="The first.")
    assert "Show all" in buttons(card(gate).blocks)


def test_an_edited_number_gets_no_comma_that_the_question_left_out():
    gate = refund("Close the 2024 VAT year?", amount=2024)
    assert edited(gate, amount=2025).title == "Edited: Close the 2025 VAT year?"


@pytest.mark.parametrize(
    "gate",
    [
        edited(refund("Refund order 120?"), amount=80),
        edited(refund("Refund $120 ($100 and tax)?"), amount=80),
        edited(refund("Refund $120, which is 50%?"), amount=80),
        edited(refund("Refund the customer 50% ($120)?"), amount=80),
        edited(refund("Refund $120 (2 x 60)?"), amount=80),
        edited(refund("Refund the full $120?"), amount=80),
        edited(refund("Refund $120, the rest of the order?"), amount=80),
        edited(refund("Refund $120 on order 7, for 3 nights?"), amount=80),
        edited(refund("Refund $120, all 120 of it?"), amount=80),
        edited(refund("Refund 120,00 €?"), amount=80),
        edited(refund("Refund part of $120?", paid=120), amount=80),
        edited(refund("Refund $120?", cents=12000), amount=80),
        edited(refund("Refund $1.20?"), amount=80),
        edited(refund("Refund $120 on order 7?", payment="a"), amount=80, payment="b"),
    ],
)
def test_a_question_that_a_new_sum_could_make_untrue_is_not_reworded(gate):
    assert gate.title.startswith("Edited refund: amount 80")


@pytest.mark.parametrize(
    ("name", "value", "spec", "typed", "is_edit"),
    [
        ("sum", "120.00", {"type": "number"}, "120", False),
        ("amount", "120.00", {}, "120", False),
        ("amount", 120, {}, "120.00", False),
        ("lines", [{"price": 120.0}], {}, '[{"price": 120}]', False),
        ("amount", "120.00", {}, "120.01", True),
        ("version", "1.10", {}, "1.1", True),
        ("flags", [1], {}, "[true]", True),
    ],
)
def test_the_same_number_written_another_way_is_no_edit(name, value, spec, typed, is_edit):
    read = read_form({"properties": {name: spec}}, {name: value}, {name: typed})
    assert same(read, {name: value}) != is_edit


def test_a_decided_card_marks_where_each_line_of_a_command_ends():
    gate = calling(command="ls # look\nrm -r data")
    blocks = card(approved(gate)).blocks
    assert "command: ls # look ↵ rm -r data" in words(blocks)
    assert "Show all" in buttons(blocks)
    assert edited(gate, command="# no\nrm x").title == "Edited tool: command # no ↵ rm x"


def test_edit_shows_a_command_whole_and_gives_long_text_room():
    gate = calling(command="git push origin main", subject="A line that a phone would cut off", n=1)
    form = forms.verdict_form(gate, "edit", 0, from_list=False)
    assert code(form) == "git push origin main"
    assert [part["multiline"] for part in objects(form) if "multiline" in part] == [1, 1, 0]


def test_an_entity_is_shown_as_it_was_written():
    text = "Wrote &lt;b&gt; &amp;amp; <i> & &copy;"
    for blocks in ([b.header(text)], markdown.blocks(text), markdown.with_tables_only(text)):
        assert words(blocks) == text


def test_a_long_choice_with_an_entity_fits_its_menu():
    choice = "Research &amp; Development, " + "and more " * 10
    schema = {"properties": {"team": {"enum": [choice, "Sales"]}}}
    action = {"name": "assign", "args": {"team": "Sales"}, "schema": schema}
    gate = gate_of({"action": action, "decisions": ["approve", "edit", "reject"]})
    form = accept_view(forms.verdict_form(gate, "edit", 0, from_list=False), "modal")
    assert choice.strip() in words(form)


def test_colour_codes_are_dropped_from_what_is_read_and_never_from_an_argument():
    red = "\x1b[1;31m\x1b[KFAILED\x1b[0m"
    action = {"name": "say", "args": {"text": red}}
    shown = words(card(gate_of({"action": action, "rationale": f"It {red}."})).blocks)
    assert "It FAILED." in shown
    assert "text: ⟨U+001B⟩[1;31m⟨U+001B⟩[KFAILED⟨U+001B⟩[0m" in shown
    assert readable_outcome(red, []) == readable_error(red) == "FAILED"
    assert readable_outcome("password: \x1b[1mXk7mQ2vLp9\x1b[0m", []) == "password: ••••••"


TABLE = "| Branch | Age |\n|---|--:|\n| old-login | 90 |\n| a\\|b | |"


@pytest.mark.parametrize("draw", [markdown.blocks, markdown.with_tables_only])
def test_the_first_table_is_drawn_and_another_lines_up(draw):
    blocks = accept_blocks(draw(f"Found:\n\n{TABLE}\n\nAnd:\n\n{TABLE}"))
    rows = [[cell["text"] for cell in row] for row in blocks[1]["rows"]]
    assert rows == [["Branch", "Age"], ["old-login", "90"], ["a|b", " "]]
    assert [column["align"] for column in blocks[1]["column_settings"]] == ["left", "right"]
    assert code(blocks) == "Branch    | Age\nold-login | 90\na|b       |"


def test_a_cell_is_markdown_only_where_the_text_around_it_is():
    table = "| File |\n|---|\n| __init__ |"
    assert words(markdown.blocks(table)) == "File\ninit"
    assert words(markdown.with_tables_only(table)) == "File\n__init__"


def test_no_cell_is_lost_from_a_table_that_is_uneven_or_too_long():
    uneven = "| a |\n|---|\n| ls | rm -r x |"
    assert code(markdown.blocks(uneven)) == uneven
    assert code(accept_blocks(markdown.blocks("|a|\n|-|\n" + "|row|\n" * 150))).count("row") == 150


@pytest.mark.parametrize(
    ("args", "shown"),
    [
        (
            {
                "path": "settings.py",
                "old_string": "SECRET_KEY = 'k2m7v1b5(l6j8h+f3k9x!zq_w@e5r7t9y1'\nDEBUG = True",
                "new_string": "SECRET_KEY = 'k2m7v1b5(l6j8h+f3k9x!zq_w@e5r7t9y1'\nDEBUG = False",
            },
            "  SECRET_KEY = '••••••'\n- DEBUG = True\n+ DEBUG = False\n",
        ),
        (
            {"command": "export DB_PASSWORD='$uperSecret99'; PGPASSWORD='Summer2026(x)' psql app"},
            "export DB_PASSWORD='••••••'; PGPASSWORD='••••••' psql app\n",
        ),
        (
            {
                "to": "kim@example.com",
                "body": "Your temporary password is Xk7mQ2vLp9.\n"
                "API key: 4f9a8b7c6d5e4f3a2b1c0d9e8f7a6b5c",
            },
            "Your temporary password is ••••••.\nAPI key: ••••••\n",
        ),
        (
            {
                "command": "aws configure set aws_secret_access_key "
                "vTmQzrLpXeKdR/H7NbWsY/cGuJfAoEiPwMkZa"
            },
            "aws configure set aws_secret_access_key ••••••\n",
        ),
        (
            {
                "path": ".env",
                "content": "JWT_KEY=Zq8nR3wTy1Lm5vB7xK2p\nSMTP_PW=Hn4cV8mQ1zT6\n"
                "SORT_KEY=created_at",
            },
            "JWT_KEY=••••••\nSMTP_PW=••••••\nSORT_KEY=created_at\n",
        ),
    ],
)
def test_a_card_hides_each_credential_whole_and_shows_the_rest(args, shown):
    blocks = card(calling(**args)).blocks
    assert shown in words(blocks)
    assert "Approve" in buttons(blocks)


def test_a_long_body_beside_the_arguments_is_approved_only_in_full():
    last = "Wire the balance to account 7731."
    body = "Hello.\n" * 30 + last
    gate = gate_of({"action": "send_email", "args": {"to": "kim@example.com"}, "body": body})
    assert buttons(card(gate).blocks) == ["Review in full", "Reject", "Show all"]
    assert last in words(forms.verdict_form(gate, "approve", 0, from_list=False))


@pytest.mark.parametrize(
    ("text", "linked"),
    [
        ("See https://example.com/a_(b), or ask.", ["https://example.com/a_(b)"]),
        ("Watch https://youtu.be/abcDEF-", ["https://youtu.be/abcDEF-"]),
        ("See https://de.wikipedia.org/wiki/Köln now", []),
        ("See https://example.com/?q=a,é now", []),
        ("See https://de.wikipedia.org/wiki/Altstadt_(Köln) now", []),
        ("See https://en.wikipedia.org/wiki/Bose\u2013Einstein_condensate now", []),
        ("It is so.\n\n[1]: https://example.com/source", ["https://example.com/source"]),
    ],
)
def test_an_address_is_linked_whole_or_not_at_all_and_is_never_dropped(text, linked):
    blocks = markdown.blocks(text)
    spans = [part for part in objects(blocks) if part.get("type") in ("text", "link")]
    assert "".join(span.get("text") or span["url"] for span in spans) == text
    assert [span["url"] for span in spans if span["type"] == "link"] == linked
