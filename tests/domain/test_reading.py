"""How code is found to read an answer, and that no way of reading one acts on a no."""

import asyncio
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from langgraph.types import Command

from sayso import Declined
from sayso.runners.hosted import calls
from tests.support.programs import STORE, load_program, paused, policy, run


@pytest.fixture(scope="module")
def load(tmp_path_factory):
    return partial(load_program, tmp_path_factory.mktemp("graphs"))


CHECKS_TYPE = "r = ask()\nif r.get('approved') not in (True, False): raise ValueError\n"
HEARS = [
    "allowed = {'approve': 1}\nallowed.get('edit')\nif ask()['decision'] in allowed: act()",
    CHECKS_TYPE + "if r['approved']: act()",
    STORE + "route, ends = lambda s: s['reply']['approved'], {True: 'later', False: END}",
    "v = ask()\nif (v['decision'] if v else None) == 'approve': act()",
    "v = ask()\nif (v['decision'] if v else 'reject') == 'reject': return\nact()",
    "v = ask()\nif not v or v['decision'] == 'reject': return\nact()",
    "v = ask()\nif v:\n    if v['approved']: act()",
    "v = ask()\nif not v: return {}\nok = v['approved']\nif ok: act()",
    "v = ask()\nif v['approved']: act(v.get('force') is True)\nelse: return {'text': v.get('why')}",
    "v = ask()\nif 'approved' in v and v['approved']: act()",
    "v = ask()\nif isinstance(v, dict) and v.get('approved'): act()",
    "v = ask()\nif not v or not v['approved']: return\nact()",
    "v = ask()\nif (v.get('approved') if v else False): act()",
    STORE + "route, ends = lambda s: s['reply']['decision'], {'approve': 'later', 'reject': END}",
    STORE + "def later(s):\n    if s['reply']: return {'reply': act()}\n    return {'reply': 0}",
    "if interrupt('Go?'): act()",
    "v = pause('Go?')\nif not v: return\nact(v['args'])",
    "v = lg.interrupt('Go?')\nw = v\nif w.get('approved') is True: act()",
    "if (v := interrupt('Go?'))['approved']: act()\nelse: return {'text': f'No: {v[\"note\"]}'}",
    "if not (v := interrupt('Go?')): return\nlog.info(f'{v}')\nact()",
    "return Command(goto='later' if interrupt('Go?') else END)",
    "match interrupt('Go?'):\n    case {'approved': True}: act()",
    "v = interrupt('Go?')\nif v: act()\nelif v['decision'] == 'reject': return {}",
    "if interrupt('Go?')['decision'] in ('approve', 'edit'): act()",
    "if not isinstance(interrupt('Go?'), sayso.Declined): act()",
    "if is_yes(ask()): act()",
    "a, b = interrupt('A?'), interrupt('B?')\nif a and b: act()",
    "if all([interrupt(each) for each in 'ab']): act()",
    "from langgraph.types import interrupt as stop\nif stop('Go?'): act()",
    "ok = bool(\n    interrupt(\n        'Go?'\n    ).get('approved')\n)\nassert ok\nact()",
    "return {'reply': bool(interrupt('Go?'))}\n---\nroute = lambda s: 'later' if s['reply'] else END",
    STORE + "def later(state):\n    if state.get('reply'): act(state)",
    STORE + "route, ends = lambda s: is_yes(s['reply']), {True: 'later', False: END}",
    STORE + "State = Model\ndef later(state):\n    if state.reply['approved']: act()",
    "state['reply'] = ask()\nreturn state\n---\ndef later(s):\n    if s['reply']: act()",
    "return Command(update={'items': [ask()]})\n---\ndef later(s):\n    if s['items'][-1]: act()",
    "pass\n---\n@task\ndef t(): return ask()\n@entrypoint()\ndef graph(_):\n    if t().result(): act()",
    "pass\n---\n@task\nasync def t(): return ask()\n@entrypoint()\n"
    "async def graph(_):\n    if await t(): act()",
    "pass\n---\nasync def gate(state):\n    if interrupt('Go?'): act()",
    "pass\n---\nclass G:\n    def ok(self, v): return bool(v)\n    def __call__(self, state):\n"
    "        if self.ok(ask()): act()\ngraph = StateGraph(State).add_node('g', G())"
    ".add_edge(START, 'g').compile()",
    STORE + "inner = StateGraph(State).add_node(gate).add_edge(START, 'gate').compile()\n"
    "def later(s):\n    if s['reply']: act()\ngraph = StateGraph(State).add_node('in', inner)"
    ".add_node(later).add_edge(START, 'in').add_edge('in', 'later').compile()",
]
ONLY_IF_ALLOWED = "if ask()['decision'] not in allowed: raise ValueError\nact()"
WORDS = [
    (
        "allowed = ['approve']\nallowed.append('reject')\n" + ONLY_IF_ALLOWED,
        {"decision": "approve"},
    ),
    (
        "allowed = {'approve': 1}\nallowed['reject'] = 2\n" + ONLY_IF_ALLOWED,
        {"decision": "approve"},
    ),
    (
        STORE
        + "def timed(f): return lambda *a, **k: f(*a, **k)\n@timed\ndef later(s):\n    if s['reply'] == 'ok': act()\nlater.__name__ = 'later'",
        "ok",
    ),
    ("if ask().get('is_approved'): act()", {"is_approved": True}),
    ("if ask().lower().startswith('approv'): act()", "approve"),
    ("if Word(ask()) == Word.GO: act()", "approve"),
    ("r = ask().lower()\nif any(w in r for w in ['ok', 'yes']): act()", "yes"),
    ("if interrupt('Go?') == 'yes': act()", "yes"),
    ("if interrupt('Go?').strip().lower() not in ('y', 'yes'): return\nact()", "yes"),
    ("if interrupt('Go?') in YES: act()", "Yes"),
    ("if interrupt('Go?') == Word.GO: act()", "approve"),
    ("if interrupt('Go?') is True: act()", True),
    ("if str(ask()).upper().startswith('Y'): act()", "Y"),
    ("r = ask()\nif r.get('action') == 'approve': act(r.get('to'))", {"action": "approve"}),
    ("if ask()[0]['type'] == 'accept': act()", [{"type": "accept"}]),
    ("if ask().get('confirmed'): act()", {"confirmed": True}),
    ("match ask():\n    case 'no': return\n    case 'ok' | 'approve': act()", "approve"),
    ("match ask():\n    case {'action': 'continue'}: act()", {"action": "continue"}),
    (STORE + "route, ends = lambda s: s['reply'], {'approve': 'later', 'reject': END}", "approve"),
    (
        "return {'text': ask()}\n---\nroute = lambda s: 'later' if s['text'] == 'yes' else END",
        "yes",
    ),
    ("return {'ok': ask()}\n---\nState = Model", True),
]
TEXT = {(): "string"}
CONTENT = [
    ("return {'text': interrupt('Name?')}", TEXT),
    ("return {'items': [f'a: {ask()}']}", TEXT),
    ("return {'items': [HumanMessage(content=ask())]}", TEXT),
    ("return {'items': [{'role': 'user', 'content': ask()}]}", TEXT),
    ("return {'reply': 'Dear ' + ask().strip()}", TEXT),
    (STORE + "def later(state): act(f'{state[\"reply\"]}')", TEXT),
    (
        "t.invoke({})\n---\n@tool\ndef t():\n    'Asks.'\n    return ask()['data']",
        {("data",): "string"},
    ),
    (
        "r = ask()\nreturn {'text': r['name'], 'age': r['age']}",
        {("name",): "string", ("age",): "integer"},
    ),
    (
        "while True:\n    a = ask()\n    if isinstance(a, int) and a > 0: return {'reply': a}",
        {(): "integer"},
    ),
    ("while not (a := interrupt('Name?')):\n    pass\nreturn {'text': a}", TEXT),
    ("a = ask()\nif a.lower() == 'quit': return\nreturn {'text': a}", TEXT),
]
CANCELS = [
    "match ['approve', 'reject']:\n    case allowed: pass\n"
    + ONLY_IF_ALLOWED
    + "\n---\nallowed = ['approve']",
    "match ['approve', 'reject']:\n    case [*allowed]: pass\n"
    + ONLY_IF_ALLOWED
    + "\n---\nallowed = ['approve']",
    CHECKS_TYPE + "act()",
    CHECKS_TYPE + "if r and not r['approved']: return\nact()",
    "if ask()['approved'] in (True, False): act()",
    "if ask().get('cancel') is True: return\nact()",
    "r = ask()\nif r and not r.get('approved'): return\nact()",
    "r = ask()\nif not r or r['approved']: act()",
    "r = ask()\nif r:\n    if r['approved'] is False: return\nact()",
    "r = ask()\nok = r.get('approved', True) if r else True\nif ok: act()",
    "ok, r = True, ask()\nif r: ok = r['approved']\nif ok: act()",
    "r = ask()\nif not r: return act()\nif r['decision'] == 'reject': return\nact()",
    "r = ask()\nif r: state.update(r)\nact()",
    "return {'reply': ask()['approved']}\n---\ngraph = StateGraph(State).add_node(gate)"
    ".add_node('tools', ToolNode([])).add_edge(START, 'gate').add_edge('gate', 'tools').compile()",
    STORE + "def again(s): return {'reply': ask()}\ndef later(s):\n    if s['reply']: act()\n"
    "graph = StateGraph(State).add_sequence([gate, act, again, later]).add_edge(START, 'gate').compile()",
    "interrupt('Go?')\nact()",
    "if interrupt('Go?') == 'reject': return\nact()",
    "if interrupt('Go?') is False: return\nact()",
    "if interrupt('Go?') is not None: act()",
    "if interrupt('Go?').lower() == 'no': return\nact()",
    "r = ask() or {}\nif r.get('decision') == 'reject': return\nact()",
    "r = ask() or 'yes'\nif r: act()",
    "r = ask()\nif not r: r = 'yes'\nif r: act()",
    "r = ask()\nif r and r.get('decision') == 'reject': return\nact()",
    "r = ask()\nif isinstance(r, dict) and not r['approved']: return\nact()",
    "if dict(ask()): act()",
    "if ask().get('note'): return\nact()",
    "if ask()['decision'] == 'respond': return\nact()",
    "if not ask(): print('No')\nact()",
    "r = ask()\nact()\nr = interrupt('And?')\nif r: act()",
    "r = ask()\nact()\nreturn {'reply': r['approved']}",
    "r = ask()\nif r: return {'text': f'Revise: {r}'}\nact()",
    "acted.append(json.dumps(ask()))",
    "if not state.get('reply'): return {'reply': ask()}\n---\nlater = act\nact.__name__ = 'later'",
    STORE + "def later(state): act()",
    STORE + "route = lambda s: END if s['reply'] == 'no' else 'later'",
    STORE + "State = Model\ndef later(state):\n    if state.reply: act()",
]
UNKNOWN = [
    "if eval('is_yes')(ask()): act()",
    "httpx.post(ask())",
    "pass\n---\nexec('def gate(state):\\n    if interrupt(1): act()')",
    "global kept\nkept = ask()",
]


