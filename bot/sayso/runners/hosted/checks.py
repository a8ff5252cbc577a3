"""Checks a hosted graph's gates against the rules file, for `sayso check` and for start-up.

It warns of a gate whose answer Sayso has to guess, and of a bypass: an edge by which the step
behind a gate can run without a yes. None of the graph's code is run.

A `Survey` is what the graph's source code shows, and is made once. It has each gate's `Reading`,
which says what kind of answer the code expects. A `GraphCheck` adds the rules file, whose `answers`
can state the values to send. It works out the yes and the no that each gate would be sent, and has
`domain/checking` trace them through the source code. It can also suggest `answers` for a gate.

A gate is answered in the first of these ways that applies: by literal values in `answers`, in the
form that its call declares (as `sayso.ask()` or a `response_schema` does), or as a plain
`interrupt()`, according to its reading. UNKNOWN stands for a value that only a run would have.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from sayso import Declined, Verdict
from sayso.domain.checking.advice import tried_answers
from sayso.domain.checking.bypasses import CANCELS, Bypass, bypasses
from sayso.domain.checking.layout import START, Code, Layout
from sayso.domain.checking.payloads import sample_payload
from sayso.domain.dialects import plain
from sayso.domain.dialects.typed import ANSWER
from sayso.domain.question import Pause, Question
from sayso.domain.reading import Reading
from sayso.domain.reading.syntax import UNKNOWN
from sayso.domain.rules import Answers, Policy
from sayso.domain.values import Json, JsonObject
from sayso.runners.hosted.calls import InterruptCall, calls_in
from sayso.runners.hosted.layouts import layout_of
from sayso.runners.hosted.safety import Graph

# These stand for any reviewer's yes or no, so all but the decision itself is UNKNOWN.
_ANY_CLICK = dict.fromkeys(("approver", "approvers", "note", "reason", "args", "gate_id"), UNKNOWN)
_ANY_YES = Verdict(approved=True, decision="approve", **_ANY_CLICK)
_ANY_NO = Declined(**_ANY_CLICK)


@dataclass(frozen=True)
class Survey:
    """Holds what a graph's source shows: its calls of `interrupt()`, and any edges."""

    calls: tuple[InterruptCall, ...]
    layout: Layout | None
    """The graph's nodes (its `steps`) and edges, or None if it has no edges to read."""

    @classmethod
    def of(cls, graph: Graph) -> "Survey":
        return cls(tuple(calls_in(graph)), layout_of(graph))


