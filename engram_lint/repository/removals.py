"""What a change takes away that some files still name: paths, package scripts and make targets.

The search for names is rough, and only keeps the answers small. analysis/removed_targets.py decides what is meant.
"""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from engram_lint.repository.command_files import commands_in, is_package_file, may_make
from engram_lint.repository.objects import COMMAND_FILES, LINK, Blob, Comparison, Objects
from engram_lint.repository.source import decode
from engram_lint.repository.store import Store

_LONGEST_FILE = 4 * 1024 * 1024
# With more names than this, splitting a text into words costs less than searching it for each.
_FEW_NAMES = 50
_WORD = rb"[\w.-]+"


class Removals:
    def __init__(
        self,
        store: Store,
        objects: Objects,
        comparison: Comparison,
        deleted: dict[str, Blob],
        edited: dict[str, Blob],
        stored: Callable[[str], Blob | None],
        *,
        is_on_disk: bool = False,
    ) -> None:
        """`deleted` and `edited` have the old contents. `stored` gives the new ones, or else what is staged."""
        self._store, self._objects, self._comparison = store, objects, comparison
        self._deleted, self._edited, self._stored = deleted, edited, stored
        self._is_on_disk = is_on_disk
        self._prefix = comparison.root.rstrip("/") + "/"
        self._listing = store.listing()

    def paths(self, named_in: tuple[str, ...]) -> dict[str, str | None]:
        removed = {path: posixpath.basename(path.rstrip("/")) for path in (*self._deleted, *self._emptied)}
        named = self._occurring(set(removed.values()), named_in)
        gone = [path for path in sorted(removed) if removed[path] in named and self._was_here(path)]
        new_paths = {path: self._new_path(path) for path in gone}
        return {self._prefix + old: new and self._prefix + new for old, new in new_paths.items()}

    def _was_here(self, path: str) -> bool:
        """A clone that lacks a file's contents could not check it out, so its absence from the disk is no change."""
        return any(
            file in self._comparison.deleted or self._objects.content(self._deleted[file]) is not None
            for file in self._emptied.get(path, [path])
        )

    @cached_property
    def _emptied(self) -> dict[str, list[str]]:
        """The folders that have no file left, each with those that it had."""
        lost = defaultdict(list)
        for path in self._deleted:
            for slash in re.finditer("/", path):
                lost[path[: slash.end()]].append(path)
        return {folder: files for folder, files in lost.items() if not self._has_files(folder)}

    def _has_files(self, folder: str) -> bool:
        """A link or a submodule in its place counts."""
        if self._listing.has_file(f"/{folder[:-1]}"):
            return True
        return any(folder + name not in self._deleted for name in self._listing.files_below(f"/{folder}"))

    def _new_path(self, path: str) -> str | None:
        """A folder is renamed if most of its files go to one new folder, and keep their places in it."""
        renames = self._comparison.renames
        if path not in self._emptied:
            return renames.get(path)
        files = self._emptied[path]
        moves = [(renames[file], file[len(path) - 1 :]) for file in files if file in renames]
        folders = [new.removesuffix(rest) + "/" for new, rest in moves if new.endswith(rest)]
        if len(set(folders)) != 1 or 2 * len(folders) <= len(files):
            return None
        inside = (folders[0] + name for name in self._listing.files_below(f"/{folders[0]}"))
        return folders[0] if self._comparison.added.issuperset(inside) else None

    def commands(self, named_in: tuple[str, ...]) -> list[tuple[str, str, str | None]]:
        lost = []
        for file, blob in sorted((self._edited | self._deleted).items()):
            if not f"/{file}".endswith(COMMAND_FILES) or blob.mode == LINK:
                continue
            old = commands_in(file, decode(self._objects.content(blob) or b""))
            new = {} if file in self._deleted else commands_in(file, self._text_now(file))
            # What does not parse, as in the middle of a merge, says nothing.
            if old is not None and new is not None:
                lost += [(file, name, _new_name(name, old, new)) for name in old if name not in new]
        named = self._occurring({name for _, name, _ in lost}, named_in)
        return [
            (self._prefix + file, name, new_name)
            for file, name, new_name in lost
            if name in named and not self._is_defined(name, is_package_file(file))
        ]

    def _is_defined(self, name: str, is_script: bool) -> bool:
        return any(
            name in commands if is_script else may_make(name, commands)
            for file, commands in self._commands_now.items()
            if is_package_file(file) == is_script
        )

    @cached_property
    def _commands_now(self) -> dict[str, dict[str, str]]:
        files = {name[1:] for ending in COMMAND_FILES for name in self._listing.files_ending_in(ending)}
        return {file: commands_in(file, self._text_now(file)) or {} for file in files - self._deleted.keys()}

    def _text_now(self, file: str) -> str | None:
        if not self._is_on_disk:
            blob = self._stored(file)
            data = self._objects.content(blob) if blob and blob.mode != LINK else None
        else:
            path = self._prefix + file
            # A link may lead out of the repository, and a named pipe would never answer.
            data = self._read(path) if self._store.real(path) == path and os.path.isfile(path) else None
        return None if data is None else decode(data)

    def _occurring(self, names: set[str], files: Iterable[str]) -> set[str]:
        found: set[str] = set()
        for file in files if names else ():
            text = self._read(file) or b""
            if candidates := _names_in(text, names - found):
                found |= _names_in(self._without_new_lines(file.removeprefix(self._prefix), text), candidates)
        return found

    def _without_new_lines(self, file: str, text: bytes) -> bytes:
        """Who writes a line in the very change knows what it removes. Correcting a code span makes no line new."""
        blob = self._comparison.edited.get(file) or self._stored(file)
        if file in self._comparison.added:
            sources = (old for old, new in self._comparison.renames.items() if new == file)
            blob = self._comparison.deleted.get(next(sources, ""))
        if blob is None:
            # An ignored file, such as a user's own instructions, is no part of the change.
            return b"" if self._listing.has_file(f"/{file}") else text
        if blob.holds(text):
            return text
        old = self._objects.content(blob) or b""
        known = set(map(_prose_of, old.splitlines()))
        return b"\n".join(line for line in text.splitlines() if _prose_of(line) in known)

    def _read(self, path: str) -> bytes | None:
        try:
            return self._store.read(path, min(self._store.size(path), _LONGEST_FILE))
        except OSError:
            return None


def _prose_of(line: bytes) -> tuple[bytes, ...]:
    return tuple(re.sub(rb"`[^`]*`", b"`", line).split())


def _names_in(text: bytes, names: set[str]) -> set[str]:
    if len(names) > _FEW_NAMES:
        words = set(re.findall(_WORD, text))
        names = {name for name in names if words.issuperset(_words_of(name))}
    return {name for name in names if _has_word(text, os.fsencode(name))}


@cache
def _words_of(name: str) -> list[bytes]:
    return re.findall(_WORD, os.fsencode(name))


def _has_word(text: bytes, name: bytes) -> bool:
    word = re.escape(name)
    return name in text and bool(re.search(rb"%b(?<![\w.-]%b)(?![\w.-])" % (word, word), text))


def _new_name(name: str, old: dict[str, str], new: dict[str, str]) -> str | None:
    """The one new command that does just what the old one did."""
    same = [other for other in new if other not in old and new[other] == old[name] and old[name].strip()]
    return same[0] if len(same) == 1 else None
