"""What a run over one repository comes to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from engram_lint.engine.baseline import Rename
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.settings import Settings
from engram_lint.model import Setup
from engram_lint.repository import Repository

if TYPE_CHECKING:
    from engram_lint.engine.policy.expectation import Expectation

# Content that is not on disk, by path.
Overlay = Mapping[str, bytes]


class Loaded(NamedTuple):
    repository: Repository
    settings: Settings
    setups: list[Setup]
    # A line for each host that crashed while it loaded.
    crashes: list[str]
    skipped_folders: set[str]
    policy: Sequence["Expectation"] = ()


class Fixable(NamedTuple):
    """How many findings --fix would fix, and how many more with --unsafe-fixes."""

    safe: int = 0
    unsafe: int = 0
    # False where there are too many to try them all in a plain lint.
    is_exact: bool = True


@dataclass(eq=False, repr=False)
class Result:
    loaded: Loaded
    diagnostics: list[Diagnostic]
    # With those that the settings, a comment or the baseline hide.
    unfiltered: list[Diagnostic]
    # The number of agent files among the paths that were asked for.
    files: int
    crashes: list[str]
    # The notes that are left out because nobody would act on them.
    idle: Sequence[Diagnostic] = ()
    baselined: int = 0
    stale: int = 0
    renames: Sequence[Rename] = ()
    fixable: Fixable = Fixable()
    # The scripts that meet an expectation on its word alone.
    guards_not_run: frozenset[str] = frozenset()
