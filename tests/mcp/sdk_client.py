"""Makes calls with the official SDK's client, and prints a line for each result.

Its one argument is JSON: the server's `command` and `env`, the client's `mode`, and the `calls`.
"""

import asyncio
import json
import sys

from mcp import Client, StdioServerParameters
from mcp.types import ElicitResult


async def accept(context, params):
    return ElicitResult(action="accept", content={"colour": "green"})


async def main(command, env, mode, calls):
    server = StdioServerParameters(command=command[0], args=command[1:], env=env)
    progress = []

    async def note(value, total, message):
        progress.append(message)

    async with Client(server, mode=mode, elicitation_callback=accept) as client:
        for name, arguments in calls:
            progress.clear()
            result = await client.call_tool(name, arguments, progress_callback=note)
            seen = {
                "revision": client.protocol_version,
                "is_error": result.is_error,
                "text": result.content[0].text,
                "progress": progress,
            }
            print(json.dumps(seen), flush=True)


asyncio.run(main(**json.loads(sys.argv[1])))
