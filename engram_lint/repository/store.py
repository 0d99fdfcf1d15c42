"""Where a repository's files come from: the disk, or a commit."""

from enum import Enum
from typing import NamedTuple, Protocol

from engram_lint.repository.listing import FileNames


class Kind(Enum):
    FILE = "a file"
    FOLDER = "a folder"
    MISSING = "missing"
    DANGLING = "a link to nothing"
    LOOP = "a link that leads back to itself"
    SPECIAL = "not a regular file"


class Entry(NamedTuple):
    # With a link followed.
    kind: Kind
    is_link: bool = False


class Store(Protocol):
    """Paths are absolute. A store raises OSError as the disk would."""

    @property
    def git_refusal(self) -> str:
        """What git said, if it refuses the checkout and the files come from the disk alone."""

    def listing(self) -> FileNames:
        """The names of all files that are not ignored."""

    def scan(self, folder: str) -> dict[str, Entry]:
        """What a folder holds."""

    def is_folder(self, path: str) -> bool: ...

    def real(self, path: str) -> str:
        """The path with every link resolved."""

    def link_target(self, path: str) -> str: ...

    def size(self, path: str) -> int: ...

    def read(self, path: str, size: int) -> bytes:
        """At most that many bytes."""

    def is_executable(self, path: str) -> bool: ...

    def is_read_only(self, path: str) -> bool: ...

    def is_being_removed(self, path: str) -> bool:
        """Whether the commit that is being made deletes this file."""

    def removed_paths(self, named_in: tuple[str, ...]) -> dict[str, str | None]:
        """The files and folders that the change removes, and whose own name occurs in one of these files.

        Each comes with its new path if git sees a rename. A folder ends in a slash. The change leads from HEAD, or
        the commit that the store was given, to what the store holds. Removing anything else leaves the answer the same.
        Lines that the change itself writes are not searched.
        """

    def removed_commands(self, named_in: tuple[str, ...]) -> list[tuple[str, str, str | None]]:
        """The package scripts and make targets that the change removes, and whose name occurs in one of these files.

        Each is the file that had it, its name, and its new name if it has one. No file of that kind has it any more.
        """

    def is_link_as_text(self, path: str) -> bool:
        """Whether git has checked this link out as a file that holds the link's target, as it does on Windows."""

    def is_checked_out(self, path: str) -> bool:
        """Whether the content comes from the disk, and not from git's objects."""
