"""Holds the sandbox's fixed credentials, and the state that its Web API and its page share."""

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
    manifest: Manifest
    workspace: Workspace
    history: History
    views: Views = field(default_factory=Views)
    triggers: Triggers = field(default_factory=Triggers)
    response_urls: ResponseUrls = field(default_factory=ResponseUrls)
