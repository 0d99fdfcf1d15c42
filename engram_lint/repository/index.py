"""What git's index says of a checkout. One git process gives the names, the modes and what is left off the disk."""

import os
import re
import subprocess
import threading
from functools import cached_property

from engram_lint.repository import git
from engram_lint.repository.listing import FileNames
from engram_lint.repository.objects import LINK, Blob

# Each record is `TAG MODE ID STAGE\tNAME`, or `? NAME` for an untracked file. The tag S is for skip-worktree.
# A file that is missing from the disk has a second record, with the tag R.
_MISSING = rb"\0R [^\t]++\t([^\0]++)"
_BEFORE_A_NAME = rb"\0(?:\? |[^\t]++\t)"
_AFTER_THE_TAG = rb" (%b) (\w++) \d\t([^\0]++)"
# git lists an ordinary checkout well within this time, so only a slow one pays for the search for a named pipe.
_PATIENCE_SECONDS = 1.0


class Index:
    def __init__(self, root: str, *, with_untracked: bool) -> None:
        """`with_untracked` also lists the files that are neither tracked nor ignored, and finds the missing ones."""
        self._root = root
        # A .gitignore is a named pipe, so git cannot say which untracked files are ignored.
        self.lacks_untracked = False
        answer = self._ask(with_untracked)
        if self.lacks_untracked:
            answer = self._ask(with_untracked=False)
        self.is_readable = answer.output is not None
        self.refusal = answer.refusal
        self._records = b"\0" + (answer.output or b"")
        # Tracked, but not on the disk.
        self.missing: list[str] = []
        if b"\0R " in self._records:
            self.missing = [os.fsdecode(name) for name in re.findall(_MISSING, self._records)]
            self._records = re.sub(_MISSING, b"", self._records)

    def _ask(self, with_untracked: bool) -> git.Answer:
        untracked = ["--others", "--exclude-standard", "--deleted"] if with_untracked else []
        process = git.start(self._root, "ls-files", "-z", "-t", "--stage", *untracked)
        if process is None or not with_untracked:
            return git.answer_of(process)
        watch = threading.Timer(_PATIENCE_SECONDS, self._end_if_stuck, [process])
        watch.daemon = True
        watch.start()
        try:
            return git.answer_of(process)
        finally:
            watch.cancel()

    def _end_if_stuck(self, process: "subprocess.Popen[bytes]") -> None:
        """git waits for ever on a .gitignore that is a named pipe."""
        from pathlib import Path

        for folder, _, files in os.walk(self._root):
            if process.returncode is not None:
                return
            if ".gitignore" in files and Path(folder, ".gitignore").is_fifo():
                self.lacks_untracked = True
                process.kill()
                return

    @cached_property
    def names(self) -> bytes:
        """Each ends in NUL."""
        return re.sub(_BEFORE_A_NAME, b"\0", self._records)[1:]

    @cached_property
    def files(self) -> FileNames:
        return FileNames(self.names, from_git=True)

    @cached_property
    def links(self) -> dict[str, Blob]:
        return self._blobs(_AFTER_THE_TAG % LINK)

    @cached_property
    def left_out(self) -> dict[str, Blob]:
        """The files that a sparse checkout keeps off the disk."""
        return self._blobs(rb"\0S" + _AFTER_THE_TAG % rb"\d++")

    @cached_property
    def all_blobs(self) -> dict[str, Blob]:
        return self._blobs(rb"\0\w" + _AFTER_THE_TAG % rb"\d++")

    def blob(self, name: str) -> Blob | None:
        """None for a file that is not tracked."""
        if "all_blobs" in vars(self):
            return self.all_blobs.get(name)
        end = self._records.find(b"\t" + os.fsencode(name) + b"\0")
        if end < 0:
            return None
        match self._records[self._records.rfind(b"\0", 0, end) + 1 : end].split(b" "):
            case [tag, mode, object_id, _] if tag != b"?":
                return Blob(mode, object_id)
        return None

    def _blobs(self, pattern: bytes) -> dict[str, Blob]:
        """By path from the root."""
        records = re.findall(pattern, self._records)
        return {os.fsdecode(name): Blob(mode, object_id) for mode, object_id, name in records}
