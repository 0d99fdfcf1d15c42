"""Turns the hosts' separate reports into one finding for each fault."""

from collections import Counter, defaultdict
from typing import NamedTuple

from engram_lint.engine.diagnostic import RANK, Diagnostic
from engram_lint.loading.companions import prompt_lines
from engram_lint.loading.loader import folder_name
from engram_lint.model import Defect, Related, RuleId, Severity
from engram_lint.model.defects import Excuse, Grade, severity_of
from engram_lint.model.host import Host
from engram_lint.repository import Span
from engram_lint.syntax.document import Obstacle
from engram_lint.text.plurals import said_of_several
from engram_lint.text.wording import listed

_OBSTACLES = {obstacle.value for obstacle in Obstacle}
_DEAD_POINTERS = (RuleId.IMPORT_NOT_LOADED, RuleId.INSTRUCTION_LINK_MISSING, RuleId.SKILL_LINK_MISSING)


class Report(NamedTuple):
    """One host's account of one fault."""

    rule: RuleId
    host: Host
    defect: Defect
    grade: Grade
    # It is about a skill that lies where no host looks.
    is_unclaimed: bool

    @property
    def severity(self) -> Severity:
        return severity_of(self.grade)

    @property
    def file(self) -> str:
        return self.defect.place.source.real

    @property
    def span(self) -> Span:
        return self.defect.place.span


class _RuleInFile(NamedTuple):
    rule: RuleId
    file: str


class _Spot(NamedTuple):
    file: str
    span: Span


class _Copy(NamedTuple):
    """What the reports on two copies of one skill have in common."""

    prompt: frozenset[str]
    folder_name: str
    rule: RuleId
    marked_text: str
    is_note: bool


class _Fault(NamedTuple):
    """What two hosts' reports on one fault have in common."""

    spot: _Spot
    rule: RuleId
    subject: str
    # Where one host finds several such faults at one spot, which of them it is.
    number: int


def one_finding_for_each_fault(reports: list[Report], hosts: list[Host]) -> list[Diagnostic]:
    reports = _graded_by_consensus(reports, {host for host in hosts if host.checks_published_skills})
    reports = _without_idle_notes(reports)
    reports = _without_reported_targets(reports)
    reports = _without_copies(reports)
    faults: defaultdict[_Fault, list[Report]] = defaultdict(list)
    seen: Counter[tuple[_Fault, Host, str]] = Counter()
    for report in dict.fromkeys(reports):
        fault = _Fault(_Spot(report.file, report.span), report.rule, report.defect.subject, 0)
        teller = (fault, report.host, report.defect.actor or report.defect.place.source.path)
        faults[fault._replace(number=seen[teller])].append(report)
        seen[teller] += 1
    return [_merged(group) for group in faults.values()]


def _graded_by_consensus(reports: list[Report], jury: set[Host]) -> list[Report]:
    """A skill that no host looks at gets a warning only for what fails in every host of the jury."""
    failures: defaultdict[_RuleInFile, list[Report]] = defaultdict(list)
    for report in reports:
        if report.is_unclaimed and report.severity != "note":
            failures[_RuleInFile(report.rule, report.file)].append(report)
    agreed: defaultdict[_RuleInFile, set[Span]] = defaultdict(set)
    for key, group in failures.items():
        if {report.host for report in group} >= jury:
            # Hosts may mark different parts of one fault. The first host's places stand for all.
            agreed[key] = {report.span for report in group if report.host is group[0].host}
    graded = []
    for report in reports:
        if report.is_unclaimed:
            is_agreed = report.span in agreed[_RuleInFile(report.rule, report.file)]
            if is_agreed or report.severity != "note":
                report = report._replace(grade="warning" if is_agreed else Excuse.WORKS_IN_SOME_HOSTS)
        graded.append(report)
    return graded


