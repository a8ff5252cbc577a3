"""The use cases, such as starting a run or deciding a gate.

Each is one transaction, which first locks the row of the run that it changes.
"""
