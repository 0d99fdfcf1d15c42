"""tools.core, tools.allowed, tools.confirmationRequired and tools.exclude."""

import re
from typing import NamedTuple

from engram_lint.hosts.gemini import policy_rules
from engram_lint.hosts.gemini.facts import BACKGROUND_TOOLS, BUILT_IN_SUBAGENTS, HOST, READING_TOOLS, SHELL, TOOLS
from engram_lint.hosts.gemini.policy_rules import PolicyRule
from engram_lint.hosts.gemini.tool_names import CLASS_NAMES, OLD_GREP, slip_in
from engram_lint.hosts.gemini.values import names_in
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Grade, RuleId, Scope, Verdict
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, listed, quote


class _List(NamedTuple):
    verdict: Verdict
    priority: float
    # What becomes of an entry that names no tool.
    loss: str
    # The other names that work in this list.
    aliases: dict[str, str]
    takes_commands: bool = False
    modes: tuple[str, ...] = ()


_SHELL_ALIAS = {"ShellTool": SHELL}
_GREP_ALIAS = {OLD_GREP: "grep_search"}
_CORE = _List("allow", policy_rules.CORE, "offers no tool for it", _SHELL_ALIAS, True, policy_rules.OUTSIDE_PLAN_MODE)
_ALLOWED = _List("allow", policy_rules.ALLOWED, "approves nothing with it", _SHELL_ALIAS | _GREP_ALIAS, True)
_CONFIRMED = _List("ask", policy_rules.CONFIRMATION_REQUIRED, "asks nothing for it", _SHELL_ALIAS | _GREP_ALIAS)
_EXCLUDED = _List("deny", policy_rules.REMOVED, "excludes nothing with it", CLASS_NAMES | _GREP_ALIAS)


def load(loader: Loader, settings: Node, scope: Scope) -> None:
    load_exclusions(loader, settings.elements("tools", "exclude"), scope)
    confirmed = _read_list(loader, settings.elements("tools", "confirmationRequired"), scope, _CONFIRMED)
    allowed = _read_list(loader, settings.elements("tools", "allowed"), scope, _ALLOWED)
    loader.setup.permissions += [*confirmed, *allowed]
    if commands := [rule for rule in allowed if rule.command_prefix is not None]:
        priority = policy_rules.ALLOWED - policy_rules.JUST_BELOW
        text = "every command that tools.allowed does not list"
        rule = PolicyRule(commands[0].node.parent, text, "deny", scope, (SHELL,), priority=priority)
        loader.setup.permissions.append(rule)
    core = settings.get("tools", "core")
    if core and isinstance(core.value, list):
        _load_core(loader, core, scope, confirmed)


def load_exclusions(loader: Loader, entries: list[Node], scope: Scope) -> None:
    loader.setup.permissions += _read_list(loader, entries, scope, _EXCLUDED)


def _load_core(loader: Loader, core: Node, scope: Scope, confirmed: list[PolicyRule]) -> None:
    rules = _read_list(loader, core.elements(), scope, _CORE)
    # Listing a tool in both is the way to keep it without approving it.
    loader.setup.permissions += [rule for rule in rules if not any(_same_tools(rule, ask) for ask in confirmed)]
    # A class name keeps a tool in existence, though the rule below then denies it.
    kept = {tool for rule in rules for tool in rule.tools}
    kept |= {CLASS_NAMES.get(name.partition("(")[0], "") for name in names_in(core)}
    text = "every tool that tools.core does not list"
    removed = tuple(tool for tool in TOOLS if tool not in kept)
    priority = policy_rules.CORE - policy_rules.JUST_BELOW
    unlisted = tuple(tool for tool in TOOLS if tool in kept and not _approves_all_of(rules, tool))
    loader.setup.permissions.append(PolicyRule(core, text, "deny", scope, removed, priority=policy_rules.REMOVED))
    if unlisted:
        text = "every command that tools.core does not list" if unlisted == (SHELL,) else ", ".join(unlisted)
        rule = PolicyRule(core, text, "deny", scope, unlisted, priority=priority, modes=_CORE.modes)
        loader.setup.permissions.append(rule)


def _same_tools(rule: PolicyRule, other: PolicyRule) -> bool:
    return rule.tools == other.tools and (rule.tools != ("mcp",) or rule.prefix == other.prefix)


def _approves_all_of(rules: list[PolicyRule], tool: str) -> bool:
    return any(tool in rule.tools and not rule.looks_at_arguments for rule in rules)


