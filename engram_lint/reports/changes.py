"""`diff` as text, and as Markdown for a pull request."""

import re
from collections import Counter

from engram_lint.hosts import HOSTS
from engram_lint.reports.tables import beside, clean, columns, fit, where
from engram_lint.reports.terminal import Terminal
from engram_lint.text.wording import counted
from engram_lint.views.places import View

_COLOURS = {"wider": "red", "narrower": "green", "changed": "yellow"}
_LONGEST_STATE = 400
# GitHub refuses a comment past 65,536 characters.
_MOST_MARKDOWN_ROWS = 150


def _sentence(change: View) -> str:
    subject, before, after, cause = change["subject"], change["before"], change["after"], change["cause"]
    detail = change["detail"]
    if detail and before and after:
        return f"{subject}: {detail}"
    if change["kind"] == "file":
        if detail:
            return f"{detail} with {subject}: {cause}"
        if after is None:
            return f"{subject} loses {before}: {cause}"
        return f"{subject} now gives {after}. Before, {cause}"
    if change["kind"] in ("sandbox", "mode"):
        name = subject.removeprefix(change["kind"])
        reason = f": {cause}" if cause and after is None else ""
        return f"{name} {before or 'not set'} → {after or 'not set'}{reason}".strip()
    if change["kind"] == "permission" and not (before and after):
        subject = f"{before or after} {subject}"
        if detail:
            return f"{subject} {'added' if after else 'removed'}, but {detail}"
    if after is None:
        return f"{subject} no longer loads: {cause}" if cause else f"{subject} removed"
    if before is None and cause:
        return f"{subject} now loads. Before, {cause}"
    if before is None:
        return f"{subject} added" if change["kind"] == "permission" else f"{subject} added: {_short(after)}"
    return f"{subject}: {_short(before)} → {_short(after)}"


def _short(state: str) -> str:
    return state if len(state) <= _LONGEST_STATE else state[: _LONGEST_STATE - 3] + "..."


def as_text(changes: list[View], terminal: Terminal) -> str:
    rows = []
    for index, change in enumerate(changes):
        is_first_of_host = index == 0 or changes[index - 1]["host"] != change["host"]
        title = HOSTS[change["host"]].title if is_first_of_host else ""
        rows.append([title, change["direction"], change["kind"], clean(_sentence(change))])
    rows = columns(rows, widest=64)
    origins = [where(change["place"]) for change in changes]
    is_table = fit([[*row, origin] for row, origin in zip(rows, origins, strict=True)], terminal)
    lines = []
    for change, (title, direction, kind, sentence), origin in zip(changes, rows, origins, strict=True):
        lead = f"  {terminal.paint(direction, _COLOURS[change['direction']])}  {kind}  "
        if is_table:
            lines.append(f"{terminal.paint(title, 'bold')}{lead}{sentence}  {terminal.paint(origin, 'dim')}".rstrip())
            continue
        if title.strip():
            lines.append(terminal.paint(title.rstrip(), "bold"))
        lines += beside(lead, sentence.rstrip(), origin, terminal)
    return "".join(f"{line}\n" for line in lines)


def summary(changes: list[View]) -> str:
    counts = Counter(change["direction"] for change in changes)
    parts = [f"{counts[direction]} {direction}" for direction in _COLOURS if counts[direction]]
    return f"{counted(len(changes), 'change')}: {', '.join(parts)}." if changes else "No host gets anything different."


def as_markdown(changes: list[View]) -> str:
    lines = ["### What this change gives the agents", "", summary(changes)]
    if changes:
        lines += ["", "| Host | Direction | Kind | Change | Where |", "|---|---|---|---|---|"]
    widest_first = sorted(changes, key=lambda change: change["direction"] != "wider")
    for change in widest_first[:_MOST_MARKDOWN_ROWS]:
        direction = "**wider**" if change["direction"] == "wider" else change["direction"]
        sentence, origin = _code(clean(_sentence(change))), _code(where(change["place"]))
        lines.append(f"| {HOSTS[change['host']].title} | {direction} | {change['kind']} | {sentence} | {origin} |")
    if len(changes) > _MOST_MARKDOWN_ROWS:
        lines += ["", f"{len(changes) - _MOST_MARKDOWN_ROWS:,} more are left out. `--format text` lists them all."]
    return "".join(f"{line}\n" for line in lines)


def _code(text: str) -> str:
    """In a code span, a user's text can be no link, image, mention or HTML."""
    if not text:
        return ""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    # A backslash of the user's before a bar would undo the bar's own escape, and end the cell.
    escaped = re.sub(r"(\\*)\|", lambda match: match[1] * 2 + "\\|", text)
    return f"{fence} {escaped} {fence}"
