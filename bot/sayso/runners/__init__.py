"""The runners, which carry a run on and report how each attempt ended.

`hosted/` runs a graph in this process, and `remote/` runs one on an Agent Server. Both implement
`service.runner.Runner`. `external.py` makes the same reports from the requests of a caller that
runs its own code. `kinds.py` says how the three differ.
"""