def _without_idle_notes(reports: list[Report]) -> list[Report]:
    """Notes add nothing about a file that does not parse, or about a place that has a worse finding."""
    serious = [report for report in reports if report.severity != "note"]
    unparsed = {report.file for report in serious if report.rule in _OBSTACLES}
    taken = {_Spot(report.file, report.span) for report in serious}
    kept = []
    for report in reports:
        is_covered = report.file in unparsed or _Spot(report.file, report.span) in taken
        if report.severity != "note" or not is_covered:
            kept.append(report)
    return kept


def _without_reported_targets(reports: list[Report]) -> list[Report]:
    """A removed file needs no finding of its own in a prompt whose link to it, or import of it, has one."""
    endings: defaultdict[str, list[str]] = defaultdict(list)
    for report in reports:
        if report.rule in _DEAD_POINTERS and report.severity != "note":
            steps = report.defect.place.text.removeprefix("@").partition("#")[0].split("/")
            endings[report.file].append("".join(f"/{step}" for step in steps if step.strip(".")))
    return [
        report
        for report in reports
        if report.rule is not RuleId.TARGET_REMOVED
        or not f"/{report.defect.subject}".endswith(tuple(endings[report.file]))
    ]


def _without_copies(reports: list[Report]) -> list[Report]:
    """A skill that is copied for tools that we do not model is reported once, with the copies as related places."""
    groups: defaultdict[_Copy, list[Report]] = defaultdict(list)
    for report in reports:
        source = report.defect.place.source
        prompt = prompt_lines(source) if source.path.endswith("/SKILL.md") else frozenset([source.path])
        key = _Copy(prompt, folder_name(source.path), report.rule, report.defect.place.text, report.severity == "note")
        groups[key].append(report)
    kept = []
    for group in groups.values():
        originals = {report.file for report in group if not report.is_unclaimed}
        if not originals:
            originals = {min((report.file for report in group), key=_least_hidden_first)}
        copies = {report.file: report.defect.place for report in group if report.file not in originals}
        related = tuple(Related(place, "a copy") for place in copies.values())
        for report in group:
            if report.file in originals:
                defect = report.defect._replace(related=report.defect.related + related)
                kept.append(report._replace(defect=defect))
    return kept


def _least_hidden_first(path: str) -> tuple[int, str]:
    return path.count("/."), path


def _merged(group: list[Report]) -> Diagnostic:
    lead = max(group, key=_worst_and_most_useful)
    actors_by_effect: defaultdict[str, list[str]] = defaultdict(list)
    actors_by_advice: defaultdict[str, list[str]] = defaultdict(list)
    for report in (lead, *group):
        # No host owns an unclaimed skill, so one account of its fault is enough.
        if report.is_unclaimed and report.defect.fault != lead.defect.fault:
            continue
        actor = report.defect.actor or report.host.title
        for actors in (actors_by_effect[report.defect.effect], actors_by_advice[report.defect.advice]):
            if actor not in actors:
                actors.append(actor)
    outcome = "; ".join(_clause(actors, effect) for effect, actors in actors_by_effect.items())
    defect = lead.defect._replace(advice=_advice_for_each(actors_by_advice))
    excuse = lead.grade if isinstance(lead.grade, Excuse) else None
    return Diagnostic(lead.rule, lead.host.id, lead.severity, defect, outcome, excuse)


def _advice_for_each(actors_by_advice: dict[str, list[str]]) -> str:
    """One host's key is no help with another, so where their advice differs, each is named with its own."""
    if len(actors_by_advice) == 1:
        return next(iter(actors_by_advice))
    parts = [f"For {listed(actors)}, {advice[:1].lower()}{advice[1:]}" for advice, actors in actors_by_advice.items()]
    return ". ".join(parts).replace("?.", "?")


def _worst_and_most_useful(report: Report) -> tuple[int, bool, bool]:
    is_the_file_itself = report.defect.place.source.path == report.file
    return RANK[report.severity], report.defect.fix is not None, is_the_file_itself


def _clause(actors: list[str], effect: str) -> str:
    if len(actors) == 1:
        return f"{actors[0]} {effect}"
    return f"{listed(actors)} {said_of_several(effect)}"
