import secrets
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from . import forms, reading
from .blockkit import accept_view
from .errors import ApiError
from .json_values import Json
from .workspace import APP, BOT, TEAM

MAX_STACKED = 3


def _new_id() -> str:
    return f"V{secrets.token_hex(6).upper()}"


@dataclass(frozen=True)
class View:
    user: str
    body: Json
    parent_ids: tuple[str, ...] = ()
    id: str = field(default_factory=_new_id)
    hash: str = field(default_factory=secrets.token_hex)
    errors: dict[str, str] = field(default_factory=dict)
    closed: bool = False

    @property
    def blocks(self) -> list[Json]:
        return list(self.body["blocks"])

    @cached_property
    def shown(self) -> list[Json]:
        return list(reading.drawn(self.blocks))

    @cached_property
    def words(self) -> str:
        return reading.words(self.shown)

    @property
    def pings(self) -> list[str]:
        return reading.pings(self.shown)

    @property
    def links(self) -> list[str]:
        return reading.links(self.shown)

    def to_wire(self, entries: forms.Entries | None = None) -> Json:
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
    def __init__(self) -> None:
        self.version = 0
        self._views: dict[str, View] = {}
        self._latest: dict[tuple[str, str], str] = {}

    def __getitem__(self, view_id: str) -> View:
        return self._views[view_id]

    def home(self, user: str) -> View | None:
        return self._views.get(self._latest.get((user, "home"), ""))

    def modal(self, user: str) -> View | None:
        """Returns the top open view of the modal stack that this person opened last."""
        top = self._views.get(self._latest.get((user, "modal"), ""))
        stack = [self[view_id] for view_id in (*top.parent_ids, top.id)] if top else []
        return next((view for view in reversed(stack) if not view.closed), None)

    def open(self, user: str, body: Any) -> View:
        # An earlier modal is hidden but not closed, as if it were open on another device.
        return self._show(View(user, accept_view(body, "modal")))

    def push(self, onto: View, body: Any) -> View:
        parent_ids = (*onto.parent_ids, onto.id)
        if len(parent_ids) >= MAX_STACKED:
            raise ApiError("push_limit_reached")
        return self._show(View(onto.user, accept_view(body, "modal"), parent_ids))

    def publish(self, user: str, body: Any, seen_hash: str | None) -> View:
        if home := self.home(user):
            return self.update(home.id, body, seen_hash)
        return self._show(View(user, accept_view(body, "home")))

    def update(self, view_id: str, body: Any, seen_hash: str | None = None) -> View:
        view = self._views.get(view_id)
        if not view or view.closed:
            raise ApiError("not_found")
        if seen_hash and seen_hash != view.hash:
            raise ApiError("hash_conflict")
        return self._save(
            View(view.user, accept_view(body, view.body["type"]), view.parent_ids, view.id)
        )

    def set_errors(self, view: View, errors: dict[str, str]) -> None:
        self._save(replace(self[view.id], errors=errors))

    def close(self, view: View, *, whole_stack: bool = False) -> None:
        for view_id in (view.id, *view.parent_ids) if whole_stack else (view.id,):
            self._save(replace(self[view_id], errors={}, closed=True))

    def _show(self, view: View) -> View:
        self._save(view)
        self._latest[view.user, view.body["type"]] = view.id
        return view

    def _save(self, view: View) -> View:
        self._views[view.id] = view
        self.version += 1
        return view
