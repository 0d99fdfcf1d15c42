"""Devin's hooks: in hooks.v1.json, in its settings and in plugins."""

from engram_lint.hosts.devin.formats import read_root
from engram_lint.loading import hook_maps
from engram_lint.loading.handlers import grouped_hooks
from engram_lint.loading.loader import Loader
from engram_lint.model import Scope
from engram_lint.syntax.document import Node

_NO_HOOKS = "drops every hook in this file"
# Accepted, and never run.
_INERT_EVENTS = ("Notification", "SubagentStop", "PostToolUseFailure", "SubagentStart")


def load(loader: Loader, home: str, scope: Scope) -> None:
    if scope.level == "user":
        advice = "Move the events under hooks in config.json"
        loader.stray_files(home, ("hooks.v1.json",), b"command", "user-level hooks", advice)
    elif root := read_root(loader, f"{home}/hooks.v1.json", _NO_HOOKS):
        _load_events(loader, root, scope)
    loader.stray_files(home, ("hooks/hooks.json",), b"command", "hooks", "Move them to .devin/hooks.v1.json")


def load_from_settings(loader: Loader, root: Node, scope: Scope) -> None:
    for event in hook_maps.events_among(loader, root)[:1]:
        hook_maps.report_unwrapped(loader, event, "never runs these hooks")
    if (events := root.get("hooks")) and events.members():
        _load_events(loader, events, scope)


def load_from_plugin(loader: Loader, folder: str, scope: Scope) -> None:
    for name in ("hooks.json", "hooks/hooks.json"):
        if root := read_root(loader, f"{folder}/{name}", _NO_HOOKS):
            _load_events(loader, root.get("hooks") or root, scope)


def _load_events(loader: Loader, events: Node, scope: Scope) -> None:
    checked = hook_maps.check_event_names(loader, events, _NO_HOOKS, _INERT_EVENTS)
    checked |= loader.check(events, "devin/hooks", _NO_HOOKS)
    loader.setup.hooks += grouped_hooks(loader, events, scope, checked)
