"""Starts runs from support tickets, which come from a file, a request or a form."""
