"""Holds each expectation against each host. What is not proved is not met."""

from collections.abc import Sequence
from typing import NamedTuple

from engram_lint.analysis.decisions import Asker, Reply, actor_called
from engram_lint.analysis.demands import Spelling, demand_for, spellings_of
from engram_lint.analysis.hook_code import code_of
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.policy.expectation import SANDBOX, SERVERS, Expectation
from engram_lint.engine.policy.findings import Shortfall, advice_from, finding, named, no_host_finding
from engram_lint.engine.policy.surroundings import sandbox_shortfall, server_shortfall
from engram_lint.engine.setups import crash_line
from engram_lint.model import Related, Setup
from engram_lint.model.decisions import Answer, Question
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
                    if shortfall := host.shortfall(expectation, question):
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
                continue
            if not self._fails_in_the_sandbox(expectation, question, spelling) and not self._is_guarded(
                expectation, spelling
            ):
                return self._gets_through(expectation, question, spelling.question, reply)
        return None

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
        if expectation.guards and not asker.run_guards:
            script, obstacle = self._nearest_guard(expectation, spelling)
            effect += (
                f", and the guard {quote(asker.setup.repository.relative(script), 90)} does not stop that: {obstacle}"
            )
        elif reply.guards and expectation.verdict is not Answer.ALLOWED:
            effect += ", and no guard is known to stop that"
            advice += ". If one does, name it with guard, or pass --run-guards"
            related = [
                Related((hook.command or hook.handler).place, "this guard may block it") for hook in reply.guards
            ]
        return Shortfall(effect, decision.decided_by, advice, fix, tuple(related))

    def _nearest_guard(self, expectation: Expectation, spelling: Question) -> tuple[str, str]:
        """With one script for each host, the one that this host runs says the most."""
        setup = self._asker.setup
        own = {source.path for hook in setup.hooks for source in code_of(setup, hook).files}
        script = next((script for script in expectation.guards if script in own), expectation.guards[0])
        return script, self._asker.relies_on(spelling, script) or ""
