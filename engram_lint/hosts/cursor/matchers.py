"""Where Cursor's matchers differ from other hosts': the names of MCP tools, and events that test the command line."""

import re

from engram_lint.hosts.cursor.facts import HOST
from engram_lint.model import Hook, Matching
from engram_lint.model.facts import MatchedOn
from engram_lint.syntax.regex_dialects import alternatives
from engram_lint.text.wording import did_you_mean


def matching_of(hook: Hook) -> Matching:
    """Corrects the verdict that holds for most hosts."""
    usual = hook.matching
    if hook.matcher is None or usual.state == "invalid":
        return usual
    branches = alternatives(hook.matcher.text)
    event = HOST.hooks.events[hook.event]
    names_the_tool = all(re.fullmatch(r"(?:Shell|Bash)(?:\(\w.*\))?", branch) for branch in branches)
    if event.only_for == "shell" and branches and names_the_tool:
        advice = "Remove the matcher, or match the commands themselves"
        return Matching("dead", "on this event it is tested against the command line", advice)
    if event.subject is not MatchedOn.TOOL or not branches:
        return usual
    if any("MCP" in branch for branch in branches):
        return Matching()
    if all(branch.startswith("mcp__") for branch in branches):
        return _mcp_names_of_other_hosts(branches)
    # A matcher is not anchored, so read_file would match MCP:read_file.
    may_name_an_mcp_tool = any(re.fullmatch(r"[a-z_]+", branch) for branch in branches)
    is_evident = usual.suggestion is not None and usual.suggestion.lower() == hook.matcher.text.lower()
    return usual._replace(certain=False) if may_name_an_mcp_tool and not is_evident else usual


def _mcp_names_of_other_hosts(branches: list[str]) -> Matching:
    reason = "an MCP tool is called MCP:<tool>, without its server"
    tools = [re.fullmatch(r"mcp__[\w-]+?__([\w-]+)", branch) for branch in branches]
    if not all(tools):
        return Matching("dead", reason, "Write MCP: and the tool's name, or MCP: alone for all")
    meant = "|".join(f"MCP:{tool[1]}" for tool in tools if tool)
    return Matching("dead", reason, did_you_mean(meant), meant)
