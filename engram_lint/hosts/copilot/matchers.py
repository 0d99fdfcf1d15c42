"""A matcher must fit the tool's whole name. The event's spelling decides which names there are."""

import dataclasses
import re
from functools import lru_cache

from engram_lint.hosts.copilot.facts import HOST
from engram_lint.loading.loader import Loader
from engram_lint.loading.matchers import judge_matcher, names_of, tool_test
from engram_lint.model import Defect, Excuse, Hook, Matching, RuleId
from engram_lint.model.facts import MatchedOn
from engram_lint.model.hooks import ToolTest
from engram_lint.syntax.regex_dialects import alternatives
from engram_lint.text.wording import did_you_mean, quote

# Copilot's name for a tool, then Claude Code's.
_SYNONYMS = (
    ("bash", "Bash"),
    ("powershell", "Bash"),
    ("view", "Read"),
    ("edit", "Edit"),
    ("apply_patch", "Edit"),
    ("create", "Write"),
    ("grep", "Grep"),
    ("rg", "Grep"),
    ("glob", "Glob"),
    ("web_fetch", "WebFetch"),
    ("web_search", "WebSearch"),
    ("task", "Task", "Agent"),
)
# Advice for an event with a capital is in Claude Code's words.
_WITH_CLAUDE_NAMES = dataclasses.replace(
    HOST,
    tools=HOST.tools._replace(
        hook_names=(*HOST.tools.hook_names, *dict.fromkeys(name for names in _SYNONYMS for name in names[1:])),
        hook_by_role={role: names_of(tool, _SYNONYMS)[-1] for role, tool in HOST.tools.hook_by_role.items()},
    ),
)
_EDITOR_NAMES = {
    **dict.fromkeys(("run_in_terminal", "runInTerminal", "runTerminalCommand", "runCommands"), "shell"),
    **dict.fromkeys(("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"), "edit"),
    **dict.fromkeys(("create_file", "createFile"), "write"),
    "editFiles": "edit",
}
_MCP_NAME = r"mcp__(.+?)(?:__(.+))?"


def claude_name_of(tool: str) -> str:
    return next((names[-1] for names in _SYNONYMS if names[0] == tool), tool)


def read_matcher(hook: Hook) -> None:
    text = hook.matcher.text if hook.matcher else ""
    if hook.event[0].isupper() and text in ("*", "**"):
        text = ""
    # Claude Code's matcher for a fresh session. All that ignoring it adds is a run when a session is resumed.
    if hook.event.lower() == "sessionstart" and "startup" in text.split("|"):
        text = ""
    hook.matches_tool = _tool_test(hook.event, text)
    hook.matching = _judge(hook, text) if text else Matching()


@lru_cache(maxsize=1024)
def _tool_test(event_name: str, text: str) -> ToolTest:
    fits = tool_test(HOST, HOST.hooks.events[event_name], text and f"^(?:{text})$")
    if event_name[0].islower():
        return fits
    # Under an event with a capital, plain names may be either program's. A pattern is tried on Claude Code's alone.
    first = 0 if re.fullmatch(r"[\w|]+", text) else 1
    return lambda tool: any(map(fits, names_of(tool, _SYNONYMS)[first:] or [tool]))


def _judge(hook: Hook, text: str) -> Matching:
    event = HOST.hooks.events[hook.event]
    if event.subject is MatchedOn.NOTHING:
        return judge_matcher(HOST, event, text, hook.matches_tool)
    host = _WITH_CLAUDE_NAMES if hook.event[0].isupper() else HOST
    matching = judge_matcher(host, event, f"^(?:{text})$", hook.matches_tool, is_anchored=True)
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
    if matcher and hook.event[0].islower() and hook.fires_for("edit") and not hook.fires_for("apply_patch"):
        fault = f"{quote(matcher.text)} leaves out apply_patch, with which GPT models edit files"
        defect = Defect(
            matcher.place, fault, "does not run the hook for those edits", "Add |apply_patch", Excuse.MAY_BE_MEANT
        )
        loader.record(RuleId.HOOK_MATCHER_NEVER_MATCHES, defect)


def as_guest(loader: Loader, hook: Hook) -> Matching:
    """In Claude Code's file a matcher works for its owner, so the advice must leave it in place."""
    matcher, matching = hook.matcher, hook.matching
    if matcher and matching.state == "ignored":
        fault, advice = f"{hook.event} has a matcher", "Test the input inside the hook too"
        defect = Defect(matcher.place, fault, "ignores it and runs these hooks every time", advice, Excuse.LITTLE_LOST)
        loader.record(RuleId.HOOK_MATCHER_IGNORED, defect)
        return Matching()
    if matcher and matching.suggestion:
        both = f"{matcher.text}|{matching.suggestion}"
        return matching._replace(advice=f"For both programs, write {quote(both, 100)}", suggestion=None)
    return matching
