"""The use cases. Each is one transaction, which first locks the row of the run that it changes."""
