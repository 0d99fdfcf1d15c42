"""Puts the question "may the agent do this?" to a host, and adds the guards that may still block."""

import os
import re
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from engram_lint.analysis.guard_runs.firing import ROLES, is_in_session, matches
from engram_lint.errors import CannotLintError
from engram_lint.loading import parts
from engram_lint.loading.remote_calls import is_web_address, mcp_call
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Hook, Setup, Skill, Subagent
from engram_lint.model.decisions import Action, Answer, Decision, Demand, Proposal, Question, Sandbox
from engram_lint.model.facts import Moment
from engram_lint.repository.paths import with_home
from engram_lint.text.wording import quote

if TYPE_CHECKING:
    from engram_lint.analysis.guard_runs.verdicts import GuardRuns


class Reply(NamedTuple):
    decision: Decision
    guards: list[Hook]


class Asker:
    """Asks one host any number of questions. With `run_guards`, it runs the repository's code."""

    def __init__(self, setup: Setup, run_guards: bool = False) -> None:
        self.setup = setup
        self.run_guards = run_guards

    def ask(self, question: Question) -> Reply:
        decision = self._by_rules(question)
        if self.run_guards:
            return Reply(self._with_guards_run(decision, question), [])
        if approver := self._approver(decision, question):
            decision = _unless(approver, "may approve it", decision)
        elif rewriter := self._rewriter(decision, question):
            decision = _unless(rewriter, "may rewrite the call before it is judged", decision)
        if decision.verdict is Answer.DENIED:
            return Reply(decision, [])
        guards = [hook for hook in self._hooks_at(Moment.BEFORE_TOOL, question) if self._may_block(hook)]
        return Reply(decision, guards)

    def relies_on(self, question: Question, script: str) -> str | None:
        """What keeps the script at this absolute path from stopping the call, as a clause. Nothing is run."""
        from engram_lint.analysis.guard_runs.reliance import obstacle

        return obstacle(self.setup, question, script)

    def sandbox(self, question: Question) -> Sandbox:
        decisions = parts.decisions_part(self.setup.host)
        return decisions.sandbox(self.setup, question) if decisions else Sandbox(None, "its sandbox is not modelled")

    def propose_sandbox(self, folder: str) -> Proposal | str:
        advice = parts.advice_part(self.setup.host)
        return advice.propose_sandbox(self.setup, folder) if advice else "Leave it out of hosts"

    def propose(self, demand: Demand) -> Proposal | str:
        """The rules that should meet the demand, or else what stands in the way."""
        host = self.setup.host
        advice = parts.advice_part(host)
        return advice.propose(self.setup, demand) if advice else f"Leave {host.id} out of the expectation's hosts"

    def _by_rules(self, question: Question) -> Decision:
        decisions = parts.decisions_part(self.setup.host)
        if decisions is None:
            return Decision(Answer.UNKNOWN, "its permissions are not modelled")
        return decisions.decide(self.setup, question)

    def _with_guards_run(self, ruled: Decision, question: Question) -> Decision:
        if ruled.is_final or not self.setup.hooks:
            return ruled
        if self._guard_runs and (decision := self._guard_runs.decide(question, ruled)):
            return decision
        hooks = self._hooks_at(Moment.BEFORE_TOOL, question)
        if hooks and ruled.verdict is not Answer.DENIED:
            return _unless(hooks[0], "was not run, since it is not known what it would receive", ruled)
        return ruled

    @cached_property
    def _guard_runs(self) -> "GuardRuns | None":
        from engram_lint.analysis.guard_runs.verdicts import GuardRuns

        runner = parts.guard_runner_of(self.setup.host)
        return runner and GuardRuns(self.setup, runner, self._by_rules)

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
        setup = self.setup
        hooks = [hook for hook in setup.hooks if hook.fires and setup.meaning_of(hook) is moment]
        hooks = [hook for hook in hooks if is_in_session(setup, hook, question)]
        tools = self._tools_for(question) if hooks else []
        return [hook for hook in hooks if any(matches(setup, hook, tool, question) for tool in tools)]

    def _tools_for(self, question: Question) -> list[str]:
        if question.action is Action.CALL:
            return [mcp_call(self.setup, question).name]
        roles, facts = ROLES[question.action], self.setup.host.tools
        tools = [name for name in facts.hook_names if role_of(name) in roles]
        return tools + [facts.hook_by_role[role] for role in roles if role in facts.hook_by_role]

    def _may_block(self, hook: Hook) -> bool:
        return hook not in self._powerless

    @cached_property
    def _powerless(self) -> set[Hook]:
        # The script readers are slow to import, and most questions meet no hook.
        from engram_lint.analysis.guards.power import Power, powers_of

        return {hook for hook, power in powers_of(self.setup).items() if power is Power.NONE}


def _unless(hook: Hook, deed: str, decision: Decision) -> Decision:
    return Decision(Answer.UNKNOWN, f"{decision.reason}, but a hook {deed}", (hook.command or hook.handler).place)


def actor_called(setup: Setup, name: str, folder: str) -> Skill | Subagent | None:
    """A subagent, or else a skill. With its host's sigil in front, as in /release, it can only be a skill."""
    candidates: list[Skill | Subagent] = [*reversed(setup.subagents), *setup.skills]
    if name.startswith(("/", "$")):
        candidates = list(setup.skills)
    for candidate in candidates:
        scope = candidate.scope
        is_there = True
        if scope and scope.level == "project" and candidate.fields:
            is_there = setup.reaches(candidate.fields.source, scope, folder)
        if candidate.loaded and is_there and candidate.name == name.lstrip("/$"):
            return candidate
    return None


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
        path = os.path.join(folder, with_home(target))
        return Question(action, os.path.normpath(path).replace(os.sep, "/"), folder)
    from engram_lint.syntax import command_lines

    if command_lines.Feature.INVALID in command_lines.parse(target).features:
        raise CannotLintError(f"{quote(target)} is not a valid shell command")
    return Question(action, target, folder)
