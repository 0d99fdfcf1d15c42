"""Claude Code's hooks, in settings, in a plugin or in frontmatter."""

import re

from engram_lint.hosts.claude.permissions import RULE
from engram_lint.loading import hook_maps
from engram_lint.loading.handlers import NEVER_RUNS, grouped_hooks
from engram_lint.loading.loader import VOID, Checked, Loader
from engram_lint.model import Defect, Hook, RuleId, Scope
from engram_lint.model.facts import MatchedOn
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

# A malformed entry of these events might have been a guard, so Claude Code refuses all that holds it.
_GUARDS = ("PreToolUse", "PermissionRequest", "PreSkillShellCommand")


def check(loader: Loader, holder: Node, loss: str, *, top_level_events: bool = False) -> Checked:
    """Validate the `hooks` key of `holder`. `loss` is what a malformed guard costs there."""
    checked = Checked()
    if top_level_events and (unwrapped := hook_maps.events_among(loader, holder)):
        guard = next((event for event in unwrapped if event.key in _GUARDS), None)
        hook_maps.report_unwrapped(loader, guard or unwrapped[0], loss if guard else "never runs these hooks")
        checked = VOID if guard else checked
    events = holder.get("hooks")
    if events is None or not events.value:
        return checked
    if not isinstance(events.value, dict):
        voids = any(group.members() for group in events.elements())
        advice = 'Write the hooks by event, as {"PreToolUse": [{"hooks": [{"type": "command", "command": ...}]}]}'
        defect = Defect(
            events.key_place, "hooks is not a mapping of events", loss if voids else "runs no hooks", advice
        )
        loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)
        return VOID if voids else checked
    if (inner := events.get("hooks")) and any(inner.get(event) for event in _GUARDS):
        defect = Defect(
            inner.key_place, "hooks is inside hooks", loss, "Remove one level", fix=edits.remove_wrapper(inner)
        )
        loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)
        return VOID
    for member in events.members():
        if member.key not in loader.host.hooks.events and member.elements("hooks"):
            fault = f"{quote(member.key)} is not an event, but holds a group of hooks"
            advice = "Put the group in a list, under an event"
            loader.record(RuleId.HOOK_WRONG_NESTING, Defect(member.key_place, fault, loss, advice), voids=True)
            return VOID
    hook_maps.check_event_names(loader, events, loss)
    return checked | loader.check(holder, "claude/hooks", loss)


def load(loader: Loader, holder: Node, scope: Scope, checked: Checked, owner: str = "") -> None:
    events = holder.get("hooks")
    if events is None:
        return
    for hook in grouped_hooks(loader, events, scope, checked):
        hook.owner, hook.skill_variable = owner, "CLAUDE_PLUGIN_ROOT"
        hook.skipped = hook.skipped or _bad_condition(loader, hook)
        loader.setup.hooks.append(hook)
        _report_idle_keys(loader, hook)


def _bad_condition(loader: Loader, hook: Hook) -> Defect | None:
    condition = hook.handler.get("if")
    if condition is None or not condition.text:
        return None
    event = loader.host.hooks.events[hook.event]
    if event.subject is not MatchedOn.TOOL and not event.carries_call:
        return Defect(
            condition.key_place, f"if is set on {hook.event}, which has no tool call", NEVER_RUNS, "Remove it"
        )
    if not RULE.fullmatch(condition.text) or re.search(r"\)\s*(?:\|\|?|&&|,|or)\s*[A-Z]\w+\(", condition.text):
        fault = f"if takes one permission rule, not {quote(condition.text)}"
        return Defect(condition.place, fault, NEVER_RUNS, "Write one hook for each rule")
    return None


def _report_idle_keys(loader: Loader, hook: Hook) -> None:
    once = hook.handler.get("once")
    is_in_skill = hook.owner.startswith("/")
    if once and once.value and not is_in_skill:
        advice = "Remove it, or let the hook itself remember that it has run"
        defect = Defect(once.key_place, "once works only in a skill", "runs the hook every time", advice, "warning")
        loader.record(RuleId.IGNORED_KEY, defect)
    if hook.kind == "http":
        _report_unlisted_variables(loader, hook.handler)


def _report_unlisted_variables(loader: Loader, handler: Node) -> None:
    allowed = [node.text for node in handler.elements("allowedEnvVars")]
    for header in handler.members("headers"):
        for variable in re.finditer(r"\$\{?([A-Z_][A-Z\d_]+)\}?", header.text):
            if variable[1] not in allowed:
                fault = f"{variable[1]} is not in allowedEnvVars"
                defect = Defect(header.part(variable[0]), fault, "does not send its value", "Add it there")
                loader.record(RuleId.HOOK_VARIABLE_UNSET, defect)
