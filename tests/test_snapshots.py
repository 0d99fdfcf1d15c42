"""Pins all that is said about each case and example. `pytest tests/test_snapshots.py --snapshot-update` rewrites it."""

import contextlib
import dataclasses
import functools

import pytest
from syrupy.extensions.amber import AmberSnapshotExtension

from engram_lint.engine.project import Options, distinct, projects_for
from engram_lint.rules import RULES
from engram_lint.rules.evidence import examples_of
from tests.cases import CASES_BY_FILE
from tests.trees import PROJECT


@functools.cache
def in_file(group):
    """Keeps a group's snapshots in a file of their own, so that changes to different groups never conflict."""

    class GroupFile(AmberSnapshotExtension):
        @classmethod
        def dirname(cls, *, test_location):
            return str(PROJECT / "tests/snapshots")

        @classmethod
        def matches_test_location(cls, *, test_location, snapshot_location):
            return test_location.filepath == __file__

        @classmethod
        def get_file_basename(cls, *, test_location, index):
            return group

    return GroupFile


def span(place):
    return "{path}:{line}:{column}-{end_line}:{end_column}".format(**dataclasses.asdict(place))


def describe(diagnostic):
    finding, fix = diagnostic.finding(), diagnostic.defect.fix
    lines = [f"{span(finding)} {finding.severity} {finding.rule} ({finding.host})", f"  {finding.message}"]
    for related in finding.related:
        lines.append(f"  related: {span(related)} {related.message}")
    if fix:
        lines.append(f"  {'safe' if fix.safe else 'unsafe'} fix: {fix.title}")
        for edit in fix.edits:
            lines.append(f"    {diagnostic.source.text[edit.span.start : edit.span.end]!r} -> {edit.text!r}")
    return lines


def everything_said(root):
    with contextlib.chdir(root):
        results = [project.check() for project in projects_for(["."], Options())]
        assert [crash for result in results for crash in result.crashes] == []
        # The notes that show only on request must keep their wording too.
        for result in results:
            result.diagnostics += result.idle
        lines = [line for diagnostic in distinct(results) for line in describe(diagnostic)]
    return "\n".join(lines)


CASES = {case.id: (f"cases-{group}", case.broken) for group, cases in CASES_BY_FILE.items() for case in cases}
EXAMPLES = {
    f"{example.host} {rule} {example.form}".strip(): (f"examples-{example.host}", example.broken)
    for rule in RULES
    for example in examples_of(rule)
}


@pytest.mark.parametrize(("group", "files"), CASES.values(), ids=CASES)
def test_case(repo, snapshot, group, files):
    assert everything_said(repo(files)) == snapshot(extension_class=in_file(group))


@pytest.mark.parametrize(("group", "files"), EXAMPLES.values(), ids=EXAMPLES)
def test_example(repo, snapshot, group, files):
    assert everything_said(repo(files)) == snapshot(extension_class=in_file(group))
