"""A Pydantic AI agent whose refunds wait for a yes: python with_pydantic_ai.py TICKET AMOUNT"""

import sys

from pydantic_ai import Agent, ModelResponse, TextPart, ToolApproved, ToolCallPart, ToolDenied
from pydantic_ai.capabilities import HandleDeferredToolCalls, Hooks
from pydantic_ai.models.function import FunctionModel

from sayso_client import AsyncClient

sayso = AsyncClient()
hooks = Hooks()


async def ask_sayso(ctx, requests):
    answers = {}
    for call in requests.approvals:
        verdict = await sayso.ask(
            f"Let the agent call {call.tool_name}?",
            action={"name": call.tool_name, "args": call.args_as_dict()},
            decisions=["approve", "edit", "reject"],
            id=f"{ctx.deps}-{call.tool_call_id}",
            run=ctx.deps,
            once=True,  # a replay of this call raises Spent
        )
        no = ToolDenied(f"Not approved. {verdict.note or ''}")
        answers[call.tool_call_id] = ToolApproved(override_args=verdict.args) if verdict else no
    return requests.build_results(approvals=answers)


@hooks.on.tool_execute(tools=["refund"])
async def report_to_sayso(ctx, *, call, tool_def, args, handler):
    approval_id = f"{ctx.deps}-{call.tool_call_id}"
    try:
        result = await handler(args)
    except Exception as error:
        await sayso.report(approval_id, ok=False, text=str(error))
        raise
    await sayso.report(approval_id, ok=True, text=str(result))
    return result


def scripted_model(messages, info):
    """Stands in for a real model: it asks for a refund, and then repeats the tool's answer."""
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("refund", {"amount": int(sys.argv[2])}, "call-1")])
    return ModelResponse([TextPart(f"The model heard: {messages[-1].parts[0].content}")])


agent = Agent(
    FunctionModel(scripted_model),
    deps_type=str,
    capabilities=[HandleDeferredToolCalls(ask_sayso), hooks],
)


@agent.tool_plain(requires_approval=True)
def refund(amount: int) -> str:
    if amount > 1000:
        raise ValueError("The bank refused it.")
    print(f"Paid {amount}.")
    return f"Refunded {amount}."


print(agent.run_sync("Refund this order.", deps=sys.argv[1]).output)
