"""What `run_graph` sends, compares and reports, with the graph in this process."""

import hashlib
import json
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import UTC, datetime
from typing import TypedDict

import pytest
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt

from sayso_client import Client, SaysoError, Spent, Stopped, TimedOut
from tests.support.bot import APPROVALS, FINANCE, Run, shows
from tests.support.slack import eventually

pytestmark = pytest.mark.one_database
RULES = f"""
[[rule]]
name = "large totals"
action = "refund"
total_above = {{ amount = 200 }}
channel = "{FINANCE}"

[[rule]]
name = "wires"
action = "wire"
at_most_once = true

[[rule]]
name = "looking"
action = "look"
decide = "approve"
"""


class State(TypedDict, total=False):
    outcome: str
    outcome_ok: bool


class Crash(BaseException):
    """Like a kill, it leaves the client no chance to report."""


class Model(GenericFakeChatModel):
    def bind_tools(self, tools, **_):
        return self


@tool
def pay(order: str) -> str:
    """Pay an order."""
    if order == "closed":
        raise ToolException("That order is closed")
    if order == "broken":
        raise ConnectionError("The bank is down")
    return "Paid"


pay.handle_tool_error = True


@pytest.fixture(scope="module")
def bot(launch_shared):
    return launch_shared([], rules=RULES)


class Thread:
    def __init__(self, bot):
        self.bot = bot
        self.id = uuid.uuid4().hex[:12]
        self.config = {"configurable": {"thread_id": self.id}}
        self.input = {}

    def build(self, *nodes, parallel=False):
        builder = StateGraph(State)
        for number, node in enumerate(nodes):
            builder.add_node(f"n{number}", node)
            builder.add_edge(START if parallel or not number else f"n{number - 1}", f"n{number}")
        self.graph = builder.compile(InMemorySaver())

    def call(self, turn="1", timeout=0):
        client = Client(self.bot.url, "test-token")
        return client.run_graph(self.graph, self.input, self.config, turn=turn, timeout=timeout)

    def ask(self, **options):
        with pytest.raises(TimedOut):
            self.call(**options)

    def approve_all(self, **options):
        self.ask(**options)
        for gate in self.gates:
            if gate["status"] == "pending":
                self.approve(gate)

    def approve(self, gate):
        run = Run(self.bot, gate["thread_id"])
        order = gate["action"] and gate["action"]["args"].get("order")
        run.approve(card=run.card(f"order: {order}" if order else ""))

    @property
    def gates(self):
        gates = self.bot.http.get("/v1/gates?limit=500").json()["gates"]
        return [gate for gate in gates if gate["thread_id"].startswith(self.id)]

    def shown(self, key):
        return [gate[key] for gate in self.gates]

    def nth(self, number):
        gate = eventually(lambda: self.gates[number:])[0]
        return Run(self.bot, gate["thread_id"])


@pytest.fixture
def thread(bot):
    return Thread(bot)


def asks(name, **args):
    def node(_):
        interrupt({"action": {"name": name, "args": args}})

    return node


@pytest.mark.parametrize("padding", ["", "\n" + "x" * 300])
def test_a_threads_refunds_count_together_whatever_its_name(thread, padding):
    thread.config = {"configurable": {"thread_id": thread.id + padding}}
    thread.build(asks("refund", amount=90))
    for turn in "12":
        thread.approve_all(turn=turn + padding)
        thread.call(turn + padding)
    thread.ask(turn="3" + padding)
    assert thread.shown("channel") == [APPROVALS, APPROVALS, FINANCE]


@pytest.mark.storm
def test_rules_may_answer_500_times_in_a_turn_and_no_more(launch_once):
    thread = Thread(launch_once([], rules=RULES))
    answers = []

    def look(_):
        answers.append(interrupt({"action": {"name": "look", "args": {"page": len(answers)}}}))

    builder = StateGraph(State).add_node(look).add_edge(START, "look").add_edge("look", "look")
    thread.graph = builder.compile(InMemorySaver())
    with pytest.raises(SaysoError, match="still asks after 500 answers from rules"):
        thread.call()
    assert [answer["rule"] for answer in answers] == ["looking"] * 500


@pytest.mark.parametrize("in_subgraph", [False, True])
def test_a_failure_is_not_reported_on_steps_that_rules_passed_earlier(thread, in_subgraph):
    def asks_twice_and_fails(state):
        asks("look", page=2)(state)
        asks("look", page=3)(state)
        raise ConnectionError

    thread.build(asks("look", page=1), asks_twice_and_fails)
    if in_subgraph:
        thread.build(thread.graph.builder.compile())
    with pytest.raises(ConnectionError):
        thread.call()
    assert thread.shown("ending") == ["done", "failed", "failed"]


