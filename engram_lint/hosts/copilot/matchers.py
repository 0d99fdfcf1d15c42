"""A matcher must fit the tool's whole name. The event's spelling decides which names there are."""

import dataclasses
import re
from collections.abc import Iterable

from engram_lint.hosts.copilot.facts import HOST
from engram_lint.loading.loader import Loader
from engram_lint.loading.matchers import judge_matcher
from engram_lint.model import Defect, Hook, Matching, RuleId
from engram_lint.model.facts import MatchedOn
from engram_lint.model.host import Host
from engram_lint.syntax.regex_dialects import alternatives, matches_any
from engram_lint.text.wording import did_you_mean, quote

_CLAUDE_NAMES = {
    "shell": "Bash",
    "read": "Read",
    "edit": "Edit",
    "write": "Write",
    "grep": "Grep",
    "glob": "Glob",
    "fetch": "WebFetch",
    "search": "WebSearch",
    "agent": "Agent",
}
_RENAMED = {*HOST.tools.by_role.values(), "apply_patch", "rg", "powershell"} - {"skill"}


def _with_claude_names(own_names: Iterable[str]) -> Host:
    tools = HOST.tools._replace(
        hook_names=(*own_names, *_CLAUDE_NAMES.values(), "Task"),
        hook_by_role={**HOST.tools.hook_by_role, **_CLAUDE_NAMES},
    )
    return dataclasses.replace(HOST, tools=tools)


# Under an event with a capital, plain names may be either program's. A pattern is tried on Claude Code's alone.
_FOR_NAMES = _with_claude_names(HOST.tools.hook_names)
_FOR_PATTERNS = _with_claude_names(name for name in HOST.tools.hook_names if name not in _RENAMED)
_EDITOR_NAMES = {
    **dict.fromkeys(("run_in_terminal", "runInTerminal", "runTerminalCommand", "runCommands"), "shell"),
    **dict.fromkeys(("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"), "edit"),
    **dict.fromkeys(("create_file", "createFile"), "write"),
    "editFiles": "edit",
}
_MCP_NAME = r"mcp__(.+?)(?:__(.+))?"


def judge(hook: Hook) -> Matching:
    event = HOST.hooks.events[hook.event]
    text = hook.matcher.text if hook.matcher else ""
    has_capital = hook.event[0].isupper()
    if not text or (has_capital and text in ("*", "**")):
        return Matching()
    if event.subject is MatchedOn.NOTHING:
        return judge_matcher(HOST, event, text)
    host = HOST
    if has_capital:
        host = _FOR_NAMES if re.fullmatch(r"[\w|]+", text) else _FOR_PATTERNS
    matching = judge_matcher(host, event, f"^(?:{text})$")
    if matching.state != "fires" or event.subject is not MatchedOn.TOOL:
        return matching
    if all(branch in _EDITOR_NAMES for branch in alternatives(text)):
        roles = [_EDITOR_NAMES[branch] for branch in alternatives(text)]
        meant = "|".join(dict.fromkeys(host.tools.hook_by_role[role] for role in roles))
        return Matching("dead", "only VS Code has such a tool, and it ignores matchers", did_you_mean(meant), meant)
    mcp_names = [re.fullmatch(_MCP_NAME, branch) for branch in alternatives(text)]
    if not all(mcp_names):
        return matching
    meant = "|".join(f"{name[1]}-{name[2] or '.*'}" for name in mcp_names if name)
    return Matching("dead", "Copilot calls an MCP tool server-tool", did_you_mean(meant), meant)


def report_missed_edits(loader: Loader, hook: Hook) -> None:
    matcher = hook.matcher
    is_about_tools = HOST.hooks.events[hook.event].subject is MatchedOn.TOOL
    if matcher is None or not is_about_tools or hook.event[0].isupper() or not hook.fires:
        return
    whole = f"^(?:{matcher.text})$"
    if matches_any(whole, ["edit"]) and matches_any(whole, ["apply_patch"]) is False:
        fault = f"{quote(matcher.text)} leaves out apply_patch, with which GPT models edit files"
        defect = Defect(matcher.place, fault, "does not run the hook for those edits", "Add |apply_patch", "note")
        loader.record(RuleId.HOOK_MATCHER_NEVER_MATCHES, defect)


def as_guest(loader: Loader, hook: Hook) -> Matching:
    """In Claude Code's file a matcher works for its owner, so the advice must leave it in place."""
    matcher, matching = hook.matcher, hook.matching
    if matcher and matching.state == "ignored":
        fault, advice = f"{hook.event} has a matcher", "Test the input inside the hook too"
        defect = Defect(matcher.place, fault, "ignores it and runs these hooks every time", advice, "note")
        loader.record(RuleId.HOOK_MATCHER_IGNORED, defect)
        return Matching()
    if matcher and matching.suggestion:
        both = f"{matcher.text}|{matching.suggestion}"
        return matching._replace(advice=f"For both programs, write {quote(both, 100)}", suggestion=None)
    return matching
