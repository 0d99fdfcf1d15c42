"""Works out which tools a hook's matcher lets through, and whether it can ever match, in the host's own syntax."""

import re
from functools import lru_cache

from engram_lint.loading.vocabulary import tool_slip
from engram_lint.model import Matching
from engram_lint.model.facts import Event, HookFacts, MatchedOn
from engram_lint.model.hooks import ToolTest
from engram_lint.model.host import Host
from engram_lint.syntax.regex_dialects import alternatives, matches_any, why_invalid
from engram_lint.text.wording import closest, did_you_mean, listed, quote

_MATCHES_ALL = ("", "*", ".*", "^.*$", ".+")
_MOST_BRANCHES = 200
# What a regular expression can match without: [classes], (groups), \d and its like, {counts}, and x* or x?.
_OPTIONAL_PARTS = r"\[[^\]]*\]|\(.*\)|\\[A-Za-z](?:\{\w*\})?|\{\d[\d,]*\}|\\?.[*?]"
_WITH_INPUT = Matching(
    "dead",
    "it is tested against the tool's name alone, not its input",
    "Match the tool alone, and test its input in the hook",
)
_IN_NO_NAME = r"""[\s,"'=/:]|\\\."""


# The handlers of a group share a matcher, and most files repeat a few.
@lru_cache(maxsize=1024)
def tool_test(host: Host, event: Event, text: str) -> ToolTest:
    """For a matcher that is a list of names, where the host has those, or else a regular expression."""
    if event.subject is not MatchedOn.TOOL or text in _MATCHES_ALL:
        return lambda _: True
    synonyms = host.hooks.synonyms
    if names := _names_listed(host.hooks, text):
        return lambda tool: any(name in names for name in names_of(tool, synonyms))
    return lambda tool: matches_any(text, names_of(tool, synonyms)) is not False


def names_of(tool: str, synonyms: tuple[tuple[str, ...], ...]) -> tuple[str, ...]:
    return next((names for names in synonyms if tool in names), (tool,))


def _names_listed(facts: HookFacts, text: str) -> list[str]:
    is_list = facts.name_list and re.fullmatch(facts.name_list, text)
    return [name.strip() for name in re.split("[|,]", text)] if is_list else []


@lru_cache(maxsize=1024)
def judge_matcher(
    host: Host, event: Event, text: str, matches_tool: ToolTest, *, is_anchored: bool = False
) -> Matching:
    """`is_anchored` is for a host that puts ^ and $ around a matcher itself."""
    if text in _MATCHES_ALL or event.subject is MatchedOn.FILE_NAMES:
        return Matching()
    if event.subject is MatchedOn.NOTHING:
        return Matching("ignored")
    if event.subject is MatchedOn.NO_MATCHER_ALLOWED:
        advice = 'Write "", and test the input inside the hook'
        return Matching("dead", "this event takes no matcher", advice, suggestion="", certain=event.verified)
    names = _names_listed(host.hooks, text)
    is_list = bool(names)
    if not is_list:
        reasons = [why_invalid(text, dialect) for dialect in host.hooks.dialects]
        if reason := next(filter(None, reasons), None):
            return Matching("invalid", reason, _advice_for_invalid(text, reason), certain=all(reasons))
    branches = names or alternatives(text)
    if event.subject is MatchedOn.OPEN or len(branches) > _MOST_BRANCHES:
        return Matching()
    if isinstance(event.subject, tuple):
        return _judge_values(text, branches, event.subject, is_list)._replace(certain=event.verified)
    if any(map(matches_tool, host.tools.hook_names)):
        return Matching()
    matching = _of_all_branches([_judge_tool(host, branch, is_list) for branch in branches if branch])
    return matching if is_anchored else _anchored_if_needed(host, event, matching)


def _anchored_if_needed(host: Host, event: Event, matching: Matching) -> Matching:
    """Where a matcher is searched for in a tool's name, a suggested `write` would take `todo_write` too."""
    meant = matching.suggestion
    if meant is None or not re.fullmatch(r"[\w|]+", meant):
        return matching
    named = {name for each in meant.split("|") for name in names_of(each, host.hooks.synonyms)}
    takes = tool_test(host, event, meant)
    if not any(takes(tool) for tool in host.tools.hook_names if tool not in named):
        return matching
    anchored = f"^({meant})$" if "|" in meant else f"^{meant}$"
    return matching._replace(advice=did_you_mean(anchored), suggestion=anchored)


