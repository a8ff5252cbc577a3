"""Durable jobs, on DBOS: a queue that lives in our own database. No other package imports it.

A job has a kind, such as "post", and the id of a run or a message, and carries no data. Its handler
does whatever that run or message needs now, so a job that runs twice, or late, is harmless. Jobs
outlive releases: a kind is never renamed or removed.
"""
