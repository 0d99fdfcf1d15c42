"""One line for each finding; on a terminal, with the source line and the advice below it."""

import re
from collections import defaultdict
from typing import NamedTuple

from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.finding import Finding
from engram_lint.reports.excerpts import excerpt
from engram_lint.reports.terminal import Terminal, cells
from engram_lint.text import secrets
from engram_lint.text.wording import printable

_COLOURS = {"error": "red", "warning": "yellow", "note": "cyan"}
_MOST_PLACES = 5


class _Kind(NamedTuple):
    """Notes that agree in these differ only in the value that they quote."""

    rule: str
    outcome: str
    advice: str


def safe_path(path: str) -> str:
    """A colon in a name could pass for the start of a position, or of a workflow command."""
    drive = path[:3] if re.match(r"[A-Za-z]:/", path) else ""
    return printable(secrets.mask_tokens(drive + path.removeprefix(drive).replace(":", "\\x3a")))


def as_text(diagnostics: list[Diagnostic], terminal: Terminal) -> str:
    if not terminal.interactive:
        return "".join(_headline(diagnostic.finding(), terminal) + "\n" for diagnostic in diagnostics)
    blocks = [_block(first, repeats, terminal) for first, *repeats in _grouped(diagnostics)]
    return "".join("\n".join(block) + "\n\n" for block in blocks)


def _grouped(diagnostics: list[Diagnostic]) -> list[list[Diagnostic]]:
    """Each error and warning by itself, and each note with its repeats."""
    groups: defaultdict[_Kind | Diagnostic, list[Diagnostic]] = defaultdict(list)
    for diagnostic in diagnostics:
        if diagnostic.severity == "note":
            groups[_Kind(diagnostic.rule, diagnostic.outcome, diagnostic.defect.advice)].append(diagnostic)
        else:
            groups[diagnostic].append(diagnostic)
    return list(groups.values())


def _headline(finding: Finding, terminal: Terminal) -> str:
    """The same on a terminal as in a pipe, because an editor's task runs in a terminal and matches it there."""
    position = terminal.paint(f"{safe_path(finding.path)}:{finding.line}:{finding.column}:", "bold")
    severity = terminal.paint(f"{finding.severity}:", "bold", _COLOURS[finding.severity])
    rule = terminal.paint(f"[{finding.rule}]", "dim")
    return f"{position} {severity} {finding.message} {rule}"


def _block(diagnostic: Diagnostic, repeats: list[Diagnostic], terminal: Terminal) -> list[str]:
    finding, paint = diagnostic.finding(), terminal.paint
    number = f"{finding.line:>4}"
    gutter = " " * len(number)
    lines = [_headline(finding, terminal)]
    before, marked, after = excerpt(diagnostic.defect.place, (terminal.width or 80) - len(gutter) - 4)
    if (before + marked + after).strip():
        underline = paint("^" * max(cells(marked), 1), "bold", _COLOURS[finding.severity])
        lines.append(f"{paint(f'{number} |', 'dim')} {before}{marked}{after}")
        lines.append(f"{paint(f'{gutter} |', 'dim')} {' ' * cells(before)}{underline}")
    lines += [paint(line, "green") for line in terminal.wrap(diagnostic.advice, f"{gutter} = ")]
    remarks = [f"{safe_path(place.path)}:{place.line} ({place.message})" for place in finding.related[:_MOST_PLACES]]
    remarks += [_repeat(repeat, diagnostic) for repeat in repeats[:_MOST_PLACES]]
    if len(repeats) > _MOST_PLACES:
        remarks.append(f"and {len(repeats) - _MOST_PLACES:,} more like it (a pipe gets them all)")
    for remark in remarks:
        lines += [paint(line, "dim") for line in terminal.wrap(remark, f"{gutter} - ")]
    return lines


def _repeat(repeat: Diagnostic, first: Diagnostic) -> str:
    finding = repeat.finding()
    where = f"also {safe_path(finding.path)}:{finding.line}"
    if repeat.defect.fault == first.defect.fault:
        return where
    return f"{where} ({repeat.fit_to_show(repeat.defect.fault)})"
