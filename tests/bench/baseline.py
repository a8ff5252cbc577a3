"""A demo's bot: it resumes the graph in the click handler, and promises nothing."""

import asyncio
import os
import sys

import aiohttp
from aiohttp import web
from langgraph.checkpoint.postgres.aio import AsyncPostgresSaver
from langgraph.checkpoint.sqlite.aio import AsyncSqliteSaver
from langgraph.types import Command
from slack_bolt.adapter.socket_mode.async_handler import AsyncSocketModeHandler
from slack_bolt.async_app import AsyncApp
from slack_sdk.web.async_client import AsyncWebClient

from tests.bench.graph import pay


def section(text):
    return {"type": "section", "text": {"type": "plain_text", "text": text}}


async def serve(graph, client, port):
    app = AsyncApp(client=client)

    async def start(request):
        body = await request.json()
        paused = await graph.ainvoke(
            body["input"], {"configurable": {"thread_id": body["thread_id"]}}
        )
        question = paused["__interrupt__"][0].value["question"]
        label = {"type": "plain_text", "text": "Approve"}
        button = {"type": "button", "text": label, "action_id": "yes", "value": body["thread_id"]}
        blocks = [section(question), {"type": "actions", "elements": [button]}]
        await client.chat_postMessage(channel="C0APPROVALS", text=question, blocks=blocks)
        return web.json_response({}, status=202)

    @app.action("yes")
    async def approve(ack, body):
        await ack()
        config = {"configurable": {"thread_id": body["actions"][0]["value"]}}
        state = await graph.ainvoke(Command(resume=True), config)
        channel, ts = body["channel"]["id"], body["message"]["ts"]
        done = [section("Approved. The run is done.")]
        await client.chat_update(channel=channel, ts=ts, text="Approved", blocks=done)
        await client.chat_postMessage(channel=channel, thread_ts=ts, text=state["outcome"])

    await AsyncSocketModeHandler(app).connect_async()
    runner = web.AppRunner(web.Application())
    runner.app.router.add_post("/v1/runs", start)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    await asyncio.Event().wait()


async def main(port):
    url = os.environ["SAYSO_DATABASE_URL"]
    kind = AsyncSqliteSaver if url.startswith("sqlite") else AsyncPostgresSaver
    async with (
        kind.from_conn_string(url.removeprefix("sqlite:///")) as saver,
        aiohttp.ClientSession() as session,
    ):
        await saver.setup()
        token, api = os.environ["SLACK_BOT_TOKEN"], os.environ["SLACK_API_URL"]
        await serve(pay.compile(saver), AsyncWebClient(token, api, session=session), port)


if __name__ == "__main__":
    asyncio.run(main(int(sys.argv[1])))
