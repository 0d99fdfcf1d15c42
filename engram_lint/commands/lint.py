"""`engram-lint [PATH ...]`"""

import argparse
import sys
from functools import partial

from engram_lint import reports
from engram_lint.commands import lint_arguments
from engram_lint.commands.common import say
from engram_lint.commands.output import write_output
from engram_lint.engine.baseline import FILE_NAME as BASELINE_FILE
from engram_lint.engine.baseline import Baseline
from engram_lint.engine.diagnostic import RANK, Diagnostic
from engram_lint.engine.project import Project, distinct, projects_for
from engram_lint.engine.result import Result
from engram_lint.reports import summary
from engram_lint.reports.terminal import Terminal
from engram_lint.repository import Repository, absolute
from engram_lint.repository.checkout import CheckoutStore
from engram_lint.text.wording import counted


def main(words: list[str]) -> int:
    arguments = lint_arguments.parse(words)
    paths = arguments.paths or ["."]
    # Unsaved content, by path.
    overlay: dict[str, bytes] = {}
    if arguments.stdin_filename:
        paths = [arguments.stdin_filename]
        overlay[absolute(arguments.stdin_filename)] = sys.stdin.buffer.read()
    projects = projects_for(paths, lint_arguments.options_of(arguments), unsaved=bool(overlay))
    if arguments.diff or arguments.fix:
        from engram_lint.commands import fixes

        if arguments.diff:
            return fixes.show(projects, arguments, overlay)
        results = fixes.apply(projects, arguments, overlay)
    else:
        results = [project.check(overlay) for project in projects]
    crashes = [crash for result in results for crash in result.crashes]
    if arguments.write_baseline and not crashes:
        if arguments.fix:
            # Projects may overlap, so one's fixes can outdate another's findings.
            results = [project.check() for project in projects]
        _write_baselines(projects, results)
        return 0
    _report(projects, results, arguments)
    for crash in crashes:
        say(f"engram-lint: {crash}. Please report it")
    if crashes:
        return 2
    return int(any(_fails(result, diagnostic) for result in results for diagnostic in result.diagnostics))


def _fails(result: Result, diagnostic: Diagnostic) -> bool:
    return RANK[diagnostic.severity] >= RANK[result.loaded.settings.fail_on]


def _report(projects: list[Project], results: list[Result], arguments: argparse.Namespace) -> None:
    notes_fail = any(result.loaded.settings.fail_on == "note" for result in results)
    shows_notes = arguments.notes or arguments.format == "json" or notes_fail
    shown = [diagnostic for diagnostic in distinct(results) if shows_notes or diagnostic.severity != "note"]
    if arguments.output_file:
        write_output(reports.render(arguments.format, shown, Terminal()), arguments.output_file)
    elif arguments.fix and arguments.stdin_filename:
        # Standard output is taken by the fixed text, as in ruff.
        if text := reports.render(arguments.format, shown, Terminal()):
            say(text.rstrip("\n"))
    else:
        write_output(reports.render(arguments.format, shown, Terminal.of(sys.stdout)))
    if arguments.format == "sarif":
        from engram_lint.reports.sarif import omission

        if remark := omission(len(shown)):
            say(remark)
    for line in summary.lines(projects, results, shows_notes):
        say(line)


def _write_baselines(projects: list[Project], results: list[Result]) -> None:
    recorded = 0
    for project, result in zip(projects, results, strict=True):
        wanted = [found for found in result.diagnostics if found.severity != "note" or _fails(result, found)]
        # Read afresh, tracked or not: two projects may share one baseline, and each must see what the other wrote.
        baseline = Baseline(Repository(project.root, CheckoutStore(project.root)))
        recorded += baseline.write(wanted, partial(project.looked_at, result.loaded.settings))
    if recorded:
        say(f"Recorded {counted(recorded, 'finding')} in {BASELINE_FILE}. Commit it.")
    else:
        say(f"No findings to record in {BASELINE_FILE}.")