def test_a_long_turn_does_not_read_its_old_checkpoints_again(thread):
    listed = []

    class CountingSaver(InMemorySaver):
        def list(self, *args, **options):
            for saved in super().list(*args, **options):
                listed.append(saved.checkpoint["id"])
                yield saved

    thread.build(*(asks("look", page=page) for page in range(5)))
    thread.graph.checkpointer = CountingSaver()
    thread.call()
    assert thread.shown("ending") == ["done"] * 5
    assert len(listed) == len(set(listed))


def test_a_no_to_the_last_of_three_cards_stops_the_wait(thread):
    thread.build(*(asks("ship", box=box) for box in "abc"), parallel=True)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(thread.call, timeout=20)
        thread.nth(2).answer("Reject")
        assert isinstance(waiting.exception(10), Stopped)
    with pytest.raises(Stopped):
        thread.call()
    assert thread.shown("status") == ["withdrawn", "withdrawn", "rejected"]


def test_a_payload_that_comes_back_is_asked_afresh(thread):
    price = {"now": 10}
    thread.build(lambda _: {"outcome": str(interrupt(f"Pay {price['now']}?"))})
    thread.approve_all()
    for price["now"] in (99, 10):
        thread.ask()
    assert thread.shown("status") == ["withdrawn", "withdrawn", "pending"]
    thread.approve_all()
    thread.call()
    assert thread.shown("ending") == ["not_done", "not_done", "done"]


@pytest.mark.parametrize("changes", [1, 2])
def test_a_question_that_changes_during_the_wait_is_asked_again_but_only_once(thread, changes):
    amounts, paid = [10], []

    def node(_):
        amount = amounts[-1]
        interrupt({"action": {"name": "send", "args": {"amount": amount}}})
        paid.append(amount)

    thread.build(node)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(thread.call, timeout=20)
        for number in range(2):
            run = thread.nth(number)
            if number < changes:
                amounts.append(amounts[-1] * 10)
            run.approve()
        error = waiting.exception()
    if changes == 1:
        assert (error, paid, thread.shown("cause")) == (None, [100], ["changed", None])
    else:
        assert (paid, thread.shown("cause")) == ([], ["changed", "unstable"])
        assert isinstance(error, SaysoError)
        assert "`amount`" in str(error)
        assert "earlier node" in str(error)


def test_context_timestamps_and_uuids_are_no_change(thread):
    def node(_):
        varying = {"at": datetime.now(UTC), "trace": uuid.uuid4()}
        interrupt({"question": "Go?", "context": {"load": uuid.uuid4().node}, **varying})

    thread.build(node)
    thread.approve_all()
    thread.call()
    assert thread.shown("ending") == ["done"]


def paying(mode, *orders, saver=None):
    calls = [{"name": "pay", "args": {"order": order}, "id": f"c-{order}"} for order in orders]
    model = Model(messages=iter([AIMessage("", tool_calls=calls), AIMessage("Over.")]))
    gate = HumanInTheLoopMiddleware({"pay": True}, interrupt_mode=mode)
    return create_agent(model, [pay], middleware=[gate], checkpointer=saver)


@pytest.mark.parametrize("shape", ["batched", "per_call", "inside a node"])
def test_a_failed_tool_call_is_reported_for_its_own_gate(thread, shape):
    request = {"messages": [("user", "Pay")]}
    if shape == "inside a node":
        agent = paying("batched", "open", "closed")
        thread.build(lambda _: {"outcome": agent.invoke(request)["messages"][-1].text})
    else:
        thread.graph = paying(shape, "open", "closed", saver=InMemorySaver())
        thread.input = request
    thread.approve_all()
    thread.call()
    endings = {g["action"]["args"]["order"]: (g["ending"], g["error"]) for g in thread.gates}
    assert endings == {"open": ("done", None), "closed": ("failed", "That order is closed")}


