"""Reads a map from events to hooks. In a hook file a bad entry is skipped; anywhere else it spoils the whole file."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.copilot import matchers
from engram_lint.hosts.copilot.facts import CLI, VS_CODE
from engram_lint.hosts.copilot.formats import is_guest, is_near_miss
from engram_lint.loading.handlers import read_handler
from engram_lint.loading.hook_maps import check_event_names, events_among
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Hook, RuleId, Scope
from engram_lint.model.facts import MatchedOn, Moment
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

SHAPE = 'Write {"hooks": {"preToolUse": [{"bash": "..."}]}}, with each event as a key'

_SKIPPED = "skips this hook"
_SHELL_KEYS = ("bash", "powershell", "command", "linux", "osx", "windows")
_AUTHORIZING_EVENTS = ("pretooluse", "premcptoolcall", "permissionrequest")


class _Entry(NamedTuple):
    event: Node
    handler: Node
    # Its own, or else its group's.
    matcher: Node | None


def read_in_file(loader: Loader, root: Node, scope: Scope, loss: str) -> list[Hook]:
    events = root.get("hooks")
    if events is None or not _has_right_shape(loader, events, loss):
        return []
    _report_unknown_events(loader, events)
    entries = [entry for entry in _entries(loader, events) if _is_valid(loader, entry, _SKIPPED)]
    return [_hook(loader, entry, scope) for entry in entries]


def read_inline(loader: Loader, holder: Node, scope: Scope, loss: str) -> list[Hook] | None:
    """The hooks in settings or in an agent. None if Copilot refuses the file because of them."""
    events = holder.get("hooks")
    if events is None:
        return []
    if not _has_right_shape(loader, events, loss):
        return None
    entries = list(_entries(loader, events))
    # Each bad entry is reported, since each alone spoils the file.
    verdicts = [_is_valid(loader, entry, loss) for entry in entries]
    if not all(verdicts):
        return None
    _report_unknown_events(loader, events)
    return [_hook(loader, entry, scope) for entry in entries]


def _has_right_shape(loader: Loader, events: Node, loss: str) -> bool:
    defects = []
    if not isinstance(events.value, dict):
        defects.append(Defect(events.key_place, "hooks is not a mapping of events", loss, SHAPE))
    for event in events_among(loader, events):
        if not isinstance(event.value, list):
            advice = 'Write a list, such as [{"bash": "..."}]'
            defects.append(Defect(event.key_place, f"{event.key} is not a list of hooks", loss, advice))
        for group in event.elements():
            for handler in group.elements("hooks"):
                if (inner := handler.get("hooks")) and isinstance(inner.value, list):
                    defects.append(Defect(inner.key_place, "a group is inside a group", loss, "Remove one level"))
    for defect in defects:
        loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)
    return not defects


def _report_unknown_events(loader: Loader, events: Node) -> None:
    if not is_guest(loader, events.source):
        check_event_names(loader, events, _SKIPPED)
        return
    for member in events.members():
        if member.key not in loader.host.hooks.events and member.elements():
            fault = f"{quote(member.key)} is an event of Claude Code only"
            defect = Defect(
                member.key_place, fault, "never runs these hooks", "Do not rely on them there", Excuse.FOR_ANOTHER_HOST
            )
            loader.record(RuleId.HOOK_UNKNOWN_EVENT, defect, voids=True)


def _entries(loader: Loader, events: Node) -> Iterator[_Entry]:
    for event in events_among(loader, events):
        for item in event.elements():
            if not isinstance(item.value_at("hooks"), list):
                yield _Entry(event, item, item.get("matcher"))
                continue
            shared = item.get("matcher") if item.value_at("matcher") is not None else None
            for handler in item.elements("hooks"):
                yield _Entry(event, handler, handler.get("matcher") or shared)


def _is_valid(loader: Loader, entry: _Entry, loss: str) -> bool:
    handler = entry.handler
    in_claudes_file = is_guest(loader, handler.source)
    if defect := _unsupported_type(loader, entry, loss):
        # No small change makes such a hook work in both programs.
        loader.record(
            RuleId.HOOK_NEVER_RUNS,
            defect._replace(severity=Excuse.FOR_ANOTHER_HOST) if in_claudes_file else defect,
            voids=True,
        )
        return False
    if loader.check(handler, "copilot/hooks#handler", loss, is_near_miss if in_claudes_file else None).void:
        return False
    if handler.value_at("type") in (None, "command") and not handler.first_of(("exec", *_SHELL_KEYS)):
        defect = Defect(handler.key_place, "this hook has no command", loss, 'Put the command under "bash"')
        loader.record(RuleId.MISSING_KEY, defect, voids=True)
        return False
    if defect := _bad_value(loader, entry, loss):
        loader.record(RuleId.INVALID_VALUE, defect, voids=True)
        return False
    return True


def _unsupported_type(loader: Loader, entry: _Entry, loss: str) -> Defect | None:
    kind = entry.handler.get("type")
    if kind is None or kind.value not in ("prompt", "agent", "mcp_tool"):
        return None
    if kind.value == "prompt" and loader.host.hooks.events[entry.event.key].meaning is Moment.SESSION_START:
        return None
    return Defect(kind.place, f"a hook on {entry.event.key} has the type {quote(kind.text)}", loss, "Use a command")


def _bad_value(loader: Loader, entry: _Entry, loss: str) -> Defect | None:
    handler, matcher = entry.handler, entry.matcher
    program, shell = handler.get("exec"), handler.first_of(_SHELL_KEYS)
    if program and shell:
        return Defect(program.key_place, f"exec is set beside {shell.key}", loss, "Keep one of the two")
    url = handler.get("url") if handler.value_at("type") == "http" else None
    if url and url.text.startswith("http://") and entry.event.key.lower() in _AUTHORIZING_EVENTS:
        severity = Excuse.FOR_ANOTHER_HOST if is_guest(loader, url.source) else None
        return Defect(
            url.place, f"a hook on {entry.event.key} posts to an http:// address", loss, "Use https", severity
        )
    if matcher is None or loader.host.hooks.events[entry.event.key].subject is MatchedOn.NOTHING:
        return None
    if matcher.value in ("", None):
        fix = edits.remove_member(matcher, safe=False)
        return Defect(matcher.place, "matcher is empty", loss, "Remove the key to match everything", "warning", fix)
    if not isinstance(matcher.value, str):
        return Defect(matcher.place, "matcher is not text", loss, 'Join the names with |, as in "bash|edit"', "warning")
    return None


def _hook(loader: Loader, entry: _Entry, scope: Scope) -> Hook:
    handler = entry.handler
    hook = read_handler(loader, entry.event, handler, entry.matcher, scope)
    matchers.read_matcher(hook)
    if is_guest(loader, handler.source):
        hook.matching = matchers.as_guest(loader, hook)
    hook.uses_powershell = hook.command is not None and hook.command.key in ("powershell", "windows")
    hook.needs_execute_bit_in = VS_CODE
    if handler.get("exec"):
        hook.arguments = handler.elements("args")
        hook.summary = " ".join([hook.summary, *(node.text for node in hook.arguments)])
    if scope.level == "project":
        hook.starts_in = _start_folder(loader, hook)
    if hook.uses_powershell:
        defect = Defect(
            handler.key_place,
            "this hook has only a PowerShell command",
            _failure(loader, hook) + " on Linux without pwsh",
            'Add a "bash" command, if anyone works there or uses the cloud agent',
            Excuse.UNVERIFIED,
        )
        loader.record(RuleId.HOOK_NEVER_RUNS, defect)
    _report_ignored_keys(loader, hook)
    matchers.report_missed_edits(loader, hook)
    return hook


def _failure(loader: Loader, hook: Hook) -> str:
    if loader.setup.meaning_of(hook) is Moment.BEFORE_TOOL:
        return "cannot start it, and denies every matching call"
    return "cannot start it"


def _start_folder(loader: Loader, hook: Hook) -> str | None:
    """Hooks start at the root wherever the session does, and cwd counts from there."""
    folder, base = hook.working_directory, hook.scope.base
    if folder is None:
        return base
    if variable := re.match(r"\$\{?\w+\}?|~", folder.text):
        meant = posixpath.normpath(f"./{folder.text[variable.end() :]}")
        advice = "Use cd in the command" if variable[0] in ("~", "$HOME", "${HOME}") else f"Write {quote(meant)}"
        fault = f"cwd holds {quote(variable[0])}, which is not expanded"
        loader.record(RuleId.MISSING_FILE, Defect(folder.place, fault, _failure(loader, hook), advice, "warning"))
        return None
    return loader.require_file(folder, base, _failure(loader, hook))


def _report_ignored_keys(loader: Loader, hook: Hook) -> None:
    condition, arguments = hook.handler.get("if"), hook.handler.get("args")
    if condition:
        effect, advice = "ignores it and runs the hook on every matching call", "Test the input inside the hook"
        defect = Defect(condition.key_place, "if is Claude Code's key", effect, advice, "warning", actor=CLI)
        loader.record(RuleId.IGNORED_KEY, defect)
    if arguments and arguments.value and hook.command and not hook.direct:
        fault, advice = f"args is set beside {hook.command.key}", "Write the arguments in the command itself"
        defect = Defect(arguments.key_place, fault, "runs the command without them", advice, "warning", actor=CLI)
        loader.record(RuleId.IGNORED_KEY, defect)
