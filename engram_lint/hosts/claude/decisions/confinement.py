"""Whether a command stays in Claude Code's sandbox. The source is its docs."""

import re
from dataclasses import replace

from engram_lint.hosts.claude import command_patterns
from engram_lint.hosts.claude.decisions import commands
from engram_lint.hosts.claude.decisions.session import Session
from engram_lint.model.decisions import ANY_COMMAND, Answer, Sandbox
from engram_lint.syntax.command_lines import CommandLine
from engram_lint.text.wording import quote


def sandbox_for(session: Session, line: CommandLine) -> Sandbox:
    switch = session.setting("sandbox", "enabled")
    if switch is None:
        return Sandbox(False, "sandbox.enabled is not set")
    if switch.value is not True:
        return Sandbox(False, "sandbox.enabled is false", switch.place)
    spellings = command_patterns.seen_by_restrictions(line)
    for node in session.listed("sandbox", "excludedCommands"):
        forms = (node.text, f"{node.text} *")
        if line.text == ANY_COMMAND or any(spellings.match(each) or spellings.may_match(each) for each in forms):
            return Sandbox(False, f"sandbox.excludedCommands has {quote(node.text)}", node.place)
    may_retry = not _is(session, False, "allowUnsandboxedCommands")
    if may_retry:
        # A command that fails in the sandbox is tried again outside it, under the usual rules.
        outside = commands.decide_run(replace(session, sandbox=None), line)
        cause = "sandbox.allowUnsandboxedCommands is not false, so it may be tried again outside"
        if outside.verdict in (Answer.ALLOWED, Answer.UNKNOWN):
            is_on = False if outside.verdict is Answer.ALLOWED and outside.decided_by else None
            return Sandbox(is_on, f"{cause} ({outside.reason})", outside.decided_by or switch.place)
    if not _is(session, True, "failIfUnavailable"):
        return Sandbox(
            None, "sandbox.failIfUnavailable is not true, so a machine that has none goes without", switch.place
        )
    return Sandbox(
        True,
        "sandbox.enabled is true",
        switch.place,
        blocks_network=not may_retry and _denies_every_domain(session),
        confines_files=not may_retry and _passes_on_path_rules(session),
    )


def _is(session: Session, value: bool, *path: str) -> bool:
    node = session.setting("sandbox", *path)
    return node is not None and node.value is value


def _denies_every_domain(session: Session) -> bool:
    """For a domain in no list, the permission mode decides."""
    if any(session.setting("sandbox", "network", key) for key in ("httpProxyPort", "socksProxyPort")):
        return False
    listed = [node.text for node in session.listed("sandbox", "network", "deniedDomains")]
    return "*" in listed or any(rule.pattern == "domain:*" for rule in session.pattern_rules("deny", "WebFetch"))


def _passes_on_path_rules(session: Session) -> bool:
    """The sandbox takes over the paths of deny rules, but not every glob on every system."""
    if _is(session, True, "filesystem", "disabled") or session.listed("sandbox", "filesystem", "allowRead"):
        return False
    if any(session.whole_tool_rule("deny", tool) for tool in ("Read", "Edit", "Write")):
        return False
    rules = [*session.pattern_rules("deny", "Read"), *session.pattern_rules("deny", "Edit")]
    return all(re.fullmatch(r"[.~]?/[^*?\[]*(?:/\*\*)?", rule.pattern) for rule in rules)
