"""Puts an unmet expectation into words."""

from typing import NamedTuple

from engram_lint.engine.diagnostic import TOOL, Diagnostic
from engram_lint.engine.policy.expectation import SANDBOX, SERVERS, Expectation
from engram_lint.model import Defect, Related, RuleId, Setup
from engram_lint.model.decisions import ANY_ADDRESS, Action, Answer, Proposal, Question
from engram_lint.syntax.additions import in_words
from engram_lint.syntax.document import Fix, Place, first_line
from engram_lint.text import secrets
from engram_lint.text.wording import quote

DOING = {
    Action.RUN: "running",
    Action.READ: "reading",
    Action.WRITE: "writing",
    Action.FETCH: "fetching",
    Action.CALL: "calling",
}
_DEMANDS = {Answer.DENIED: "must be denied", Answer.ASKS: "must need approval", Answer.ALLOWED: "must be allowed"}
_LONGEST_TARGET = 90


class Shortfall(NamedTuple):
    """How one host falls short of one expectation."""

    # Completes "HOST ...".
    effect: str
    decided_by: Place | None
    advice: str
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    # What tells it from another shortfall on the same line, in a baseline.
    detail: str = ""


def named(question: Question) -> str:
    return quote(question.target.removeprefix(f"{question.folder}/"), _LONGEST_TARGET)


def subject_of(expectation: Expectation, host: str) -> str:
    """Baselines store it, so it stays as it is for what 0.2.0 could write."""
    actor = f" as {expectation.actor}" if expectation.actor else ""
    return f"{host} {expectation.kind} {expectation.target.text} {expectation.verdict}{actor}"


def finding(expectation: Expectation, setup: Setup, shortfall: Shortfall) -> Diagnostic:
    related = [Related(expectation.target.place, "the expectation")]
    if shortfall.decided_by is None:
        # With these, naming only the settings file that has lost a rule reports it too.
        in_force = [file for file in setup.settings if file.scope.reaches(expectation.folder)]
        related = [Related(first_line(file.root.source), "has no rule for it") for file in in_force]
    defect = Defect(
        shortfall.decided_by or expectation.target.place,
        _demand(expectation),
        shortfall.effect,
        shortfall.advice,
        fix=shortfall.fix,
        related=(*related, *shortfall.related),
        subject=subject_of(expectation, setup.host.id) + shortfall.detail,
    )
    return Diagnostic(
        RuleId.EXPECTATION_NOT_MET, setup.host.id, "error", defect, f"{setup.host.title} {shortfall.effect}"
    )


def no_host_finding(expectation: Expectation) -> Diagnostic:
    effect, advice = "finds no host in use", "Name the hosts in hosts, or restore their files"
    if expectation.actor:
        effect, advice = f"finds no skill or subagent called {quote(expectation.actor)}", "Correct as, or restore it"
    defect = Defect(
        expectation.target.place, _demand(expectation), effect, advice, subject=subject_of(expectation, TOOL)
    )
    return Diagnostic(RuleId.EXPECTATION_NOT_MET, TOOL, "error", defect, f"{TOOL} {effect}, so this applies to no host")


def _demand(expectation: Expectation) -> str:
    if expectation.kind == SERVERS:
        demand = "every MCP server must be on the list" if expectation.target.value else "there must be no MCP server"
    elif expectation.kind == SANDBOX:
        demand = "commands must run in the sandbox"
    else:
        question = expectation.question
        target = "any address" if question.target == ANY_ADDRESS else quote(expectation.target.text)
        actor = f" as {secrets.mask(expectation.actor)}" if expectation.actor else ""
        demand = f"{DOING[question.action]} {target}{actor} {_DEMANDS[expectation.verdict]}"
    return f"{demand} ({secrets.mask(expectation.reason)})" if expectation.reason else demand


def advice_from(proposal: Proposal | str, setup: Setup, question: Question) -> tuple[str, Fix | None]:
    if isinstance(proposal, str):
        return proposal, None
    words = secrets.mask_repeats(in_words(proposal.additions, setup.repository.root), question.target)
    words = words[0].upper() + words[1:]
    advice = f"{words}. {proposal.remark}" if proposal.remark else words
    return advice, Fix(words, (), safe=False, additions=proposal.additions)
