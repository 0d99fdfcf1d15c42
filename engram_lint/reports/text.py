"""One line for each finding; on a terminal, with the source line below it."""

import re
from collections import defaultdict
from typing import NamedTuple

from engram_lint.engine.diagnostic import Diagnostic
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
        return "".join(_headline(diagnostic, terminal) + "\n" for diagnostic in diagnostics)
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


def _headline(diagnostic: Diagnostic, terminal: Terminal) -> str:
    """One line on a terminal too, because an editor's task runs in a terminal and matches it there."""
    finding = diagnostic.finding()
    # The problem matchers pass over a line that starts like one of a diff, since a file's text could forge it.
    folder = "./" if finding.path.startswith(("+", "-", " ")) else ""
    position = terminal.paint(f"{folder}{safe_path(finding.path)}:{finding.line}:{finding.column}:", "bold")
    severity = terminal.paint(f"{finding.severity}:", "bold", _COLOURS[finding.severity])
    words = finding.message.split(" ")
    if terminal.colour:
        advice_start = len(words) - len(diagnostic.advice.split(" "))
        words[advice_start:] = [terminal.paint(word, "green") for word in words[advice_start:]]
    return terminal.flow([f"{position} {severity}", *words, terminal.paint(f"[{finding.rule}]", "dim")])


def _block(diagnostic: Diagnostic, repeats: list[Diagnostic], terminal: Terminal) -> list[str]:
    finding, paint = diagnostic.finding(), terminal.paint
    number = f"{finding.line:>4}"
    gutter = " " * len(number)
    lines = [_headline(diagnostic, terminal)]
    before, marked, after = excerpt(diagnostic.defect.place, (terminal.width or 80) - len(gutter) - 4)
    if (before + marked + after).strip():
        underline = paint("^" * max(cells(marked), 1), "bold", _COLOURS[finding.severity])
        lines.append(f"{paint(f'{number} |', 'dim')} {before}{marked}{after}")
        lines.append(f"{paint(f'{gutter} |', 'dim')} {' ' * cells(before)}{underline}")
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
