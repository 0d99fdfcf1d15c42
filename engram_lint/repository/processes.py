"""Runs a repository's code. Only --run-guards leads here."""

import contextlib
import math
import os
import selectors
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Mapping, Sequence
from enum import Enum
from typing import IO, NamedTuple

# Bytes on both streams together, beyond which a process counts as one that never ends.
MOST_OUTPUT = 32 * 2**20
_POLL_SECONDS = 0.05
_INHERITED = ("PATH", "HOME", "LANG", "LANGUAGE")


class Failure(Enum):
    NOT_STARTED = "cannot be started"
    TIMED_OUT = "times out"
    FLOODED = "floods its output"


class Ending(NamedTuple):
    # Negative after a signal, and None after a failure.
    status: int | None
    out: str = ""
    err: str = ""
    failure: Failure | None = None


def can_run() -> bool:
    """Without process groups, a guard's children would outlive it."""
    return sys.platform != "win32"


def is_installed(program: str) -> bool:
    return shutil.which(program) is not None


def inherited_variables() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name in _INHERITED or name.startswith("LC_")}


def run(
    words: Sequence[str], given: str, folder: str, variables: Mapping[str, str], seconds: float, linger: float
) -> Ending:
    """`given` is its standard input. Its children may print for `linger` seconds after it exits, and are then ended."""
    # From a file, no input is too long for a process that never reads it.
    with tempfile.TemporaryFile() as stdin:
        stdin.write(given.encode(errors="replace"))
        stdin.seek(0)
        try:
            process = subprocess.Popen(
                words,
                stdin=stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env=inherited_variables() | {"PWD": folder} | dict(variables),
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            return Ending(None, err=getattr(error, "strerror", "") or str(error), failure=Failure.NOT_STARTED)
    with process:
        try:
            return _wait_for(process, time.monotonic() + seconds, linger)
        finally:
            _end_group(process.pid)


def _wait_for(process: "subprocess.Popen[bytes]", deadline: float, linger: float) -> Ending:
    assert process.stdout
    assert process.stderr
    received: dict[IO[bytes], bytearray] = {process.stdout: bytearray(), process.stderr: bytearray()}
    with selectors.DefaultSelector() as selector:
        for stream, data in received.items():
            selector.register(stream, selectors.EVENT_READ, data)
        last_call = math.inf
        while selector.get_map() and time.monotonic() < last_call:
            if process.poll() is not None:
                last_call = min(last_call, time.monotonic() + linger)
            if sum(map(len, received.values())) > MOST_OUTPUT:
                return Ending(None, failure=Failure.FLOODED)
            if (left := deadline - time.monotonic()) <= 0:
                return Ending(None, failure=Failure.TIMED_OUT)
            for key, _ in selector.select(min(left, _POLL_SECONDS)):
                if chunk := os.read(key.fd, 2**16):
                    key.data.extend(chunk)
                else:
                    selector.unregister(key.fileobj)
    try:
        status = process.wait(max(deadline - time.monotonic(), 0))
    except subprocess.TimeoutExpired:
        return Ending(None, failure=Failure.TIMED_OUT)
    out, err = (data.decode(errors="replace") for data in received.values())
    return Ending(status, out, err)


def _end_group(leader: int) -> None:
    if sys.platform != "win32":
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(leader, signal.SIGKILL)
