"""The files of a commit, read from git's objects. Nothing is checked out, and no filter runs."""

import os
from functools import cached_property

from engram_lint.errors import CannotLintError
from engram_lint.repository import git
from engram_lint.repository.listing import FileNames
from engram_lint.repository.objects import EXECUTABLE, LINK, SUBMODULE, Blob, Comparison, Objects
from engram_lint.repository.paths import follow_links, is_within, nameable
from engram_lint.repository.removals import Removals
from engram_lint.repository.source import decode
from engram_lint.repository.store import Entry, Kind


class CommitStore:
    """Use it in a `with` block, which ends the git process that serves the contents."""

    git_refusal = ""

    def __init__(self, root: str, commit: str, *, since: str | None = None) -> None:
        """The change that removes things starts at the commit `since`. Without it, nothing is removed."""
        tree = git.ask(root, "ls-tree", "-r", "-z", "--full-tree", commit)
        if tree is None:
            raise CannotLintError(f"git cannot read the commit {commit}")
        self._root = root.rstrip("/")
        self._objects = Objects(root)
        self._commit, self._since = commit, since
        # By path from the root.
        self.blobs: dict[str, Blob] = {}
        names = []
        for line in tree.split(b"\0")[:-1]:
            details, _, name = line.partition(b"\t")
            mode, _, object_id = details.split(b" ")
            self.blobs[os.fsdecode(name)] = Blob(mode, object_id)
            names.append(name + b"\0")
        self._listing = FileNames(b"".join(names), from_git=True)

    def __enter__(self) -> "CommitStore":
        return self

    def __exit__(self, *_: object) -> None:
        self._objects.close()

    def listing(self) -> FileNames:
        return self._listing

    def scan(self, folder: str) -> dict[str, Entry]:
        inside = self.real(folder).rstrip("/") + "/"
        found = {}
        for name, is_folder in self._listing.children(inside.removeprefix(self._root)):
            if is_folder:
                found[name] = Entry(Kind.FOLDER)
            else:
                found[name] = Entry(self._kind_of(inside + name), self._is_link(inside + name))
        return found

    def _kind_of(self, path: str) -> Kind:
        target = self._resolve(path)
        if target is None:
            return Kind.LOOP
        if blob := self._blob_at(target):
            return Kind.FOLDER if blob.mode == SUBMODULE else Kind.FILE
        return Kind.FOLDER if self.is_folder(target) else Kind.DANGLING

    def is_folder(self, path: str) -> bool:
        return is_within(path, self._root) and self._listing.has_folder(path.removeprefix(self._root))

    def real(self, path: str) -> str:
        return self._resolve(path) or path

    def _resolve(self, path: str) -> str | None:
        """None if the links form a loop."""
        return follow_links(path, lambda step: self.link_target(step) if self._is_link(step) else None)

    def _blob_at(self, path: str) -> Blob | None:
        if not path.startswith(f"{self._root}/"):
            return None
        return self.blobs.get(nameable(path).removeprefix(f"{self._root}/"))

    def _is_link(self, path: str) -> bool:
        blob = self._blob_at(path)
        return blob is not None and blob.mode == LINK

    def link_target(self, path: str) -> str:
        folder, _, name = path.rpartition("/")
        return decode(self._content(path if self._is_link(path) else f"{self.real(folder)}/{name}"))

    def size(self, path: str) -> int:
        return len(self._content(self.real(path)))

    def read(self, path: str, size: int) -> bytes:
        return self._content(self.real(path))[:size]

    def _content(self, path: str) -> bytes:
        blob = self._blob_at(path)
        content = self._objects.content(blob) if blob else None
        if content is None and self._is_link(path):
            name = path.removeprefix(f"{self._root}/")
            raise CannotLintError(f"this partial clone lacks the target of the link {name}. Fetch it without --filter")
        if content is None:
            raise FileNotFoundError(path)
        return content

    def is_executable(self, path: str) -> bool:
        blob = self._blob_at(path)
        return blob is None or blob.mode == EXECUTABLE

    def is_read_only(self, path: str) -> bool:
        return True

    def is_being_removed(self, path: str) -> bool:
        return False

    def removed_paths(self, named_in: tuple[str, ...]) -> dict[str, str | None]:
        return self._removals.paths(named_in) if self._removals else {}

    def removed_commands(self, named_in: tuple[str, ...]) -> list[tuple[str, str, str | None]]:
        return self._removals.commands(named_in) if self._removals else []

    @cached_property
    def _removals(self) -> Removals | None:
        if self._since is None:
            return None
        comparison = Comparison(self._root, self._since, self._commit)
        return Removals(self, self._objects, comparison, comparison.deleted, comparison.edited, self.blobs.get)

    def is_link_as_text(self, path: str) -> bool:
        return False

    def is_checked_out(self, path: str) -> bool:
        return False
