import json

import pytest

from sayso.errors import SaysoError
from sayso.tickets.files import read_tickets
from sayso.tickets.ticket import DeskTicket

TICKETS = [
    DeskTicket(id="1001", body='Refund $1,200; it\'s "broken"', customer_email="zoë@example.com"),
    DeskTicket(id="1002", body="Two\nlines"),
]
CSV = """\
Ticket ID|Description|Requester email|Status
1001|"Refund $1,200; it's ""broken\"\""|zoë@example.com|open
1002|"Two
lines"||open
"""
CLEAN = CSV.replace("|", ",")
JSONL = """\
{"id": 1001, "body": "Refund $1,200; it's \\"broken\\"", "customer_email": "zoë@example.com"}

{"Ticket ID": "1002", "Description": "Two\\nlines", "subject": null, "tags": ["a"]}
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="tickets.csv"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_tickets(tmp_path / name).tickets

    return read


@pytest.fixture
def problems(read):
    def problems(*given):
        with pytest.raises(SaysoError) as raised:
            read(*given)
        return str(raised.value).splitlines()

    return problems


SAVED = {
    "clean": CLEAN,
    "semicolons": CSV.replace("|", ";"),
    "tabs": CSV.replace("|", "\t"),
    "spaces after commas": CSV.replace("|", ", "),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title": 'sep=;\n"Tickets, May";;\n;;\n' + CSV.replace("|", ";"),
    "empty rows": "\n" + CLEAN.replace("open\n", "open\n,,,\n\n"),
    "empty columns": CLEAN.replace("Status", "Status,,").replace("open", "open,,"),
    "other headers": CLEAN.replace("Ticket ID,Description", " ticket_id , BODY "),
    "two exports joined": CLEAN + CLEAN,
    "Jira's headers": CLEAN.replace("Ticket ID", "Issue key").replace(
        "Requester email", "Reporter"
    ),
    "a name with the address": CLEAN.replace("zoë@example.com", '"Lee, Zoë <zoë@example.com>"'),
    "N/A for an order": CLEAN.replace("Status", "Order").replace("open", "N/A"),
    "HTML": CLEAN.replace("Two\nlines", "<style>p {}</style><p>Two</p>\n<div>&#108;ines</div>"),
}


@pytest.mark.parametrize("how", SAVED)
def test_a_csv_gives_the_same_tickets_however_it_was_saved(read, how):
    assert read(SAVED[how]) == TICKETS


@pytest.mark.parametrize("name", ["tickets.jsonl", "tickets.txt"])
def test_json_lines_give_the_same_tickets(read, name):
    assert read("\ufeff" + JSONL, name) == TICKETS


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("wrap", [list, lambda rows: {"tickets": rows, "next_page": None}])
def test_a_json_array_gives_the_same_tickets(read, wrap, indent):
    rows = [json.loads(line) for line in JSONL.splitlines() if line]
    assert read(json.dumps(wrap(rows), indent=indent), "export.json") == TICKETS


def test_history_and_empty_rows_are_skipped_and_an_unknown_status_needs_a_person(tmp_path):
    path = tmp_path / "t.csv"
    path.write_text("id,body,status\n1,Hi,SOLVED\n2,Hi,Closed\n3,<p> </p>,new\n4,Hi,Erledigt")
    export = read_tickets(path)
    assert export.skipped == [
        "t.csv, line 4: skipped 3, which has no body",
        "Skipped 2 closed or solved tickets.",
    ]
    (ticket,) = export.tickets
    assert "Erledigt" in ticket.needs_person


def test_a_ticket_that_is_closed_on_any_row_is_skipped(read):
    tickets = read("id,body,status\n1,Hi,open\n2,Hi,solved\n3,Hi,open\n1,Hi,solved\n2,Hi,open")
    assert [each.id for each in tickets] == ["3"]


def test_a_ticket_with_the_id_zero_can_be_closed_on_another_row(read):
    rows = [{"id": 0, "body": "Hi"}, {"id": 0, "body": "Hi", "status": "solved"}]
    assert not read(json.dumps(rows), "tickets.json")


def test_a_closed_row_whose_id_was_reformatted_is_named(problems):
    (problem,) = problems("id,body,status\n1001,Hi,open\n1001.0,Hi,solved")
    assert "line 3: the id 1001.0 was saved as a number" in problem


def test_a_status_of_zero_is_not_taken_for_open(read):
    (ticket,) = read(json.dumps([{"id": 1, "body": "Hi", "status": 0}]), "tickets.json")
    assert "not known to mean open" in ticket.needs_person


def test_the_most_exact_header_wins(read):
    (ticket,) = read("ID,Email,Ticket ID,Requester email,Body,Order #\n9,a@x.io,1,b@x.io,Hi,007")
    assert (ticket.id, ticket.customer_email, ticket.order_id) == ("1", "b@x.io", "007")


def test_a_long_email_is_read(read):
    assert len(read("id,body\n1," + "a" * 200_000)[0].body) == 200_000


def test_every_bad_row_is_named_by_the_line_that_it_starts_on(problems):
    rows = ["Title", "id,body,requested_by", '1,"Two\nlines"', ",Hi", "3,", "4,a,b,c", "1,Other"]
    rows += ["1.23457E+11,Hi", "8,Hi,Ada", '9,"Never closed', "10,Hi"]
    causes = {5: "no id", 7: "more cells", 8: "on line 3 too", 9: "as a number"}
    causes |= {10: "Slack user id", 11: "never closed"}
    for problem, (line, cause) in zip(problems("\n".join(rows)), causes.items(), strict=True):
        assert problem.startswith(f"tickets.csv, line {line}: ")
        assert cause in problem


def test_bad_json_lines_are_named_too(problems):
    rows = ['{"id": 0, "body": "Hi"}', "{oops", "[1]", '{"id": 4}', '{"id": 5, "body": ["a"]}']
    causes = ["2: not valid JSON", "3: not a JSON object", "5: body"]
    for problem, cause in zip(problems("\n".join(rows), "t.jsonl"), causes, strict=True):
        assert problem.startswith(f"t.jsonl, line {cause}")


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        ("", "t.csv", "has no tickets"),
        ("id,body\n", "t.csv", "has no tickets"),
        ("Id,Subject\n1,Hi", "t.csv", "a text column (Description"),
        ("id,body,Body\n1,a,b", "t.csv", 'two columns are named "body"'),
        ("id;body\n1.001;Hi", "t.csv", "format its column as text"),
        (CLEAN.encode("cp1252"), "t.csv", "not UTF-8"),
        (CLEAN.encode("utf-16"), "t.csv", "not UTF-8"),
        ('[{"id": 1, "body": "Hi"},\n{]', "t.json", "line 2: not valid JSON"),
    ],
    ids=range(8),
)
def test_a_file_that_cannot_be_read_gets_one_line_with_the_cause(problems, content, name, cause):
    (problem,) = problems(content, name)
    assert cause in problem


def test_a_flood_of_problems_is_cut_short(problems):
    assert problems("id,body\n" + ",Hi\n" * 100)[20:] == ["... and 80 more"]


def test_a_missing_or_huge_file_is_refused(tmp_path):
    path = tmp_path / "t.csv"
    with pytest.raises(SaysoError, match="No such file"):
        read_tickets(path)
    with path.open("wb") as file:
        file.truncate(50_000_001)
    with pytest.raises(SaysoError, match="over 50 MB"):
        read_tickets(path)
