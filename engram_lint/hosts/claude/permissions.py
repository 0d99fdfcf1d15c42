"""Claude Code's tool lists and permission rules."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engram_lint.hosts.claude import dead_patterns
from engram_lint.hosts.claude.facts import HOST, RETIRED_TOOLS
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.loading.prefixes import mcp_prefix, path_prefix
from engram_lint.loading.vocabulary import tool_slip
from engram_lint.model import Defect, Excuse, Grade, Permission, RuleId, Scope, ToolName, Verdict
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text import lazy
from engram_lint.text.wording import did_you_mean, quote


class Entry(NamedTuple):
    """One rule or tool name, and the value that holds it."""

    node: Node
    text: str


RULE = lazy.pattern(r"(?s)([\w*.-]+)(?:\((.*)\))?")

_LOSS = {"allow": "approves nothing with it", "ask": "asks nothing for it", "deny": "denies nothing with it"}
_MISS = {
    "allow": "does not approve what it names",
    "ask": "does not ask for what it names",
    "deny": "does not deny what it names",
}
_VERBS = {"allow": "approves", "deny": "denies", "grant": "grants"}
_WIDER = RuleId.PERMISSION_WIDER_THAN_WRITTEN
_CONSULTED_INSTEAD = {"Write": "Edit", "MultiEdit": "Edit", "NotebookEdit": "Edit", "Glob": "Read"}
_TOOLS_BY_PATH_RULE = {"Edit": ("Edit", "Write", "NotebookEdit"), "Read": ("Read",)}


class _Flaw(NamedTuple):
    fault: str
    advice: str
    meant: str | None = None
    effect: str | None = None
    severity: Grade | None = None
    rule: RuleId = RuleId.INVALID_PERMISSION_RULE


def split_list(node: Node | None) -> list[Entry]:
    """A string, and each item of a list, is split on commas and spaces outside parentheses."""
    pieces = r"(?:[^\s,(]|\([^)]*+\)*+)++"
    entries = []
    for item in one_or_many(node):
        entries += [Entry(item, piece) for piece in re.findall(pieces, item.text)]
    return entries


def read_list(loader: Loader, node: Node | None, verdict: Verdict, scope: Scope) -> Iterator[Permission]:
    """A skill's allowed-tools or disallowed-tools."""
    if node and isinstance(node.value, str) and node.value.startswith("["):
        fault = f"{node.key} is a string that holds a list"
        loader.record(
            RuleId.INVALID_PERMISSION_RULE,
            Defect(node.place, fault, _LOSS[verdict], "Write it without the outer quotes"),
        )
        return
    yield from read_rules(loader, without_split_patterns(loader, split_list(node), verdict), verdict, scope)


def without_split_patterns(loader: Loader, entries: list[Entry], use: str) -> list[Entry]:
    """Record each `Tool (pattern)`, which splits into the whole tool and a stray pattern, and leave the pattern out."""
    kept: list[Entry] = []
    for node, text in entries:
        follows_tool_name = bool(kept) and kept[-1].node is node and "(" not in kept[-1].text
        if not (text.startswith("(") and follows_tool_name):
            kept.append(Entry(node, text))
            continue
        tool = kept[-1].text
        written = f"{tool} {text}"
        effect = f"{_VERBS[use]} all of {tool}"
        fix = edits.replace_part(node, written, tool + text, safe=False)
        defect = Defect(
            node.part(written), f"a space splits {quote(written)} in two", effect, "Remove the space", fix=fix
        )
        loader.record(_WIDER, defect)
    return kept


def read_rules(
    loader: Loader, entries: Sequence[tuple[Node, str]], verdict: Verdict, scope: Scope
) -> Iterator[Permission]:
    texts = frozenset(text for _, text in entries)
    names = frozenset(text.partition("(")[0] for text in texts)
    for node, text in entries:
        rule = Permission(node, text, verdict, scope)
        parts = RULE.fullmatch(text)
        if parts is None:
            _report_flaw(loader, rule, _malformed(text))
            continue
        tool, specifier = parts.groups()
        flaw = _flaw_in(tool, specifier, verdict, texts)
        if flaw:
            _report_flaw(loader, rule, _graded(flaw, rule, texts))
        elif specifier:
            _report_dead_pattern(loader, rule, tool, specifier, texts)
        # A rule that is wider than it looks is still in force.
        if flaw is None or flaw.rule is _WIDER:
            loader.setup.tool_names.append(
                ToolName(node, tool, verdict, scope, names, is_retired=tool in RETIRED_TOOLS)
            )
            yield _permission(rule, tool, specifier)


