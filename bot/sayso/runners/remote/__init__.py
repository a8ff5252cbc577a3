"""Runs graphs on a LangGraph Agent Server. Only this package imports `langgraph_sdk`.

`runner.py` carries a run on, and `watcher.py` notices what others do to a thread. Both call the
server through `server.py`, and read its answers through `snapshot.py`.

In this package, "server" is the Agent Server, and a thread is a LangGraph thread there. The server
also uses the word "run", for each start, replay or resume of a thread. Those "server runs" are JSON
objects here. A `Run` is Sayso's, and spans many of them.
"""
