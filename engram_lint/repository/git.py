"""Asks git which files a checkout has, without letting the checkout's configuration run anything."""

import os
import shutil
import subprocess

_OPTIONS = (
    # A file system monitor is a program named by the checkout's configuration.
    "core.fsmonitor=false",
    # A partial clone would fetch missing objects, through a transport that the configuration may name too.
    "protocol.allow=never",
    # The user's own ignore file must not make two machines disagree.
    f"core.excludesFile={os.devnull}",
)


def ls_files(root: str, *arguments: str) -> bytes | None:
    """The NUL-terminated output of `git ls-files`, or None where git is absent or refuses the folder."""
    program = shutil.which("git")
    # On Windows the search starts in the working directory, which belongs to the checkout.
    if program is None or not os.path.isabs(program) or not os.path.lexists(f"{root}/.git"):
        return None
    # A commit hook is told the index being committed, by a path that may be relative to the top of the checkout.
    environment = os.environ | {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_LITERAL_PATHSPECS": "1"}
    options = [word for option in _OPTIONS for word in ("-c", option)]
    done = subprocess.run(
        [program, *options, "ls-files", "-z", *arguments],
        cwd=root,
        env=environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        check=False,
    )
    return done.stdout if done.returncode == 0 else None
