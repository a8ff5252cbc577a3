"""Runs work in the background, as jobs that survive a crash.

It is built on DBOS, a library whose queues are tables in Sayso's own database. Only this package
imports DBOS.

A job has a kind, such as "post", and the id of a run, a message or a gate, and carries no other
data. Its handler does whatever that row needs at the time, so a job that runs twice, or late, is
harmless. Jobs outlive releases: a kind is never renamed or removed.

`queue.py` adds jobs, in any process. `worker.py` runs them, in a Sayso server.
"""
