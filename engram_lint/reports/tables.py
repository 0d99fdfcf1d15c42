"""Aligned rows and trees, for a terminal or a pipe."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, TypeVar

from engram_lint.reports.terminal import Terminal, cells, unpainted
from engram_lint.reports.text import safe_path
from engram_lint.text import secrets
from engram_lint.text.wording import printable
from engram_lint.views.places import View

T = TypeVar("T")

_WIDEST_LABEL = 28
_STATE_COLOURS = {"pre-approved": "yellow", "asks": "cyan", "denied": "green", "available": ""}


class Row(NamedTuple):
    label: str
    text: str
    # Where it is decided.
    origin: str = ""
    colour: str = ""


def clean(text: str) -> str:
    """A user's text, fit to start a line."""
    return printable(secrets.mask_shapes(" ".join(text.split()))).replace("::", ":\\x3a")


def where(place: View | None, inside: str = "") -> str:
    """`path:line`, or only the line if the file is `inside`."""
    if place is None:
        return ""
    word = "lines" if "-" in str(place["line"]) else "line"
    return f"{word} {place['line']}" if place["path"] == inside else f"{safe_path(place['path'])}:{place['line']}"


def table(rows: Sequence[Row], terminal: Terminal, indent: str) -> Iterator[str]:
    """Labels in one column and wrapped text in the next; the origin follows, on a line of its own if need be."""
    labels = [clean(row.label) for row in rows]
    width = max((cells(label) for label in labels if cells(label) <= _WIDEST_LABEL), default=0)
    hanging = indent + " " * (width + 2)
    for label, row in zip(labels, rows, strict=True):
        painted = indent + terminal.paint(label, *filter(None, [row.colour]))
        lines = with_origin(clean(row.text), row.origin, terminal, hanging)
        if cells(label) > width:
            yield painted
        else:
            lines[0] = painted + lines[0][len(indent) + cells(label) :]
        yield from lines


def with_origin(text: str, origin: str, terminal: Terminal, indent: str) -> list[str]:
    """Wrapped text, and then its origin, on a line of its own if need be."""
    lines = terminal.wrap(text, indent)
    if origin and (terminal.width is None or cells(lines[-1]) + cells(origin) + 2 <= terminal.width):
        lines[-1] += "  " + terminal.paint(origin, "dim")
    elif origin:
        room = max((terminal.width or 0) - cells(origin), 0)
        lines.append(indent[:room] + terminal.paint(origin, "dim"))
    return lines


def beside(lead: str, text: str, origin: str, terminal: Terminal) -> list[str]:
    """As `with_origin`, hanging to the right of `lead`, which may be painted."""
    indent = " " * cells(unpainted(lead))
    first, *rest = with_origin(text, origin, terminal, indent)
    return [lead + first.removeprefix(indent), *rest]


def fit(rows: Sequence[Sequence[str]], terminal: Terminal) -> bool:
    """Whether each row fits on one line, with two spaces between its cells."""
    return terminal.width is None or all(cells("  ".join(row).rstrip()) <= terminal.width for row in rows)


def tree(items: Sequence[T], below: Callable[[T], Sequence[T]], stem: str = "") -> Iterator[tuple[str, str, T]]:
    """Yield (what stands before the item, what stands before its further lines, the item), depth first."""
    pending = [(stem, item, index == len(items) - 1) for index, item in enumerate(items)][::-1]
    while pending:
        stem, item, is_last = pending.pop()
        deeper = stem + ("   " if is_last else "│  ")
        children = below(item)
        yield stem + ("└─ " if is_last else "├─ "), deeper + ("│  " if children else "   "), item
        pending += [(deeper, child, index == len(children) - 1) for index, child in enumerate(children)][::-1]


def columns(rows: Sequence[Sequence[str]], widest: int = 48) -> list[list[str]]:
    """Pad each cell to its column's width. A cell wider than `widest` does not widen its column."""
    widths = [
        max((cells(cell) for cell in column if cells(cell) <= widest), default=0) for column in zip(*rows, strict=True)
    ]
    return [[cell + " " * (width - cells(cell)) for cell, width in zip(row, widths, strict=True)] for row in rows]


def rule_rows(entries: list[View], key: str, inside: str = "") -> Iterator[Row]:
    """One row for each state and deciding file. `key` names each entry's text."""
    for state, colour in _STATE_COLOURS.items():
        by_file: defaultdict[str, list[View]] = defaultdict(list)
        for entry in entries:
            if entry["state"] == state:
                by_file[entry["decided_by"]["path"] if entry["decided_by"] else ""].append(entry)
        for path, group in by_file.items():
            origin = where({"path": path, "line": _line_range(group)}, inside) if path else ""
            yield Row(state, ", ".join(entry[key] for entry in group), origin, colour)


def _line_range(entries: list[View]) -> str:
    numbers = [entry["decided_by"]["line"] for entry in entries]
    first, last = min(numbers), max(numbers)
    return f"{first}-{last}" if first < last else str(first)