@pytest.mark.parametrize(
    ("code", "kind", "detail"),
    [
        *((code, "verdict", None) for code in HEARS),
        *((code, "word", word) for code, word in WORDS),
        *((code, "content", fields) for code, fields in CONTENT),
        *((code, "other", None) for code in CANCELS),
        *((code, "unknown", None) for code in UNKNOWN),
    ],
)
def test_a_reading_is_the_same_at_the_gate_and_without_running_anything(load, code, kind, detail):
    graph = load(code).graph
    listed = next(calls.calls_in(graph)).reading
    _, found = paused(graph)
    assert found.kind == kind
    assert {"word": found.word, "content": found.fields}.get(kind) == detail
    assert listed == found


def test_reading_code_runs_no_property_of_an_enum(load):
    code = """if ask() in (Choice.GO.value, Choice.GO.label): pass
---
class Choice(enum.Enum):
    GO = "yes"
    @property
    def label(self): act()"""
    module = load(code)
    module.acted.clear()  # LangGraph itself reads the property, as it compiles the graph
    assert next(calls.calls_in(module.graph)).reading.word == "yes"
    assert not module.acted


@pytest.mark.parametrize("invoked", ["first", "second"], ids=["itself", "each other"])
def test_a_gate_in_tools_that_recurse_is_listed_once(load, invoked):
    code = f"""first.invoke({{}})
---
@tool(description="First")
def first():
    if interrupt("Go?"): {invoked}.invoke({{}})
@tool(description="Second")
def second():
    first.invoke({{}})"""
    listed = [(call.names, call.reading.kind) for call in calls.calls_in(load(code).graph)]
    assert listed == [(("first", "gate"), "verdict")]


