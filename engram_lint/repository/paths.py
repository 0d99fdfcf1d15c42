"""Path arithmetic, and finding the root of the repository that holds a path."""

import os
import posixpath
import re
from collections.abc import Callable

from engram_lint.repository.recording import question

# Linux gives up on a path after this many links.
_MOST_LINKS = 40


@question
def absolute(path: str) -> str:
    """The path with links resolved, except for a link to a file and a link that leaves its checkout."""
    full = os.path.abspath(path).replace(os.sep, "/")
    folder, name = (full, "") if os.path.isdir(full) else posixpath.split(full)
    checkout = next((above for above in reversed(lineage(folder)) if os.path.lexists(f"{above}/.git")), None)
    if checkout and not is_within(real(folder), real(checkout)):
        return real(checkout) + full[len(checkout) :]
    return posixpath.normpath(posixpath.join(real(folder), name))


@question
def is_folder(path: str) -> bool:
    return os.path.isdir(path)


@question
def exists(path: str) -> bool:
    """A link to nothing does."""
    return os.path.lexists(path)


@question
def with_home(path: str) -> str:
    """With a leading ~ written out."""
    return os.path.expanduser(path)


@question
def variable(name: str) -> str:
    """From the environment. Empty if it is not set."""
    return os.environ.get(name, "")


@question
def real(path: str) -> str:
    return os.path.realpath(nameable(path)).replace(os.sep, "/")


def nameable(path: str) -> str:
    """A path that a file names may hold characters that no file's name can."""
    if path.isprintable():
        return path
    return re.sub("[\0\ud800-\udc7f\udd00-\udfff]", "?", path)


def follow_links(path: str, target_of: Callable[[str], str | None]) -> str | None:
    """Resolve links that the system does not know of. `target_of` gives None for what is no link.

    Returns None if the links form a loop.
    """
    resolved, *rest = path.split("/")
    links = 0
    while rest:
        name = rest.pop(0)
        if name in ("", "."):
            continue
        if name == "..":
            resolved = resolved.rpartition("/")[0] if "/" in resolved else resolved
            continue
        target = target_of(f"{resolved}/{name}")
        if target is None:
            resolved = f"{resolved}/{name}"
            continue
        links += 1
        if links > _MOST_LINKS:
            return None
        rest = target.split("/") + rest
        if target.startswith("/") or os.path.isabs(target):
            resolved = rest.pop(0)
    return resolved or "/"


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip("/") + "/")


def lineage(folder: str, top: str | None = None) -> list[str]:
    """The folders from `top`, or the top of the file system, down to `folder`."""
    folders = [folder]
    while folder != top and (parent := posixpath.dirname(folder)) not in (folder, ""):
        folders.append(folder := parent)
    return folders[::-1]


@question
def find_root(path: str, configuration_folders: tuple[str, ...]) -> str:
    """The nearest checkout around `path`; outside version control, the likeliest project folder."""
    folder = path if os.path.isdir(path) else posixpath.dirname(path)
    nearest_first = lineage(folder)[::-1]
    for ancestor in nearest_first:
        if os.path.lexists(f"{ancestor}/.git") or os.path.isdir(f"{ancestor}/.jj"):
            return ancestor
    home = real(os.path.expanduser("~"))
    below_home = [ancestor for ancestor in nearest_first if not is_within(home, ancestor)]
    markers = (".engram-lint.toml", *configuration_folders)
    projects = [above for above in below_home if any(os.path.lexists(f"{above}/{name}") for name in markers)]
    with_instructions = [above for above in below_home if os.path.lexists(f"{above}/AGENTS.md")]
    here = real(os.getcwd())
    if path != folder and here in (*projects, *with_instructions):
        # A file gets the same context as a run over the working directory would give it.
        return here
    if projects:
        return projects[0]
    return with_instructions[-1] if with_instructions else folder


def shown_path(path: str) -> str:
    """Relative to the working directory, unless it is on another drive."""
    here = os.getcwd()
    same_drive = os.path.splitdrive(path)[0].lower() == os.path.splitdrive(here)[0].lower()
    return os.path.relpath(path, here).replace(os.sep, "/") if same_drive else path
