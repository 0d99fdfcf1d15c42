"""Whether a command stays in Codex's sandbox."""

from engram_lint.hosts.codex.decisions import commands
from engram_lint.hosts.codex.decisions.profiles import profile_of
from engram_lint.hosts.codex.decisions.session import Session
from engram_lint.model.decisions import Answer, Sandbox
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Place


def sandbox_for(session: Session, command: str) -> Sandbox:
    if session.fatal:
        return Sandbox(None, "Codex does not start with this configuration", session.fatal)
    setting = session.sandbox_setting
    reason = f"{setting.key} {setting.text}" if setting else "the default sandbox, workspace-write"
    place = setting.place if setting else None
    if session.has_rival_sandboxes:
        return Sandbox(None, "default_permissions and sandbox_mode are set in different files", place)
    if session.sandbox == "danger-full-access":
        return Sandbox(False, reason, place)
    profile = profile_of(session)
    if profile is None:
        return Sandbox(None, "engram-lint does not follow all of this permission profile", place)
    if (root := profile.paths.get("/")) and root.access == "write":
        return Sandbox(
            False, "the permission profile lets it write everywhere", root.node.place if root.node else place
        )
    decision = commands.decide_run(session, command)
    if decision.verdict is Answer.UNKNOWN:
        return Sandbox(None, decision.reason, decision.decided_by)
    if decision.verdict is Answer.ALLOWED and (rule := _allow_rule(session, command)):
        return Sandbox(False, "what an allow rule covers runs outside the sandbox", rule)
    policy, reviewer = session.setting("approval_policy"), session.setting("approvals_reviewer")
    if reviewer and reviewer.value != "user" and not (policy and policy.value == "never"):
        return Sandbox(None, "a model answers when it asks to leave the sandbox", reviewer.place)
    asks = not (policy and policy.value == "never")
    return Sandbox(True, reason, place, not _has_network(session), confines_files=True, asks_to_leave=asks)


def _allow_rule(session: Session, command: str) -> Place | None:
    """One of them, if every command of the line has one."""
    found = [commands.matching(session, words) for words in commands.split(parse(command)) or []]
    if not found or not all(found):
        return None
    source, rule = found[0][0]
    return Place(source, rule.span)


def _has_network(session: Session) -> bool:
    chosen = session.sandbox_setting
    if chosen is None or chosen.key == "sandbox_mode":
        switch = session.setting("sandbox_workspace_write", "network_access")
        return session.sandbox == "workspace-write" and switch is not None and switch.value is True
    # A profile that could be read does not extend itself.
    while chosen:
        if switch := session.setting("permissions", chosen.text, "network", "enabled"):
            return switch.value is not False
        chosen = None if chosen.text.startswith(":") else session.setting("permissions", chosen.text, "extends")
    return False
