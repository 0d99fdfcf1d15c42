"""Gemini CLI's policy files."""

import posixpath
import re
from dataclasses import replace

from engram_lint.hosts.gemini import policy_rules
from engram_lint.hosts.gemini.facts import READING_TOOLS, SHELL, TOOLS
from engram_lint.hosts.gemini.policy_rules import PolicyRule
from engram_lint.hosts.gemini.toml_dialect import read_old_toml
from engram_lint.hosts.gemini.tool_lists import check_command_prefix
from engram_lint.hosts.gemini.tool_names import OLD_GREP, slip_in
from engram_lint.hosts.gemini.values import names_in
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, Excuse, RuleId, Scope, Verdict
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.regex_dialects import Dialect, alternatives, why_invalid
from engram_lint.text.wording import did_you_mean, quote

USER_POLICIES = "~/.gemini/policies"

_LOSS = "drops every rule in this file"
_NEVER_APPLIES = "never applies the rule"
_VERDICTS: dict[str, Verdict] = {"allow": "allow", "deny": "deny", "ask_user": "ask"}


def load(loader: Loader, settings: Node, home: str, scope: Scope) -> None:
    for key, tier in (("adminPolicyPaths", policy_rules.ADMIN_TIER), ("policyPaths", policy_rules.USER_TIER)):
        for node in one_or_many(settings.get(key)):
            if path := _resolve(loader, node, scope):
                _load_path(loader, path, scope, tier)
    listed = settings.get("policyPaths")
    if scope.level == "user" and not (listed and listed.value):
        _load_path(loader, f"{home}/policies", scope, policy_rules.USER_TIER)
        return
    if listed and listed.value and not any(re.match(r"~|\$\{?HOME", node.text) for node in one_or_many(listed)):
        fault, effect = f"policyPaths leaves out {USER_POLICIES}", "ignores the user's own policies"
        defect = Defect(listed.key_place, fault, effect, "Add that folder to the list", Excuse.MAY_BE_MEANT)
        loader.record(RuleId.PERMISSION_OVERRIDDEN, defect)
    for path in _files_at(loader, f"{home}/policies"):
        if scope.level == "project" and not loader.has_read(path):
            advice = f'Set "policyPaths": [".gemini/policies", "{USER_POLICIES}"] in .gemini/settings.json'
            loader.stray(path, "policyPaths does not list this file", advice, effect="applies none of its rules")


def load_from_extension(loader: Loader, folder: str, scope: Scope) -> None:
    _load_path(loader, folder, scope, policy_rules.EXTENSION_TIER)


def _resolve(loader: Loader, node: Node, scope: Scope) -> str | None:
    user_folder = loader.survey.user_folders.get("gemini")
    if user_folder and node.text.startswith("~/.gemini/"):
        return posixpath.normpath(user_folder + node.text.removeprefix("~/.gemini"))
    if scope.level == "project":
        return loader.require_file(node, scope.base, "loads no policy from there")
    return None


def _files_at(loader: Loader, path: str) -> list[str]:
    repository = loader.repository
    if repository.is_file(path):
        return [path] if path.endswith(".toml") else []
    paths = [f"{path}/{name}" for name in sorted(repository.entries(path)) if name.endswith(".toml")]
    return [file for file in paths if repository.is_file(file) and not repository.is_link(file)]


def _load_path(loader: Loader, path: str, scope: Scope, tier: int) -> None:
    repository = loader.repository
    for name in repository.entries(path):
        if name.endswith(".toml") and repository.is_link(link := f"{path}/{name}") and not loader.has_read(link):
            advice = "Put a copy of the file in its place"
            loader.stray(link, "this policy is a symbolic link", advice, effect="applies none of its rules")
    for file in _files_at(loader, path):
        if loader.has_read(file):
            continue
        document = read_old_toml(loader.open(file))
        if loader.parses(document, _LOSS) and not loader.check(document.root, "gemini/policy", _LOSS).void:
            for entry in document.root.elements("rule"):
                if tier != policy_rules.EXTENSION_TIER or _is_open_to_extensions(loader, entry):
                    loader.setup.permissions += _read_rule(loader, entry, scope, tier)


def _is_open_to_extensions(loader: Loader, entry: Node) -> bool:
    decision, modes = entry.get("decision"), entry.get("modes")
    if decision and decision.value == "allow":
        defect = Defect(decision.place, "an extension cannot allow anything", _NEVER_APPLIES, "Remove the rule")
    elif modes and "yolo" in modes.value:
        defect = Defect(modes.place, "an extension's rule cannot name yolo", _NEVER_APPLIES, "Remove modes")
    else:
        return True
    loader.record(RuleId.INVALID_PERMISSION_RULE, defect._replace(severity="warning"))
    return False