def _of_all_branches(matchings: list[Matching]) -> Matching:
    """One branch that fires is enough. A fix is suggested only if each branch has one."""
    if not matchings or any(matching.state == "fires" for matching in matchings):
        return Matching()
    first, *others = matchings
    if not others:
        return first
    suggestions = [matching.suggestion for matching in matchings if matching.suggestion]
    if len(suggestions) < len(matchings):
        return first._replace(suggestion=None)
    suggestion = "|".join(dict.fromkeys(suggestions))
    return first._replace(advice=did_you_mean(suggestion), suggestion=suggestion)


def _advice_for_invalid(text: str, reason: str) -> str:
    if re.search(r"\*[./][\w{*]", text):
        return "Match the tool's name, and test the file's path inside the hook"
    return "Write .* for any text" if "repeat" in reason else "List the names to match, joined by |"


def _judge_values(text: str, branches: list[str], values: tuple[str, ...], is_list: bool) -> Matching:
    if is_list and any(branch in values for branch in branches):
        return Matching()
    if not is_list and matches_any(text, values) is not False:
        return Matching()
    meant = closest(text, values)
    advice = did_you_mean(meant) if meant else "Use one of them, or remove the matcher"
    return Matching("dead", f"the values of this event are {listed(values)}", advice, meant)


def _judge_tool(host: Host, branch: str, is_list: bool) -> Matching:
    tools = host.tools
    if "mcp_" in branch and " " not in branch:
        return _judge_mcp(host, branch, is_list)
    # A permission rule, such as Bash(git *), unless the brackets are a group of a name that we do not know.
    if rule := re.fullmatch(r"(?P<tool>\w+)\\?\((?P<input>.*?)\\?\)", branch):
        if re.fullmatch(r"[\w|]+", rule["input"]) and not tool_slip(rule["tool"], tools.hook_names, tools.hook_by_role):
            return Matching()
        return _WITH_INPUT
    # Edit:*.go, whose :* would otherwise pass for an optional colon.
    if ":" in branch and branch.partition(":")[0] in tools.hook_names:
        return _WITH_INPUT
    required = branch if is_list else re.sub(_OPTIONAL_PARTS, "", branch)
    if odd := re.search(_IN_NO_NAME, required):
        return _with_odd_character(host, branch, odd[0][-1])
    return _judge_name(host, branch)


def _with_odd_character(host: Host, branch: str, character: str) -> Matching:
    reason = f"no tool's name contains {quote(character)}"
    words = re.findall(r"[^\s,]+", branch)
    if all(word in host.tools.hook_names for word in words):
        return Matching("dead", reason, "Join names with | and nothing else", "|".join(words) or None)
    return Matching("dead", reason, "Match on the tool's name, and test the rest in the hook")


def _judge_name(host: Host, branch: str) -> Matching:
    tools = host.tools
    name = re.sub(r"^\.\*|\.\*$", "", branch)
    # Lower-case words after a wildcard may be meant for the tools of some MCP server.
    if not re.fullmatch(r"[\w-]+", name) or (name.islower() and branch.startswith(".*")):
        return Matching()
    slip = tool_slip(name, tools.hook_names, tools.hook_by_role)
    if slip is None:
        return Matching()
    reason = f"there is no tool called {quote(name)}"
    if slip.meant:
        return Matching("dead", reason, did_you_mean(slip.meant), slip.meant)
    return Matching("dead", reason, f"Match {listed(dict.fromkeys(tools.hook_by_role.values()), 'or')}")


def _judge_mcp(host: Host, branch: str, is_list: bool) -> Matching:
    server = re.match(r"mcp__([\w-]+?)(?:__|$)", branch)
    names_tool = re.fullmatch(r"mcp__.+?__.+", branch) is not None
    if is_list and not names_tool:
        meant = f"mcp__{server[1]}__.*" if server else "mcp__.*"
        return Matching("dead", "it must equal a tool's whole name, and names no tool", did_you_mean(meant), meant)
    escape = host.hooks.server_name_escape
    if server and escape and re.search(escape, server[1]):
        escaped = re.sub(escape, "_", server[1])
        meant = branch.replace(server[1], escaped, 1) if names_tool else f"mcp__{escaped}__.*"
        return Matching("dead", "a - in a server's name becomes _ in its tools' names", did_you_mean(meant), meant)
    return Matching()
