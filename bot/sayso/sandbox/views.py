"""Keeps each person's modals and App Home in the sandbox, the local stand-in for Slack.

Slack calls both of these views. A modal can be pushed on top of another, which makes a stack.
"""

import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property

from . import forms, reading
from .blockkit import accept_view
from .errors import ApiError
from .json_values import Json, JsonObject
from .workspace import APP, BOT, TEAM

MAX_STACKED = 3  # Slack's limit on the modals in one stack


def _new_id() -> str:
    return f"V{secrets.token_hex(6).upper()}"


@dataclass(frozen=True)
class View:
    """A view is one version of a modal or an App Home, as one person sees it."""

    user: str
    body: JsonObject
    """Holds the view as the bot sent it, with defaults and missing ids filled in."""
    parent_ids: tuple[str, ...] = ()
    """Lists the modals under this one in its stack, from the bottom up."""
    id: str = field(default_factory=_new_id)
    hash: str = field(default_factory=secrets.token_hex)
    """Changes with each update. The bot can send it back, so as not to overwrite a newer view."""
    errors: dict[str, str] = field(default_factory=dict)
    """Maps an input's block id to the error that is shown under it."""
    closed: bool = False

    @property
    def blocks(self) -> list[JsonObject]:
        return list(self.body["blocks"])

    @cached_property
    def shown(self) -> list[JsonObject]:
        """Returns the blocks as they are displayed, with their markup parsed."""
        return list(reading.drawn(self.blocks))

    @cached_property
    def words(self) -> str:
        return reading.words(self.shown)

    @property
    def pings(self) -> list[str]:
        """Returns the users and groups that the view mentions."""
        return reading.pings(self.shown)

    @property
    def links(self) -> list[str]:
        return reading.links(self.shown)

    def to_wire(self, entries: forms.Entries | None = None) -> JsonObject:
        """Returns the view as Slack's API and payloads give it."""
        return self.body | {
            "id": self.id,
            "hash": self.hash,
            "state": forms.state(self.blocks, entries or {}),
            "root_view_id": self.parent_ids[0] if self.parent_ids else self.id,
            "previous_view_id": self.parent_ids[-1] if self.parent_ids else None,
            "team_id": TEAM,
            "app_installed_team_id": TEAM,
            "app_id": APP,
            "bot_id": BOT,
        }


class Views:
    """Opens, stacks, updates and closes views, with the errors that Slack gives."""

    def __init__(self) -> None:
        self.version = 0
        """Rises with every change, so that the page knows when to draw again."""
        self._views: dict[str, View] = {}
        self._latest: dict[tuple[str, str], str] = {}
        """Maps a user and a type of view to the id of the last one that they were shown."""

    def __getitem__(self, view_id: str) -> View:
        return self._views[view_id]

    def home(self, user: str) -> View | None:
        return self._last_shown(user, "home")

    def modal(self, user: str) -> View | None:
        """Returns the top open view of the modal stack that this person opened last."""
        top = self._last_shown(user, "modal")
        if not top:
            return None
        for view_id in (top.id, *reversed(top.parent_ids)):
            if not self[view_id].closed:
                return self[view_id]
        return None

    def open(self, user: str, body: Json) -> View:
        # An earlier modal is hidden but not closed, as if it were open on another device.
        return self._show(View(user, accept_view(body, "modal")))

    def push(self, onto: View, body: Json) -> View:
        parent_ids = (*onto.parent_ids, onto.id)
        if len(parent_ids) >= MAX_STACKED:
            raise ApiError("push_limit_reached")
        return self._show(View(onto.user, accept_view(body, "modal"), parent_ids))

    def publish(self, user: str, body: Json, seen_hash: str | None) -> View:
        home = self.home(user)
        if home:
            return self.update(home.id, body, seen_hash)
        return self._show(View(user, accept_view(body, "home")))

    def update(self, view_id: str, body: Json, seen_hash: str | None = None) -> View:
        """Replaces an open view's content. A `seen_hash` that is out of date makes this fail."""
        view = self._views.get(view_id)
        if not view or view.closed:
            raise ApiError("not_found")
        if seen_hash and seen_hash != view.hash:
            raise ApiError("hash_conflict")
        accepted = accept_view(body, view.body["type"])
        return self._save(View(view.user, accepted, view.parent_ids, view.id))

    def set_errors(self, view: View, errors: dict[str, str]) -> None:
        self._save(replace(self[view.id], errors=errors))

    def close(self, view: View, *, whole_stack: bool = False) -> None:
        view_ids = [view.id]
        if whole_stack:
            view_ids += view.parent_ids
        for view_id in view_ids:
            self._save(replace(self[view_id], errors={}, closed=True))

    def _last_shown(self, user: str, kind: str) -> View | None:
        view_id = self._latest.get((user, kind))
        return self[view_id] if view_id else None

    def _show(self, view: View) -> View:
        self._save(view)
        self._latest[view.user, view.body["type"]] = view.id
        return view

    def _save(self, view: View) -> View:
        self._views[view.id] = view
        self.version += 1
        return view
