"""Durable jobs, on DBOS, whose queues are tables in our own database. Only this package imports it.

A job has a kind, such as "post", and the id of a run or a message, and carries no data. Its handler
does whatever that run or message needs now, so a job that runs twice, or late, is harmless. Jobs
outlive releases: a kind is never renamed or removed.

`queue.py` adds jobs, in any process. `worker.py` runs them, in a server.
"""
