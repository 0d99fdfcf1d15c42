"""Where Gemini CLI's hook matchers differ from the usual regular expressions."""

import re

from engram_lint.hosts.gemini.facts import HOST
from engram_lint.hosts.gemini.tool_names import slip_in
from engram_lint.loading.matchers import judge_matcher, tool_test
from engram_lint.model import Hook, Matching
from engram_lint.model.facts import Event
from engram_lint.syntax.regex_dialects import alternatives
from engram_lint.text.wording import closest, did_you_mean, listed, quote


def read_matcher(hook: Hook) -> None:
    event = HOST.hooks.events[hook.event]
    text = hook.matcher.value.strip() if hook.matcher and isinstance(hook.matcher.value, str) else ""
    hook.matches_tool = tool_test(HOST, event, text)
    hook.matching = _judge(hook, event, text)


def _judge(hook: Hook, event: Event, text: str) -> Matching:
    if text in ("", "*"):
        return Matching()
    if isinstance(event.subject, tuple):
        return _one_exact_value(text, event.subject)
    # The only notification is this one, so nothing is lost.
    if hook.event == "Notification" and text == "ToolPermission":
        return Matching()
    matching = judge_matcher(HOST, event, text, hook.matches_tool)
    if matching.state == "fires" and not any(map(hook.matches_tool, HOST.tools.hook_names)):
        return _foreign_names(event, text)
    return matching


def _one_exact_value(text: str, values: tuple[str, ...]) -> Matching:
    if text in values:
        return Matching()
    if meant := None if "|" in text else closest(text, values):
        return Matching("dead", f"it must be exactly {listed(values, 'or')}", did_you_mean(meant), meant)
    advice = "Remove the matcher, or write one group for each value"
    return Matching("dead", f"it is no pattern here, and must be exactly {listed(values, 'or')}", advice)


def _foreign_names(event: Event, text: str) -> Matching:
    """Dead if every branch is: by two underscores in an MCP tool's name, by an old name, or in a usual way."""
    verdicts = [_branch(event, branch) for branch in alternatives(text)]
    if any(verdict.state != "dead" for verdict in verdicts):
        return Matching()
    suggestions = [verdict.suggestion for verdict in verdicts if verdict.suggestion]
    if len(suggestions) < len(verdicts):
        return verdicts[0]._replace(suggestion=None)
    meant = "|".join(dict.fromkeys(suggestions))
    return verdicts[0]._replace(advice=did_you_mean(meant), suggestion=meant)


def _branch(event: Event, branch: str) -> Matching:
    if re.match(r"mcp__(?![*?{])", branch):
        meant = branch.replace("__", "_")
        return Matching("dead", "MCP tools are called mcp_server_tool", did_you_mean(meant), meant)
    usual = judge_matcher(HOST, event, branch, tool_test(HOST, event, branch))
    slip = slip_in(branch)
    if usual.state == "fires" and slip and slip.meant:
        return Matching("dead", f"there is no tool called {quote(branch)}", did_you_mean(slip.meant), slip.meant)
    return usual
