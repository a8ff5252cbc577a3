"""An OpenAI agent whose refunds wait for a yes: python with_openai_agents.py TICKET AMOUNT"""

import asyncio
import json
import sys

from agents import Agent, Runner, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call
from agents.tool_context import ToolContext

from sayso_client import AsyncClient

set_tracing_disabled(True)
sayso = AsyncClient()


async def run_with_sayso(agent, prompt, ticket):
    result = await Runner.run(agent, prompt, context=ticket)
    while result.interruptions:
        state = result.to_state()
        for call in result.interruptions:
            verdict = await sayso.ask(
                f"Let the agent call {call.name}?",
                action={"name": call.name, "args": json.loads(call.arguments)},
                decisions=["approve", "reject"],  # never "edit": the SDK would run the old values
                id=f"{ticket}-{call.call_id}",
                run=ticket,
                once=True,  # a replay of this call raises Spent
            )
            if verdict:
                state.approve(call)
            else:
                state.reject(call, rejection_message=f"Not approved. {verdict.note or ''}")
        result = await Runner.run(agent, state)
    return result


@function_tool(needs_approval=True, failure_error_function=None)
async def refund(ctx: ToolContext[str], amount: int) -> str:
    approval_id = f"{ctx.context}-{ctx.tool_call_id}"
    try:
        receipt = pay(amount)
    except Exception as error:
        await sayso.report(approval_id, ok=False, text=str(error))
        raise
    await sayso.report(approval_id, ok=True, text=receipt)
    return receipt


def pay(amount):
    if amount > 1000:
        raise ValueError("The bank refused it.")
    print(f"Paid {amount}.")
    return f"Refunded {amount}."


# This stands in for a real model: it asks for a refund, and then ends its turn.
model = ScriptedModel(
    [
        [function_call("refund", {"amount": int(sys.argv[2])}, call_id="call-1")],
        [assistant_message("That is all.")],
    ]
)
agent = Agent("Support", model=model, tools=[refund])
asyncio.run(run_with_sayso(agent, "Refund this order.", sys.argv[1]))
print("The model heard:", model.calls[-1].input[-1]["output"])
