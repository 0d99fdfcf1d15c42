"""The globs of a permission profile. Codex looks for the files that match one, and hides those: never a folder."""

import re
from fnmatch import fnmatchcase

_MOST_ALTERNATIVES = 64


def is_glob(key: str) -> bool:
    """Braces alone do not make one."""
    return re.search(r"[*?\[\]]", key) is not None


def search_folder(glob: str) -> str:
    """Where the search starts, and glob_scan_max_depth counts from: the folder before the first wildcard."""
    return re.split(r"[*?\[\]]", glob)[0].rpartition("/")[0]


def matches(glob: str, file: str) -> bool | None:
    """None where that cannot be told."""
    pending = [glob]
    for _ in range(_MOST_ALTERNATIVES):
        if not pending:
            return False
        glob = pending.pop()
        if braces := re.search(r"\{([^{}]*)\}", glob):
            pending += [glob[: braces.start()] + each + glob[braces.end() :] for each in braces[1].split(",")]
        elif re.search(r"[{}\\]|\[\^", glob):
            return None
        elif _matches_names(glob.split("/"), file.split("/")):
            return True
    return None


def _matches_names(pieces: list[str], names: list[str]) -> bool:
    # How many of the names the pieces so far can stand for.
    counts = {0}
    for piece in pieces:
        if piece == "**" and counts:
            counts = set(range(min(counts), len(names) + 1))
        else:
            counts = {count + 1 for count in counts if count < len(names) and fnmatchcase(names[count], piece)}
    # A final ** needs a name of its own.
    return len(names) in counts and (pieces[-1] != "**" or min(counts) < len(names))
