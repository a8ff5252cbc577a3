"""Turns runs and gates into Block Kit, Slack's JSON for messages. Nothing here does I/O."""
