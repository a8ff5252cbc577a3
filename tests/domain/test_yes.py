"""A yes is never silently a no: options are offered, and a guess is said to be one."""

from functools import partial

import pytest

from sayso import Verdict
from sayso.domain import dialects
from sayso.domain.dialects import plain, wire
from sayso.domain.edits import one_tap_options
from sayso.domain.options import still_offers
from sayso.domain.question import Pause
from sayso.domain.reading import Reading
from sayso.runners.hosted.checks import GraphCheck, Survey
from tests.support.programs import STORE, load_program, paused, policy


@pytest.fixture(scope="module")
def pause_of(tmp_path_factory):
    load = partial(load_program, tmp_path_factory.mktemp("graphs"))

    def pause_of(code, **payload):
        """With no code, the pause is one that arrived as JSON."""
        payload = {"question": "Which?", **payload}
        if code is None:
            return wire.unread(Pause("1", payload), policy(strict="explicit"), "remote")
        return Pause("1", payload, reading=paused(load(code).graph)[1])

    return pause_of


def buttons(pause):
    """Returns what each button for a yes sends."""
    (question,) = dialects.questions(pause)
    if not question.form:
        return {"Approve": plain.answer(pause, [Verdict(True, "approve")])}
    return {
        args["answer"]: plain.answer(pause, [Verdict(True, "edit", args=args)])
        for args in one_tap_options(question)
    }


SIZES, BARE = ["S", "L"], {"S": "S", "L": "L"}
LABELLED = [{"label": "Small", "value": 1}, {"label": "Large", "value": 2}]
VERDICT = {"Approve": dict(Verdict(True, "approve"))}


@pytest.mark.parametrize(
    ("code", "options", "sent"),
    [
        *[(code, SIZES, BARE) for code in (None, STORE, "print(ask())", "httpx.post(ask())")],
        ("v = ask()\nif not v: return\nreturn {'reply': v}", SIZES, BARE),
        (
            "v = ask()\nif v.get('why'): act(v['choice'])",
            SIZES,
            {"S": {"choice": "S"}, "L": {"choice": "L"}},
        ),
        *[
            (code, ["Approved", "Declined"], {"Approved": "Approved", "Declined": "Declined"})
            for code in (None, STORE, "if ask() == 'Approved': act()", "return {'text': ask()}")
        ],
        ("if ask() == 'go': act()", SIZES, {"go": "go", **BARE}),
        ("if ask() == 'approve': act()", ["approve", "reject"], {"Approve": "approve"}),
        (None, ["accept", "reject"], {"Approve": "accept"}),
        *[(code, LABELLED, {"Small": 1, "Large": 2}) for code in (None, STORE)],
        (
            None,
            [{"label": "", "title": "Small", "value": 1}, LABELLED[1]],
            {"Small": 1, "Large": 2},
        ),
        (
            "v = ask()\nreturn {'text': v['label'], 'age': v['value']}",
            LABELLED,
            {"Small": LABELLED[0], "Large": LABELLED[1]},
        ),
        (
            None,
            [{"label": "Ada", "id": 1}, {"label": "Ada", "id": 2}],
            {"Ada (1)": 1, "Ada (2)": 2},
        ),
        *[
            (code, {"force": True}, VERDICT)
            for code in ("if ask(): act()", "ask()", "httpx.post(ask())", STORE)
        ],
        ("if ask() == 'go': act()", {"force": True}, {"Approve": "go"}),
        ("if ask() == 'S': act()", {"S": 10, "L": 20}, BARE),
        # These would act on the word "no".
        ("if ask(): act()", ["yes", "no"], VERDICT),
        ("v = ask()\nif v: httpx.post(v)", ["yes", "no"], VERDICT),
        ("ask()\nact()", ["S", "L", "cancel"], BARE),
        ("if ask()['approved']: act()", ["ship", "hold"], VERDICT),
    ],
)
def test_options_are_offered_in_the_shape_that_the_code_reads(pause_of, code, options, sent):
    assert buttons(pause_of(code, options=options)) == sent


