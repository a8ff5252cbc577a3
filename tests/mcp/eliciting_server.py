"""A server, on the official SDK, whose tool asks the client a question in either revision."""

from typing import Annotated

from mcp.server.mcpserver import Elicit, MCPServer, Resolve
from pydantic import BaseModel

server = MCPServer("painter")


class Choice(BaseModel):
    colour: str


def choose() -> Elicit[Choice]:
    return Elicit("Which colour?", Choice)


@server.tool()
def paint(wall: str, choice: Annotated[Choice, Resolve(choose)]) -> str:
    return f"Painted {wall} {choice.colour}."


server.run()