def _read_rule(loader: Loader, entry: Node, scope: Scope, tier: int) -> list[PolicyRule]:
    """One record for each command prefix."""
    tools = _tools_of(loader, entry)
    names = ", ".join(node.text for node in one_or_many(entry.get("toolName")))
    rule = PolicyRule(
        entry.get("toolName") or entry,
        names,
        _VERDICTS[entry.text_at("decision")],
        scope,
        tools,
        priority=tier + entry.value_at("priority") / 1000,
        modes=tuple(names_in(entry, "modes")),
        subagent=entry.value_at("subagent"),
        allows_redirection=_is_set(entry, "allowRedirection", "allow_redirection"),
        allows_substitution=_is_set(entry, "allowCommandSubstitution", "allow_command_substitution"),
    )
    # Only MCP tools have annotations, and the answers are for a session with a user.
    if entry.value_at("toolAnnotations") or entry.value_at("interactive") is False:
        rule.tools = ()
    if rule.tools == ("mcp",):
        rule.prefix = (f"mcp_{entry.text_at('mcpName')}_{names}" if entry.get("mcpName") else names,)
    if rule.modes or rule.subagent:
        rule.text += f" (only in {', '.join(rule.modes) or rule.subagent})"
        rule.prefix, rule.exact = (*rule.prefix, rule.text), True
    prefixes = entry.get("commandPrefix")
    if prefixes and prefixes.value != "":
        return [_with_prefix(loader, rule, node) for node in one_or_many(prefixes)]
    pattern = entry.first_of(("commandRegex", "argsPattern"))
    if pattern is None or not pattern.text:
        return [rule]
    if not _check_pattern(loader, pattern):
        return []
    rule.node, rule.text = pattern, f"{rule.text} /{pattern.text}/"
    rule.pattern = f'\\x00"command":"(?:{pattern.text})' if pattern.key == "commandRegex" else pattern.text
    rule.prefix, rule.exact = (rule.text,), True
    return [rule]


def _is_set(entry: Node, *keys: str) -> bool:
    node = entry.first_of(keys)
    return node is not None and node.value is True


def _with_prefix(loader: Loader, rule: PolicyRule, node: Node) -> PolicyRule:
    check_command_prefix(loader, node, node.text, _NEVER_APPLIES)
    text = rule.text.replace(SHELL, f"{SHELL}({node.text})", 1)
    return replace(rule, node=node, text=text, prefix=(*node.text.split(), *rule.prefix), command_prefix=node.text)


def _tools_of(loader: Loader, entry: Node) -> tuple[str, ...]:
    if entry.get("mcpName"):
        return ("mcp",)
    nodes = one_or_many(entry.get("toolName"))
    names = [node.text for node in nodes]
    tools: list[str] = []
    for node in nodes:
        name = "grep_search" if node.text == OLD_GREP else node.text
        if name == "*":
            return TOOLS
        if name in TOOLS:
            tools.append(name)
        elif re.match(r"mcp_[^_]", name):
            tools.append("mcp")
        elif (slip := slip_in(name.partition("(")[0])) or name.startswith(f"{SHELL}("):
            meant = slip.meant if slip else None
            _report_unknown(loader, node, meant, is_covered=meant in names)
    return tuple(dict.fromkeys(tools))


def _report_unknown(loader: Loader, node: Node, meant: str | None, *, is_covered: bool) -> None:
    fault, advice, fix = f"there is no tool called {quote(node.text)}", "Remove it", None
    if "(" in node.text:
        advice = "Name the tool alone, and put the command in commandPrefix"
    elif meant:
        advice, fix = did_you_mean(meant), edits.set_value(node, meant, safe=False)
    entry = node.document.root.get(*node.path[:2]) or node
    needs_no_approval = entry.text_at("decision") == "allow" and meant in READING_TOOLS
    severity = None if meant or "(" in node.text else Excuse.LITTLE_LOST
    if is_covered or needs_no_approval:
        severity = Excuse.THERE_ANYWAY
    loader.record(RuleId.UNKNOWN_TOOL, Defect(node.place, fault, "applies the rule to no tool", advice, severity, fix))


def _check_pattern(loader: Loader, node: Node) -> bool:
    """Record a pattern that can never apply. Returns whether the rule is kept."""
    text, shown = node.text, quote(node.text)
    defect = None
    if reason := _why_re2_refuses(text):
        defect = Defect(node.place, f"{shown} is not a valid pattern ({reason})", "drops the rule", "Simplify it")
    elif _has_nested_repeat(text):
        fault = f"{shown} repeats a group after an earlier repetition inside one"
        defect = Defect(node.place, fault, "drops the rule as unsafe", "Remove the *, + or ? after the )")
    if defect:
        loader.record(RuleId.INVALID_PERMISSION_RULE, defect)
        return False
    if node.key == "commandRegex":
        _check_anchors(loader, node)
    return True


def _why_re2_refuses(text: str) -> str | None:
    if re.search(r"(?<!\\)\(\?<?[=!]|(?<!\\)\\[1-9]", text):
        return "it may not look around or refer back"
    # What both of these refuse is malformed in any dialect.
    return why_invalid(text, Dialect.RUST) and why_invalid(text, Dialect.JAVASCRIPT)


def _has_nested_repeat(text: str) -> bool:
    inner = re.search(r"\([^)*+?{]*+[*+?{]", text[:2048])
    return inner is not None and re.search(r"\)[*+?{]", text[inner.end() :]) is not None


def _check_anchors(loader: Loader, node: Node) -> None:
    """The pattern is matched in the middle of the call's JSON, so neither end of the text is ever there."""
    text = node.text
    if len(alternatives(text)) > 1 and not re.fullmatch(r"\^?\(.*\)[^|]*", text):
        return
    if text.startswith("^"):
        anchor, advice, meant = "^", "Remove the ^: the pattern starts at the command anyway", text[1:]
    elif re.search(r"(?<!\\)\$$", text):
        anchor, advice, meant = "$", 'Write " in place of the $', text
    else:
        return
    fix = edits.set_value(node, re.sub(r"(?<!\\)\$$", '"', meant), safe=False)
    fault = f"{anchor} never matches in commandRegex"
    loader.record(RuleId.PERMISSION_NEVER_MATCHES, Defect(node.place, fault, _NEVER_APPLIES, advice, fix=fix))
