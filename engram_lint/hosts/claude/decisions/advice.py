"""The rule that would change an answer."""

import re

from engram_lint.hosts.claude import command_patterns
from engram_lint.hosts.claude.decisions import commands, decide, files
from engram_lint.hosts.claude.decisions.session import PermissionMode, Session, start
from engram_lint.loading import deciding
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import CommandLine, parse, written
from engram_lint.text import secrets


def advise(setup: Setup, question: Question, wanted: Answer) -> str:
    actor = deciding.actor_of(setup, question)
    session = start(setup, question.folder, actor.skill, actor.subagent)
    current = decide(setup, question)
    if wanted is Answer.ALLOWED and (obstacle := _obstacle(session, actor.subagent, question, current)):
        return obstacle
    if question.action is Action.RUN:
        rule = _command_rule(session, parse(question.target), wanted)
    else:
        rule = _path_rule(session, question)
    home = setup.repository.relative(f"{question.folder}/.claude")
    return f"Add {secrets.mask(rule)} to permissions.{deciding.LIST_FOR_ANSWER[wanted]} in {home}/settings.json"


def _obstacle(session: Session, subagent: Subagent | None, question: Question, current: Decision) -> str | None:
    """What no allow rule overcomes."""
    place = current.decided_by
    tool = {Action.RUN: "Bash", Action.READ: "Read", Action.WRITE: "Write"}[question.action]
    if subagent and not subagent.has(tool):
        return f"Give the subagent the {tool} tool"
    for rule in session.rules:
        permission = rule.permission
        if permission.verdict != "allow" and place == permission.node.part(permission.text):
            return f"Remove or narrow the {permission.verdict} rule {secrets.mask(permission.text)}: it beats any allow"
    if question.action is Action.RUN:
        return _obstacle_in_line(session, parse(question.target))
    if question.action is Action.READ:
        return None
    if session.mode is PermissionMode.PLAN:
        return "Choose another defaultMode: plan mode approves no edit"
    if files.protection(session, question.target):
        return "No rule approves an edit of a protected path, so expect a question there"
    return None


def _obstacle_in_line(session: Session, line: CommandLine) -> str | None:
    for feature in commands.NEVER_APPROVED_IN_PARTS:
        if feature in line.features:
            return f"Put the line in a script and allow that: no pattern approves a line with {feature.value}"
    for redirection in line.redirections:
        path = deciding.resolve(redirection.target.value or redirection.target.written, session.folder)
        if redirection.writes_file and commands.redirection_approval(session, path).verdict is Answer.ASKS:
            rule = _path_rule(session, Question(Action.WRITE, path, session.folder))
            return f"Add {rule} to permissions.allow for the file that it writes, beside a rule for the command"
    return None


def _command_rule(session: Session, line: CommandLine, wanted: Answer) -> str:
    if wanted is Answer.ALLOWED or len(line.commands) != 1:
        return f"Bash({line.text})"
    words = line.commands[0].words
    if any(word.value is None for word in words) or not command_patterns.is_exact(line.text):
        return f"Bash({line.text})"
    # Only this ending holds against an ask rule for the very command.
    ending = ":*" if commands.literal_asks(session, line) else " *"
    return f"Bash({written(words)}{ending})"


def _path_rule(session: Session, question: Question) -> str:
    path = question.target
    if is_within(path, session.folder):
        pattern = path.removeprefix(session.folder)
    elif is_within(path, session.home):
        pattern = "~" + path.removeprefix(session.home)
    else:
        pattern = "/" + path
    # In a pattern, a bracket would start a class of characters. A ? matches it, and needs no escaping in JSON.
    pattern = re.sub(r"[\[\]]", "?", pattern)
    return f"{'Read' if question.action is Action.READ else 'Edit'}({pattern or '/**'})"
