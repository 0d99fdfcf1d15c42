"""What `diff` shows: the changes for each host between two revisions."""

from collections.abc import Iterable

from engram_lint.analysis.changes import Change, changes_between
from engram_lint.analysis.directions import DIRECTIONS, POWERS
from engram_lint.engine.diagnostic import TOOL
from engram_lint.engine.own_gates import gate_changes
from engram_lint.engine.result import Loaded
from engram_lint.hosts import programs
from engram_lint.model import Setup
from engram_lint.repository.changed_files import ChangedFiles
from engram_lint.views.places import View, at


def changes_of(before: Loaded, after: Loaded, changed: ChangedFiles) -> list[View]:
    """The riskiest come first."""
    views = []
    for old, new in zip(every_program(before), every_program(after), strict=True):
        changes = changes_between(old, new, changed, (before.setups, after.setups))
        views += [_view(new.host.id, change) for change in changes]
    views += [_view(TOOL, change) for change in gate_changes(before, after)]
    return sorted(views, key=_risk)


def every_program(loaded: Loaded) -> Iterable[Setup]:
    """A host that loads nothing may still have a file that only its files.json knows."""
    setups = {setup.host: setup for setup in loaded.setups}
    return (
        setups.get(host) or Setup(host, loaded.repository, in_use=False, is_configured=False) for host in programs()
    )


def _risk(view: View) -> tuple[int, int]:
    is_ranked = view["direction"] == "wider" and view["power"]
    return DIRECTIONS.index(view["direction"]), POWERS.index(view["power"]) if is_ranked else len(POWERS)


def _view(host: str, change: Change) -> View:
    return {"host": host, **change._asdict(), "place": at(change.place)}
