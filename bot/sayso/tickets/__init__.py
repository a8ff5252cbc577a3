"""Support tickets, which are one way to start a run: from a file, a request or a form."""
