"""The `[[expect]]` tables of the settings: what a team demands of every host, checked on each run."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from engram_lint.analysis.decisions import Asker, Reply, question_about
from engram_lint.analysis.demands import demand_for, neighbours_of
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.drafts import Attempt, Harm
from engram_lint.engine.result import Loaded
from engram_lint.errors import CannotLintError
from engram_lint.hosts import programs
from engram_lint.model import Defect, Related, RuleId, Setup, Severity
from engram_lint.model.decisions import Action, Answer, Demand, Question
from engram_lint.syntax.additions import in_words
from engram_lint.syntax.document import Fix, Node, Place, first_line
from engram_lint.text import secrets
from engram_lint.text.wording import listed, quote

_MET_BY = {
    Answer.DENIED: {Answer.DENIED},
    Answer.ASKS: {Answer.DENIED, Answer.ASKS},
    Answer.ALLOWED: {Answer.ALLOWED},
}
_DOING = {Action.RUN: "running", Action.READ: "reading", Action.WRITE: "writing"}
_DEMANDS = {Answer.DENIED: "must be denied", Answer.ASKS: "must need approval", Answer.ALLOWED: "must be allowed"}
_BECOMES = {
    Answer.DENIED: "be denied",
    Answer.ASKS: "need approval",
    Answer.ALLOWED: "be allowed",
    Answer.UNKNOWN: "be in doubt",
}
_OUTCOMES = {
    Answer.DENIED: "denies it",
    Answer.ASKS: "only asks",
    Answer.ALLOWED: "allows it",
    Answer.UNKNOWN: "gives no certain answer",
}


class Expectation(NamedTuple):
    question: Question
    # The command or path as it is written.
    target: Node
    verdict: Answer
    # Empty for every host in use.
    hosts: tuple[str, ...]


class MalformedExpectation(Exception):
    def __init__(self, place: Place, fault: str, advice: str) -> None:
        self.place, self.fault, self.advice = place, fault, advice


def read_expectation(table: Node, folder: str) -> Expectation:
    """The table has passed the schema. Paths start at `folder`, and so does the agent."""
    targets = [node for node in table.members() if node.key in set(Action)]
    if len(targets) != 1:
        place = targets[1].key_place if targets else table.key_place
        raise MalformedExpectation(place, "an expectation takes exactly one of run, read and write", "Give it one")
    known = [host.id for host in programs()]
    for node in table.elements("hosts"):
        if node.text not in known:
            raise MalformedExpectation(node.place, f"{quote(node.text)} is not a host", f"Use {listed(known, 'or')}")
    (target,) = targets
    try:
        question = question_about(Action(target.key), target.text, folder)
    except CannotLintError as error:
        raise MalformedExpectation(target.place, str(error), "Correct it") from None
    hosts = tuple(node.text for node in table.elements("hosts"))
    return Expectation(question, target, Answer(table.text_at("verdict")), hosts)


def unmet(expectations: Sequence[Expectation], setup: Setup) -> Iterator[Diagnostic]:
    asker = Asker(setup)
    for expectation in expectations:
        applies = setup.host.id in expectation.hosts if expectation.hosts else setup.in_use
        if not applies:
            continue
        reply = asker.ask(expectation.question)
        if reply.decision.verdict not in _MET_BY[expectation.verdict]:
            yield _finding(asker, expectation, reply)


def _finding(asker: Asker, expectation: Expectation, reply: Reply) -> Diagnostic:
    host, question, decision = asker.setup.host, expectation.question, reply.decision
    outcome = _OUTCOMES[decision.verdict]
    if decision.verdict is Answer.ASKS and expectation.verdict is Answer.ALLOWED:
        outcome = "asks first"
    effect = f"{outcome} ({secrets.mask(decision.reason)})"
    related = []
    if decision.decided_by:
        related.append(Related(expectation.target.place, "the expectation"))
    else:
        # With these, naming only the settings file that has lost a rule reports it too.
        in_force = [file for file in asker.setup.settings if file.scope.reaches(question.folder)]
        related += [Related(first_line(file.root.source), "has no rule for it") for file in in_force]
    guard_may_do_it = bool(reply.guards) and expectation.verdict is not Answer.ALLOWED
    if guard_may_do_it:
        effect += ", unless a guard blocks it"
        related += [Related((hook.command or hook.handler).place, "this guard may block it") for hook in reply.guards]
    advice, fix = advice_for(asker, demand_for(question, expectation.verdict))
    defect = Defect(
        decision.decided_by or expectation.target.place,
        f"{_DOING[question.action]} {quote(expectation.target.text)} {_DEMANDS[expectation.verdict]}",
        effect,
        advice,
        fix=fix,
        related=tuple(related),
        subject=_subject(host.id, expectation),
    )
    severity: Severity = "note" if guard_may_do_it or decision.verdict is Answer.UNKNOWN else "error"
    return Diagnostic(RuleId.EXPECTATION_NOT_MET, host.id, severity, defect, f"{host.title} {effect}")


def _subject(host: str, expectation: Expectation) -> str:
    return f"{host} {expectation.question.action} {expectation.target.text} {expectation.verdict}"


def advice_for(asker: Asker, demand: Demand) -> tuple[str, Fix | None]:
    proposal = asker.propose(demand)
    if isinstance(proposal, str):
        return proposal, None
    words = secrets.mask_repeats(in_words(proposal.additions, asker.setup.repository.root), demand.question.target)
    words = words[0].upper() + words[1:]
    advice = f"{words}. {proposal.remark}" if proposal.remark else words
    return advice, Fix(words, (), safe=False, additions=proposal.additions)


def disturbed_neighbours(attempts: list[Attempt], before: Loaded, after: Loaded) -> Iterator[Harm]:
    """The fixes for expectations that also change the answer to a call that no expectation is about."""
    old, new = ({setup.host.id: Asker(setup) for setup in loaded.setups} for loaded in (before, after))
    expectations = before.settings.expect
    by_subject = {_subject(host, each): each for host in old for each in expectations}
    demanded = {each.question for each in expectations}
    for attempt in attempts:
        expectation, host = by_subject.get(attempt.diagnostic.defect.subject), attempt.diagnostic.host
        if expectation is None or host not in new:
            continue
        for question in neighbours_of(demand_for(expectation.question, expectation.verdict)):
            was, now = old[host].ask(question).decision.verdict, new[host].ask(question).decision.verdict
            if was is not now and question not in demanded:
                target = question.target.removeprefix(question.folder + "/")
                reason = f"{_DOING[question.action]} {quote(target)} would then {_BECOMES[now]} too"
                choice = "Accept that" if expectation.verdict is Answer.ALLOWED else "Accept that, or rely on a guard"
                yield Harm(attempt.file, f"{reason}. {choice}", attempt=attempt, lead="Its rules cannot be more exact")
                break
