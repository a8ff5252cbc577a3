"""The use cases. Each change is one transaction, under the lock of the run it is about."""
