"""The only code that writes into a repository."""

import os
import shutil
from collections.abc import Callable

from engram_lint.errors import CannotLintError


def holds(path: str, data: bytes | None) -> bool:
    """Whether the file has just this content. None stands for no file."""
    try:
        with open(path, "rb") as file:
            return file.read() == data
    except OSError:
        return data is None and not os.path.lexists(path)


def replace_file(path: str, data: bytes, only_if: Callable[[], bool] = lambda: True) -> bool:
    """Write beside the file and rename, so that an interruption leaves the old content or the new. The mode is kept.

    `only_if` is asked at the last moment. Returns whether the file was written.
    """
    import tempfile

    try:
        os.makedirs(os.path.dirname(path), exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".engram-lint-", dir=os.path.dirname(path)) as folder:
            staged = os.path.join(folder, "new")
            with open(staged, "wb") as file:
                file.write(data)
                os.fsync(file.fileno())
            if os.path.isfile(path):
                shutil.copymode(path, staged)
                # Root, as in a container, would otherwise take the file from its owner.
                if hasattr(os, "geteuid") and os.geteuid() == 0:
                    os.chown(staged, os.stat(path).st_uid, os.stat(path).st_gid)
            if not only_if():
                return False
            os.replace(staged, path)
            return True
    except OSError as error:
        raise CannotLintError(f"cannot write {path}: {error.strerror}") from None
