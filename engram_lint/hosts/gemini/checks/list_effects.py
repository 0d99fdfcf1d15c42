"""What tools.allowed and tools.core do beyond what their names say."""

import re
from collections.abc import Iterator

from engram_lint.hosts.gemini import policy_rules
from engram_lint.hosts.gemini.decisions.session import Session
from engram_lint.hosts.gemini.facts import EDITING_TOOLS, SHELL
from engram_lint.hosts.gemini.policy_rules import PolicyRule
from engram_lint.model import Defect, Excuse, McpServer, Related, Scope, Setup
from engram_lint.repository import Span
from engram_lint.syntax.document import Node, Place
from engram_lint.text import lazy
from engram_lint.text.wording import listed, quote

_RESTRICTS = lazy.pattern(
    r"(?i)\bonly\b|\bno others?\b|\bnothing else\b|\b(?:restrict|limit|confin)|\b(?:cannot|can't|must not|never)\b"
    r"|\b(?:else|others?)\b.{0,40}\b(?:blocked|denied|disabled|forbidden)\b|\b(?:uniquement|lecture seule)\b"
)
_ABOUT_ASKING = lazy.pattern(r"(?i)\b(?:approv|confirm|prompt|ask|question|auto|trust|skip)")


def taken_for_a_restriction(setup: Setup) -> Iterator[Defect]:
    for scope, settings in setup.settings:
        allowed = settings.get("tools", "allowed")
        if allowed is None or settings.get("tools", "core") or not (claim := _claim_about(allowed)):
            continue
        session = Session(setup, scope.base)
        named = {tool for rule in _rules_from(setup, scope, allowed) for tool in rule.tools}
        remaining = [tool for tool in (*EDITING_TOOLS, SHELL) if tool not in named and not session.lacks(tool)]
        # A list of commands does restrict the shell, and that may be all that the comment means.
        if SHELL in named and not re.search(r"(?i)read-?only|\btools\b", claim.text):
            continue
        if remaining:
            fault = f"a comment says {quote(claim.text, 50)}, but tools.allowed only skips questions"
            related = (Related(claim, "the claim"),)
            advice = "Rename allowed to core"
            yield Defect(allowed.key_place, fault, f"can still use {listed(remaining)}", advice, related=related)


def _claim_about(node: Node) -> Place | None:
    """A comment on the list which says that it restricts, and does not speak of approval."""
    comments = _comments_on(node)
    if any(_ABOUT_ASKING.search(comment.text) for comment in comments):
        return None
    return next((comment for comment in comments if _RESTRICTS.search(comment.text)), None)


def _comments_on(node: Node) -> list[Place]:
    """The text of the comments right above a setting, and of one at the end of its first line."""
    source, first = node.source, node.key_place.line
    spans = []
    for number in range(first, max(first - 8, 0), -1):
        line = source.line(number)
        text = source.text[line.start : line.end][:500]
        opener = r"\s(?://|/\*)" if number == first else r"^\s*(?://|/\*+|\*)"
        comment = re.search(rf'{opener}\s*([^"]*?|(?<=\W).*?)\s*(?:\*/)?\s*$', text)
        if comment:
            spans.append(Span(line.start + comment.start(1), line.start + comment.end(1)))
        # A comment above `"tools": {` is about its first key too.
        elif number != first and not re.fullmatch(r'\s*"tools"\s*:\s*\{\s*', text):
            break
    return [Place(source, span) for span in spans]


def _rules_from(setup: Setup, scope: Scope, tool_list: Node) -> list[PolicyRule]:
    rules = [rule for rule in setup.permissions if isinstance(rule, PolicyRule) and rule.scope == scope]
    return [rule for rule in rules if rule.node.source is tool_list.source and rule.node.path[:-1] == tool_list.path]


def side_effects(setup: Setup) -> Iterator[Defect]:
    for scope, settings in setup.settings:
        core, allowed = settings.get("tools", "core"), settings.get("tools", "allowed")
        if core:
            yield from _approved_by_core(setup, scope, core)
        elif allowed:
            yield from _other_commands_denied(setup, scope, allowed)


def _approved_by_core(setup: Setup, scope: Scope, core: Node) -> Iterator[Defect]:
    if any(_ABOUT_ASKING.search(comment.text) for comment in _comments_on(core)):
        return
    session = Session(setup, scope.base)
    for rule in _rules_from(setup, scope, core):
        tool = next((tool for tool in (SHELL, *EDITING_TOOLS) if rule.tools == (tool,)), None)
        if tool is None or session.rule_for_whole(tool) is not rule:
            continue
        fault = f"tools.core also approves {tool}"
        advice = "List it in tools.confirmationRequired too, or in tools.allowed if that is meant"
        if tool == SHELL:
            yield Defect(rule.node.place, fault, "runs nearly every command without asking", advice, "warning")
        else:
            yield Defect(rule.node.place, fault, "edits files without asking", advice, Excuse.MAY_BE_MEANT)


def _other_commands_denied(setup: Setup, scope: Scope, allowed: Node) -> Iterator[Defect]:
    deciding = Session(setup, scope.base).rule_for_whole(SHELL)
    commands = [rule for rule in _rules_from(setup, scope, allowed) if rule.command_prefix is not None]
    if not commands or deciding is None or deciding.node.path != allowed.path or _claim_about(allowed):
        return
    fault = f"{quote(commands[0].text)} also denies each command that is not listed"
    advice = "To have the others ask, allow it in a file that policyPaths lists; to deny them, say so in a comment"
    yield Defect(commands[0].node.place, fault, "refuses them, even with --yolo", advice, "warning")


def servers_hidden(setup: Setup) -> Iterator[Defect]:
    for scope, settings in setup.settings:
        core = settings.get("tools", "core")
        if core is None or not isinstance(core.value, list):
            continue
        for server in setup.running_servers():
            if server.scope == scope and not _is_named(setup, server):
                fault = f"tools.core names no tool of {quote(server.name)}"
                advice = f"Add the tools that you need, or mcp_{server.name}_* for all. They then run without asking"
                related = (Related(core.key_place, "this list"),)
                effect = "starts the server and offers none of its tools"
                yield Defect(server.node.key_place, fault, effect, advice, related=related)


def _is_named(setup: Setup, server: McpServer) -> bool:
    """Whether a rule that outranks the denial in tools.core lets any of its tools through."""
    start = "mcp_" + re.sub(r"[^\w.:-]", "_", server.name).removeprefix("mcp_") + "_"
    for rule in setup.permissions:
        if rule.verdict == "deny" or rule.priority < policy_rules.CORE or not rule.scope.meets(server.scope):
            continue
        if rule.text == "*" or (rule.tools == ("mcp",) and (start in rule.prefix[0] or "mcp_*" in rule.prefix[0])):
            return True
    return False
