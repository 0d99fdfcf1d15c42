"""Path arithmetic, and finding the root of the repository that holds a path."""

import os
import posixpath

_CONFIG_FOLDERS = {".agents", ".claude", ".codex", ".devin"}


def absolute(path: str | os.PathLike[str]) -> str:
    """The path with links resolved, except that a link to a file keeps its own name."""
    full = os.path.abspath(path)
    folder, name = (full, "") if os.path.isdir(full) else os.path.split(full)
    return posixpath.normpath(posixpath.join(real(folder), name))


def real(path: str) -> str:
    return os.path.realpath(path).replace(os.sep, "/")


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def lineage(folder: str, top: str | None = None) -> list[str]:
    """The folders from `top`, or the top of the file system, down to `folder`."""
    folders = [folder]
    while folder != top and (parent := posixpath.dirname(folder)) not in (folder, ""):
        folders.append(folder := parent)
    return folders[::-1]


def find_root(path: str) -> str:
    """The nearest checkout around `path`; outside version control, the likeliest project folder."""
    folder = path if os.path.isdir(path) else posixpath.dirname(path)
    ancestors = lineage(folder)[::-1]
    for ancestor in ancestors:
        if os.path.lexists(f"{ancestor}/.git") or os.path.isdir(f"{ancestor}/.jj"):
            return ancestor
    home = real(os.path.expanduser("~"))
    below_home = [ancestor for ancestor in ancestors if not is_within(home, ancestor)]
    for ancestor in below_home:
        if any(os.path.lexists(f"{ancestor}/{marker}") for marker in (".engram-lint.toml", *_CONFIG_FOLDERS)):
            return ancestor
    with_instructions = [ancestor for ancestor in below_home if os.path.lexists(f"{ancestor}/AGENTS.md")]
    return with_instructions[-1] if with_instructions else folder
