"""Whether a script of the project gives a file the execute bit that the checkout lacks."""

import posixpath
import re
from fnmatch import fnmatchcase

from engram_lint.repository import Repository
from engram_lint.text import lazy

_TASK_FILES = ("package.json", "Makefile", "justfile", "Taskfile.yml", "mise.toml", ".devcontainer/devcontainer.json")
_SCRIPT_FOLDERS = ("scripts", "script", "bin", ".devcontainer")
_MOST_FILES = 200
_CHMOD = lazy.pattern(r"\bchmod +(?:-\w+ +)*(?:[ua][ugoa]*\+r?w?x|\+r?w?x|0?[57][0-7]{2})\b")
_ONLY_TELLS = lazy.pattern(r"""\s*(?:#|@?(?:echo|printf) +(?:-e +)?["'][^"']*chmod)""")
_FROM_A_VARIABLE = lazy.pattern(r"^\$[{(]?\w+[})]?/")


def is_made_executable(repository: Repository, project: str, path: str) -> bool:
    """Guides do not count, since they mostly give chmod as a cure. Nor does CI, which is another checkout."""
    folder = posixpath.dirname(path)
    candidates = [f"{project}/{name}" for name in _TASK_FILES]
    for place in (project, posixpath.dirname(folder), folder, *(f"{project}/{name}" for name in _SCRIPT_FOLDERS)):
        candidates += [f"{place}/{name}" for name in repository.entries(place, r"\.sh$|^(?:setup|bootstrap|install)$")]
    for script in list(dict.fromkeys(candidates))[:_MOST_FILES]:
        if script != path and repository.mentions(script, "chmod"):
            starts = (project, posixpath.dirname(script))
            if _sets_the_bit(repository.read(script).text, [posixpath.relpath(path, start) for start in starts]):
                return True
    return False


def _sets_the_bit(script: str, spellings: list[str]) -> bool:
    # The pattern of a loop stands for its variable.
    loops = dict(re.findall(r"\bfor (\w+) in ([^;\n]+)", script))
    variables = dict(re.findall(r"(?m)^\s*(\w+)=(\S+)\s*$", script))
    for line in script.splitlines():
        if not _CHMOD.search(line) or _ONLY_TELLS.match(line):
            continue
        filled_in = _filled_in(_filled_in(line, loops), variables)
        is_recursive = re.search(r"\bfind |\bchmod +-R", line) is not None
        for word in re.split(r"[\s;,&]+", re.sub(r"""["'\\]""", "", filled_in)):
            pattern = posixpath.normpath(_FROM_A_VARIABLE.sub("", word)).split("/")
            if word and any(_covers(pattern, path.split("/"), is_recursive=is_recursive) for path in spellings):
                return True
    return False


def _filled_in(line: str, values: dict[str, str]) -> str:
    return re.sub(r"\$\{(\w+)\}|\$(\w+)", lambda use: values.get(use[1] or use[2], use[0]), line[:2000])


def _covers(pattern: list[str], path: list[str], *, is_recursive: bool) -> bool:
    is_deep_enough = len(pattern) == len(path) or (is_recursive and len(pattern) < len(path))
    return is_deep_enough and all(map(fnmatchcase, path, pattern))
