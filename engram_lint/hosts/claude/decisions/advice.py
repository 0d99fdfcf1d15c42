"""The rules that would change Claude Code's answer."""

import re

from engram_lint.hosts.claude.decisions import commands, decide, files
from engram_lint.hosts.claude.decisions.session import PermissionMode, Session, start
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import domain_of, mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Demand, Proposal, Question
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition
from engram_lint.text import secrets


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question, wanted = demand.question, demand.wanted
    actor = deciding.actor_of(setup, question)
    session = start(setup, question.folder, actor.skill, actor.subagent)
    if wanted is Answer.ALLOWED and (obstacle := _obstacle(session, actor.subagent, question, decide(setup, question))):
        return obstacle
    if question.action is Action.FETCH:
        rules = [f"WebFetch(domain:{domain_of(question.target)})"]
    elif question.action is Action.CALL:
        rules = [mcp_call(setup, question).name]
    elif question.action is not Action.RUN:
        rules = [_path_rule(session, question.action, question.target)]
    elif wanted is Answer.ALLOWED:
        rules = [f"Bash({pattern})" for pattern in demand.patterns] + _rules_for_redirections(session, question.target)
    else:
        rules = [_restriction(session, pattern) for pattern in demand.patterns]
    keys = ("permissions", deciding.LIST_FOR_ANSWER[wanted])
    return Proposal((Addition(f"{question.folder}/.claude/settings.json", keys, items=tuple(rules)),))


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    session = start(setup, folder, None, None)
    if session.listed("sandbox", "excludedCommands"):
        return "Remove sandbox.excludedCommands: what it lists runs outside the sandbox"
    additions = []
    for key, value in (("enabled", True), ("allowUnsandboxedCommands", False), ("failIfUnavailable", True)):
        node = session.setting("sandbox", key)
        if node is None or node.value is not value:
            is_overriding = node is not None and node.source.path == f"{folder}/.claude/settings.local.json"
            path = f"{folder}/.claude/settings{'.local' if is_overriding else ''}.json"
            additions.append(Addition(path, ("sandbox", key), value))
    return Proposal(tuple(additions), "On Linux the sandbox needs bubblewrap and socat")


def _obstacle(session: Session, subagent: Subagent | None, question: Question, current: Decision) -> str | None:
    """What no allow rule overcomes."""
    place = current.decided_by
    tool = {Action.RUN: "Bash", Action.READ: "Read", Action.WRITE: "Write"}.get(question.action)
    if subagent and tool and not subagent.has(tool):
        return f"Give the subagent the {tool} tool"
    for rule in session.rules:
        permission = rule.permission
        if permission.verdict != "allow" and place == permission.node.part(permission.text):
            return f"Remove or narrow the {permission.verdict} rule {secrets.mask(permission.text)}: it beats any allow"
    if question.action is Action.RUN:
        for feature in commands.NEVER_APPROVED_IN_PARTS:
            if feature in parse(question.target).features:
                return f"Put the line in a script and allow that: no pattern approves a line with {feature.value}"
    if question.action is not Action.WRITE:
        return None
    if session.mode is PermissionMode.PLAN:
        return "Choose another defaultMode: plan mode approves no edit"
    if files.protection(session, question.target):
        return "No rule approves an edit of a protected path, so expect a question there"
    return None


def _rules_for_redirections(session: Session, command: str) -> list[str]:
    targets = [each.target.value or each.target.written for each in parse(command).redirections if each.writes_file]
    paths = [deciding.resolve(target, session.folder) for target in targets]
    unapproved = [path for path in paths if commands.redirection_approval(session, path).verdict is not Answer.ALLOWED]
    return [_path_rule(session, Action.WRITE, path) for path in unapproved]


def _restriction(session: Session, pattern: str) -> str:
    command = pattern.removesuffix(" *")
    # Only this ending holds against an ask rule for the very command.
    if command != pattern and "*" not in command and commands.literal_asks(session, parse(command)):
        return f"Bash({command}:*)"
    return f"Bash({pattern})"


def _path_rule(session: Session, action: Action, path: str) -> str:
    name = deciding.path_from(session.folder, path)
    # One slash starts at the project, and two at the root. A bracket would start a class, and a ? matches it.
    pattern = re.sub(r"[\[\]]", "?", name if name.startswith("~") else "/**" if name == "." else f"/{name}")
    return f"{'Read' if action is Action.READ else 'Edit'}({pattern})"
