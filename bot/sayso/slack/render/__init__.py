"""Turns rows into Block Kit. Nothing here does I/O."""
