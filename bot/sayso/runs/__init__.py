"""LangGraph: loading graphs, checkpointing them, and resuming them safely."""
