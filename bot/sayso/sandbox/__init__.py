"""A local imitation of Slack, which a bot reaches only over HTTP and WebSockets.

It follows Slack's documentation, and takes the stricter reading where that is unclear.
"""

from .bot_api import BotLink
from .server import Sandbox
from .workspace import Workspace

__all__ = ["BotLink", "Sandbox", "Workspace"]
