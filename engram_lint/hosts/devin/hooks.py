"""Devin's hooks: in hooks.v1.json, in its settings, in plugins and in Claude Code's settings."""

from engram_lint.hosts.devin.formats import JSON, read_root
from engram_lint.loading import hook_maps
from engram_lint.loading.handlers import grouped_hooks
from engram_lint.loading.loader import Checked, Loader
from engram_lint.model import Defect, Excuse, Hook, Matching, RuleId, Scope, Standing
from engram_lint.model.facts import Moment
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import read_json
from engram_lint.text.wording import quote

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


def load_imported(loader: Loader) -> None:
    has_own_guards = any(loader.setup.meaning_of(hook) is Moment.BEFORE_TOOL for hook in loader.setup.hooks)
    for scope, home in loader.survey.homes(".claude", "claude"):
        for name in ("settings.json", "settings.local.json"):
            path = f"{home}/{name}"
            if not loader.repository.is_file(path):
                continue
            # What is wrong with the file is Claude Code's to report.
            events = read_json(loader.open(path, Standing.GUEST), JSON).root.get("hooks")
            hooks = list(grouped_hooks(loader, events, scope, Checked())) if events else []
            hooks = [hook for hook in hooks if hook.kind in ("command", "prompt")]
            if not has_own_guards:
                _note_untranslated_guard(loader, hooks)
            for hook in hooks:
                hook.matching = Matching() if hook.matching.state in ("fires", "ignored") else Matching("foreign")
            loader.setup.hooks += hooks


def _note_untranslated_guard(loader: Loader, hooks: list[Hook]) -> None:
    for hook in hooks:
        is_guard = loader.setup.meaning_of(hook) is Moment.BEFORE_TOOL
        if is_guard and hook.matcher and hook.matching.state == "dead" and hook.matching.suggestion:
            both = f"{hook.matcher.text}|{hook.matching.suggestion}"
            fault = f"{quote(hook.matcher.text)} names only Claude Code's tools"
            effect = "reads these hooks too, and never runs them"
            advice = f"If they are to guard both, write {quote(both, 90)}"
            defect = Defect(hook.matcher.place, fault, effect, advice, Excuse.FOR_ANOTHER_HOST)
            loader.record(RuleId.HOOK_NEVER_RUNS, defect)
            return


def _load_events(loader: Loader, events: Node, scope: Scope) -> None:
    checked = hook_maps.check_event_names(loader, events, _NO_HOOKS, _INERT_EVENTS)
    checked |= loader.check(events, "devin/hooks", _NO_HOOKS)
    loader.setup.hooks += grouped_hooks(loader, events, scope, checked)
