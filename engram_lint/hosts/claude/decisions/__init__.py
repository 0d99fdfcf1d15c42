"""Whether Claude Code denies a call, asks about it or allows it."""

import posixpath
import shlex

from engram_lint.hosts.claude.decisions import commands, confinement, files, remote
from engram_lint.hosts.claude.decisions.session import PermissionMode, Session, fault_in_settings, start
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import McpCall, mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Question, Sandbox
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import parse

_MOST_PERMISSIVE_FIRST = (Answer.ALLOWED, Answer.UNKNOWN, Answer.ASKS, Answer.DENIED)


def decide(setup: Setup, question: Question) -> Decision:
    decision = _decide(setup, question)
    # "No rule" would puzzle someone who is looking at the rule.
    if not decision.decided_by and (fault := fault_in_settings(setup, question.folder)):
        return decision._replace(reason=f"settings.json does not load: {decision.reason}", decided_by=fault)
    return decision


def sandbox(setup: Setup, question: Question) -> Sandbox:
    actor = deciding.actor_of(setup, question)
    return confinement.sandbox_for(start(setup, question.folder, actor.skill, actor.subagent), parse(question.target))


def _decide(setup: Setup, question: Question) -> Decision:
    actor = deciding.actor_of(setup, question)
    session = start(setup, question.folder, actor.skill, actor.subagent)
    is_forked = actor.skill is not None and actor.skill.subagent is not None
    agent = _Agent(session, actor.subagent or (None if is_forked else session.main_agent))
    if question.action is Action.RUN:
        decision = agent.run(question.target)
        slips = deciding.variants_that(lambda variant: agent.gets_past(decision, variant), question)
        return decision._replace(slips=slips)
    if question.action is Action.FETCH:
        return agent.fetch(question.target)
    if question.action is Action.CALL:
        return agent.call(mcp_call(setup, question))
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
    slips = tuple(way for way in ways if question.wants_slips and agent.gets_past(decision, way))[:1]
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

    def fetch(self, url: str) -> Decision:
        return self._lacks("WebFetch") or self._final(remote.decide_fetch(self._session, url))

    def call(self, call: McpCall) -> Decision:
        decision = call.turned_off() or self._final(remote.decide_call(self._session, call))
        subagent = self._subagent
        if subagent is None or (has_tool := remote.has_tool(subagent, call)):
            return decision
        if has_tool is False:
            return deciding.without_tool(subagent, call.name)
        doubt = Decision(
            Answer.UNKNOWN, "it is not known whether the subagent's lists leave it this tool", subagent.place
        )
        return decision if decision.verdict is Answer.DENIED else doubt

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
