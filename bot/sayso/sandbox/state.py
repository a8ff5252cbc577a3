"""Holds the state of the sandbox, the local stand-in for Slack, and its fixed credentials.

The sandbox's Web API, which the bot calls, and its web page, which a person uses, share one
`State`. The credentials work nowhere else, so they are no secret.
"""

from dataclasses import dataclass, field

from .grants import ResponseUrls, Triggers
from .history import History
from .manifest import Manifest
from .views import Views
from .workspace import Workspace

BOT_TOKEN = "xoxb-sandbox-not-a-secret"
APP_TOKEN = "xapp-sandbox-not-a-secret"
SIGNING_SECRET = "sandbox-not-a-secret"


@dataclass
class State:
    """This is all that the imitated Slack knows about one workspace and its one app."""

    url: str
    """The address at which the sandbox is served."""
    manifest: Manifest
    """The scopes, slash commands and events that the app has asked for."""
    workspace: Workspace
    """The users, channels and groups."""
    history: History
    """The messages."""
    views: Views = field(default_factory=Views)
    """Each person's modals and App Home."""
    # These hold the short-lived permissions to open a modal, and to reply to a click or a command.
    triggers: Triggers = field(default_factory=Triggers)
    response_urls: ResponseUrls = field(default_factory=ResponseUrls)