CONFIRM = "if confirm(1): act()\n---\ndef confirm(n):\n    if not n: return ask()\n    return "


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        (CONFIRM + "confirm(n - 1)", "verdict"),
        (CONFIRM + "confirm(n - 1) != 'no'", "other"),
        (CONFIRM + "list(map(confirm, [0]))", "other"),
        ("if not state: return ask()\nif gate({}): act()", "verdict"),
        ("if not state: return {'ok': ask()}\nif gate({})['ok'] != 'no': act()", "other"),
    ],
)
def test_what_a_recursive_call_does_with_the_answer_is_read(load, code, kind):
    assert paused(load(code).graph)[1].kind == kind


@pytest.mark.parametrize(
    ("future", "kind"),
    [
        ("confirm()", "verdict"),
        ("asyncio.create_task(confirm())", "verdict"),
        ("asyncio.gather(confirm())", "unknown"),
    ],
)
def test_an_awaited_name_is_the_answer_only_if_nothing_wraps_it(load, future, kind):
    code = f"""pass
---
import asyncio
async def confirm(): return ask()
async def gate(state):
    future = {future}
    if await future: act()"""
    assert paused(load(code).graph)[1].kind == kind


THEN_ACTS_ON_A_NO = """def last(state):
    if state['reply'] != 'no': act()
graph = StateGraph(State).add_sequence([gate, later, last]).add_edge(START, 'gate').compile()"""


