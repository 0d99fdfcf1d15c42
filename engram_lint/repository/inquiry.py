"""Every question that a Repository may put to its store.

Each is as narrow as its askers allow: the cache holds only while every answer stays the same, and an unrelated file
should change none.
"""

import re
from functools import cached_property

from engram_lint.repository.listing import FileNames
from engram_lint.repository.recording import question
from engram_lint.repository.store import Entry, Store


class Inquiry:
    def __init__(self, root: str, store: Store) -> None:
        self.identity = (type(store).__name__, root)
        self._store = store
        # None for a folder that may not be listed.
        self._scans: dict[str, dict[str, Entry] | None] = {}

    def _scan(self, folder: str) -> dict[str, Entry] | None:
        if folder not in self._scans:
            try:
                self._scans[folder] = self._store.scan(folder)
            except PermissionError:
                self._scans[folder] = None
            except (OSError, ValueError):
                self._scans[folder] = {}  # A missing folder holds nothing for a host either.
        return self._scans[folder]

    @cached_property
    def _listing(self) -> FileNames:
        return self._store.listing()

    @question
    def is_closed(self, folder: str) -> bool:
        return self._scan(folder) is None

    @question
    def entry(self, folder: str, name: str) -> Entry | None:
        return (self._scan(folder) or {}).get(name)

    @question
    def entries(self, folder: str, like: str) -> dict[str, Entry]:
        """Those in whose name the regular expression is found."""
        found = sorted((self._scan(folder) or {}).items())
        return {name: entry for name, entry in found if re.search(like, name)} if like else dict(found)

    @question
    def is_listed_by_git(self) -> bool:
        return self._listing.from_git

    @question
    def is_listed(self, name: str) -> bool:
        return self._listing.has_file(name)

    @question
    def files_named(self, name: str) -> list[str]:
        return sorted(self._listing.files_named(name))

    @question
    def folders_named(self, name: str) -> list[str]:
        return sorted(self._listing.folders_named(name))

    @question
    def files_below(self, folder: str) -> list[str]:
        return self._listing.files_below(folder)

    @question
    def has_file_below(self, folder: str, like: str) -> bool:
        return any(map(re.compile(like).search, self._listing.files_below(folder)))

    @question
    def mentions(self, path: str, like: str, limit: int) -> bool:
        return (
            re.search(like.encode(errors="replace"), self._store.read(path, min(self._store.size(path), limit)))
            is not None
        )

    @question
    def git_refusal(self) -> str:
        return self._store.git_refusal

    @question
    def is_folder(self, path: str) -> bool:
        return self._store.is_folder(path)

    @question
    def real(self, path: str) -> str:
        return self._store.real(path)

    @question
    def link_target(self, path: str) -> str:
        return self._store.link_target(path)

    @question
    def size(self, path: str) -> int:
        return self._store.size(path)

    @question
    def read(self, path: str, size: int) -> bytes:
        return self._store.read(path, size)

    @question
    def is_executable(self, path: str) -> bool:
        return self._store.is_executable(path)

    @question
    def is_read_only(self, path: str) -> bool:
        return self._store.is_read_only(path)

    @question
    def is_being_removed(self, path: str) -> bool:
        return self._store.is_being_removed(path)

    @question
    def is_link_as_text(self, path: str) -> bool:
        return self._store.is_link_as_text(path)

    @question
    def is_checked_out(self, path: str) -> bool:
        return self._store.is_checked_out(path)

    @question
    def removed_paths(self, named_in: tuple[str, ...]) -> dict[str, str | None]:
        return self._store.removed_paths(named_in)

    @question
    def removed_commands(self, named_in: tuple[str, ...]) -> list[tuple[str, str, str | None]]:
        return self._store.removed_commands(named_in)
