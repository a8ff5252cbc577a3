"""The public names, used as a graph's own tests would use them: with no Sayso running."""

import pytest
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, StateGraph
from langgraph.types import Command

import sayso
from sayso.store.statistics import KindStatistics


@pytest.mark.parametrize(
    ("answer", "approved"),
    [(True, True), ({"approved": True}, True), (False, False), ({"approved": "no"}, False)],
)
def test_every_way_of_reading_a_verdict_agrees(tmp_path, answer, approved):
    seen = []

    def gate(_):
        seen.append(sayso.ask("Pay?", action={"name": "pay", "args": {"amount": 5}}))

    with SqliteSaver.from_conn_string(tmp_path / "db") as saver:
        graph = StateGraph(dict).add_node(gate).add_edge(START, "gate").compile(saver)
        for given in ({"n": 1}, Command(resume=answer)):
            graph.invoke(given, {"configurable": {"thread_id": "t"}})
    (verdict,) = seen
    readings = [bool(verdict), verdict.approved, verdict["approved"], verdict.get("approved")]
    assert readings == [approved] * 4
    assert isinstance(verdict, sayso.Declined) != approved
    assert verdict.args == ({"amount": 5} if approved else {})


@pytest.mark.parametrize(
    ("approved", "rejected", "flagged"),
    [(100, 0, True), (99, 0, False), (99, 1, False), (200, 1, True)],
)
def test_a_gate_is_flagged_over_99_percent_in_100_verdicts(approved, rejected, flagged):
    verdicts = {"approved": approved, "rejected": rejected}
    assert KindStatistics("graph", "pay", verdicts, 1, 1).rubber_stamped == flagged
