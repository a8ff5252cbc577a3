"""Whatever a graph asks, what is drawn from it is valid, and what it says stays text."""

import json
from dataclasses import replace
from datetime import UTC, datetime

import blockkit
import pytest
from hypothesis import example, given, settings

from sayso.domain import dialects
from sayso.domain.dialects import wire
from sayso.domain.gate import Edit, Gate, GateVerdict, Origin, Vote
from sayso.domain.question import DECISIONS, Pause
from sayso.domain.reading import Reading
from sayso.domain.rules import Policy, Rule
from sayso.domain.run import Run
from sayso.domain.totals import Totals
from sayso.runners.kinds import HOSTED
from sayso.sandbox import reading
from sayso.sandbox.blockkit import accept_blocks, accept_view
from sayso.slack.render import cards, forms, pages
from sayso.slack.render.text import height
from tests.support.strategies import payloads

HEARS = Reading("verdict")
NOW = datetime(2026, 1, 1, tzinfo=UTC)
RUN = Run("t", "graph", NOW, NOW, runner=HOSTED)
APPROVERS = [f"U{number:010}" for number in range(40)]
RULE = Rule(name="r" * 100, channel="C1", approvers=APPROVERS, quorum=20, expire_after="1d")
LONG = "🎉" * 4000
ROWS = {f"{number}{LONG}": LONG for number in range(20)}
FULLEST = {"question": LONG, "rationale": LONG, "context": ROWS, "alternatives": [LONG] * 9}
FULLEST["action"] = {"name": LONG, "args": ROWS}
FULLEST["links"] = dict.fromkeys(ROWS, "https://x.example/")

_JUDGES = {
    **dict.fromkeys(["plain_text", "mrkdwn"], blockkit.Text),
    "datepicker": blockkit.DatePicker,
    "text": blockkit.RichTextEl,
    "link": blockkit.RichLinkEl,
}


def judged(part):
    """The same JSON, rebuilt from the `blockkit` library's classes, which check it."""
    if isinstance(part, list):
        return [judged(each) for each in part]
    if not isinstance(part, dict):
        return part
    values = {key: judged(value) for key, value in part.items()}
    if "type" not in part:
        return (blockkit.Option if "value" in part else blockkit.RichStyle)(**values)
    kind = _JUDGES.get(part["type"]) or getattr(blockkit, part["type"].title().replace("_", ""))
    return kind(**{k: v for k, v in values.items() if k != "type" or kind is blockkit.Text})


def markup_in(part):
    if isinstance(part, dict):
        return part["text"] if part.get("type") == "mrkdwn" else markup_in(list(part.values()))
    return "".join(map(markup_in, part)) if isinstance(part, list) else ""


@settings(max_examples=120)
@given(payloads)
@example(FULLEST)
def test_any_payload_gives_valid_cards_and_forms(payload):
    (question,) = dialects.questions(Pause("id", payload))
    json.dumps(vars(question), allow_nan=False, ensure_ascii=False).encode()  # it can be stored
    origin = Origin("U1", tuple(APPROVERS[20:]), group="g" * 200, deadline=NOW)
    votes = tuple(Vote(user, 0, "", ()) for user in APPROVERS[:19])
    pending = Gate("g", "t" * 200, 1, "graph", "id", question, NOW, origin, votes=votes)
    decided = replace(pending, status="approved", verdict=GateVerdict("approve", "U2", NOW, LONG))
    for gate in (pending, replace(decided, edit=Edit(dict.fromkeys(question.args, LONG)))):
        card = cards.card(cards.CardState(gate, RUN, Policy(RULE), True, True))
        for blocks in (card.blocks, card.simpler):
            blockkit.Message(blocks=judged(blocks)).build()
            accept_blocks(blocks)
        assert height(reading.words(reading.drawn(card.blocks))) <= cards.MOST_LINES
        assert "<!channel>" not in markup_in(card.blocks) + card.text
        assert "x.example" not in markup_in(card.blocks)
    views = [forms.verdict_form(pending, each, 0, from_list=False) for each in DECISIONS]
    for view in [*views, pages.whole_gate(pending, RUN, 0)]:
        judged(view).build()
        accept_view(view, "modal")


def test_only_a_plain_https_link_is_live():
    links = {"ok": "https://pay.example/a?b=1", "js": "javascript:alert(1)"}
    links |= {"user": "https://bank.example@evil.example/", "twin": "https://bаnk.example/"}
    (question,) = dialects.questions(Pause("id", {"links": links}))
    assert list(question.links) == ["ok"]
    assert len(question.context) == 3