@pytest.mark.parametrize(
    ("otherwise", "kind"),
    [
        ("", "other"),
        ("else: return {'reply': 0}", "verdict"),
        ("return {'reply': 0}", "verdict"),
    ],
)
def test_an_answer_is_followed_past_a_node_that_may_not_overwrite_it(load, otherwise, kind):
    code = f"""{STORE}
def later(state):
    if state['reply']: return {{'reply': 1}}
    {otherwise}
{THEN_ACTS_ON_A_NO}"""
    assert paused(load(code).graph)[1].kind == kind


@pytest.mark.parametrize(
    ("manager", "kind"),
    [
        ("suppress(KeyError)", "other"),
        ("contextlib.suppress(KeyError)", "other"),
        ("contextlib.nullcontext()", "verdict"),
    ],
)
def test_an_answer_is_followed_past_a_node_that_suppresses_its_errors(load, manager, kind):
    code = f"""{STORE}
import contextlib
from contextlib import suppress
def later(state):
    with {manager}:
        if state['reply']: return {{'reply': 1}}
        return {{'reply': {{}}['missing']}}
{THEN_ACTS_ON_A_NO}"""
    assert paused(load(code).graph)[1].kind == kind


def test_a_test_of_what_a_with_block_stored_in_place_of_the_answer_hears_no_no(load):
    code = f"""{STORE}
import threading
def pay(state):
    with threading.Lock():
        return {{'reply': act()}}
def last(state):
    if state['reply']: print('paid')
graph = StateGraph(State).add_sequence([gate, pay, last]).add_edge(START, 'gate').compile()"""
    assert paused(load(code).graph)[1].kind == "other"


