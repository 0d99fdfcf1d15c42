"""The only code that writes into a repository."""

import os
import shutil

from engram_lint.errors import CannotLintError


def replace_file(path: str, data: bytes) -> None:
    """Write beside the file and rename, so that an interruption leaves the old content or the new. The mode is kept."""
    import tempfile

    try:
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
            os.replace(staged, path)
    except OSError as error:
        raise CannotLintError(f"cannot write {path}: {error.strerror}") from None
