"""`audit` as text."""

import posixpath
from collections import Counter, defaultdict
from itertools import groupby

from engram_lint.hosts import HOSTS
from engram_lint.reports.tables import beside, clean, where
from engram_lint.reports.terminal import Terminal
from engram_lint.text.wording import listed
from engram_lint.views.places import View

_HEADINGS = {
    "code": "Starts code",
    "data": "Sends data",
    "text": "Hides or replaces text",
    "protection": "Drops a protection",
    None: "Not understood",
}
_LONGEST_RUN = 10


def as_text(views: list[View], terminal: Terminal, *, fold: bool) -> str:
    lines = []
    listed_before: set[tuple[str, ...]] = set()
    for power, uses in groupby(views, lambda view: view["power"]):
        lines.append(terminal.paint(_HEADINGS[power], "bold", "cyan"))
        for lead, run in _by_lead(list(uses)).items():
            lines += terminal.wrap(clean(lead), "  ")
            # Every command and address is worth reading.
            may_fold = fold and power in ("protection", None)
            most = _LONGEST_RUN if may_fold and len(run) > _LONGEST_RUN + 1 else len(run)
            for view in run[:most]:
                origin = "" if view["subject"] == view["place"]["path"] else where(view["place"])
                lines += beside("    ", clean(view["subject"]), origin, terminal)
                files = tuple(path for path in view["files"] if posixpath.basename(path) not in view["subject"])
                if files:
                    is_repeat = len(files) > 1 and files in listed_before
                    names = f"{files[0]} and the rest, as above" if is_repeat else listed(files, limit=6)
                    lines += terminal.wrap(clean(f"with {names}"), "      ")
                    listed_before.add(files)
            if most < len(run):
                lines.append(f"    ... and {len(run) - most:,} more. --all shows them.")
        lines.append("")
    return "\n".join(lines)


def _by_lead(views: list[View]) -> dict[str, list[View]]:
    """Under a line that says which hosts do what, and when."""
    alike: defaultdict[tuple[str, ...], list[View]] = defaultdict(list)
    for view in views:
        alike[view["subject"], view["effect"], view["when"], where(view["place"])].append(view)
    runs = defaultdict(list)
    for (_, effect, when, _), group in alike.items():
        titles = listed(dict.fromkeys(HOSTS[view["host"]].title for view in group), "or")
        runs[f"{titles} {effect}, {when}:" if group[0]["power"] else f"For {titles}, {effect}:"].append(group[0])
    return runs


def summary(views: list[View]) -> str:
    counts = Counter(power for power, *_ in {(view["power"], view["subject"], where(view["place"])) for view in views})
    if not any(counts):
        nothing = "Nothing found that starts code, sends data elsewhere, drops a protection or hides text."
        return f"{nothing} {_HEADINGS[None]}: {counts[None]}." if counts else nothing
    return "; ".join(f"{heading}: {counts[power]}" for power, heading in _HEADINGS.items() if counts[power]) + "."
