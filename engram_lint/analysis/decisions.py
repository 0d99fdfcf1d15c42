"""Puts the question "may the agent do this?" to a host, and adds the guards that may still block."""

import os
import re
from functools import cached_property
from typing import NamedTuple

from engram_lint.errors import CannotLintError
from engram_lint.loading import parts
from engram_lint.loading.remote_calls import is_web_address, mcp_call
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Demand, Proposal, Question
from engram_lint.model.facts import Moment
from engram_lint.syntax.regex_dialects import matches_any
from engram_lint.text.wording import quote

_ROLES = {
    Action.RUN: ("shell",),
    Action.READ: ("read",),
    Action.WRITE: ("edit", "write"),
    Action.FETCH: ("fetch",),
    Action.CALL: ("mcp",),
}


class Reply(NamedTuple):
    decision: Decision
    guards: list[Hook]


class Asker:
    """Asks one host any number of questions."""

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    def ask(self, question: Question) -> Reply:
        host = self.setup.host
        decision = Decision(Answer.UNKNOWN, "its permissions are not modelled")
        if decisions := parts.decisions_part(host):
            decision = decisions.decide(self.setup, question)
        if approver := self._approver(decision, question):
            decision = _unless(approver, "may approve it", decision)
        elif rewriter := self._rewriter(decision, question):
            decision = _unless(rewriter, "may rewrite the call before it is judged", decision)
        if decision.verdict is Answer.DENIED:
            return Reply(decision, [])
        guards = [hook for hook in self._hooks_at(Moment.BEFORE_TOOL, question) if self._may_block(hook)]
        return Reply(decision, guards)

    def propose(self, demand: Demand) -> Proposal | str:
        """The rules that should meet the demand, or else what stands in the way."""
        host = self.setup.host
        advice = parts.advice_part(host)
        return advice.propose(self.setup, demand) if advice else f"Leave {host.id} out of the expectation's hosts"

    def _approver(self, decision: Decision, question: Question) -> Hook | None:
        hooks = self._hooks_at(Moment.BEFORE_TOOL, question) if decision.lacks_approval else []
        if decision.verdict is Answer.ASKS:
            hooks += self._hooks_at(Moment.PERMISSION_REQUEST, question)
        if not hooks:
            return None
        from engram_lint.analysis.hook_code import approves_calls

        return next((hook for hook in hooks if approves_calls(self.setup, hook)), None)

    def _rewriter(self, decision: Decision, question: Question) -> Hook | None:
        is_held_back = decision.verdict in (Answer.DENIED, Answer.ASKS) and not decision.is_final
        hooks = self._hooks_at(Moment.BEFORE_TOOL, question) if is_held_back else []
        if not hooks:
            return None
        from engram_lint.analysis.hook_code import may_rewrite_calls

        return next((hook for hook in hooks if may_rewrite_calls(self.setup, hook)), None)

    def _hooks_at(self, moment: Moment, question: Question) -> list[Hook]:
        firing = [hook for hook in self.setup.hooks if hook.fires and self.setup.meaning_of(hook) is moment]
        return [hook for hook in firing if self._sees(hook, question)]

    def _sees(self, hook: Hook, question: Question) -> bool:
        setup = self.setup
        if hook.owner:
            applies = question.actor is not None and hook.owner.removeprefix("/") == question.actor.name
        else:
            applies = setup.reaches(hook.handler.source, hook.scope, question.folder)
        roles = _ROLES[question.action]
        only_for = setup.host.hooks.events[hook.event].only_for
        if not applies or (only_for and only_for not in roles):
            return False
        if only_for == "shell" and hook.matcher:
            # Such an event has no tool to choose, so its matcher is tested against the command line.
            return matches_any(hook.matcher.text, [question.target]) is not False
        if question.action is Action.CALL:
            return hook.fires_for(mcp_call(setup, question).name)
        tools = [name for name in setup.host.tools.hook_names if role_of(name) in roles]
        tools += [setup.host.tools.hook_by_role[role] for role in roles if role in setup.host.tools.hook_by_role]
        return any(hook.fires_for(tool) for tool in tools)

    def _may_block(self, hook: Hook) -> bool:
        return hook not in self._powerless

    @cached_property
    def _powerless(self) -> set[Hook]:
        # The script readers are slow to import, and most questions meet no hook.
        from engram_lint.analysis.guards.power import Power, powers_of

        return {hook for hook, power in powers_of(self.setup).items() if power is Power.NONE}


def _unless(hook: Hook, deed: str, decision: Decision) -> Decision:
    return Decision(Answer.UNKNOWN, f"{decision.reason}, but a hook {deed}", (hook.command or hook.handler).place)


def question_about(action: Action, target: str, folder: str) -> Question:
    """`target` is as a user wrote it. Raises CannotLintError if it is not what the action takes."""
    if not target.strip() or "\0" in target:
        raise CannotLintError(f"there is nothing to {action}")
    if action is Action.FETCH:
        if not is_web_address(target):
            raise CannotLintError(f"{quote(target)} is not a web address such as https://example.com/page")
        return Question(action, target, folder)
    if action is Action.CALL:
        if not re.fullmatch(r"[^\s*(][^*(\n]*/[\w.-]+", target) or "://" in target:
            raise CannotLintError(f"{quote(target)} is not one tool of an MCP server, such as github/create_issue")
        return Question(action, target, folder)
    if action is not Action.RUN:
        path = os.path.join(folder, os.path.expanduser(target))
        return Question(action, os.path.normpath(path).replace(os.sep, "/"), folder)
    from engram_lint.syntax import command_lines

    if command_lines.Feature.INVALID in command_lines.parse(target).features:
        raise CannotLintError(f"{quote(target)} is not a valid shell command")
    return Question(action, target, folder)
