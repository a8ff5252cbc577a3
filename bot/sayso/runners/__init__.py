"""The implementations of `service.runner.Runner`."""
