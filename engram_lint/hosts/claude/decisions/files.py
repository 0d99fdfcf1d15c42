"""Whether Claude Code may read or write a path."""

import re

from engram_lint.hosts.claude.decisions import path_patterns
from engram_lint.hosts.claude.decisions.path_patterns import Match
from engram_lint.hosts.claude.decisions.session import PermissionMode, Rule, Session
from engram_lint.loading.deciding import by_rule, perhaps_by_rule
from engram_lint.model.decisions import Answer, Decision
from engram_lint.model.permissions import Verdict
from engram_lint.repository.paths import real

# No rule and no mode but bypassPermissions approves an edit of these, at any depth.
_PROTECTED = frozenset(
    ".claude .git .vscode .idea .husky .devcontainer .cargo .mcp.json .npmrc .envrc .gitmodules .gitconfig .bashrc "
    ".pre-commit-config.yaml .yarnrc.yml lefthook.yml".split()
)
# The full list is longer. These are of the same kind, and have not been observed.
_PERHAPS_PROTECTED = (
    r"\.(\w*rc|\w*profile|bash_\w+|z(shenv|login|logout)|yarn|mvn|config|pnp\..*|pnpmfile\.cjs|claude\.json"
    r"|devcontainer\.json|bazelversion|pre-commit-config\.yml)|\.?(lefthook.*|bunfig\.toml)"
    r"|(gradle|maven)-wrapper\.properties|pyrightconfig\.json"
)
# The agent's own files, which it writes without an approval; and what is not held against a path for lying in .claude.
_OWN_FILES = r"\.claude/(?:agent-memory(?:-local)?/.+\.md|launch\.json)"
_UNPROTECTED_START = rf"^(?:(?={_OWN_FILES}$)\.claude|\.claude/worktrees)/"


def covering(session: Session, list_name: Verdict, tool: str, path: str) -> Match | None:
    """The path rule that covers a path. A link counts by both its names, and an allow rule needs both."""
    rules = session.pattern_rules(list_name, tool)
    matches = [path_patterns.find(session, rules, name) for name in dict.fromkeys((path, real(path)))]
    found = [match for match in matches if match]
    if list_name == "allow":
        return min(found, key=lambda match: match.is_certain) if len(found) == len(matches) else None
    return max(found, key=lambda match: match.is_certain, default=None)


def by_match(match: Match) -> Decision:
    if match.is_certain:
        return by_rule(match.rule.permission)
    return perhaps_by_rule(match.rule.permission)


def for_whole_tool(rule: Rule) -> Decision:
    """Such a deny rule takes the tool away."""
    return by_rule(rule.permission)._replace(is_final=rule.permission.verdict == "deny")


def _by_rules(session: Session, list_name: Verdict, tool: str, path_tool: str, path: str) -> Decision | None:
    if rule := session.whole_tool_rule(list_name, tool):
        return for_whole_tool(rule)
    match = covering(session, list_name, path_tool, path)
    return by_match(match) if match else None


def is_in_project(session: Session, path: str) -> bool:
    return session.is_in_project(path) and session.is_in_project(real(path))


def decide_read(session: Session, path: str) -> Decision:
    # Both refusals come before any hook.
    denial = _by_rules(session, "deny", "Read", "Read", path)
    if (setting := session.blocks_outside_reads) and not is_in_project(session, path):
        denial = Decision(Answer.DENIED, f"it is outside the working folders, and {setting.key} is true", setting.place)
        if session.has_exempt_reads:
            denial = Decision(Answer.UNKNOWN, f"blockReadsExemptPaths may exempt it from {setting.key}", setting.place)
    if denial:
        return denial._replace(is_final=True)
    for list_name in ("ask", "allow"):
        if decision := _by_rules(session, list_name, "Read", "Read", path):
            return decision
    if is_in_project(session, path):
        return Decision(Answer.ALLOWED, "no rule; reads inside the project need no approval")
    if match := covering(session, "allow", "Edit", path):
        return by_match(match)
    return session.unsettled("no rule, and outside the project")


def decide_write(session: Session, path: str, tool: str) -> Decision:
    """`tool` is Write or Edit. A rule for a whole tool covers that one alone; Edit(path) covers both."""
    denials = [_by_rules(session, "deny", tool, "Edit", path), _by_rules(session, "deny", "Read", "Read", path)]
    for denial in sorted(filter(None, denials), key=lambda each: each.verdict is Answer.UNKNOWN):
        return denial
    if question := _by_rules(session, "ask", tool, "Edit", path):
        return question
    if session.mode is PermissionMode.PLAN and not _is_own_file(session, path):
        return session.by_mode(Answer.ASKS, "no edit is approved")
    return protection(session, path) or _by_rules(session, "allow", tool, "Edit", path) or edit_by_mode(session, path)


def protection(session: Session, path: str) -> Decision | None:
    for spelling in (path, real(path)):
        relative = re.sub(_UNPROTECTED_START, "", spelling.removeprefix(session.folder + "/"))
        for name in relative.lower().split("/"):
            if name in _PROTECTED:
                return session.unsettled(f"Claude Code protects {name}")
            if re.fullmatch(_PERHAPS_PROTECTED, name):
                return Decision(Answer.UNKNOWN, f"Claude Code may protect {name}, as it does other tools' settings")
    return None


def _is_own_file(session: Session, path: str) -> bool:
    is_named_so = re.fullmatch(_OWN_FILES, path.removeprefix(session.folder + "/"))
    return bool(is_named_so) and real(path) == path and protection(session, path) is None


def edit_by_mode(session: Session, path: str) -> Decision:
    if _is_own_file(session, path):
        return Decision(Answer.ALLOWED, "no rule; the agent's memory and launch.json need no approval")
    if not is_in_project(session, path):
        return session.unsettled("no rule, and outside the project")
    if session.mode in (PermissionMode.ACCEPT_EDITS, PermissionMode.AUTO):
        return session.by_mode(Answer.ALLOWED, "no rule")
    return session.unsettled("no rule")
