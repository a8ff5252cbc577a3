"""Works out what `sayso check` says of a graph, from its edges and source, and runs none of it.

`layout.py` describes the graph. `interpreter.py` steps through one function with a given answer,
using the operations of `values.py`. `trial.py` does so for all the nodes after a gate, and its
result, a trial, lists what may follow that answer.

Two modules compare the trials of a yes and a no: `bypasses.py` finds edges that go round a gate,
and `advice.py` suggests `answers` for the rules file. `payloads.py` works out what a gate will ask.
"""
