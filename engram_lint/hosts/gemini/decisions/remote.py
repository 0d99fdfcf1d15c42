"""Gemini CLI's answer for a fetch or an MCP call."""

import re
from collections.abc import Iterator

from engram_lint.hosts.gemini import policy_rules
from engram_lint.hosts.gemini.decisions.session import CannotTellError, Session
from engram_lint.hosts.gemini.facts import FETCH
from engram_lint.hosts.gemini.policy_rules import PolicyRule
from engram_lint.hosts.gemini.values import is_on
from engram_lint.loading.deciding import by_rule, without_tool
from engram_lint.loading.loader import one_or_many
from engram_lint.loading.remote_calls import McpCall
from engram_lint.model import Subagent
from engram_lint.model.decisions import ANY_ADDRESS, Answer, Decision
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

# Gemini CLI rewrites any other name, and cuts a longer one.
_KEPT_NAME = r"(?a)mcp_(?!mcp_)[\w.:-]{1,59}"


def decide_fetch(session: Session, url: str) -> Decision:
    """The tool takes a prompt, in which the model writes the address."""
    calls = [{"prompt": url}, {"prompt": f"Summarize {url} in short"}]
    if (direct := session.setting("experimental", "directWebFetch")) and is_on(direct):
        calls = [{"url": url}]
    decisions = [session.decision_by(session.rule_for(FETCH, arguments), FETCH) for arguments in calls]
    if len({decision.verdict for decision in decisions}) > 1:
        raise CannotTellError("it depends on what the model writes around the address")
    if url == ANY_ADDRESS and (exception := _exception_to(session, decisions[0])):
        return Decision(Answer.UNKNOWN, f"{exception.text} lets some addresses through", by_rule(exception).decided_by)
    session.require_rules_to_hold(FETCH, decisions[0])
    return decisions[0]


def _exception_to(session: Session, decision: Decision) -> PolicyRule | None:
    """A looser rule for some addresses. Its pattern need not name a domain, so no sample would find it."""
    looser = {Answer.DENIED: ("ask", "allow"), Answer.ASKS: ("allow",)}.get(decision.verdict, ())
    for rule in session.rules:
        if FETCH in rule.tools and session.applies(rule):
            if not rule.looks_at_arguments:
                return None
            if rule.verdict in looser:
                return rule
    return None


def decide_call(session: Session, call: McpCall, subagent: Subagent | None) -> Decision:
    if removal := call.turned_off() or _removal(session, call):
        return removal._replace(is_final=True)
    if not re.fullmatch(_KEPT_NAME, call.name):
        raise CannotTellError("Gemini CLI knows this tool by a changed name")
    if subagent and subagent.fields and subagent.fields.get("mcp_servers", call.server):
        raise CannotTellError("it is one of the subagent's own servers")
    if subagent and not any(map(subagent.has, (call.name, f"mcp_{call.server}_*", "mcp_*"))):
        return without_tool(subagent, call.name)
    rules = [rule for rule in session.rules if session.applies(rule) and _is_about(rule, call)]
    doubtful: list[PolicyRule] = []
    decision = session.decision_by(None, call.name)
    rules = sorted([*rules, *_implied_rules(session, call)], key=lambda rule: -rule.priority)
    for rule in rules:
        entry = _entry_of(rule)
        if rule.pattern is None and not (entry and entry.value_at("toolAnnotations")):
            decision = by_rule(rule)
            break
        doubtful.append(rule)
    for rule in doubtful:
        if by_rule(rule).verdict is not decision.verdict:
            raise CannotTellError(f"{quote(rule.text)} depends on the call's arguments or the tool's annotations")
    if decision.verdict is Answer.ASKS and (trust := trust_in(call)):
        decision = Decision(Answer.ALLOWED, "the server has trust: true, which skips every question", trust.place)
    by_name = next((rule for rule in rules if _needs_no_server(rule, call)), None)
    if by_name and by_name.verdict == "deny" and decision.verdict is not Answer.DENIED:
        # Under an editor the tool was gone, although a rule for its server outranks this one.
        raise CannotTellError(f"the tool may be removed all the same, for {quote(by_name.text)}")
    return decision


def trust_in(call: McpCall) -> Node | None:
    approvals = (server.approvals.get("*") for server in call.declared)
    return next((node for node in approvals if node and node.key == "trust"), None)


def _needs_no_server(rule: PolicyRule, call: McpCall) -> bool:
    entry = _entry_of(rule)
    if entry is None:
        return rule.node.text in ("*", call.name) or rule.node.path == ("tools", "core")
    return not entry.get("mcpName") and any(
        node.text in ("*", call.name) for node in one_or_many(entry.get("toolName"))
    )


def _removal(session: Session, call: McpCall) -> Decision | None:
    for node in (node for file in session.files for node in file.root.elements("tools", "exclude")):
        if node.text in (call.tool, call.name):
            return Decision(Answer.DENIED, "tools.exclude lists it", node.place)
    for node in one_or_many(session.setting("mcp", "excluded")):
        if node.text in (call.server, "*"):
            return Decision(Answer.DENIED, "mcp.excluded lists its server", node.place)
    started = session.setting("mcp", "allowed")
    if started and started.value and call.server not in (node.text for node in one_or_many(started)):
        return Decision(Answer.DENIED, "mcp.allowed leaves out its server", started.key_place)
    if not call.declared:
        return None
    entry = max(call.declared, key=lambda server: server.scope.level == "project").node
    for node in entry.elements("excludeTools"):
        if node.text == call.tool:
            return Decision(Answer.DENIED, "excludeTools lists it", node.place)
    kept = entry.get("includeTools")
    names = [node.text.partition("(")[0] for node in entry.elements("includeTools")]
    if kept and isinstance(kept.value, list) and call.tool not in names:
        return Decision(Answer.DENIED, "includeTools leaves it out", kept.key_place)
    return None


def _entry_of(rule: PolicyRule) -> Node | None:
    """Its table in a policy file. None for an entry of a list in the settings."""
    document = rule.node.document
    return None if document.syntax == "json" else document.root.get(*rule.node.path[:2])


def _is_about(rule: PolicyRule, call: McpCall) -> bool:
    entry = _entry_of(rule)
    names = {"*", "mcp_*", f"mcp_{call.server}_*", call.name}
    if entry is None:
        return rule.node.text in names
    if rule.command_prefix is not None or entry.get("commandRegex") or entry.value_at("interactive") is False:
        return False
    if server := entry.text_at("mcpName"):
        if server not in ("*", call.server):
            return False
        if server == call.server:
            names.add(call.tool)
    return any(node.text in names for node in one_or_many(entry.get("toolName")))


def _implied_rules(session: Session, call: McpCall) -> Iterator[PolicyRule]:
    """Those that Gemini CLI makes of other settings."""
    if session.mode == "plan":
        return
    for file in session.files:
        if (core := file.root.get("tools", "core")) and isinstance(core.value, list):
            priority = policy_rules.CORE - policy_rules.JUST_BELOW
            yield PolicyRule(core, "every tool that tools.core does not list", "deny", file.scope, priority=priority)
    for server in call.declared:
        if approval := server.approvals.get("*"):
            is_trusted = approval.key == "trust"
            priority = policy_rules.TRUSTED_SERVER if is_trusted else policy_rules.ALLOWED_SERVER
            text = "the server has trust: true" if is_trusted else "mcp.allowed lists its server"
            yield PolicyRule(approval, text, "allow", server.scope, priority=priority)