@dataclass(frozen=True)
class CheckedGate:
    """Holds a call of `interrupt()`, with the `answers` and the reading that the rules give it."""

    call: InterruptCall
    answers: Answers | None
    """From the rules file: the name of a kind of answer, or a dict of the very values to send."""
    reading: Reading
    """The reading in force. `call.reading` is the code's own, before `answers` and settings."""
    payload: Json
    """A payload like those that it will have."""

    @property
    def name(self) -> str:
        """Returns the name of the innermost tool, task or node that asks."""
        return self.call.names[0]

    @property
    def literals(self) -> JsonObject | None:
        """Returns the values that the rules file gives for a yes and a no, if they apply.

        They do not apply to a request to review a tool call, which has its own form of answer.
        """
        is_tool_call = self.call.declared_by in ("middleware", "payload")
        return self.answers if isinstance(self.answers, dict) and not is_tool_call else None

    @property
    def is_inferred(self) -> bool:
        """Returns whether only the reading of its code says how it is answered."""
        return not self.answers and not self.call.declared_by

    @cached_property
    def question(self) -> Question:
        """Returns what its card will ask, if it is answered as a plain `interrupt()`."""
        (question,) = plain.read(self._pause)
        return question

    @property
    def offers_options(self) -> bool:
        """Returns whether its card has the reviewer choose from a list."""
        # A card with one field has it under the key ANSWER, in the JSON Schema of its form.
        return "enum" in self.question.schema.get("properties", {}).get(ANSWER, {})

    @property
    def sends_the_verdict(self) -> bool:
        """Returns whether a yes is sent as a whole `Verdict`, and not as a value such as "yes"."""
        return isinstance(self.yes, dict) and "gate_id" in self.yes  # only a verdict has this key

    @property
    def _pause(self) -> Pause:
        """Returns a made-up record of the gate asking, like the one that a run would give."""
        return Pause(id="check", payload=self.payload, reading=self.reading)

    @property
    def cancels(self) -> bool:
        """Returns whether a no is known to cancel the run."""
        if self.literals:
            return "reject" not in self.literals
        if self.call.declared_by:
            return False  # the form may have a place for a no, and only a run would show that
        return "reject" not in self.question.decisions

    @property
    def yes(self) -> Any:
        """Returns what a yes would send to the code, or UNKNOWN."""
        if self.literals:
            return self.literals["approve"]
        if self.call.declared_by == "ask":
            return _ANY_YES
        if self.call.declared_by:
            return UNKNOWN  # it depends on the payload or the schema that the run has
        if self.question.form:
            return UNKNOWN  # the reviewer types it or chooses it
        return plain.answer(self._pause, [_ANY_YES])

    @property
    def no(self) -> Any:
        """Returns what a no would send to the code, or UNKNOWN, or CANCELS if it sends nothing."""
        if self.cancels:
            return CANCELS
        if self.literals:
            return self.literals["reject"]
        # A plain `interrupt()` and `sayso.ask()` get `Declined`. The others have their own forms.
        return _ANY_NO if self.call.declared_by in (None, "ask") else UNKNOWN


