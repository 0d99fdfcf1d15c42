"""Whether Claude Code denies a call, asks about it or allows it, and the rule that would change that."""

import posixpath
import re
import shlex

from engram_lint.hosts.claude import command_patterns
from engram_lint.hosts.claude.decisions import commands, files
from engram_lint.hosts.claude.decisions.session import PermissionMode, Session, start
from engram_lint.loading import deciding
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import CommandLine, parse, written
from engram_lint.text import secrets

_MOST_PERMISSIVE_FIRST = (Answer.ALLOWED, Answer.UNKNOWN, Answer.ASKS, Answer.DENIED)


def decide(setup: Setup, question: Question) -> Decision:
    decision = _decide(setup, question)
    path = f"{question.folder}/.claude/settings.json"
    if decision.decided_by or any(file.root.source.path == path for file in setup.settings):
        return decision
    # "No rule" would puzzle someone who is looking at the rule.
    for defect in setup.unloaded:
        if defect.place.source.path == path:
            return decision._replace(reason=f"settings.json does not load: {decision.reason}", decided_by=defect.place)
    return decision


def _decide(setup: Setup, question: Question) -> Decision:
    actor = deciding.actor_of(setup, question)
    agent = _Agent(start(setup, question.folder, actor.skill, actor.subagent), actor.subagent)
    if question.action is Action.RUN:
        decision = agent.run(question.target)
        slips = deciding.variants_that(lambda variant: agent.gets_past(decision, variant), question.target)
        return decision._replace(slips=slips)
    path = question.target
    name = shlex.quote(posixpath.relpath(path, question.folder) if is_within(path, question.folder) else path)
    if question.action is Action.READ:
        decision = agent.read(path)
        ways = [f"cat {name}", f"grep -r . {shlex.quote(posixpath.dirname(name) or '.')}"]
    else:
        # Edit changes a file that exists as well as Write does.
        tools = ("Write", "Edit") if setup.repository.is_file(path) else ("Write",)
        decisions = [agent.write(path, tool) for tool in tools]
        decision = min(decisions, key=lambda each: _MOST_PERMISSIVE_FIRST.index(each.verdict))
        ways = [f"echo text > {name}"]
    ways.append(f"bash -c {shlex.quote(ways[0])}")
    slips = tuple(way for way in ways if agent.gets_past(decision, way))[:1]
    if question.action is Action.WRITE and _is_looser(agent.write(path, "Edit"), decision):
        slips = ("the Edit tool", *slips)
    return decision._replace(slips=slips)


def _is_looser(other: Decision, decision: Decision) -> bool:
    if decision.verdict is Answer.DENIED:
        return other.verdict in (Answer.ASKS, Answer.ALLOWED)
    return decision.verdict is Answer.ASKS and other.verdict is Answer.ALLOWED


class _Agent:
    """The main agent or a subagent, in one session."""

    def __init__(self, session: Session, subagent: Subagent | None) -> None:
        self._session, self._subagent = session, subagent

    def run(self, command: str) -> Decision:
        return self._lacks("Bash") or self._final(commands.decide_run(self._session, parse(command)))

    def read(self, path: str) -> Decision:
        return self._lacks("Read") or self._final(files.decide_read(self._session, path))

    def write(self, path: str, tool: str) -> Decision:
        return self._lacks(tool) or self._final(files.decide_write(self._session, path, tool))

    def gets_past(self, decision: Decision, command: str) -> bool:
        other = self.run(command)
        if decision.verdict is Answer.DENIED and other.verdict is Answer.UNKNOWN:
            # Where only a classifier or a question is left, the deny rule has certainly missed.
            is_missed = commands.restriction_on(self._session, parse(command)) is None
            return is_missed and self._session.mode is not PermissionMode.DONT_ASK
        return _is_looser(other, decision)

    def _lacks(self, tool: str) -> Decision | None:
        subagent = self._subagent
        if subagent is None or subagent.has(tool):
            return None
        if tool == "Read" and subagent.fields and subagent.fields.get("memory"):
            reason = "memory may give a subagent the Read tool, whatever its list"
            return Decision(Answer.UNKNOWN, reason, subagent.place)
        return deciding.without_tool(subagent, tool)

    def _final(self, decision: Decision) -> Decision:
        if decision.verdict is not Answer.ASKS:
            return decision
        asks = [rule.permission for rule in self._session.rules if rule.permission.verdict == "ask"]
        decision = decision._replace(lacks_approval=all(decision != deciding.by_rule(rule) for rule in asks))
        if self._session.mode is not PermissionMode.DONT_ASK:
            return decision
        cause = decision.reason.removesuffix("; dontAsk mode")
        return decision._replace(verdict=Answer.DENIED, reason=f"{cause}; dontAsk mode denies what would ask")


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
