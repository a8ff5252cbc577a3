"""Small graphs that are written to a file, so that their code can be read and then run."""

import asyncio
import importlib.util
import itertools
import textwrap

from langgraph.checkpoint.memory import InMemorySaver

from sayso.domain.rules import Policy, Rule
from sayso.runners.hosted import calls, workarounds

STORE = "return {'reply': interrupt('Go?')}\n---\n"
MODULE = """
import enum, json, logging, operator, re
from typing import Annotated, Any, Literal, Optional, TypedDict
import httpx, sayso, langgraph.types as lg
from langchain_core.messages import HumanMessage
from langchain_core.tools import tool
from langgraph.func import entrypoint, task
from langgraph.graph import END, START, StateGraph
from langgraph.prebuilt import ToolNode
from langgraph.types import Command, Send, interrupt, interrupt as pause
from pydantic import BaseModel

acted, YES, log = [], ("Yes", "y"), logging.getLogger()
class Word(enum.StrEnum):
    GO = "approve"
class Keys(TypedDict, total=False):
    reply: Any
    text: Optional[str]
    age: int
    items: Annotated[list, operator.add]
class Model(BaseModel):
    reply: dict = {{}}
    ok: bool = False
State = Keys
def act(state=None):
    acted.append(True)
def ask():
    return interrupt("Go?")
def is_yes(answer):
    return answer["approved"]
def later(state):
    pass
route, ends = lambda state: "later", None
def gate(state):
{body}
{rest}
if "graph" not in dir():
    graph = StateGraph(State).add_node(gate).add_node(later).add_edge(START, "gate")
    graph = graph.add_conditional_edges("gate", route, ends).compile()
"""
_numbers = itertools.count()


def load_program(folder, code):
    """`code` is the body of the node `gate`, and after a line of dashes, more of the module."""
    workarounds.record_interrupts()
    body, _, rest = code.partition("\n---\n")
    file = folder / f"graph_{next(_numbers)}.py"
    file.write_text(MODULE.format(body=textwrap.indent(body, "    "), rest=rest))
    spec = importlib.util.spec_from_file_location(file.stem, file)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    module.graph.checkpointer = InMemorySaver()
    return module


def policy(*, strict):
    return Policy(Rule(name="", channel="C1", approvers=["U1"]), strict_answers=strict)


def run(graph, given):
    return graph.ainvoke(given, {"configurable": {"thread_id": "1"}})


def paused(graph):
    """Runs the graph to its first gate, and returns that gate's id and reading."""

    async def start():
        workarounds.raised.set(raised := {})
        await run(graph, {"age": 1})
        return next(iter(raised.items()))

    pause_id, raised = asyncio.run(start())
    return pause_id, calls.raised_at(graph, raised.error.__traceback__, raised.names).reading