def _read_list(loader: Loader, entries: list[Node], scope: Scope, kind: _List) -> list[PolicyRule]:
    rules = []
    for node in entries:
        if isinstance(node.value, str) and (rule := _read_entry(loader, node, scope, kind)):
            rules.append(rule)
    return rules


def _read_entry(loader: Loader, node: Node, scope: Scope, kind: _List) -> PolicyRule | None:
    with_argument = re.fullmatch(r"([\w-]+)\((.*)\)", node.text)
    name = with_argument[1] if with_argument else node.text
    tool = kind.aliases.get(name, name)
    if with_argument and not kind.takes_commands:
        fault = f"{node.key} takes only whole tools, not {quote(node.text)}"
        defect = Defect(node.place, fault, kind.loss, _use_a_policy(tool, scope))
        loader.record(RuleId.INVALID_PERMISSION_RULE, defect)
        return None
    rule = PolicyRule(node, node.text, kind.verdict, scope, (tool,), priority=kind.priority, modes=kind.modes)
    if tool == "*":
        rule.tools = () if kind is _CORE else TOOLS
        rule.priority = min(rule.priority, policy_rules.EXCLUDED)
    elif tool.startswith("mcp_") and not tool.startswith("mcp__"):
        rule.tools, rule.prefix = ("mcp",), (tool,)
    elif tool not in TOOLS:
        _report_unknown(loader, node, name, kind)
        return None
    elif with_argument and tool == SHELL:
        rule.command_prefix, rule.prefix = with_argument[2], tuple(with_argument[2].split())
        check_command_prefix(loader, node, with_argument[2], "matches no such command")
    elif with_argument:
        fault = f"only {SHELL} takes a pattern, and {quote(node.text)} has one"
        advice = _use_a_policy(tool, scope)
        severity: Grade | None = "warning" if tool in READING_TOOLS else None
        defect = Defect(node.place, fault, f"approves every call of {tool}", advice, severity)
        loader.record(RuleId.PERMISSION_WIDER_THAN_WRITTEN, defect)
    return rule


def _use_a_policy(tool: str, scope: Scope) -> str:
    slip = slip_in(tool)
    key = "commandPrefix" if SHELL in (tool, slip and slip.meant) else "argsPattern"
    where = "the extension's policies folder" if scope.level == "plugin" else "a file that policyPaths lists"
    return f"Write a policy rule with {key}, in {where}"


def check_command_prefix(loader: Loader, node: Node, prefix: str, effect: str) -> None:
    """A prefix is literal text, and must be followed by a space or the end."""
    wildcard = re.search(r"(?::\*| \*|(?<=\w)\*| )$", prefix)
    # `rm -rf *` is a real command, which someone may well mean to deny.
    if wildcard is None or (wildcard[0] == " *" and prefix.startswith("rm ")):
        return
    meant = prefix[: wildcard.start()]
    fault = f"{quote(prefix)} is compared as literal words, followed by a space"
    fix = edits.replace_part(node, prefix, meant, safe=False)
    defect = Defect(node.place, fault, effect, f"Write {quote(meant)}, which covers any arguments", fix=fix)
    loader.record(RuleId.PERMISSION_NEVER_MATCHES, defect)


def _report_unknown(loader: Loader, node: Node, name: str, kind: _List) -> None:
    if name in (*BACKGROUND_TOOLS, *BUILT_IN_SUBAGENTS):
        return
    slip = slip_in(name)
    # An exclusion also takes the bare name of an MCP tool, such as search.
    may_be_mcp = kind is _EXCLUDED and name.islower() and "__" not in name and bool(loader.setup.servers)
    if slip is None or may_be_mcp:
        return
    meant = slip.meant
    needs_no_approval = kind is _ALLOWED and meant in (*READING_TOOLS, "read_many_files")
    is_lost = meant is not None and meant not in names_in(node.parent) and not needs_no_approval
    advice = did_you_mean(meant) if meant else f"Remove it. The tools include {listed(HOST.tools.shown)}"
    fix = edits.replace_part(node, name, meant, safe=False) if meant and is_lost else None
    fault = f"{node.key} knows no tool called {quote(name)}"
    excuse = Excuse.THERE_ANYWAY if meant else Excuse.LITTLE_LOST
    loader.record(RuleId.UNKNOWN_TOOL, Defect(node.place, fault, kind.loss, advice, None if is_lost else excuse, fix))