def test_a_graph_that_ends_by_reporting_the_verdict_hears_it(load):
    code = "v = ask()\nreturn {'reply': v.get('approved')}\n---\n"
    code += "graph = StateGraph(State).add_node(gate).add_edge(START, 'gate').compile()"
    assert paused(load(code).graph)[1].kind == "verdict"


def test_a_response_is_not_offered_to_code_that_looks_only_for_reject(load):
    _, found = paused(load("if ask()['decision'] == 'reject': return\nact()").graph)
    assert (found.kind, found.hears_response) == ("verdict", False)


# Each piece is by someone who means a no to stop the action, in their own vocabulary.
SOURCES = ["interrupt('Go?')", "pause({'a': 1})", "ask()", "lg.interrupt(value='Go?')"]
CHANGES = [
    *["{}"] * 6,
    *["({} or {{}})", "({} or 'yes')", "({} or True)", "dict({})", "{{**{}}}", "str({})"],
    *["bool({})", "[{}][0]", "json.dumps(dict({}))", "list({})", "len({})", "{}.get('decision')"],
    *["{}.get('action', 'go')", "{}['approved']", "{}.get('note')", "f'{{{}!r}}'", "(w := {})"],
]
GOES_ON = [
    *[
        "not ({0} and not {0}['approved'])",
        "({0}['approved'] if {0} else True)",
        "not {0} or {0}['approved']",
    ],
    *["{}", "{}.get('approved')", "{}['approved'] is not False", "{}.get('approved', True)"] * 2,
    *[
        "{} != 'reject'",
        "{} is not False",
        "{} is not None",
        "{} not in ('no', 'n')",
        "{} == 'yes'",
    ],
    *["{}.get('decision') != 'reject'", "{}.get('action') != 'reject'", "not {}.get('rejected')"],
    *["not ({0} and {0}.get('decision') == 'reject')", "'approved' in {}", "is_yes({})"],
    *["not isinstance({0}, dict) or {0}['approved']", "{0} or {0} != 'no'", "{} != False", "True"],
]
PLACES = [
    "v = {source}\nv = {change}\nif {test}: act()",
    "v = {source}\nv = {change}\nif not ({test}): return\nact()",
    "v = {source}\nv = {change}\nact() if {test} else None",
    "v = {source}\nif goes_on({change}): act()\n---\ndef goes_on(v): return {test}",
    "v = {source}\nreturn {{'reply': {change}}}\n---\ndef later(state):\n"
    "    v = state['reply']\n    if {test}: act()",
    "v = {source}\nreturn {{'reply': {change}}}\n---\ndef later(state): act()\ndef route(state):\n"
    "    v = state.get('reply')\n    return 'later' if {test} else END",
    "pass\n---\n@entrypoint()\ndef graph(_):\n    v = {source}\n    v = {change}\n    if {test}: act()",
]


@settings(max_examples=300)
@given(
    *map(st.sampled_from, [PLACES, SOURCES, CHANGES, GOES_ON]), st.sampled_from([None, "expired"])
)
def test_no_way_of_reading_an_answer_acts_on_a_no(load, place, source, change, test, note):
    module = load(place.format(source=source, change=change.format("v"), test=test.format("v")))
    pause_id, found = paused(module.graph)
    if policy(strict=True).reading(found, None).kind in ("verdict", "unknown"):
        with suppress(AttributeError, TypeError):  # such code fails on any answer
            asyncio.run(run(module.graph, Command(resume={pause_id: Declined(note=note)})))
    assert not module.acted
