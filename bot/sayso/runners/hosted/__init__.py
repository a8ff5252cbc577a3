"""Runs graphs in this process. No other package imports LangGraph."""
