"""Whether Claude Code may fetch a page or call an MCP tool."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from engram_lint.hosts.claude.decisions.files import for_whole_tool
from engram_lint.hosts.claude.decisions.session import PermissionMode, Rule, Session
from engram_lint.loading.deciding import by_rule, perhaps_by_rule
from engram_lint.loading.remote_calls import McpCall, domain_of, is_in_domain
from engram_lint.model import Subagent
from engram_lint.model.decisions import Answer, Decision
from engram_lint.model.permissions import Verdict

_STRICTEST_FIRST: tuple[Verdict, ...] = ("deny", "ask", "allow")
# Claude Code approves some documentation sites by itself, and does not publish which. These cannot be among them.
_NO_PUBLIC_SITE = r"[^.]+|[\d.]+|(?:.+\.)?(?:example\.(?:com|net|org)|example|test|invalid|localhost|local|internal)"


def decide_fetch(session: Session, url: str) -> Decision:
    domain = domain_of(url)
    may_be_approved = not re.fullmatch(_NO_PUBLIC_SITE, domain)
    for list_name in _STRICTEST_FIRST:
        whole, rules = session.whole_tool_rule(list_name, "WebFetch"), session.pattern_rules(list_name, "WebFetch")
        if whole and list_name != "ask":
            return for_whole_tool(whole)
        if rule := _first(rules, lambda rule: _names_domain(rule, domain)):
            return by_rule(rule.permission)
        if whole:
            # Only a rule for a domain is documented to come before those sites.
            return perhaps_by_rule(whole.permission) if may_be_approved else by_rule(whole.permission)
        if rule := _first(rules, lambda rule: _may_name_domain(rule, domain)):
            return perhaps_by_rule(rule.permission)
    decision = session.unsettled("no rule")
    if decision.verdict is Answer.ASKS and may_be_approved:
        return session.by_mode(Answer.UNKNOWN, "no rule, and some documentation sites need none")
    return decision


def _first(rules: list[Rule], test: Callable[[Rule], bool]) -> Rule | None:
    return next(filter(test, rules), None)


def _domain_in(rule: Rule) -> str | None:
    kind, _, domain = rule.pattern.partition(":")
    return domain.lower().removesuffix(".") if kind == "domain" else None


def _names_domain(rule: Rule, domain: str) -> bool:
    return is_in_domain(domain, _domain_in(rule) or "")


def _may_name_domain(rule: Rule, domain: str) -> bool:
    """A wildcard in another place, or a deny or ask rule for another of the tool's parameters."""
    pattern = _domain_in(rule)
    return rule.permission.verdict != "allow" if pattern is None else fnmatchcase(domain, pattern.strip())


def decide_call(session: Session, call: McpCall) -> Decision:
    for list_name in _STRICTEST_FIRST:
        rules = [rule for rule in session.rules if rule.permission.verdict == list_name and not rule.pattern]
        if rule := _first(rules, lambda rule: _names_tool(rule.tool, call)):
            if list_name == "allow" and session.mode is PermissionMode.PLAN:
                break
            return for_whole_tool(rule)
    if session.mode is PermissionMode.PLAN:
        return session.by_mode(Answer.UNKNOWN, "it depends on whether the server calls the tool read-only")
    return session.unsettled("no rule")


def _names_tool(name: str, call: McpCall) -> bool:
    return fnmatchcase(call.name, name) or _is_its_server(name, call)


def _is_its_server(name: str, call: McpCall) -> bool:
    return name == call.name[: -len(f"__{call.tool}")]


def has_tool(subagent: Subagent, call: McpCall) -> bool | None:
    """None where that hangs on a wildcard, of which only a whole server's is known to work in these lists."""

    def lists(names: frozenset[str]) -> bool | None:
        if any(name == call.name or _is_its_server(name.removesuffix("__*"), call) for name in names):
            return True
        return None if any(fnmatchcase(call.name, name) for name in names) else False

    is_removed = lists(subagent.removed)
    is_granted = True if subagent.tools is None else lists(subagent.tools)
    if is_granted is False and subagent.fields and subagent.fields.get("mcpServers"):
        # The tools of its own servers may come on top of the list.
        is_granted = None
    if is_removed or is_granted is False:
        return False
    return None if is_removed is None or is_granted is None else True
