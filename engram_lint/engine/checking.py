"""Runs the rules, and each host's own checks, over the setups."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.excuses import Excuses
from engram_lint.engine.merging import Report, one_finding_for_each_fault
from engram_lint.engine.setups import crash_line
from engram_lint.hosts import HOSTS
from engram_lint.loading import parts
from engram_lint.model import Setup, Standing
from engram_lint.model.setup import Check
from engram_lint.repository import Source
from engram_lint.rules import RULES
from engram_lint.rules.rule import Rule

_MOST_IN_A_FILE = 1000


class Outcome(NamedTuple):
    diagnostics: list[Diagnostic]
    # A line for each rule that crashed. A crash does not hide the other rules' findings.
    crashes: list[str]


def run_rules(setups: list[Setup]) -> Outcome:
    reports: list[Report] = []
    crashes = []
    for setup in setups:
        own_checks, excuses = parts.checks_of(setup.host), Excuses(setup, setups)
        for rule in RULES.values():
            try:
                reports += _reports_of(rule, setup, own_checks.get(rule.id), excuses)
            except Exception as error:
                crashes.append(crash_line(f"the rule {rule.id} crashed on {setup.host.title}'s files", error))
    return Outcome(one_finding_for_each_fault(reports, list(HOSTS.values())), crashes)


def _reports_of(rule: Rule, setup: Setup, own_check: Check | None, excuses: Excuses) -> Iterator[Report]:
    defects = list(setup.defects.get(rule.id, ()))
    for check in (rule.check, own_check):
        if check:
            defects += check(setup)
    counts: Counter[Source] = Counter()
    for defect in defects:
        source = defect.place.source
        counts[source] += 1
        if counts[source] > _MOST_IN_A_FILE:
            continue
        if grade := excuses.grade(rule, defect):
            yield Report(rule.id, setup.host, defect, grade, setup.standing.get(source) is Standing.LOOSE)
