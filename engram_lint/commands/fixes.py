"""`engram-lint --fix` and `engram-lint --diff`"""

import argparse
import sys
from collections import Counter
from functools import partial

from engram_lint.commands.common import say
from engram_lint.commands.output import write_output
from engram_lint.engine import fixer
from engram_lint.engine.project import Project
from engram_lint.engine.result import Overlay, Result
from engram_lint.reports import diff
from engram_lint.reports.terminal import Terminal
from engram_lint.reports.text import safe_path
from engram_lint.repository.paths import real, shown_path
from engram_lint.repository.writing import holds, replace_file
from engram_lint.text.wording import counted, listed


def apply(projects: list[Project], arguments: argparse.Namespace, overlay: Overlay) -> list[Result]:
    results, counts = [], Counter[str]()
    for project in projects:
        fixed = fixer.fix(project, unsafe=arguments.unsafe_fixes, overlay=overlay)
        if overlay:
            write_output(next(fixed.after.get(real(path), data) for path, data in overlay.items()))
        written = list(fixed.after) if overlay else _write(fixed)
        counts.update({path: fixed.counts[path] for path in written})
        results.append(fixed.result if len(written) == len(fixed.after) else project.check())
        for path in dict.fromkeys(found.source.real for found in fixed.result.diagnostics if found.defect.fix):
            if fixed.result.loaded.repository.is_read_only(path):
                say(f"Left {safe_path(shown_path(path))} alone: it is read-only.")
    if counts:
        say(f"Fixed {_extent(counts)}.")
    return results


def _write(fixed: fixer.Fixed) -> list[str]:
    """Returns the files that it wrote."""
    written = []
    for path, data in sorted(fixed.after.items()):
        if replace_file(path, data, only_if=partial(holds, path, fixed.before[path])):
            written.append(path)
        else:
            say(f"Left {safe_path(shown_path(path))} alone: it changed while the fixes were checked. Run --fix again.")
    return written


def show(projects: list[Project], arguments: argparse.Namespace, overlay: Overlay) -> int:
    fixes = [fixer.fix(project, unsafe=arguments.unsafe_fixes, overlay=overlay) for project in projects]
    reader = diff.Reader.LOG
    if arguments.output_file:
        reader = diff.Reader.FILE
    elif Terminal.of(sys.stdout).interactive:
        reader = diff.Reader.TERMINAL
    patches, counts = [], Counter[str]()
    for fixed in fixes:
        for path in sorted(fixed.after):
            patches.append(diff.patch(path, fixed.before[path], fixed.after[path], reader))
            counts[path] += fixed.counts[path]
    # As bytes, or Windows would change the encoding and the line ends.
    write_output(b"".join(patch.data for patch in patches), arguments.output_file)
    say(f"Would fix {_extent(counts)}.")
    if inexact := [patch.name for patch in patches if not patch.is_exact]:
        say(f"A possible secret or a control character is hidden in {listed(inexact)}. Use --fix, not git apply.")
    if any(fixed.result.crashes for fixed in fixes):
        return 2
    return int(bool(patches))


def _extent(counts: Counter[str]) -> str:
    return f"{counted(counts.total(), 'finding')} in {counted(len(counts), 'file')}"
