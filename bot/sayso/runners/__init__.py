"""The runners, which take a run as far as its verdicts allow, and report where it has got to.

One such go at a run is an attempt. It ends in a report: paused, finished, failed or stopped.

`hosted/` runs a graph in this process, and `remote/` runs one on an Agent Server. Both implement
`service.runner.Runner`. `external.py` makes the same reports from the requests of a caller that
runs its own code. `kinds.py` says how the three differ.
"""
