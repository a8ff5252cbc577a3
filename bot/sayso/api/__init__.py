"""Serves Sayso's HTTP API: runs, gates and approvals under `/v1`, and the health checks."""
