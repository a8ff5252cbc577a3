"""Reads an MCP server's list of tools, for the relay that asks Sayso before each tool call.

The relay sends a tool's schema with each request for approval, so that Sayso can check edits and
mask secrets. Under `--allow-read-only`, it forwards the calls of a read-only tool without asking.
"""

from dataclasses import dataclass

from sayso_client._values import Json, JsonObject


@dataclass(frozen=True)
class Tool:
    """What the MCP server says of one tool. The defaults are for a tool that it has not listed."""

    schema: JsonObject | None = None
    is_read_only: bool = False


def read_tools(listing: JsonObject) -> dict[str, Tool]:
    """Returns the tools in one page of a `tools/list` result, by name."""
    described = listing.get("tools")
    if not isinstance(described, list):
        return {}
    return {
        tool["name"]: _read_tool(tool)
        for tool in described
        if isinstance(tool, dict) and isinstance(tool.get("name"), str)
    }


def marks_a_secret(schema: Json) -> bool:
    """Returns whether any part of a schema has a mark by which Sayso masks a value."""
    if isinstance(schema, list):
        return any(map(marks_a_secret, schema))
    if not isinstance(schema, dict):
        return False
    is_marked = schema.get("secret") is True or schema.get("writeOnly") is True
    if is_marked or schema.get("format") == "password":
        return True
    return any(map(marks_a_secret, schema.values()))


def _read_tool(described: JsonObject) -> Tool:
    schema = described.get("inputSchema")
    annotations = described.get("annotations")
    return Tool(
        schema=_within_64_bits(schema) if isinstance(schema, dict) else None,
        is_read_only=isinstance(annotations, dict) and annotations.get("readOnlyHint") is True,
    )


def _within_64_bits(value: Json) -> Json:
    """Returns the value with each integer that does not fit in 64 signed bits turned into a float.

    Sayso refuses such integers, and schemas often give 2**64 - 1 as a maximum.
    """
    if isinstance(value, dict):
        return {key: _within_64_bits(part) for key, part in value.items()}
    if isinstance(value, list):
        return [_within_64_bits(part) for part in value]
    if isinstance(value, int) and not -(2**63) <= value < 2**63:
        return float(value)
    return value
