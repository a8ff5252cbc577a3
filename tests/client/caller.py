"""A program with its own graphs and checkpointer. It imports nothing of the bot's.

It forks for each call that it reads, since importing LangGraph takes longer than a call does.
"""

import asyncio
import gc
import json
import logging
import operator
import os
import signal
import sys
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Annotated, TypedDict

import httpx
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.func import entrypoint, task
from langgraph.graph import START, StateGraph
from langgraph.types import RetryPolicy, interrupt

from sayso_client import AsyncClient, Client


class State(TypedDict, total=False):
    inputs: Annotated[list, operator.add]
    heard: Annotated[list, operator.add]
    outcome: str


class Inner(TypedDict, total=False):
    heard: list


@dataclass
class Invoice:
    total: Decimal
    due: date


def is_first(*event):
    seen = Path("seen")
    if (line := f"{event}\n") in (seen.read_text() if seen.exists() else ""):
        return False
    with seen.open("a") as file:
        file.write(line)
    return True


def die_once_at(*event):
    if is_first(*event):
        os.kill(os.getpid(), signal.SIGKILL)


class DyingSaver(SqliteSaver):
    """Kills the process just after each write that no earlier process has made."""

    def put(self, config, checkpoint, metadata, versions):
        saved = super().put(config, checkpoint, metadata, versions)
        die_once_at(config["configurable"]["checkpoint_ns"], metadata)
        return saved

    def put_writes(self, config, writes, task_id, task_path=""):
        super().put_writes(config, writes, task_id, task_path)
        die_once_at(task_id, writes)


class DyingAfterRequests(logging.Handler):
    def emit(self, record):
        die_once_at(record.getMessage().replace("202 Accepted", "new").partition("?wait")[0])


def ask(_):
    return {"heard": [interrupt("Go?")]}


def ask_twice(_):
    return {"heard": [interrupt("Go?"), interrupt("Go?")]}


def fail_once_between(_):
    first = interrupt("Go?")
    if is_first("failure"):
        raise ConnectionError("The bank is closed")
    return {"heard": [first, interrupt("Go?")]}


def fail_once_after(_):
    heard = [interrupt("First?"), interrupt("Second?")]
    if is_first("failure"):
        raise ConnectionError("The bank is closed")
    return {"heard": heard}


def ask_price(_):
    return {"heard": [interrupt(f"Pay {Path('price').read_text()}?")]}


def ask_oddly(_):
    args = {"invoice": Invoice(Decimal("1.10"), date(2030, 1, 2)), "tags": {"b", "a"}}
    verdict = interrupt({"action": {"name": "pay", "args": args | {"rate": float("nan")}}})
    return {"heard": [verdict["args"]]}


def conclude(state):
    return {"outcome": f"Heard {len(state['heard'])}."}


def chain(*nodes, state=State, **options):
    builder = StateGraph(state)
    for number, node in enumerate(nodes):
        builder.add_node(f"n{number}", node, **options)
        builder.add_edge(f"n{number - 1}" if number else START, f"n{number}")
    return builder


def functional(saver):
    step = task(ask_twice)

    @entrypoint(checkpointer=saver)
    def main(given):
        return given | step(None).result()

    return main


def build(name, saver):
    if name == "functional":
        return functional(saver)
    if name == "breakpoint":
        return chain(ask, conclude).compile(saver, interrupt_before=["n1"])
    retry = RetryPolicy(initial_interval=0, jitter=False)
    return {
        "once": lambda: chain(ask, conclude),
        "twice": lambda: chain(ask_twice, conclude),
        "nested": lambda: chain(chain(ask_twice, state=Inner).compile(), ask, conclude),
        "parallel": lambda: chain(ask).add_node(ask_twice).add_edge(START, "ask_twice"),
        "failing": lambda: chain(fail_once_between),
        "retried": lambda: chain(fail_once_after, retry_policy=retry),
        "price": lambda: chain(ask_price),
        "odd": lambda: chain(ask_oddly),
    }[name]().compile(saver)


def call(graph, thread, turn="1", has_input=True, dying=False, is_async=False, **options):
    config = {"configurable": {"thread_id": thread}}
    given = {"inputs": [turn]} if has_input else None

    async def call_async():
        async with AsyncSqliteSaver.from_conn_string("own.db") as saver:
            built = build(graph, saver)
            return await AsyncClient().run_graph(built, given, config, turn=turn, **options)

    if is_async:
        return asyncio.run(call_async())
    if dying:
        logging.getLogger("httpx").setLevel(logging.INFO)
        logging.getLogger("httpx").addHandler(DyingAfterRequests())
    with (DyingSaver if dying else SqliteSaver).from_conn_string("own.db") as saver:
        return Client().run_graph(build(graph, saver), given, config, turn=turn, **options)


def call_in(folder, **job):
    os.chdir(folder)
    try:
        result = call(**job)
    except Exception as error:
        result = {"raised": type(error).__name__, "why": str(error)}
    Path("result").write_text(json.dumps(result))


if __name__ == "__main__":
    # These load what LangGraph and httpx would otherwise load in every child.
    chain(conclude).compile(InMemorySaver()).invoke({"heard": []}, {"thread_id": "1"})
    httpx.Client().close()
    Client()
    gc.freeze()
    for line in sys.stdin:
        if not (child := os.fork()):
            call_in(**json.loads(line))
            os._exit(0)
        print(child, flush=True)
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
