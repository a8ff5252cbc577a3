"""Works out what `sayso check` says of a graph, from its edges and source, and runs none of it.

`layout.py` describes the graph. `interpreter.py` steps through one function with a given answer,
using the operations of `values.py`, and `trial.py` does so for all the nodes after a gate. On those
trials rest `bypasses.py`, which finds edges that go round a gate, and `advice.py`, which suggests
`answers` for the rules file. `payloads.py` works out what a gate will ask.
"""
