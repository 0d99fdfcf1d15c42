"""Holds each expectation against each host. What is not proved is not met."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from engram_lint.analysis.decisions import Asker, Reply, actor_called
from engram_lint.analysis.demands import Spelling, demand_for, spellings_of
from engram_lint.analysis.guard_runs.firing import ROLES
from engram_lint.analysis.hook_code import code_of
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.policy.expectation import SANDBOX, SERVERS, Expectation
from engram_lint.engine.policy.findings import Shortfall, advice_from, finding, named, no_host_finding
from engram_lint.engine.policy.surroundings import sandbox_shortfall, server_shortfall
from engram_lint.engine.setups import crash_line
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Related, Setup, Skill, Subagent
from engram_lint.model.decisions import Action, Answer, Question
from engram_lint.repository import is_within
from engram_lint.text import secrets
from engram_lint.text.wording import quote

_MET_BY = {
    Answer.DENIED: {Answer.DENIED},
    Answer.ASKS: {Answer.DENIED, Answer.ASKS},
    Answer.ALLOWED: {Answer.ALLOWED},
}
_OUTCOMES = {
    Answer.DENIED: "denies {}",
    Answer.ASKS: "only asks about {}",
    Answer.ALLOWED: "allows {}",
    Answer.UNKNOWN: "gives no certain answer for {}",
}
_OWN_OUTCOMES = {Answer.ASKS: "only asks", Answer.UNKNOWN: "gives no certain answer"}


class Checked(NamedTuple):
    unmet: list[tuple[Expectation, Diagnostic]]
    # The scripts that meet an expectation on its word alone.
    guards_not_run: set[str]
    crashes: list[str]


def check_policy(expectations: Sequence[Expectation], setups: Sequence[Setup], *, run_guards: bool) -> Checked:
    checked = Checked([], set(), [])
    applied = set()
    for setup in setups:
        host = _Host(Asker(setup, run_guards), checked.guards_not_run)
        try:
            for expectation in expectations:
                if question := question_for(expectation, setup):
                    applied.add(expectation)
                    shortfall = host.shortfall(expectation, question) or host.shortfall_below(expectation, question)
                    if shortfall:
                        checked.unmet.append((expectation, finding(expectation, setup, shortfall)))
        except Exception as error:
            checked.crashes.append(
                crash_line(f"checking the expectations crashed on {setup.host.title}'s files", error)
            )
    checked.unmet.extend((each, no_host_finding(each)) for each in expectations if each not in applied)
    return checked


def question_for(expectation: Expectation, setup: Setup) -> Question | None:
    """None where the expectation is not about this host, or the host has no such skill or subagent."""
    if not expectation.is_for(setup):
        return None
    if not expectation.actor:
        return expectation.question
    actor = actor_called(setup, expectation.actor, expectation.folder)
    return expectation.question._replace(actor=actor) if actor else None


class _Host:
    def __init__(self, asker: Asker, guards_not_run: set[str]) -> None:
        self._asker, self._guards_not_run = asker, guards_not_run

    def shortfall(self, expectation: Expectation, question: Question) -> Shortfall | None:
        if expectation.kind == SERVERS:
            return server_shortfall(self._asker.setup, expectation)
        if expectation.kind == SANDBOX:
            return sandbox_shortfall(self._asker, question)
        for spelling in spellings_of(self._asker.setup, question, expectation.verdict, exact=expectation.exact):
            reply = self._asker.ask(spelling.question)
            if reply.decision.verdict in _MET_BY[expectation.verdict]:
                if shortfall := self._approved_for_an_actor(expectation, spelling, reply):
                    return shortfall
                continue
            if not self._fails_in_the_sandbox(expectation, question, spelling) and not self._is_guarded(
                expectation, spelling
            ):
                return self._gets_through(expectation, question, spelling.question, reply)
        return None

    def shortfall_below(self, expectation: Expectation, question: Question) -> Shortfall | None:
        """A line of a subfolder's own settings that undoes the expectation for an agent that starts there."""
        if expectation.kind == SERVERS or expectation.verdict is Answer.ALLOWED or question.actor:
            return None
        for folder in self._folders_with_settings:
            if folder == question.folder or not is_within(folder, question.folder):
                continue
            shortfall = self.shortfall(expectation, question._replace(folder=folder))
            if shortfall and shortfall.decided_by and is_within(shortfall.decided_by.source.path, folder):
                name = quote(self._asker.setup.repository.relative(folder), 90)
                advice = "Remove this setting, or give that folder the policy's rules too"
                return Shortfall(f"{shortfall.effect}, if it starts in {name}", shortfall.decided_by, advice)
        return None

    @cached_property
    def _folders_with_settings(self) -> list[str]:
        setup = self._asker.setup
        scopes = [each.scope for each in setup.settings] + [each.scope for each in setup.policy_files]
        return sorted({scope.base for scope in scopes if scope.level == "project"})

    def _approved_for_an_actor(self, expectation: Expectation, spelling: Spelling, reply: Reply) -> Shortfall | None:
        """Where only the lack of an approval holds a call back, a skill or a subagent may bring its own."""
        asks_by_default = reply.decision.verdict is Answer.ASKS and reply.decision.decided_by is None
        if spelling.question.actor or not (reply.decision.lacks_approval or asks_by_default):
            return None
        for actor in self._actors_with_approvals(spelling.question.action, spelling.question.folder):
            own = spelling._replace(question=spelling.question._replace(actor=actor))
            decision = self._asker.ask(own.question).decision
            if decision.verdict not in _MET_BY[expectation.verdict] and not self._is_guarded(expectation, own):
                outcome = _OUTCOMES[decision.verdict].format(named(own.question))
                effect = f"{outcome} as {quote(actor.name)} ({secrets.mask(decision.reason)})"
                return Shortfall(effect, decision.decided_by, "Remove or narrow what approves it there")
        return None

    def _actors_with_approvals(self, action: Action, folder: str) -> list[Skill | Subagent]:
        setup = self._asker.setup

        def may_approve(skill: Skill) -> bool:
            roles = {role_of(tool) for rule in skill.permissions if rule.verdict == "allow" for tool in rule.tools}
            return bool(skill.permissions) if action is Action.CALL else not roles.isdisjoint(ROLES[action])

        def find() -> list[Skill | Subagent]:
            names = [f"/{skill.name}" for skill in setup.skills if may_approve(skill)]
            names += [subagent.name for subagent in setup.subagents if subagent.mode]
            return [actor for name in names if (actor := actor_called(setup, name, folder))]

        return setup.derive((_Host._actors_with_approvals, action, folder), find)

    def _fails_in_the_sandbox(self, expectation: Expectation, question: Question, spelling: Spelling) -> bool:
        if spelling.needs is None:
            return False
        sandbox = self._asker.sandbox(spelling.question)
        if spelling.needs == "network":
            is_enough = expectation.verdict is Answer.ASKS or not sandbox.asks_to_leave
            return bool(sandbox.is_on) and sandbox.blocks_network and is_enough
        # The sandbox knows the rules for the file, and nothing of a guard or of a subagent's tools.
        by_rules = Asker(self._asker.setup).ask(question._replace(actor=None)).decision.verdict
        return bool(sandbox.is_on) and sandbox.confines_files and by_rules in _MET_BY[expectation.verdict]

    def _is_guarded(self, expectation: Expectation, spelling: Spelling) -> bool:
        if self._asker.run_guards:
            return False
        relied_on = [
            script for script in expectation.guards if self._asker.relies_on(spelling.question, script) is None
        ]
        self._guards_not_run.update(relied_on)
        return bool(relied_on)

    def _gets_through(
        self, expectation: Expectation, question: Question, spelling: Question, reply: Reply
    ) -> Shortfall:
        asker, decision = self._asker, reply.decision
        outcome = _OUTCOMES[decision.verdict].format(named(spelling))
        if spelling == question:
            outcome = _OWN_OUTCOMES.get(decision.verdict, _OUTCOMES[decision.verdict].format("it"))
            if (decision.verdict, expectation.verdict) == (Answer.ASKS, Answer.ALLOWED):
                outcome = "asks first"
        effect = f"{outcome} ({secrets.mask(decision.reason)})"
        advice, fix = advice_from(
            asker.propose(demand_for(question, expectation.verdict, exact=expectation.exact)), asker.setup, question
        )
        related = []
        if expectation.guards:
            own = self._own_guard(expectation)
            script = own or expectation.guards[0]
            if obstacle := asker.relies_on(spelling, script):
                name = quote(asker.setup.repository.relative(script), 90)
                effect += f", and the guard {name} does not stop that: {obstacle}"
            if own and not fix:
                advice = "Correct the guard or its hook"
        elif reply.guards and expectation.verdict is not Answer.ALLOWED:
            effect += ", and no guard is known to stop that"
            advice += ". If one does, name it with guard, or pass --run-guards"
            related = [
                Related((hook.command or hook.handler).place, "this guard may block it") for hook in reply.guards
            ]
        return Shortfall(effect, decision.decided_by, advice, fix, tuple(related))

    def _own_guard(self, expectation: Expectation) -> str | None:
        """Of the scripts that it relies on, the one that a hook of this host runs."""
        setup = self._asker.setup
        own = {source.path for hook in setup.hooks for source in code_of(setup, hook).files}
        return next((script for script in expectation.guards if script in own), None)