def _report_flaw(loader: Loader, rule: Permission, flaw: _Flaw) -> None:
    fix = edits.replace_part(rule.node, rule.text, flaw.meant, safe=False) if flaw.meant else None
    fault = f"{quote(rule.text)} {flaw.fault}"
    effect = flaw.effect or _LOSS[rule.verdict]
    loader.record(flaw.rule, Defect(rule.node.part(rule.text), fault, effect, flaw.advice, flaw.severity, fix))


def _report_dead_pattern(loader: Loader, rule: Permission, tool: str, pattern: str, beside: frozenset[str]) -> None:
    if tool == "Bash":
        dead = dead_patterns.in_command(pattern, rule.verdict)
    elif tool in _TOOLS_BY_PATH_RULE:
        base = None if rule.scope.level == "user" else rule.scope.base
        dead = dead_patterns.in_path(tool, pattern, loader.repository, base)
    elif tool == "WebFetch":
        dead = dead_patterns.in_domain(pattern)
    else:
        return
    if dead is None:
        return
    from engram_lint.hosts.claude.covered_rules import has_effect_anyway

    severity = None if dead.is_certain else Excuse.MAY_BE_MEANT
    if has_effect_anyway(rule, tool, pattern, beside) or f"{tool}({dead.meant})" in beside:
        severity = Excuse.THERE_ANYWAY
    meant = f"{tool}({dead.meant})" if dead.meant else None
    flaw = _Flaw(dead.fault, dead.advice, meant, _MISS[rule.verdict], severity, RuleId.PERMISSION_NEVER_MATCHES)
    _report_flaw(loader, rule, flaw)


def _graded(flaw: _Flaw, rule: Permission, beside: frozenset[str]) -> _Flaw:
    """A note, where the rule that was meant would add nothing, or others approve as much as one that is too wide."""
    from engram_lint.hosts.claude.covered_rules import has_effect_anyway

    meant = RULE.fullmatch(rule.text if flaw.rule is _WIDER else flaw.meant or "")
    if meant and meant[2] and has_effect_anyway(rule, meant[1], meant[2], beside):
        return flaw._replace(severity=Excuse.THERE_ANYWAY)
    return flaw


def _malformed(text: str) -> _Flaw:
    if spaced := re.fullmatch(r"(?s)(\w+)\s+(\(.*\))", text):
        return _Flaw("has a space before its parenthesis", "Remove the space", spaced[1] + spaced[2])
    if text.count("(") > text.count(")"):
        return _Flaw("lacks its closing parenthesis", "Add it")
    if re.fullmatch(r"[a-z][\w./-]*(?: [\w./*=-]+)+", text):
        return _Flaw("is a command, not a permission rule", did_you_mean(f"Bash({text})"), f"Bash({text})")
    if of_server := re.fullmatch(r"([\w-]+)[:/]([a-z]+_\w+)", text):
        meant = f"mcp__{of_server[1]}__{of_server[2]}"
        return _Flaw("is not how an MCP tool is named", did_you_mean(meant), meant)
    return _Flaw("is not a permission rule", "Write Tool or Tool(pattern), such as Bash(npm test)")


