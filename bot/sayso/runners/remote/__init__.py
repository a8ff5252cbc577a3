"""Runs graphs on a LangGraph Agent Server. Only this package imports `langgraph_sdk`.

`runner.py` carries a run on, and `watcher.py` notices what others do to a thread. Both call the
server through `server.py`, and read its answers through `snapshot.py`.

The server has runs of its own: each start, replay or resume of a thread is one. A `Run` is Sayso's,
and the server's are JSON objects.
"""
