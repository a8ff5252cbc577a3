"""What is imported is declared, and the patches to LangGraph still do something."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions, version
from pathlib import Path

from tests.support.processes import Process

ROOT = Path(__file__).parents[2]
PATCHES = """
import asyncio, contextlib
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.types import interrupt
from sayso.runners.hosted import workarounds

def graph(node, **options):
    return StateGraph(dict).add_node("n", node).add_edge(START, "n").compile(**options)

def run(node):
    outer = graph(node, checkpointer=InMemorySaver())
    outer.invoke({}, {"configurable": {"thread_id": "1"}}, durability="sync")

inner = graph(lambda state: state, checkpointer=False)
try:
    run(inner)
except AttributeError:
    workarounds.allow_subgraphs_without_checkpoints()
    run(inner)
    print("needed, and works")

workarounds.record_interrupts()
workarounds.raised.set(raised := {})
run(lambda state: interrupt("Go?"))
print([each.names for each in raised.values()])

async def fail(state):
    raise ValueError

async def finish(state):
    await asyncio.sleep(0.1)
    print("finished")

both = StateGraph(dict).add_node(fail).add_node(finish)
both = both.add_edge(START, "fail").add_edge(START, "finish").compile()
workarounds.let_answered_tasks_finish()
for several in (False, True):
    workarounds.answering_several.set(several)
    with contextlib.suppress(ValueError):
        asyncio.run(both.ainvoke({}))
"""


def test_each_patch_is_needed_and_takes_effect():
    result = subprocess.run([sys.executable, "-c", PATCHES], capture_output=True, text=True)
    assert result.stdout.splitlines() == ["needed, and works", "[('n',)]", "finished"], (
        result.stderr
    )


def test_every_package_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    extras = project["optional-dependencies"]
    listed = [*project["dependencies"], *extras["stripe"], *extras["models"]]
    declared = {re.split(r"[^\w-]", each)[0] for each in listed}
    imported = {
        name.partition(".")[0]
        for folder in ("bot", "graph")
        for file in (ROOT / folder).rglob("*.py")
        for node in ast.walk(ast.parse(file.read_text()))
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)
        for name in ([node.module] if hasattr(node, "module") else [n.name for n in node.names])
    }
    providers = packages_distributions()
    missing = [
        module
        for module in imported - {"sayso", "sayso_client", "sayso_triage", *sys.stdlib_module_names}
        if not declared & {name.lower().replace("_", "-") for name in providers[module]}
    ]
    assert missing == []


def test_the_version_is_printed(tmp_path):
    assert Process(["--version"], {}, tmp_path).wait().out == f"sayso {version('sayso')}\n"
