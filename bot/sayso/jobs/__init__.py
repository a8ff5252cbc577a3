"""Durable jobs. This is the only package that imports DBOS.

A job names a row and carries no data. Its handler does whatever that row needs now, so a job that
runs twice, or late, is harmless. Jobs outlive releases: a kind is never renamed or removed.
"""
