"""The files on disk, as the system shows them."""

import errno
import os
import stat
from collections.abc import Iterator

from engram_lint.repository import paths
from engram_lint.repository.listing import DEPENDENCY_FOLDERS, FileNames
from engram_lint.repository.store import Entry, Kind


class DiskStore:
    """It knows nothing of git. checkout.py adds that."""

    def __init__(self, root: str) -> None:
        self.root = root
        self._real: dict[str, str] = {}

    @property
    def git_refusal(self) -> str:
        return ""

    def listing(self) -> FileNames:
        return FileNames(self.names_below(""), from_git=False)

    def names_below(self, folder: str) -> bytes:
        """`folder` is empty for the root, or else ends in a slash. Each name starts at the root and ends in NUL."""
        return b"".join(_walk(self.root, folder))

    def scan(self, folder: str) -> dict[str, Entry]:
        with os.scandir(folder) as entries:
            return {entry.name: Entry(_kind_of(entry), entry.is_symlink()) for entry in entries}

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def real(self, path: str) -> str:
        if path not in self._real:
            folder, _, name = path.rpartition("/")
            # This looks at each folder once, however many paths lead through it. Windows has more than links to undo.
            is_plain = (
                os.name != "nt" and folder and name.strip(".") and name.isprintable() and not os.path.islink(path)
            )
            self._real[path] = f"{DiskStore.real(self, folder).rstrip('/')}/{name}" if is_plain else paths.real(path)
        return self._real[path]

    def link_target(self, path: str) -> str:
        return os.readlink(path).replace(os.sep, "/")

    def size(self, path: str) -> int:
        return os.path.getsize(path)

    def read(self, path: str, size: int) -> bytes:
        with open(path, "rb") as file:
            return file.read(size)

    def is_executable(self, path: str) -> bool:
        """Windows has no execute bit, so there it is taken to be set."""
        if os.name == "nt" or not os.path.exists(path):
            return True
        return bool(os.stat(path).st_mode & 0o111)

    def is_read_only(self, path: str) -> bool:
        """By its mode, which says what the owner wants even where root could write it."""
        return os.path.exists(path) and not os.stat(path).st_mode & stat.S_IWUSR

    def is_being_removed(self, path: str) -> bool:
        return False

    def removed_paths(self, named_in: tuple[str, ...]) -> dict[str, str | None]:
        return {}

    def removed_commands(self, named_in: tuple[str, ...]) -> list[tuple[str, str, str | None]]:
        return []

    def is_link_as_text(self, path: str) -> bool:
        return False

    def is_checked_out(self, path: str) -> bool:
        return True


def _kind_of(entry: os.DirEntry[str]) -> Kind:
    try:
        if entry.is_file():
            return Kind.FILE
        if entry.is_dir():
            return Kind.FOLDER
        entry.stat()
    except OSError as error:
        return Kind.LOOP if error.errno == errno.ELOOP else Kind.DANGLING
    return Kind.SPECIAL


def _walk(root: str, start: str) -> Iterator[bytes]:
    pending = [start]
    while pending:
        folder = pending.pop()
        try:
            entries = list(os.scandir(f"{root}/{folder}"))
        except OSError:
            continue  # As git does, pass over a folder that cannot be listed.
        for entry in entries:
            if not entry.is_dir(follow_symlinks=False):
                yield os.fsencode(f"{folder}{entry.name}\0")
            elif entry.name not in DEPENDENCY_FOLDERS:
                pending.append(f"{folder}{entry.name}/")