def test_calls_that_share_an_id_each_get_their_own_ending(thread):
    asks = [
        AIMessage("", tool_calls=[{"name": "pay", "args": {"order": order}, "id": "c0"}])
        for order in ("closed", "open")
    ]
    model = Model(messages=iter([*asks, AIMessage("Over.")]))
    gate = HumanInTheLoopMiddleware({"pay": True})
    thread.graph = create_agent(model, [pay], middleware=[gate], checkpointer=InMemorySaver())
    thread.input = {"messages": [("user", "Pay")]}
    thread.approve_all()
    thread.approve_all()
    thread.call()
    endings = {g["action"]["args"]["order"]: (g["ending"], g["error"]) for g in thread.gates}
    assert endings == {"closed": ("failed", "That order is closed"), "open": ("done", None)}


def test_a_tool_that_raises_is_reported_as_failed(thread):
    thread.graph = paying("batched", "broken", saver=InMemorySaver())
    thread.input = {"messages": [("user", "Pay")]}
    thread.approve_all()
    with pytest.raises(ConnectionError):
        thread.call()
    assert thread.shown("error") == ["The graph raised ConnectionError: The bank is down"]


def test_outcome_ok_counts_beside_a_fresh_outcome_even_if_its_words_are_the_same(thread):
    refusal = {"outcome": "The provider refused.", "outcome_ok": False}
    updates = [refusal, refusal, {}]
    thread.build(asks("ship"), lambda _: updates.pop(0))
    for turn in "123":
        thread.approve_all(turn=turn)
        thread.call(turn)
    assert thread.shown("ending") == ["failed", "failed", "done"]
    shows(thread.nth(1).card(), "The provider refused.")


def crashing_once(attempts):
    def node(_):
        attempts.append("ran")
        if len(attempts) == 1:
            raise Crash
        return {"outcome": "Sent."}

    return node


@pytest.mark.parametrize("in_later_node", [False, True])
def test_at_most_once_repeats_nothing_after_a_crash_until_a_new_turn(thread, in_later_node):
    attempts = []
    ask, act = asks("wire"), crashing_once(attempts)
    thread.build(*([ask, act] if in_later_node else [lambda state: ask(state) or act(state)]))
    thread.approve_all()
    with pytest.raises(Crash):
        thread.call()
    for _ in range(2):
        with pytest.raises(Spent, match="Check whether its action ran"):
            thread.call()
    assert attempts == ["ran"]
    shows(thread.nth(0).card(), "check whether its action ran")

    thread.input = None
    if not in_later_node:
        thread.approve_all(turn="2")
    assert [thread.call("2")["outcome"] for _ in range(2)] == ["Sent."] * 2
    assert attempts == ["ran"] * 2


def test_an_at_most_once_action_that_did_run_can_be_stepped_over(thread):
    attempts = []
    thread.build(asks("wire"), crashing_once(attempts), lambda _: {"outcome": "Told."})
    thread.approve_all()
    with suppress(Crash):
        thread.call()
    thread.graph.update_state(thread.config, {}, as_node="n1")
    thread.input = None
    assert (thread.call("2")["outcome"], attempts) == ("Told.", ["ran"])


def test_without_that_rule_a_crash_is_retried_with_the_same_yes(thread):
    thread.build(asks("ship"), crashing_once([]))
    thread.approve_all()
    with suppress(Crash):
        thread.call()
    assert (thread.call()["outcome"], thread.shown("ending")) == ("Sent.", ["done"])


@pytest.mark.parametrize("was_called_unused", [False, True])
def test_a_record_and_a_card_in_the_first_released_form_still_work(bot, thread, was_called_unused):
    def digest(value):
        return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()[:24]

    thread.build(lambda _: {"outcome": str(interrupt("Go?"))})
    paused = thread.graph.invoke({}, thread.config | {"metadata": {"sayso_turn": "1"}})
    asked = {"interrupt": "Go?", "response_schema": None}
    place = digest([paused["__interrupt__"][0].id, {}])
    card = f"{thread.id}-{digest([thread.id, '1', place, asked])}"
    record = json.dumps({"turn": "1", "asked": [card], "sent": [], "old_outcome": digest(None)})
    where = {"configurable": {"thread_id": thread.id, "checkpoint_ns": "__sayso__"}}
    thread.graph.checkpointer.put(where, empty_checkpoint(), {"sayso": record}, {})
    bot.http.post("/v1/approvals", json=asked | {"id": card})
    Run(bot, card).approve()
    if was_called_unused:
        bot.http.post(f"/v1/approvals/{card}/outcome", json={"ok": False, "text": "Not used."})
        thread.approve_all()
    thread.call()
    assert thread.shown("ending") == (["failed", "done"] if was_called_unused else ["done"])
