"""Runs graphs on a LangGraph Agent Server. Only this package imports `langgraph_sdk`."""
