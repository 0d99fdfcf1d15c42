"""What follows the findings, on standard error."""

from collections import Counter
from collections.abc import Iterable, Iterator

from engram_lint.engine.diagnostic import RANK
from engram_lint.engine.project import Project, distinct
from engram_lint.engine.result import Result
from engram_lint.loading.other_tools import other_tools
from engram_lint.reports.text import safe_path
from engram_lint.repository.paths import shown_path
from engram_lint.text.wording import counted, listed, printable


def lines(projects: list[Project], results: list[Result], shows_notes: bool) -> Iterator[str]:
    for refusal in dict.fromkeys(result.loaded.repository.git_refusal for result in results):
        if refusal:
            yield f"engram-lint: git refuses this checkout, so only the disk was read: {printable(refusal)}"
    sentences = [*_counts(results, shows_notes), *_fixable(results), *_baseline(results), *_guards(results)]
    yield " ".join([*sentences, *_not_checked(projects, results)])


def _counts(results: list[Result], shows_notes: bool) -> Iterator[str]:
    files = sum(result.files for result in results)
    counts = Counter(diagnostic.severity for diagnostic in distinct(results))
    hidden_notes = 0 if shows_notes else counts.pop("note", 0)
    found = ", ".join(counted(counts[severity], severity) for severity in reversed(RANK) if counts[severity])
    if files or found:
        yield f"{found or 'No findings'} in {counted(files, 'agent file')}."
    else:
        yield "No agent files found."
    if hidden_notes:
        yield f"{counted(hidden_notes, 'note')} (--notes)."


def _fixable(results: list[Result]) -> Iterator[str]:
    at_least = "" if all(result.fixable.is_exact for result in results) else "At least "
    if safe := sum(result.fixable.safe for result in results):
        yield f"{at_least}{safe} fixable with --fix."
    if unsafe := sum(result.fixable.unsafe for result in results):
        yield f"{at_least}{unsafe} fixable with --fix --unsafe-fixes."


def _baseline(results: list[Result]) -> Iterator[str]:
    if known := sum(result.baselined for result in results):
        yield f"{known:,} in the baseline."
    renames = [rename for result in results for rename in result.renames]
    if renames:
        names = [f"{safe_path(rename.old)} is now {safe_path(rename.new)}" for rename in dict.fromkeys(renames)]
        yield (
            f"{counted(len(renames), 'finding')} left the baseline with a renamed file: {listed(names, limit=3)} "
            "(--write-baseline records the new name)."
        )
    if stale := sum(result.stale for result in results):
        yield f"{stale:,} stale in the baseline (--write-baseline drops them)."


def _guards(results: list[Result]) -> Iterator[str]:
    if scripts := {script for result in results for script in result.guards_not_run}:
        yield f"{counted(len(scripts), 'guard')} relied on and not run (--run-guards)."


def _not_checked(projects: list[Project], results: list[Result]) -> Iterator[str]:
    tools: set[str] = set()
    skipped: set[str] = set()
    for project, result in zip(projects, results, strict=True):
        tools.update(other_tools(result.loaded.repository, project.covers))
        skipped.update(filter(project.covers, result.loaded.skipped_folders))
    if skipped:
        yield skipped_line(skipped)
    if tools:
        yield f"Not checked for {listed(sorted(tools), limit=len(tools))}."


def skipped_line(folders: Iterable[str]) -> str:
    names = listed((safe_path(shown_path(folder)) for folder in sorted(folders)), limit=4)
    return f"Skipped as samples or vendored code: {names} (name a folder to lint it)."
