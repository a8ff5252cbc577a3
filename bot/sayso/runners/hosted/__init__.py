"""Runs graphs in this process. Apart from `sayso.ask`, only this package imports LangGraph."""
