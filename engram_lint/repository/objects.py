"""Files as git stores them: a mode, and content that is read without a checkout or a filter."""

import contextlib
import os
import subprocess
import weakref
from functools import cached_property
from typing import NamedTuple

from engram_lint.repository import git

LINK, EXECUTABLE, SUBMODULE = b"120000", b"100755", b"160000"
# How the names of the files end that define package scripts and make targets.
COMMAND_FILES = ("/package.json", "/Makefile", "/makefile", "/GNUmakefile", ".mk")


class Blob(NamedTuple):
    mode: bytes
    id: bytes

    def holds(self, data: bytes) -> bool:
        import hashlib

        algorithm = "sha1" if len(self.id) == 40 else "sha256"
        digest = hashlib.new(algorithm, b"blob %d\0%b" % (len(data), data), usedforsecurity=False)
        return digest.hexdigest().encode() == self.id


class Comparison:
    """A commit against a later one, or against the index. git compares objects, so no filter runs."""

    def __init__(self, root: str, old: str, new: str | None = None) -> None:
        self.root = root
        self._command = ("diff-tree", "-r", old, new) if new else ("diff-index", "--cached", old)
        # By path from the root, what the old commit had.
        self.deleted: dict[str, Blob] = {}
        self.edited: dict[str, Blob] = {}
        self.added: set[str] = set()
        fields = self._ask("--no-renames", "--diff-filter=ADM")
        # False where there is no such commit.
        self.is_possible = fields is not None
        fields = fields or []
        for details, name in zip(fields[::2], fields[1::2], strict=True):
            mode, _, object_id, _, status = details[1:].split(b" ")
            if status == b"A":
                self.added.add(os.fsdecode(name))
            elif mode != SUBMODULE:
                (self.deleted if status == b"D" else self.edited)[os.fsdecode(name)] = Blob(mode, object_id)

    @cached_property
    def renames(self) -> dict[str, str]:
        """Empty where a partial clone lacks the contents that git would compare."""
        names = list(map(os.fsdecode, self._ask("--find-renames", "--diff-filter=R") or ()))
        return dict(zip(names[1::3], names[2::3], strict=True))

    def _ask(self, *options: str) -> list[bytes] | None:
        output = git.ask(self.root, *self._command, "--raw", "-z", *options, "--")
        return None if output is None else output.split(b"\0")[:-1]


class Objects:
    """One git process serves all contents. It starts with the first request, and ends with this object."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._reader: subprocess.Popen[bytes] | None = None
        self._contents: dict[bytes, bytes | None] = {}

    def content(self, blob: Blob) -> bytes | None:
        """None if a partial clone lacks it."""
        if blob.id not in self._contents:
            self._contents[blob.id] = self._fetch(blob)
        return self._contents[blob.id]

    def close(self) -> None:
        if self._reader:
            _end(self._reader)
            self._reader = None

    def _fetch(self, blob: Blob) -> bytes | None:
        if self._reader is None:
            self._reader = git.start(self._root, "cat-file", "--batch")
            if self._reader is None:
                return None
            weakref.finalize(self, _end, self._reader)
        requests, answers = self._reader.stdin, self._reader.stdout
        assert requests and answers
        with contextlib.suppress(OSError):
            requests.write(blob.id + b"\n")
            requests.flush()
        match answers.readline().split():
            case [_, b"blob", size]:
                # A line end follows the content.
                return answers.read(int(size) + 1)[:-1]
            case []:
                # Some versions of git exit when they may not fetch an object. The next request starts afresh.
                self.close()
        return None


def _end(reader: "subprocess.Popen[bytes]") -> None:
    if reader.returncode is None:
        reader.communicate()
