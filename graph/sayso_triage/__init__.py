"""Holds the triage graph, the support agent that comes with Sayso.

The graph reads a customer's ticket, refunds what the refund policy allows, and asks a person about
the rest. Start reading at `graph.py`.
"""
