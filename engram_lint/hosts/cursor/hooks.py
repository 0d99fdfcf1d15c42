"""Cursor's hooks.json, in a project, in the user's folder or in a plugin."""

from engram_lint.hosts.cursor.formats import read_root
from engram_lint.hosts.cursor.matchers import matching_of
from engram_lint.loading import hook_maps
from engram_lint.loading.handlers import flat_hooks
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope
from engram_lint.syntax.document import Node

NO_HOOKS = "drops every hook in this file"


def load(loader: Loader, home: str, scope: Scope) -> None:
    path = f"{home}/hooks.json"
    root = read_root(loader, path, NO_HOOKS)
    if root and root.members("hooks") and scope.level == "project" and _is_refused_link(loader, home, path):
        return
    if root:
        load_hooks(loader, root, scope)
        _report_missing_version(loader, root)
    if scope.level == "project":
        look_alikes = ("hooks/hooks.json", "hook.json", "settings.json")
        loader.stray_files(home, look_alikes, b'"hooks"', "hooks", "Move them to .cursor/hooks.json")


def _is_refused_link(loader: Loader, home: str, path: str) -> bool:
    repository = loader.repository
    for link, advice in ((home, "Make it a real folder"), (path, "Put a copy of the file in its place")):
        if repository.is_link(link):
            fault = f"{repository.relative(link)} is a symbolic link"
            loader.stray(path, fault, advice, effect="loads no hooks through a link")
            return True
    return False


def load_hooks(loader: Loader, root: Node, scope: Scope) -> None:
    """`root` holds the key `hooks`."""
    for event in hook_maps.events_among(loader, root)[:1]:
        hook_maps.report_unwrapped(loader, event, "never runs these hooks")
    checked = loader.check(root, "cursor/hooks", NO_HOOKS)
    events = root.get("hooks")
    if events is None:
        return
    checked |= hook_maps.check_event_names(loader, events, NO_HOOKS)
    for hook in flat_hooks(loader, events, scope, checked):
        hook.matching = matching_of(hook)
        if scope.level == "project":
            hook.starts_in = scope.base
        loader.setup.hooks.append(hook)


def _report_missing_version(loader: Loader, root: Node) -> None:
    events = root.get("hooks")
    if events is None or not events.members() or root.get("version"):
        return
    effect = "refuses such a file according to some reports, and runs it according to others"
    defect = Defect(events.key_place, "there is no version", effect, 'Add "version": 1 beside hooks', Excuse.UNVERIFIED)
    loader.record(RuleId.MISSING_KEY, defect)
