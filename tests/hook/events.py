"""Events as each agent writes them."""

import uuid


def before(agent, tool=None, args=None, **more):
    event = {"session_id": uuid.uuid4().hex, "cwd": "/home/kim/shop"}
    event["tool_input"] = {"command": "make deploy"} if args is None else args
    if agent == "gemini":
        event |= {"hook_event_name": "BeforeTool", "tool_name": tool or "run_shell_command"}
    else:
        event |= {"hook_event_name": "PreToolUse", "tool_name": tool or "Bash", "tool_use_id": "t1"}
    return event | more


def after(event, **more):
    name = {"PreToolUse": "PostToolUse", "BeforeTool": "AfterTool"}[event["hook_event_name"]]
    return event | {"hook_event_name": name, "tool_response": {}} | more
