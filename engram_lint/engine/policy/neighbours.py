"""Checks that the rules written for an expectation change no other answer."""

from collections import defaultdict
from collections.abc import Iterator

from engram_lint.analysis.decisions import Asker
from engram_lint.analysis.demands import demand_for, is_covered, neighbours_of
from engram_lint.engine.drafts import Attempt, Harm
from engram_lint.engine.policy.checking import question_for
from engram_lint.engine.policy.expectation import SANDBOX, SERVERS, Expectation
from engram_lint.engine.policy.findings import DOING, named, subject_of
from engram_lint.engine.result import Loaded
from engram_lint.model import Setup
from engram_lint.model.decisions import Answer, Demand, Question

_BECOMES = {
    Answer.DENIED: "be denied",
    Answer.ASKS: "need approval",
    Answer.ALLOWED: "be allowed",
    Answer.UNKNOWN: "be in doubt",
}


def disturbed_neighbours(attempts: list[Attempt], before: Loaded, after: Loaded) -> Iterator[Harm]:
    """The fixes for expectations that also change the answer to a call that no expectation is about."""
    old, new = ({setup.host.id: Asker(setup) for setup in loaded.setups} for loaded in (before, after))
    by_subject = {subject_of(each, host): each for host in old for each in before.policy}
    tried = [(attempt, by_subject.get(attempt.diagnostic.defect.subject)) for attempt in attempts]
    # A sandbox changes how every command starts, and is meant to.
    gets_a_sandbox = {attempt.diagnostic.host for attempt, each in tried if each and each.kind == SANDBOX}
    harms: defaultdict[tuple[str, Question], list[Harm]] = defaultdict(list)
    for attempt, expectation in tried:
        host = attempt.diagnostic.host
        demand = _demand(expectation, old[host].setup) if expectation and host in new else None
        for question in neighbours_of(demand) if demand else ():
            was, now = old[host].ask(question).decision.verdict, new[host].ask(question).decision.verdict
            if was is now or (host in gets_a_sandbox and now is Answer.UNKNOWN):
                continue
            if not _is_demanded(question, now, before, old[host].setup):
                assert demand
                reason = f"{DOING[question.action]} {named(question)} would then {_BECOMES[now]} too"
                choice = "Accept that" if demand.wanted is Answer.ALLOWED else "Accept that, or rely on a guard"
                harm = Harm(attempt.file, f"{reason}. {choice}", attempt=attempt, lead="Its rules cannot be more exact")
                harms[host, question].append(harm)
                break
    for first, *others in harms.values():
        # Of several fixes that share a neighbour, any one may be the cause. They have to be tried apart.
        yield first._replace(file="", attempt=None) if others else first


def _demand(expectation: Expectation, setup: Setup) -> Demand | None:
    question = None if expectation.kind in (SERVERS, SANDBOX) else question_for(expectation, setup)
    return question and demand_for(question, expectation.verdict, exact=expectation.exact)


def _is_demanded(question: Question, answer: Answer, loaded: Loaded, setup: Setup) -> bool:
    """Whether some expectation wants that very change."""
    alike = (each for each in loaded.policy if (each.verdict is Answer.ALLOWED) == (answer is Answer.ALLOWED))
    demands = filter(None, (_demand(each, setup) for each in alike))
    return any(demand.question.actor is question.actor and is_covered(demand, question) for demand in demands)
