"""The sandbox is a local stand-in for Slack, so that `sayso dev` and the tests need no workspace.

The bot reaches it only over HTTP and WebSockets, as it would reach Slack, and a person uses it
through a web page. It follows Slack's documentation, and takes the stricter reading where that is
unclear. Start reading at `server.py`.
"""

from .bot_api import BotLink
from .server import Sandbox
from .workspace import Workspace

__all__ = ["BotLink", "Sandbox", "Workspace"]
