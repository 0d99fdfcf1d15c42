"""The permission rules of Cursor's CLI. The editor does not read them."""

import re
from typing import NamedTuple

from engram_lint.hosts.cursor.formats import read_root
from engram_lint.loading.loader import Loader
from engram_lint.loading.prefixes import path_prefix
from engram_lint.model import Defect, Excuse, Fatal, Permission, RuleId, Scope, Verdict
from engram_lint.model.setup import SettingsFile
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.json_file import JsonDialect
from engram_lint.text.wording import did_you_mean, near_miss, quote

_NO_START = Fatal("refuses to start its CLI")
# The tool that each kind of entry governs. Bash is not documented, and is reported to work.
_TOOLS = {"Shell": "Shell", "Bash": "Shell", "Read": "Read", "Write": "Write", "WebFetch": "WebFetch", "Mcp": "mcp"}
_OTHER_HOSTS_KINDS = {"Edit": "Write", "Exec": "Shell", "Fetch": "WebFetch"}
_LISTS: tuple[Verdict, ...] = ("allow", "deny")


class Entry(NamedTuple):
    """`Shell(git:push*)` has the kind `Shell` and the pattern `git:push*`."""

    kind: str
    pattern: str


def parse_entry(text: str) -> Entry | None:
    match = re.fullmatch(r"(?s)\s*(\w+)\((.*)\)\s*", text)
    return Entry(match[1], match[2].strip()) if match else None


def load(loader: Loader, home: str, scope: Scope) -> None:
    if scope.level == "user":
        root = read_root(loader, f"{home}/cli-config.json", "cannot use these settings", dialect=JsonDialect())
    else:
        root = _read_project_file(loader, home)
    if root is None:
        return
    loader.setup.settings.append(SettingsFile(scope, root))
    for verdict in _LISTS:
        for node in root.elements("permissions", verdict):
            if isinstance(node.value, str):
                loader.setup.permissions.append(_read_rule(loader, node, verdict, scope))


def _read_project_file(loader: Loader, home: str) -> Node | None:
    advice = "Move them, and nothing else, to .cursor/cli.json"
    loader.stray_files(home, ("cli-config.json",), b'"permissions"', "a project's permissions", advice)
    root = read_root(loader, f"{home}/cli.json", _NO_START, dialect=JsonDialect())
    if root is None or loader.check(root, "cursor/cli", _NO_START).void:
        return None
    return root


def _read_rule(loader: Loader, node: Node, verdict: Verdict, scope: Scope) -> Permission:
    rule = Permission(node, node.text, verdict, scope)
    entry = parse_entry(node.text)
    if entry is None or entry.kind not in _TOOLS:
        _report_unknown_form(loader, rule, entry)
        return rule
    tool = _TOOLS[entry.kind]
    rule.tools = (tool,)
    if entry.pattern in ("**", "**/*") or (entry.pattern == "*" and tool not in ("Read", "Write")):
        return rule
    if tool in ("Read", "Write"):
        rule.prefix = path_prefix(entry.pattern)
        _report_relative_path(loader, rule, entry)
    elif tool == "WebFetch":
        rule.prefix = (entry.pattern,)
    else:
        # Both `git` and `git:*` cover every use of git, and `server:*` covers all of a server's tools.
        subject, _, detail = entry.pattern.partition(":")
        rule.prefix = tuple(subject.split()) if detail in ("", "*") else (*subject.split(), detail)
        rule.exact = len(rule.prefix) != 1
    return rule


def _report_unknown_form(loader: Loader, rule: Permission, entry: Entry | None) -> None:
    """Cursor takes at least one form that it does not document, so only a broken one is certain to be lost."""
    node, verb = rule.node, "denies" if rule.verdict == "deny" else "allows"
    if rule.text.count("(") > rule.text.count(")") and entry is None:
        fault = f"{quote(rule.text)} has no closing parenthesis"
        defect = Defect(node.place, fault, f"{verb} nothing with it", "Add it", "warning")
    else:
        fault = f"{quote(rule.text)} is not a documented form"
        advice = "Write Shell(...), Read(...), Write(...), WebFetch(...) or Mcp(server:tool)"
        defect = Defect(node.place, fault, "may ignore it", advice, Excuse.UNVERIFIED)
    if entry and (meant := _OTHER_HOSTS_KINDS.get(entry.kind) or near_miss(entry.kind, _TOOLS)):
        fix = edits.replace_part(node, f"{entry.kind}(", f"{meant}(", safe=False)
        defect = defect._replace(advice=did_you_mean(f"{meant}({entry.pattern})"), fix=fix)
    loader.record(RuleId.INVALID_PERMISSION_RULE, defect)


def _report_relative_path(loader: Loader, rule: Permission, entry: Entry) -> None:
    if rule.verdict != "deny" or re.match(r"\*\*|[/~]|\w:", entry.pattern):
        return
    meant = f"{entry.kind}(**/{entry.pattern.removeprefix('./')})"
    fault = f"{quote(rule.text)} has a relative path"
    effect = "documents that form, but in one published test it denied nothing"
    advice = f"{quote(meant)} works either way, and covers every folder"
    loader.record(RuleId.INVALID_PERMISSION_RULE, Defect(rule.node.place, fault, effect, advice, Excuse.UNVERIFIED))
