"""Which files differ between a commit and a later state. `git diff` would run the checkout's filters."""

from collections.abc import Iterable
from functools import cached_property

from engram_lint.repository import git
from engram_lint.repository.checkout import TrackedStore
from engram_lint.repository.commit import CommitStore
from engram_lint.repository.objects import EXECUTABLE, LINK, SUBMODULE
from engram_lint.repository.source import encode


class ChangedFiles:
    """It may name a file that only has other line ends on disk."""

    def __init__(self, root: str, old: CommitStore, new: CommitStore | TrackedStore) -> None:
        self._prefix = root.rstrip("/") + "/"
        self._old, self._new = old, new
        self._answers: dict[str, bool] = {}

    def among(self, paths: Iterable[str], folders: Iterable[str]) -> list[str]:
        """Those of the paths, and of the files at any depth in the folders, that have come, gone or changed."""
        names = {path.removeprefix(self._prefix) for path in paths if path.startswith(self._prefix)}
        listings = [store.listing() for store in (self._old, self._new)]
        for folder in folders:
            if f"{folder}/".startswith(self._prefix):
                start = f"{folder}/".removeprefix(self._prefix)
                names.update(start + name for listing in listings for name in listing.files_below(f"/{start}"))
                # The folder may be a link.
                names.add(start.rstrip("/"))
        return [self._prefix + name for name in sorted(names - self._submodules) if self._differs(name)]

    @cached_property
    def submodules(self) -> list[str]:
        """Those that have come, gone or moved to another commit."""
        return [self._prefix + name for name in sorted(self._submodules) if self._differs(name)]

    @cached_property
    def _submodules(self) -> set[str]:
        blobs = (*self._old.blobs.items(), *self._new.blobs.items())
        return {name for name, blob in blobs if blob.mode == SUBMODULE}

    def _differs(self, name: str) -> bool:
        if name not in self._answers:
            self._answers[name] = self._compare(name)
        return self._answers[name]

    def _compare(self, name: str) -> bool:
        path, store = self._prefix + name, self._new
        old, new = self._old.blobs.get(name), store.blobs.get(name)
        if not store.is_checked_out(path):
            return old != new
        if new and new.mode == SUBMODULE:
            return old != new._replace(id=(git.ask(path, "rev-parse", "HEAD") or new.id).strip())
        if old is None or not store.listing().has_file(f"/{name}"):
            return (old is not None) != store.listing().has_file(f"/{name}")
        if target := store.link_target(path):
            return old.mode != LINK or not old.holds(encode(target))
        try:
            is_same = old.holds(store.read(path, store.size(path)))
        except OSError:
            return True
        return not is_same or (old.mode == EXECUTABLE) != store.is_executable(path)
