"""Devin's tool lists and permission rules."""

import re
from collections.abc import Iterator

from engram_lint.loading.loader import Loader
from engram_lint.loading.prefixes import mcp_prefix, path_prefix
from engram_lint.model import VERDICTS, Defect, Excuse, Grade, Permission, RuleId, Scope, ToolName, Verdict
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, near_miss, quote

_TOOLS_BY_SCOPE = {
    "Read": ("read", "grep"),
    "Write": ("edit", "write"),
    "Exec": ("exec",),
    "ExecExact": ("exec",),
    "Fetch": ("webfetch",),
}
# Claude Code's scopes. That Devin ignores them is likely, but no source settles it.
_UNVERIFIED_SCOPES = {"Bash": "Exec", "Edit": "Write"}
_LOSS = {"allow": "approves nothing with it", "ask": "asks nothing for it", "deny": "blocks nothing with it"}


def list_entries(node: Node) -> list[tuple[Node, str]]:
    """The names of a tool list. A string loads too; how Devin splits it is unverified."""
    if isinstance(node.value, str):
        return [(node, name) for name in re.findall(r"(?:[^\s,()]|\([^()]*+\))++", node.value)]
    return [(item, item.text) for item in node.elements() if item.text]


def read_tool_list(loader: Loader, node: Node, scope: Scope, *, on_subagent: bool = False) -> list[Permission]:
    entries = list_entries(node)
    names = frozenset(name for _, name in entries)
    permissions = []
    for item, name in entries:
        if "(" in name:
            fault = f"{quote(name)} has a pattern, in a list of tool names"
            # A subagent's own permissions are ignored.
            advice = f"Move it to permissions.allow{' in .devin/config.json' if on_subagent else ''}"
            defect = Defect(item.part(name), fault, "may not apply it", advice, Excuse.UNVERIFIED)
            loader.record(RuleId.INVALID_PERMISSION_RULE, defect)
            continue
        run_time_name = on_subagent and name in loader.host.tools.hook_names
        certain = not run_time_name and (item is not node or len(entries) == 1)
        spelt = name.lower() if name in ("Read", "Grep") else name
        loader.setup.tool_names.append(
            ToolName(item, spelt, "grant" if on_subagent else "allow", scope, names, certain)
        )
        permissions.append(_bare(item, name, "allow", scope))
    return permissions


def read_rules(loader: Loader, permissions: Node | None, scope: Scope) -> Iterator[Permission]:
    if permissions is None:
        return
    for verdict in VERDICTS:
        nodes = [node for node in permissions.elements(verdict) if node.text]
        names = frozenset(node.text for node in nodes)
        for node in nodes:
            if re.fullmatch(r"[\w*.-]+", node.text):
                loader.setup.tool_names.append(ToolName(node, node.text, verdict, scope, names))
                yield _bare(node, node.text, verdict, scope)
            else:
                yield _scoped(loader, node, verdict, scope)


def _bare(node: Node, name: str, verdict: Verdict, scope: Scope) -> Permission:
    if name.istitle():
        name = name.lower()
    if name.startswith("mcp__"):
        return Permission(node, name, verdict, scope, ("mcp",), mcp_prefix(name), beats_allow=False)
    # The documentation says that denying edit blocks all file edits.
    tools = ("edit", "write") if (name, verdict) == ("edit", "deny") else (name,)
    return Permission(node, name, verdict, scope, tools, beats_allow=name != "exec")


def _scoped(loader: Loader, node: Node, verdict: Verdict, scope: Scope) -> Permission:
    text = node.text
    rule = Permission(node, text, verdict, scope)

    def flaw(fault: str, advice: str, severity: Grade | None = None, meant: str | None = None) -> Permission:
        effect = "may not apply it" if isinstance(severity, Excuse) else _LOSS[verdict]
        fix = edits.set_value(node, meant, safe=False) if meant else None
        loader.record(
            RuleId.INVALID_PERMISSION_RULE, Defect(node.place, f"{quote(text)} {fault}", effect, advice, severity, fix)
        )
        return rule

    parts = re.fullmatch(r"(?s)(\w+)\((.*)\)", text)
    if not parts or not parts[2].strip():
        return flaw(
            "is not a permission rule", "Write a tool's name, or a rule such as Exec(git status) or Write(src/**)"
        )
    kind, pattern = parts[1], parts[2].strip()
    if kind in _UNVERIFIED_SCOPES:
        # Exec takes the first words of a command, with no wildcard after them.
        own_pattern = re.sub(r"[ :]\*$", "", pattern) if kind == "Bash" else pattern
        meant = f"{_UNVERIFIED_SCOPES[kind]}({own_pattern})"
        return flaw("is written for Claude Code", did_you_mean(meant), Excuse.UNVERIFIED)
    if kind not in _TOOLS_BY_SCOPE:
        fault = f"starts with {quote(kind)}, which is no kind of rule"
        kind_meant = near_miss(kind, _TOOLS_BY_SCOPE) or {"WebFetch": "Fetch", "Shell": "Exec"}.get(kind)
        if kind_meant is None:
            return flaw(fault, "The kinds are Read, Write, Exec, ExecExact and Fetch")
        return flaw(fault, did_you_mean(kind_meant), meant=f"{kind_meant}({pattern})")
    if kind == "Exec" and pattern != "*" and pattern.endswith("*"):
        words = pattern.rstrip("*").rstrip(": ")
        return flaw("has a wildcard, but Exec compares whole words", did_you_mean(f"Exec({words})"), Excuse.UNVERIFIED)
    rule.tools, rule.exact = _TOOLS_BY_SCOPE[kind], kind == "ExecExact"
    if kind in ("Read", "Write"):
        rule.prefix = path_prefix(pattern)
    else:
        # An equally or more specific command allow beats an ask.
        rule.beats_allow = False
        rule.prefix = () if pattern == "*" else tuple(pattern.split())
    return rule
