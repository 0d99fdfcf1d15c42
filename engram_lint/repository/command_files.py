"""The scripts of a package.json and the targets of a Makefile. Nothing is run or expanded."""

import json
import re
from collections.abc import Iterable
from fnmatch import fnmatchcase

from engram_lint.repository.source import BOM

# The targets, and then the rest of the line with the recipe. `:=` and `::=` set a variable.
_RULE = r"(?m)^(?![\t#])((?:\$[({][^)}\n]*+[)}]|[^\n:=#])++)::?+(?!:?=)(.*+(?:\n\t.*+)*+)"
_COMPUTED = r"%|\$[({][^)}]*[)}]|\$\w"


def is_package_file(path: str) -> bool:
    return path.endswith("package.json")


def commands_in(path: str, text: str | None) -> dict[str, str] | None:
    """What each command does, by its name. None if that cannot be told."""
    if text is None:
        return None
    text = text.removeprefix(BOM)
    return _scripts(text) if is_package_file(path) else _targets(text)


def _scripts(text: str) -> dict[str, str] | None:
    try:
        package = json.loads(text)
    except (ValueError, RecursionError):
        return None
    scripts = package.get("scripts", {}) if isinstance(package, dict) else None
    return {name: str(line) for name, line in scripts.items()} if isinstance(scripts, dict) else None


def _targets(text: str) -> dict[str, str]:
    targets: dict[str, str] = {}
    for names, rest in re.findall(_RULE, text.replace("\r\n", "\n").replace("\\\n", " ")):
        for name in names.split():
            targets[name] = " ".join([*targets.get(name, "").split(), *re.sub(r"^([^#\n]*)#.*", r"\1", rest).split()])
    return targets


def may_make(name: str, targets: dict[str, str]) -> bool:
    """Whether a rule may serve the name. One that a variable names does, if the name is declared as phony."""
    is_phony = name in targets.get(".PHONY", "").split()
    return any(fnmatchcase(name, pattern) for pattern in _patterns(targets, is_phony))


def _patterns(targets: Iterable[str], with_variables: bool) -> Iterable[str]:
    for target in targets:
        pattern = re.sub(_COMPUTED, "*", target)
        if pattern.strip("*") or with_variables or target == "%":
            yield pattern
