"""A working tree, completed from git's index so that every kind of clone gives the same result.

The disk may lack links (git checks them out as text on Windows), execute bits, and the files outside a sparse checkout.
"""

import os
from functools import cached_property
from typing import TYPE_CHECKING

from engram_lint.errors import CannotLintError
from engram_lint.repository import git, paths
from engram_lint.repository.disk import DiskStore
from engram_lint.repository.index import Index
from engram_lint.repository.listing import FileNames
from engram_lint.repository.objects import COMMAND_FILES, EXECUTABLE, SUBMODULE, Blob, Comparison, Objects
from engram_lint.repository.source import decode
from engram_lint.repository.store import Entry, Kind

if TYPE_CHECKING:
    from engram_lint.repository.removals import Removals

_LONGEST_TARGET = 4096


class CheckoutStore(DiskStore):
    """All files, tracked or not. Outside a checkout, or without git, it is the plain disk."""

    def __init__(self, root: str, *, since: str = "HEAD") -> None:
        """The change that removes things starts at the commit `since`."""
        super().__init__(root)
        self._since = since
        self._is_staged_only = False
        self._prefix = root.rstrip("/") + "/"
        self._objects = Objects(root)

    @cached_property
    def _index(self) -> Index:
        return Index(self.root, with_untracked=True)

    @property
    def git_refusal(self) -> str:
        return self._index.refusal

    def listing(self) -> FileNames:
        if not self._index.is_readable or self._index.lacks_untracked:
            return super().listing()
        return FileNames(self._index.names + self._in_nested_checkouts(), from_git=True)

    def _in_nested_checkouts(self) -> bytes:
        """git names a nested repository, with a final slash, and does not enter it."""
        if b"/\0" not in self._index.names:
            return b""
        folders = [os.fsdecode(name) for name in self._index.names.split(b"\0") if name.endswith(b"/")]
        return b"".join(map(self.names_below, folders))

    @cached_property
    def _left_out(self) -> FileNames:
        return FileNames(b"".join(os.fsencode(name) + b"\0" for name in self._index.left_out), from_git=True)

    @cached_property
    def _hidden_links(self) -> dict[str, str]:
        """The target of each link that is no link on disk."""
        targets = {}
        for name, blob in self._index.links.items():
            target = self._hidden_target(name, blob)
            if target:
                targets[self._prefix + name] = target
        return targets

    def _hidden_target(self, name: str, blob: Blob) -> str | None:
        path = self._prefix + name
        if os.path.islink(path):
            return None
        if name in self._index.left_out and not os.path.exists(path):
            return decode(self._objects.content(blob) or b"")
        try:
            text = super().read(path, _LONGEST_TARGET) if os.path.isfile(path) else b""
        except OSError:
            return None
        # Where git does make links, other text means that the user has put a real file in the link's place.
        if text and (blob.holds(text) or self._writes_links_as_text):
            return decode(text)
        return None

    @cached_property
    def _writes_links_as_text(self) -> bool:
        return git.ask(self.root, "config", "--bool", "core.symlinks") == b"false\n"

    def is_link_as_text(self, path: str) -> bool:
        return path in self._hidden_links

    def scan(self, folder: str) -> dict[str, Entry]:
        if not self._hidden_links and not self._index.left_out:
            return super().scan(folder)
        inside = self.real(folder).rstrip("/") + "/"
        try:
            on_disk = super().scan(inside)
        except (FileNotFoundError, NotADirectoryError):
            on_disk = {}
        found = self._children(self._left_out, inside) | on_disk
        for name, entry in found.items():
            if entry.is_link or inside + name in self._hidden_links:
                found[name] = Entry(self._kind_behind_link(inside + name), is_link=True)
        return found

    def _children(self, names: FileNames, inside: str) -> dict[str, Entry]:
        """What a listing has in a folder, which is given with its final slash."""
        found = {}
        if inside.startswith(self._prefix):
            for name, is_folder in names.children("/" + self._relative(inside)):
                found[name] = Entry(Kind.FOLDER if is_folder else self._kind_in_index(inside + name))
        return found

    def _kind_in_index(self, path: str) -> Kind:
        blob = self._index.left_out.get(self._relative(path))
        return Kind.FOLDER if blob and blob.mode == SUBMODULE else Kind.FILE

    def _kind_behind_link(self, path: str) -> Kind:
        target = paths.follow_links(path, self._target_of)
        if target is None:
            return Kind.LOOP
        if os.path.isdir(target) or self._left_out.has_folder("/" + self._relative(target)):
            return Kind.FOLDER
        if os.path.isfile(target):
            return Kind.FILE
        if self._relative(target) in self._index.left_out:
            return self._kind_in_index(target)
        return Kind.SPECIAL if os.path.exists(target) else Kind.DANGLING

    def real(self, path: str) -> str:
        if not self._hidden_links:
            return super().real(path)
        return paths.nameable(paths.follow_links(path, self._target_of) or path)

    def _target_of(self, path: str) -> str | None:
        if path in self._hidden_links:
            return self._hidden_links[path]
        return super().link_target(path) if os.path.islink(path) else None

    def link_target(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        return self._target_of(f"{self.real(folder)}/{name}") or ""

    def size(self, path: str) -> int:
        path = self._behind_hidden_links(path)
        try:
            return super().size(path)
        except FileNotFoundError:
            return len(self._left_out_content(path))

    def read(self, path: str, size: int) -> bytes:
        path = self._behind_hidden_links(path)
        try:
            return super().read(path, size)
        except FileNotFoundError:
            return self._left_out_content(path)[:size]

    def _behind_hidden_links(self, path: str) -> str:
        return self.real(path) if self._hidden_links else path

    def _left_out_content(self, path: str) -> bytes:
        blob = self._index.left_out.get(self._relative(self.real(path)))
        content = self._objects.content(blob) if blob else None
        if content is None:
            raise FileNotFoundError(path)
        return content

    def is_checked_out(self, path: str) -> bool:
        return self._relative(path) not in self._index.left_out or os.path.exists(path)

    def is_executable(self, path: str) -> bool:
        blob = self._index.blob(self._relative(path))
        return blob.mode == EXECUTABLE if blob else super().is_executable(path)

    def removed_paths(self, named_in: tuple[str, ...]) -> dict[str, str | None]:
        return self._removals({}).paths(named_in) if self._deleted else {}

    def removed_commands(self, named_in: tuple[str, ...]) -> list[tuple[str, str, str | None]]:
        edited = self._edited_on_disk | self._staged.edited
        if any(f"/{name}".endswith(COMMAND_FILES) for name in (*edited, *self._deleted)):
            return self._removals(edited).commands(named_in)
        return []

    def _removals(self, edited: dict[str, Blob]) -> "Removals":
        from engram_lint.repository.removals import Removals

        staged, on_disk = self._index.blob, not self._is_staged_only
        return Removals(self, self._objects, self._staged, self._deleted, edited, staged, is_on_disk=on_disk)

    @cached_property
    def _staged(self) -> Comparison:
        return Comparison(self.root, self._since)

    @cached_property
    def _deleted(self) -> dict[str, Blob]:
        if self._is_staged_only or not self._staged.is_possible:
            return self._staged.deleted
        blobs = self._index.all_blobs if self._index.missing else {}
        unstaged = {name: self._staged.edited.get(name, blobs[name]) for name in self._index.missing}
        return {
            name: blob
            for name, blob in (unstaged | self._staged.deleted).items()
            if name not in self._staged.added and blob.mode != SUBMODULE and not os.path.lexists(self._prefix + name)
        }

    @cached_property
    def _edited_on_disk(self) -> dict[str, Blob]:
        """What is staged of the files that define commands, where the disk differs. git would run filters to tell."""
        edited: dict[str, Blob] = {}
        if self._is_staged_only or not self._staged.is_possible:
            return edited
        for ending in COMMAND_FILES:
            for name in self._index.files.files_ending_in(ending):
                blob = self._index.blob(name[1:])
                if blob and name[1:] not in self._staged.added and self._is_edited(self._prefix + name[1:], blob):
                    edited[name[1:]] = blob
        return edited

    def _is_edited(self, path: str, blob: Blob) -> bool:
        if not os.path.isfile(path) or os.path.islink(path):
            return False
        try:
            return not blob.holds(self.read(path, self.size(path)))
        except OSError:
            return False

    def _relative(self, path: str) -> str:
        return paths.nameable(path).removeprefix(self._prefix)


class TrackedStore(CheckoutStore):
    """The checkout as a commit would see it. `with_new_files` adds those that are neither tracked nor ignored."""

    def __init__(self, root: str, *, with_new_files: bool = False, since: str = "HEAD") -> None:
        super().__init__(root, since=since)
        self._is_staged_only = not with_new_files
        self._with_new_files = with_new_files

    @cached_property
    def _index(self) -> Index:
        index = Index(self.root, with_untracked=self._with_new_files)
        if index.refusal:
            raise CannotLintError(f"git refuses this checkout: {index.refusal}")
        if not index.is_readable:
            raise CannotLintError(f"--tracked needs git and a checkout that it can read, and {self.root} is not one")
        return index

    def listing(self) -> FileNames:
        return self._index.files

    @property
    def blobs(self) -> dict[str, Blob]:
        """What is staged, by path from the root."""
        return self._index.all_blobs

    def scan(self, folder: str) -> dict[str, Entry]:
        try:
            present = super().scan(folder)
        except (FileNotFoundError, NotADirectoryError):
            present = {}
        inside = self.real(folder).rstrip("/") + "/"
        # A file that is deleted, but not staged as deleted, is still part of the commit.
        found = {} if self._with_new_files else self._children(self._index.files, inside)
        for name, entry in present.items():
            path = inside + name
            if name != ".git" and not self._is_tracked(path):
                continue
            if entry.is_link and entry.kind is not Kind.LOOP and not self._is_tracked(self.real(path)):
                entry = Entry(Kind.DANGLING, is_link=True)
            found[name] = entry
        return found

    def _is_tracked(self, path: str) -> bool:
        if not path.startswith(self._prefix):
            return True
        name = "/" + self._relative(path)
        return self._index.files.has_file(name) or self._index.files.has_folder(name)

    def is_executable(self, path: str) -> bool:
        # What no commit holds, such as a program outside the repository, has no committed mode.
        if not self._with_new_files and self._index.blob(self._relative(path)) is None:
            return True
        return super().is_executable(path)

    def is_being_removed(self, path: str) -> bool:
        return bool(git.ls_files(self.root, "--with-tree=HEAD", "--", self._relative(path)))
