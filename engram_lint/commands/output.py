"""Standard output and standard error. It is light, since a run that the cache serves needs it too."""

import os
import sys

from engram_lint.errors import CannotLintError


def write_output(text: str | bytes, file: str | None = None) -> None:
    if file:
        try:
            os.makedirs(os.path.dirname(file) or ".", exist_ok=True)
            with open(file, "wb") as output:
                output.write(text.encode("utf-8", "backslashreplace") if isinstance(text, str) else text)
        except OSError as error:
            raise CannotLintError(f"cannot write {file}: {error.strerror}") from None
        return
    if sys.stdout is None:
        raise CannotLintError("standard output is closed")
    try:
        if isinstance(text, bytes):
            sys.stdout.buffer.write(text)
        else:
            sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        # Python flushes once more as it exits, and must not complain then.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A closed pipe only means that the reader has had enough.
        if not isinstance(error, BrokenPipeError):
            raise CannotLintError(f"cannot write the output: {error.strerror}") from None


def write_remark(text: str) -> None:
    """For the person at the terminal, never part of the results."""
    # With standard error closed, print() would write to standard output.
    if sys.stderr is None:
        return
    try:
        print(text, end="", file=sys.stderr, flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
