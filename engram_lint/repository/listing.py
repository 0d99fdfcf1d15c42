"""The names of a repository's files, searchable without touching each of them."""

import os
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property

DEPENDENCY_FOLDERS = frozenset({".git", ".jj", ".hg", "node_modules", ".venv", "venv", "site-packages", "__pycache__"})


class FileNames:
    """Relative paths held as one NUL-separated string: searching it costs little even with 100,000 files."""

    def __init__(self, names: bytes, *, from_git: bool) -> None:
        """Each of `names` ends in NUL, as git writes them."""
        self.from_git = from_git
        self._names = (b"\0" + names).replace(b"\0", b"\0/")
        self._below: dict[str, list[str]] = {}
        self._folded = self._names.lower()

    def files_named(self, name: str) -> set[str]:
        """The files with this name in any letter case, each with a leading slash."""
        return self._ending_in(os.fsencode(f"/{name.lower()}\0"), self._folded)

    def folders_named(self, name: str) -> set[str]:
        """The folders, and the links, with exactly this name."""
        found = self._ending_in(os.fsencode(f"/{name}/"), self._names)
        return found | self._ending_in(os.fsencode(f"/{name}\0"), self._names)

    def files_ending_in(self, ending: str) -> set[str]:
        """Each has a leading slash."""
        return self._ending_in(os.fsencode(f"{ending}\0"), self._names)

    def _ending_in(self, needle: bytes, haystack: bytes) -> set[str]:
        found = set()
        end = 0
        while (index := haystack.find(needle, end)) >= 0:
            end = index + len(needle) - 1
            found.add(self._names[haystack.rfind(b"\0", 0, index) + 1 : end])
        return set(map(os.fsdecode, found))

    def files_below(self, folder: str) -> list[str]:
        """The files at any depth in a folder, which is given with its final slash. Their paths start from there."""
        if folder not in self._below:
            prefix = os.fsencode(folder)
            start, end = (bisect_left(self._sorted, bound) for bound in (prefix, prefix[:-1] + b"0"))
            names = b"\0".join([path[len(prefix) :] for path in self._sorted[start:end]])
            self._below[folder] = os.fsdecode(names).split("\0") if start < end else []
        return self._below[folder]

    def has_file(self, path: str) -> bool:
        return self._first_from(os.fsencode(path)) == os.fsencode(path)

    def has_folder(self, path: str) -> bool:
        return self._first_from(os.fsencode(f"{path}/")).startswith(os.fsencode(f"{path}/"))

    def children(self, folder: str) -> Iterator[tuple[str, bool]]:
        """Each name directly in a folder, given with its final slash, and whether that is a folder too."""
        prefix = following = os.fsencode(folder)
        while (path := self._first_from(following)).startswith(prefix) and path != prefix:
            name, slash, _ = path[len(prefix) :].partition(b"/")
            yield os.fsdecode(name), bool(slash)
            # "0" is the character after "/", so this passes over all that a folder holds.
            following = prefix + name + (b"0" if slash else b"\1")

    def _first_from(self, name: bytes) -> bytes:
        index = bisect_left(self._sorted, name)
        return self._sorted[index] if index < len(self._sorted) else b""

    @cached_property
    def _sorted(self) -> list[bytes]:
        return sorted(self._names.split(b"\0")[1:-1])
