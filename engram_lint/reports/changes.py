"""`diff` as text, and as Markdown for a pull request."""

import re
from collections import Counter
from itertools import groupby
from operator import itemgetter

from engram_lint.hosts import HOSTS
from engram_lint.reports.tables import beside, clean, columns, fit, where
from engram_lint.reports.terminal import Terminal
from engram_lint.text.wording import counted
from engram_lint.views.places import View

_COLOURS = {"wider": "red", "unknown": "red", "narrower": "green", "changed": "yellow"}
_LONGEST_STATE = 400
_LONGEST_SENTENCE = 1000
# How many like rows in a row are shown. A reviewer must see more of those that fail the gate.
_LONGEST_RUN = {"wider": 20, "unknown": 20, "narrower": 5, "changed": 5}
# GitHub refuses a comment past 65,536 characters, and a job summary past 1 MiB.
_MOST_MARKDOWN_BYTES = 60_000


def _sentence(change: View) -> str:
    if "folded" in change:
        return f"... and {change['folded']:,} more"
    effect = change["effect"]
    is_worth_saying = effect and (change["direction"] != "changed" or change["kind"] == "file")
    return _short(_what_differs(change), _LONGEST_SENTENCE) + (f" ({effect})" if is_worth_saying else "")


def _what_differs(change: View) -> str:
    subject, before, after, cause = change["subject"], change["before"], change["after"], change["cause"]
    detail = change["detail"]
    if change["kind"] == "setting" and change["place"]:
        # The row's place says that.
        subject = subject.removesuffix(f" in {change['place']['path']}")
    if detail and before and (after or change["kind"] == "reference"):
        return f"{subject}: {detail}"
    if change["kind"] == "file" and cause:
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
        was = f": {_short(before)}" if change["kind"] in ("setting", "command") and before != "set" else ""
        return f"{subject} no longer loads: {cause}" if cause else f"{subject} removed{was}"
    if before is None and cause:
        return f"{subject} now loads. Before, {cause}"
    if before is None:
        is_bare = change["kind"] == "permission" or after in ("present", "set", "recorded")
        return f"{subject} added" if is_bare else f"{subject} added: {_short(after)}"
    return f"{subject}: {_short(before)} → {_short(after)}"


def _short(text: str, limit: int = _LONGEST_STATE) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def _title(change: View) -> str:
    return HOSTS[change["host"]].title if change["host"] in HOSTS else str(change["host"])


def _folded(changes: list[View]) -> list[View]:
    shown = []
    for (_, direction, _), group in groupby(changes, itemgetter("host", "direction", "kind")):
        run, most = list(group), _LONGEST_RUN[direction]
        if len(run) > most + 1:
            run[most:] = [run[most] | {"folded": len(run) - most, "place": None}]
        shown += run
    return shown


def as_text(changes: list[View], terminal: Terminal, *, fold: bool) -> str:
    changes = _folded(changes) if fold else changes
    rows = []
    for index, change in enumerate(changes):
        is_first_of_host = index == 0 or changes[index - 1]["host"] != change["host"]
        title = _title(change) if is_first_of_host else ""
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
    if any("folded" in change for change in changes):
        lines.append("--all shows every row.")
    return "".join(f"{line}\n" for line in lines)


def summary(changes: list[View]) -> str:
    counts = Counter(change["direction"] for change in changes)
    parts = [f"{counts[direction]} {direction}" for direction in _COLOURS if counts[direction]]
    return f"{counted(len(changes), 'change')}: {', '.join(parts)}." if changes else "No host gets anything different."


def as_markdown(changes: list[View]) -> str:
    lines = ["### What this change gives the agents", "", summary(changes)]
    if changes:
        lines += ["", "| Host | Direction | Kind | Change | Where |", "|---|---|---|---|---|"]
    room, shown = _MOST_MARKDOWN_BYTES, 0
    for change in _folded(changes):
        direction = f"**{change['direction']}**" if _COLOURS[change["direction"]] == "red" else change["direction"]
        sentence, origin = _code(clean(_sentence(change))), _code(where(change["place"]))
        line = f"| {_title(change)} | {direction} | {change['kind']} | {sentence} | {origin} |"
        room -= len(line.encode(errors="backslashreplace")) + 1
        if room < 0:
            break
        lines.append(line)
        shown += "folded" not in change
    if shown < len(changes):
        lines += ["", f"{len(changes) - shown:,} are left out. `engram-lint diff --all` lists every one."]
    return "".join(f"{line}\n" for line in lines)


def _code(text: str) -> str:
    """In a code span, a user's text can be no link, image, mention or HTML."""
    if not text:
        return ""
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    # A backslash of the user's before a bar would undo the bar's own escape, and end the cell.
    escaped = re.sub(r"(\\*)\|", lambda match: match[1] * 2 + "\\|", text)
    return f"{fence} {escaped} {fence}"