def test_only_the_question_and_the_action_must_stay_the_same():
    def fingerprint(**payload):
        return dialects.questions(Pause("id", payload))[0].fingerprint

    assert fingerprint(question="Pay?", at=1) == fingerprint(question="Pay?", at=2)
    assert fingerprint(amount=10) != fingerprint(
        amount=9999
    )  # with neither, the context is the question
    paying = [{"name": "pay", "args": {"token": secret}} for secret in ("one", "two")]
    assert fingerprint(action=paying[0]) != fingerprint(action=paying[1])


def test_a_forms_defaults_cannot_hide_an_amount_from_the_rules():
    large = RULE.model_copy(update={"name": "large", "above": {"amount": 200}})
    schema = {"properties": {"amount": {"type": "integer", "default": 0}}}
    for amount, rule in [(5000, "large"), (5, RULE.name)]:
        payload = {"action": {"name": "pay", "args": {"amount": amount}}}
        (question,) = dialects.questions(Pause("id", payload, schema))
        gate = Gate("g", "t", 1, "graph", "id", question, NOW)
        assert Policy(RULE, (large,)).match(Totals().case(gate)).name == rule
        raised = replace(gate, edit=Edit({"amount": 900}))
        assert Policy(RULE, (large,)).match(Totals().case(raised)) == large


def test_decisions_in_other_words_leave_the_usual_buttons():
    (question,) = dialects.questions(
        Pause("id", {"decisions": ["accept", "reject"]}, reading=HEARS)
    )
    assert question.decisions == ["approve", "reject"]
    assert question.context == {"decisions": ["accept", "reject"]}


SECRET = {"user": "bob", "password": "hunter2"}
INBOX = {"action_request": {"action": "x", "args": {}}, "config": {"allow_ignore": True}}
BATCH = {"review_configs": [], "action_requests": [{"name": "x", "args": {}}]}


@pytest.mark.parametrize(
    "payload",
    [
        *({key: SECRET} for key in ("question", "rationale", "summary", "alternatives", "links")),
        {"action": {"name": SECRET}},
        {"context": SECRET, "alternatives": ["Use hunter2"]},
        INBOX | {"description": SECRET},
        BATCH | {"action_requests": [{"name": "x", "args": {}, "description": SECRET}]},
    ],
)
def test_a_secret_is_masked_wherever_its_object_stands(payload):
    (question,) = dialects.questions(Pause("id", payload))
    assert "bob" in repr(question)
    assert "hunter2" not in repr(question)


APPROVED = {"approved": {"type": "boolean"}}


@pytest.mark.parametrize(
    "pause",
    [
        Pause("id", "Go?", reading=HEARS),
        Pause("id", BATCH),
        Pause("id", INBOX),
        Pause("id", "Go?", answers={"approve": "yes", "reject": "no"}),
        Pause("id", "Go?", {"type": "boolean"}),
        Pause("id", "Go?", {"properties": APPROVED}),
        Pause("id", "Go?", {"properties": APPROVED | {"comment": {"type": "string"}}}),
    ],
)
def test_the_reject_form_says_truly_whether_the_agent_gets_the_note(pause):
    (question,) = dialects.questions(pause)
    gate = Gate("g", "t", 1, "graph", "id", question, NOW)
    form = json.dumps(forms.verdict_form(gate, "reject", 0, from_list=False))
    no = replace(gate, status="rejected", verdict=GateVerdict("reject", None, NOW, "Plan B"))
    assert ("is given this note" in form) == ("Plan B" in repr(dialects.resume_value(pause, [no])))
    assert "Stop run" in form


@pytest.mark.parametrize(
    ("answers", "hint"),
    [({}, "sends the agent nothing"), ({("graph", None): "verdict"}, "hears only the no")],
)
def test_the_forms_of_a_remote_interrupt_promise_only_what_is_sent(answers, hint):
    pause = Pause("id", {"question": "Go?", "decisions": ["approve", "reject", "respond"]})
    (question,) = dialects.questions(wire.unread(pause, Policy(RULE, answers=answers), "graph"))
    gate = Gate("g", "t", 1, "graph", "id", question, NOW)
    form = json.dumps(forms.verdict_form(gate, "reject", 0, from_list=False))
    assert hint in form
    assert ("Stop run" in form) == bool(answers)
    assert "respond" not in question.decisions
