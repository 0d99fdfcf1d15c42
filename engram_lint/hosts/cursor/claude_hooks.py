"""The hooks that Cursor takes from Claude Code's settings, and what it loses of them."""

import re
import shlex

from engram_lint.hosts.cursor.formats import LENIENT_JSON
from engram_lint.loading.handlers import matcher_text, read_handler
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Hook, Matching, RuleId, Scope, Standing
from engram_lint.syntax import edits
from engram_lint.syntax.document import Fix, Node
from engram_lint.syntax.json_file import read_json
from engram_lint.text.wording import quote

# Cursor's event for each of Claude Code's that it imports.
_EVENTS = {
    "PreToolUse": "preToolUse",
    "PostToolUse": "postToolUse",
    "UserPromptSubmit": "beforeSubmitPrompt",
    "Stop": "stop",
    "SubagentStop": "subagentStop",
    "SessionStart": "sessionStart",
    "SessionEnd": "sessionEnd",
    "PreCompact": "preCompact",
}
_TOOLS = {"Bash": "Shell", "Edit": "Write"}
_ONLY_FOR_CLAUDE = "If Cursor needs them too, add hooks of its own to .cursor/hooks.json"


def load(loader: Loader) -> None:
    for scope, home in loader.survey.homes(".claude", "claude"):
        for name in ("settings.json", "settings.local.json"):
            path = f"{home}/{name}"
            if not loader.repository.is_file(path):
                continue
            # A file that does not parse gives no events, and is Claude Code's to report.
            root = read_json(loader.open(path, Standing.GUEST), LENIENT_JSON).root
            for event in root.members("hooks"):
                _load_event(loader, event, scope)


def _load_event(loader: Loader, event: Node, scope: Scope) -> None:
    if event.key not in _EVENTS:
        if event.elements():
            fault = f"{quote(event.key)} is not among the events that Cursor imports"
            _record_loss(
                loader,
                Defect(event.key_place, fault, "never runs these hooks", _ONLY_FOR_CLAUDE, Excuse.FOR_ANOTHER_HOST),
            )
        return
    for group in event.elements():
        matcher = group.get("matcher")
        if matcher and matcher.text == "Glob":
            fault = "Glob has no counterpart among Cursor's tools"
            _record_loss(
                loader,
                Defect(matcher.place, fault, "never runs these hooks", _ONLY_FOR_CLAUDE, Excuse.FOR_ANOTHER_HOST),
            )
            continue
        for handler in group.elements("hooks"):
            if handler.text_at("type") in ("command", "prompt"):
                _load_handler(loader, event, handler, matcher, scope)


def _record_loss(loader: Loader, defect: Defect) -> None:
    loader.record(RuleId.HOOK_NEVER_RUNS, defect, voids=True)


def _load_handler(loader: Loader, event: Node, handler: Node, matcher: Node | None, scope: Scope) -> None:
    command, arguments = handler.get("command"), handler.get("args")
    if command and arguments and arguments.elements():
        _report_dropped_arguments(loader, command, arguments, scope)
        return
    under_cursors_name = Node(event.document, (_EVENTS[event.key],), event.value)
    hook = read_handler(loader, under_cursors_name, handler, _translated(matcher), scope)
    hook.event_node = event
    # The matcher is in Claude Code's words, so it is Claude Code's to check.
    hook.matching = Matching()
    if scope.level == "project":
        hook.starts_in = scope.base
    if not any(_is_same_command(hook, other) for other in loader.setup.hooks):
        loader.setup.hooks.append(hook)


def _translated(matcher: Node | None) -> Node | None:
    """The matcher with Cursor's names for the tools, at the place where it is written."""
    if matcher is None:
        return None
    names = (_TOOLS.get(name, name) for name in matcher_text(matcher).split("|"))
    return Node(matcher.document, matcher.path, "|".join(dict.fromkeys(names)))


def _is_same_command(imported: Hook, other: Hook) -> bool:
    """Cursor runs a command once if both hosts' files hold it, letter for letter."""
    is_from_another_file = other.handler.source is not imported.handler.source
    is_same_hook = (other.event, other.summary, other.scope) == (imported.event, imported.summary, imported.scope)
    return is_from_another_file and is_same_hook


def _report_dropped_arguments(loader: Loader, command: Node, arguments: Node, scope: Scope) -> None:
    line = " ".join(_shell_word(node.text) for node in (command, *arguments.elements()))
    joined, removed = edits.set_value(command, line, safe=False), edits.remove_member(arguments, safe=False)
    fix = None
    if joined and removed:
        fix = Fix("Move the arguments into command", joined.edits + removed.edits, safe=False)
    effect = f"runs these hooks too, but drops args and starts {quote(command.text, 40)} alone"
    advice = "Write the whole command line in command, which works in both hosts"
    defect = Defect(arguments.key_place, "the hook needs its args", effect, advice, fix=fix)
    if loader.repository.is_file(f"{scope.base}/.cursor/hooks.json"):
        # Cursor has been given hooks of its own, so nobody relies on it running these.
        defect = defect._replace(severity=Excuse.UNVERIFIED, fix=None)
    loader.record(RuleId.HOOK_SCRIPT_NOT_RUNNABLE, defect, voids=True)


def _shell_word(text: str) -> str:
    """Quoted so that a shell passes it on as one word, and still fills in ${NAME}."""
    if "${" not in text:
        return shlex.quote(text)
    return '"' + re.sub(r'["`\\]|\$(?!\{)', r"\\\g<0>", text) + '"'
