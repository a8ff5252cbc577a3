"""This support agent refunds what policy allows and asks a person about the rest.

Start reading at `graph.py`.
"""