def _flaw_in(tool: str, specifier: str | None, verdict: Verdict, beside: frozenset[str]) -> _Flaw | None:
    # A near miss or another host's word gets a better message as an unknown tool.
    if tool[0].islower() and not tool.startswith("mcp__") and not tool_slip(tool, HOST.tools.names, {}):
        return _Flaw("starts in lower case, so it names no tool", f"For a command, write Bash({tool} *)")
    if specifier is None:
        if verdict == "allow" and "*" in tool and not re.fullmatch(r"mcp__[^*]+__.*", tool):
            return _Flaw("is a wildcard, which only deny and ask take", "Name the tools, or one server as mcp__name__*")
        return None
    if specifier in ("", ":*"):
        return _Flaw("has no pattern in its parentheses", f"Write {tool} alone, or fill it in")
    if tool.startswith("mcp__"):
        return _Flaw("gives an MCP tool a pattern, which it cannot take", "Remove the parentheses", tool)
    if re.search(r"\)[\s,|]+[A-Z]\w+\(", specifier) and specifier.index(")") < specifier.index("("):
        return _Flaw("is several rules in one string", "Give each rule an entry of its own")
    if tool in _CONSULTED_INSTEAD and specifier != "*":
        meant = f"{_CONSULTED_INSTEAD[tool]}({specifier})"
        covered = tool in beside or f"{tool}(*)" in beside or (tool, verdict) == ("Glob", "allow")
        return _Flaw(
            f"gives {tool} a path, which only Read and Edit take",
            did_you_mean(meant),
            meant,
            severity=Excuse.THERE_ANYWAY if covered else None,
        )
    if tool in _TOOLS_BY_PATH_RULE and specifier.endswith(":*"):
        meant = f"{tool}({_as_path_pattern(specifier.removesuffix(':*'))})"
        return _Flaw("uses :*, which only Bash takes", did_you_mean(meant), meant)
    if tool == "WebFetch" and not re.match(r"\w+:(?!//)|\*$", specifier):
        meant = f"WebFetch(domain:{re.sub(r'^[a-z]+://|/.*', '', specifier)})"
        return _Flaw("lacks the domain: prefix", did_you_mean(meant), meant)
    if tool == "WebSearch" and specifier != "*" and re.search(r"[*?]", specifier):
        return _Flaw("has a wildcard, which WebSearch does not take", "Write WebSearch alone")
    return _flaw_in_command(specifier, verdict) if tool == "Bash" else None


def _as_path_pattern(prefix: str) -> str:
    """The pattern for what is written before :*. A last name with a dot or a * is taken for a file's."""
    if re.search(r"\.\w[^/]*$|\*[^/]*$", prefix):
        return prefix
    return prefix.rstrip("/") + "/**"


def _flaw_in_command(command: str, verdict: Verdict) -> _Flaw | None:
    if command.startswith("command:") and command != "command:*":
        meant = f"Bash({command.removeprefix('command:')})"
        return _Flaw("starts with command:, which no command does", did_you_mean(meant), meant)
    # After an option, as in `cut -d *,x`, a comma with no space belongs to the command.
    if re.search(r"\*,\s+\w|:\*,\w", command) or re.search(r"(?:^| )[^-\s]\S* \*,\w", command):
        effect = "does not apply it to the commands after the comma"
        return _Flaw("is one pattern, not a list", "Write one Bash(...) for each command", effect=effect)
    # A script's name may hold a colon, as in `npm run test:* *`. A program's or a subcommand's does not.
    if re.match(r"(?:(?:git|gh|docker|kubectl) (?:[\w-]+ )??)?[\w./-]+:\* ", command) and "HEAD:" not in command:
        return _Flaw("has :* before its end, where the colon is literal", "Write a space and * instead")
    if command.endswith(":*") and "*" in command[:-2]:
        meant = f"Bash({command[:-2].removesuffix(' *')} *)"
        return _Flaw("ends in :*, which makes the other * literal", did_you_mean(meant), meant)
    if verdict == "allow" and re.match(r"git \* [a-z]", command):
        effect = "also approves any options put there, such as -c, which runs programs"
        return _Flaw("has * before the subcommand", "Name the subcommand first", None, effect, "warning", _WIDER)
    return None


def _permission(rule: Permission, tool: str, specifier: str | None) -> Permission:
    rule.tools = ("Agent",) if tool == "Task" else (tool,)
    if tool.startswith("mcp__"):
        rule.tools, rule.prefix = ("mcp",), mcp_prefix(tool)
    elif specifier is None or specifier == "*":
        pass
    elif tool in _TOOLS_BY_PATH_RULE:
        rule.tools, rule.prefix = _TOOLS_BY_PATH_RULE[tool], path_prefix(re.sub("^/(?!/)", "", specifier))
    else:
        stem = re.sub(r"[: ]\*$", "", specifier)
        rule.prefix, rule.exact = tuple(stem.split()) or (stem,), stem == specifier
    return rule
