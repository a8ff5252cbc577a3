"""A local stand-in for Slack, which a bot reaches only over the wire.

It follows Slack's documentation, and takes the stricter reading where that is unclear.
"""

from .intake import BotLink
from .server import Sandbox
from .workspace import Workspace

__all__ = ["BotLink", "Sandbox", "Workspace"]