@pytest.mark.parametrize(
    ("code", "payload", "words"),
    [
        ("for each in ask().get('rows', []): act()", {}, "reads `rows`"),
        ("v = ask()\nif v['approved'] and 'rows' in v: act(v['rows'])", {}, "reads `rows`"),
        ("v = ask()\nif v['action'] == 'ok': act(v['rows'])", {}, "reads `rows`"),
        (STORE + "def later(s):\n    if s['reply'].get('ship'): act()", {}, "reads `ship`"),
        ("if 'no' not in str(ask()).lower(): act()", {}, "searches"),
        ("if re.search('ship', str(ask())): act()", {}, "searches"),
        ("v = ask()\nfor row in state:\n    if v.get(row): act()", {}, "items"),
        ("if ask() == 'ship': act()", {}, "may not pass"),
        ("act(ask().get('reason'))", {}, "approver's note"),
        (
            "v = ask()\nif v['approved']: act(v['reason'])",
            {"action": {"name": "refund", "args": {"reason": "damaged"}}},
            "approver's note",
        ),
        *[
            (
                "v = ask()\nif v['approved']: act(v.get('reason', 'spam'))",
                payload,
                "approver's note",
            )
            for payload in ({"reason": "spam"}, {"action": "ban", "user": "kim", "reason": "spam"})
        ],
        ("if ask()['approved']: act()", {"options": SIZES}, "chooses none"),
        ("v = ask()\nif v['decision'] != 'reject': act()", {"choices": SIZES}, "chooses none"),
        ("for each in ask()['rows']: act()", {"options": SIZES}, "several values"),
        (STORE, {"options": ["yes", "no"]}, "whichever is chosen"),
    ],
)
def test_a_yes_that_is_a_guess_says_why(pause_of, code, payload, words):
    assert words in dialects.questions(pause_of(code, **payload))[0].guess


@pytest.mark.parametrize(
    "code",
    [
        "if ask(): act()",
        "v = ask()\nif v['approved']: act(v['args']['to'])\nelse: return {'text': v['reason']}",
        "v = ask()\nif 'approved' in v and v['approved']: act()",
        "if ask().strip().lower() == 'yes': act()",
        "if ask()['action'] == 'approve': act()",
        "if ask() != 'reject': act()",
        "return {'text': ask()['name']}",
        STORE,
    ],
)
def test_a_yes_that_the_code_is_known_to_take_has_no_warning(pause_of, code):
    assert dialects.questions(pause_of(code))[0].guess == ""


@pytest.mark.parametrize("options", [["Approve", "Edit", "Reject"], ["yes", "no"], {"force": True}])
def test_options_that_need_no_buttons_get_no_warning(pause_of, options):
    pause = pause_of("if ask()['approved']: act()", options=options)
    assert dialects.questions(pause)[0].guess == ""


@pytest.mark.parametrize("code", [None, "if ask() == 'yes': act()"])
def test_approve_on_a_card_from_before_options_were_offered_sends_the_yes(pause_of, code):
    pause = pause_of(code, options=["yes", "no"])
    before = Pause("1", pause.payload, reading=Reading("other"))
    assert dialects.questions(pause)[0].fingerprint == dialects.questions(before)[0].fingerprint
    assert plain.answer(pause, [Verdict(True, "approve")]) == "yes"


def test_a_choice_from_before_labels_were_shown_still_stands(pause_of):
    def schema(options):
        return {"properties": {"answer": {"enum": options}}, "required": ["answer"], "$defs": {}}

    pause = pause_of(None, options=[*LABELLED, "Declined"])
    now = dialects.questions(pause)[0].schema
    assert still_offers(schema(LABELLED), now)
    assert not still_offers(schema([*LABELLED, "Medium"]), now)
    assert plain.answer(pause, [Verdict(True, "edit", args={"answer": LABELLED[1]})]) == 2


@pytest.mark.parametrize(
    "code",
    [
        "if interrupt({'options': ['yes', 'no']}): act()",
        "if interrupt({'options': ['S', 'L']}): act()",
        "if interrupt({'options': ['S', 'L']})['approved']: act()",
        "v = interrupt({'options': ['S', 'L']})\nif v['action'] == 'ok': act(v['size'])",
        "v = interrupt({'reason': 'spam'})\nif v['approved']: act(v['reason'])",
    ],
)
def test_check_has_the_same_doubt_as_the_card(tmp_path, code):
    graph = load_program(tmp_path, code).graph
    (gate,) = GraphCheck("shop", Survey.of(graph), policy(strict=False)).gates
    (card,) = dialects.questions(Pause("1", gate.payload, reading=paused(graph)[1]))
    assert gate.question.guess == card.guess
