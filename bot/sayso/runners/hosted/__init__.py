"""Runs graphs in this process. Apart from `sayso.ask`, only this package imports LangGraph.

- Loading: `specs.py` finds the graphs, and `graphs.py` loads them, with `importing.py`.
- Running: `runner.py` makes each attempt through `execution.py`, on a loop from `loop.py`.
- Storing: `checkpoints.py` and `graph_store.py`, with the lock of `thread_lock.py`.
- Reading a graph's source, for `domain/reading`: `calls.py`, with `nodes.py` and `functions.py`.
- Checking it, for `domain/checking`: `checks.py`, with `layouts.py`.
"""
