"""Runs graphs in this process. Apart from `sayso.ask`, only this package imports LangGraph.

- Loading: `specs.py` finds the graphs, and `graphs.py` loads them, with `importing.py`.
- Running: `runner.py` makes each attempt through `execution.py`, on a loop from `loop.py`.
- Storing: `checkpoints.py` and `graph_store.py`, with the lock of `thread_lock.py`.
- Reading a graph's source code, so that `domain/reading` can tell whether a no is safe to send:
  `calls.py`, with `nodes.py` and `functions.py`.
- Checking a graph's gates for `sayso check`, with `domain/checking`: `checks.py` and `layouts.py`.
"""