class GraphCheck:
    """Says what is doubtful about one graph's gates, and what could safely be changed."""

    def __init__(self, name: str, survey: Survey, policy: Policy) -> None:
        self.name = name
        self._layout = survey.layout
        self._policy = policy
        self._calls = survey.calls
        self.gates = [self._with_rules(call) for call in survey.calls]

    def warnings(self) -> list[str]:
        """Returns warnings of doubtful gates, of bypasses, and of `answers` that match no gate."""
        warnings = [warning for gate in self.gates for warning in self._warnings_about(gate)]
        warnings += [self._warning_of(bypass) for bypass in self._bypasses if not bypass.is_chosen]
        warnings += self._unmatched_answers()
        return list(dict.fromkeys(warnings))

    def notes(self) -> list[str]:
        """Describes the bypasses that a router chooses, which are taken to be intended."""
        return [
            f"A router can choose to go from {_shown(bypass.source)} to {bypass.target} without "
            f"asking at {bypass.gate}."
            for bypass in self._bypasses
            if bypass.is_chosen
        ]

    def suggestion(self, gate: CheckedGate) -> JsonObject | None:
        """Returns `answers` for the rules file that would let a no reach the gate, or None.

        It is for a gate whose no would cancel the run. The values are suggested only if tracing
        them through the source code shows that they are safe.
        """
        if not gate.is_inferred or not gate.cancels:
            return None
        # The suggested yes must do what the present one does. So that must be one fixed value,
        # which is no guess, in code that can be followed.
        if gate.question.form or gate.question.guess or gate.call.reading.kind == "unknown":
            return None
        # `answers` would apply to every gate under that name, and the trace covers only one graph.
        # So the gate must be its node's only one, and the node must be in the outermost graph.
        is_only_gate = len(self._gates_in(gate.name)) == 1
        is_outermost = len(gate.call.names) == 1
        if not is_only_gate or not is_outermost:
            return None
        if not self._layout or gate.name not in self._layout.steps:  # there is no node to trace
            return None
        return tried_answers(self._layout, gate.name, gate.yes)

    def _with_rules(self, call: InterruptCall) -> CheckedGate:
        answers = self._policy.answers_for(self.name, call.names)
        # Where a node asks more than once, it is not known which payload is this call's.
        calls_in_node = [other for other in self._calls if other.names == call.names]
        code = Code()  # this has no source, so the payload is made up
        if self._layout and len(calls_in_node) == 1:
            code = self._layout.code_at(_outermost_first(call))
        payload = sample_payload(code, names_options=call.has_options)
        return CheckedGate(call, answers, self._policy.reading(call.reading, answers), payload)

    def _gates_in(self, name: str) -> list[CheckedGate]:
        """Returns the gates anywhere inside the node, task or tool of this name."""
        return [gate for gate in self.gates if name in gate.call.names]

    def _warnings_about(self, gate: CheckedGate) -> Iterator[str]:
        """Yields warnings about a gate whose code cannot be followed, or whose yes is a guess."""
        if not gate.is_inferred:
            return
        subject = f"The gate in {gate.name} of the graph {self.name}"
        if gate.call.reading.kind == "unknown":
            effect = "cancels the run" if gate.cancels else "is sent to it, and may read as a yes"
            yield f"{subject} cannot be followed, so a no {effect}."
        if gate.question.guess:  # a sentence that says why the code may not take this yes
            yield f"{subject} gets a yes that is a guess. {gate.question.guess}"

    def _unmatched_answers(self) -> Iterator[str]:
        """Yields a warning for each gate that the rules file names and this graph lacks."""
        for graph, gate_name in self._policy.answers:
            if graph != self.name or not gate_name:  # a whole graph's `answers` name no gate
                continue
            if not self._gates_in(gate_name):
                yield f"[graph.{graph}.gate.{gate_name}]: no gate of that name was found."

    @cached_property
    def _bypasses(self) -> list[Bypass]:
        if not self._layout:
            return []
        return list(dict.fromkeys(self._bypasses_in(self._layout, outer=())))

    def _bypasses_in(self, layout: Layout, outer: tuple[str, ...]) -> Iterator[Bypass]:
        """Searches one graph and its subgraphs. `outer` has its outer nodes, outermost first."""
        # A gate in a tool, a task or a subgraph counts for the node of this graph that contains it.
        by_node: dict[str, list[CheckedGate]] = {}
        depth = len(outer)
        for gate in self.gates:
            names = _outermost_first(gate.call)
            is_in_this_graph = names[:depth] == outer and len(names) > depth
            if is_in_this_graph:
                by_node.setdefault(names[depth], []).append(gate)
        for name, step in layout.steps.items():
            for subgraph in step.subgraphs:
                yield from self._bypasses_in(subgraph, (*outer, name))
            if name in by_node:
                yes, no = _yes_and_no_of(by_node[name])
                yield from bypasses(layout, name, yes, no, gates=by_node)

    def _warning_of(self, bypass: Bypass) -> str:
        edge = f"In the graph {self.name}, the edge from {_shown(bypass.source)}"
        if bypass.source == bypass.gate:  # the edge leaves the very node that asks
            return (
                f"{edge} reaches {bypass.target} round the gate's own choice, so {bypass.target} "
                "runs whatever the answer."
            )
        return (
            f"{edge} reaches {bypass.target} round the gate in {bypass.gate}, so {bypass.target} "
            "can run without a yes."
        )


def _yes_and_no_of(gates: list[CheckedGate]) -> tuple[Any, Any]:
    """Returns the yes and the no of a node. With several gates, it is not known which gets what."""
    if len(gates) > 1:
        no = CANCELS if all(gate.cancels for gate in gates) else UNKNOWN
        return UNKNOWN, no
    gate = gates[0]
    if gate.is_inferred and gate.question.guess:
        return UNKNOWN, gate.no  # a guessed yes may not take the branch that is meant for a yes
    return gate.yes, gate.no


def _outermost_first(call: InterruptCall) -> tuple[str, ...]:
    return call.names[::-1]


def _shown(node: str) -> str:
    return "START" if node == START else node
