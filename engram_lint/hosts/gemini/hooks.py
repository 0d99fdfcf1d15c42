"""Gemini CLI's hooks, in settings.json and in an extension."""

from engram_lint.hosts.gemini import hook_variables
from engram_lint.hosts.gemini.facts import COMPLAINS
from engram_lint.hosts.gemini.matchers import read_matcher
from engram_lint.hosts.gemini.values import flag, names_in
from engram_lint.loading import hook_maps
from engram_lint.loading.handlers import read_handler
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Grade, Hook, Related, RuleId, Scope, Standing
from engram_lint.model.facts import MatchedOn
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect, read_json

_LOSS = "runs none of the extension's hooks"
_SWITCHES = ("enabled", "disabled", "notifications")


def load_from_settings(loader: Loader, settings: Node, scope: Scope) -> None:
    for event in hook_maps.events_among(loader, settings):
        hook_maps.report_unwrapped(loader, event, "never runs these hooks")
    if events := settings.get("hooks"):
        found = _load_events(loader, events, scope)
        _turn_off(found, settings)
        _report_misplaced_switches(loader, events, settings)


def load_from_extension(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    if not loader.repository.has_file_entry(path):
        return
    document = read_json(loader.open(path, standing), JsonDialect(bom=False))
    if not loader.parses(document, _LOSS):
        return
    root, events = document.root, document.root.get("hooks")
    if events is None and (unwrapped := hook_maps.events_among(loader, root)):
        hook_maps.report_unwrapped(loader, unwrapped[0], _LOSS)
        return
    loader.last_duplicate_wins(document, lambda node: isinstance(node.value, dict | list))
    loader.check(root, "gemini/hooks", _LOSS, lambda violation: len(violation.node.path) > 1)
    if events:
        _load_events(loader, events, scope, is_guest=standing is Standing.GUEST)


def _load_events(loader: Loader, events: Node, scope: Scope, *, is_guest: bool = False) -> list[Hook]:
    if isinstance(events.value, dict):
        without_switches = {key: value for key, value in events.value.items() if key not in _SWITCHES}
        hook_maps.check_event_names(loader, Node(events.document, events.path, without_switches), _LOSS)
    found: list[Hook] = []
    for event in hook_maps.events_among(loader, events):
        of_event = []
        for group in _groups(loader, event, scope):
            of_event += _load_group(loader, event, group, scope, Excuse.FOR_ANOTHER_HOST if is_guest else None)
        _stop_on_bad_matcher(loader, of_event)
        found += of_event
    for hook in found:
        if hook.fires:
            hook_variables.check(loader, hook, is_shared=is_guest)
    loader.setup.hooks += found
    return found


def _groups(loader: Loader, event: Node, scope: Scope) -> list[Node]:
    if isinstance(event.value, list):
        return event.elements()
    if not isinstance(event.value, dict) or scope.level == "plugin":
        loader.check(event, "gemini/hooks#groups", _LOSS)
        return []
    # Merging the settings files puts it in a list.
    fault, effect = f"{event.key} is a mapping, and should be a list", "complains at each start"
    fix = edits.wrap_in_list(event, safe=True)
    loader.record(
        RuleId.INVALID_VALUE, Defect(event.key_place, fault, effect, "Put it in brackets", Excuse.LITTLE_LOST, fix)
    )
    return [event]


def _load_group(loader: Loader, event: Node, group: Node, scope: Scope, severity: Grade | None) -> list[Hook]:
    checked = loader.check(group, "gemini/hooks#group", _LOSS, severity=severity)
    matcher = group.get("matcher")
    found = []
    for handler in group.elements("hooks"):
        if not checked.keeps(handler):
            continue
        hook = read_handler(loader, event, handler, matcher, scope)
        # The only other type that loads, plugin, runs its command too.
        hook.kind, hook.command, hook.uses_powershell = "command", handler.get("command"), False
        read_matcher(hook)
        if hook.command and scope.level == "plugin":
            hook.command = hook_variables.as_extension_runs_it(hook.command)
        elif scope.level == "project":
            # The settings count only in a session that starts in their folder, and hooks run there.
            hook.starts_in = scope.base
        found.append(hook)
    return found


def _stop_on_bad_matcher(loader: Loader, hooks: list[Hook]) -> None:
    """A matcher that is not text makes the whole event fail."""
    for hook in hooks:
        matcher = hook.matcher
        if matcher is None or isinstance(matcher.value, str) or matcher.value in (None, False, 0):
            continue
        subject = loader.host.hooks.events[hook.event].subject
        if subject is MatchedOn.NOTHING:
            continue
        names = [node.text for node in matcher.strings()]
        advice, fix = "Write one string", None
        if names and subject is MatchedOn.TOOL:
            advice, fix = "Join the names with | in one string", edits.set_value(matcher, "|".join(names), safe=False)
        defect = Defect(matcher.place, "the matcher is not text", f"runs no {hook.event} hook at all", advice, fix=fix)
        for affected in hooks:
            affected.skipped = defect
        return


def _turn_off(hooks: list[Hook], settings: Node) -> None:
    switch, by_name = settings.get("hooksConfig", "enabled"), settings.get("hooksConfig", "disabled")
    if switch and hooks and not flag(switch, default=True):
        related = (Related(hooks[0].handler.key_place, "one of the hooks"),)
        fault = "hooksConfig.enabled is false, but hooks are defined"
        defect = Defect(switch.place, fault, "runs none of them", "Remove the line", "warning", related=related)
        for hook in hooks:
            hook.skipped = defect
    elif by_name:
        disabled = names_in(by_name)
        for hook in hooks:
            if (hook.handler.text_at("name") or hook.handler.text_at("command")) in disabled:
                fault, advice = "hooksConfig.disabled lists this hook", "Remove it from the list, if it should run"
                hook.skipped = Defect(hook.handler.key_place, fault, "never runs it", advice, Excuse.MAY_BE_MEANT)


def _report_misplaced_switches(loader: Loader, events: Node, settings: Node) -> None:
    for node in events.members():
        if node.key not in _SWITCHES:
            continue
        is_harmless = node.value in (True, [], settings.value_at("hooksConfig", node.key))
        fault = f"{node.key} has no effect under hooks"
        defect = Defect(
            node.key_place,
            fault,
            "ignores it",
            "Move it under hooksConfig",
            Excuse.THERE_ANYWAY if is_harmless else None,
        )
        if is_harmless and not isinstance(node.value, list):
            defect = defect._replace(effect=COMPLAINS, advice="Remove it", severity="warning")
        loader.record(RuleId.IGNORED_KEY, defect)
