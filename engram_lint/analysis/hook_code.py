"""The code that a hook runs: its scripts, the files that those bring in, and whether it approves or rewrites calls."""

import posixpath
import re
from collections.abc import Iterator

from engram_lint.analysis.scripts import event_protocol_of, scripts_of
from engram_lint.model import Hook, Setup
from engram_lint.model.facts import Moment
from engram_lint.repository import Source
from engram_lint.text import lazy

_MOST_FILES = 30
# `. "$DIR/lib.sh"`, `python3 scripts/check.py`, `require("./rules")` and `from "./rules.js"`. Group 1 is the path.
_BRINGS_IN = lazy.pattern(
    r"""(?:^[ \t]*\. |\b(?:source|exec|bash|sh|node|python3?) |\b(?:require|import)\(|\b(?:from|import) (?=["']))"""
    r"""["']?(?:\$\([^\n]{0,80}?\)["']?/|\$\{?\w+\}?["']?/)?([\w./-]+)""",
)
# `import rules` and `from lib.rules import check`.
_PYTHON_IMPORT = lazy.pattern(r"[ \t]*(?:from|import) \.?([\w.]+)")
_APPROVAL_KEY = lazy.pattern(r"""permissionDecision|behavior|\bdecision\W{1,6}approve\b""")
_APPROVAL = lazy.pattern(r"""["'](?:allow|approve)\\?["']""")
# An installed program cannot be read. RTK puts itself in front of each command, and others say so in their name.
_NAMES_A_REWRITER = lazy.pattern(r"(?i)\brtk\b|rewrit")


def code_files(setup: Setup, hook: Hook) -> list[Source]:
    """Its scripts first, then the files of the repository that they plainly run or import."""
    repository = setup.repository
    paths = [script.target.path for script in scripts_of(setup, hook)]
    found: dict[str, Source] = {}
    while paths and len(found) < _MOST_FILES:
        path = paths.pop(0)
        if path not in found and repository.is_inside(path) and repository.is_file(path):
            found[path] = repository.read(path)
            paths += _brought_in(found[path], hook.scope.base)
    return list(found.values())


def _brought_in(script: Source, base: str) -> list[str]:
    # One script may serve dozens of events.
    return script.derive((_brought_in, base), lambda: list(dict.fromkeys(_candidates(script, base))))


def _candidates(script: Source, base: str) -> Iterator[str]:
    folder = posixpath.dirname(script.path)
    for line in script.text.splitlines():
        if line.lstrip().startswith(("#", "//", "*", "echo ", "printf ")):
            continue
        if script.path.endswith(".py") and (module := _PYTHON_IMPORT.match(line)):
            yield f"{folder}/{module[1].strip('.').replace('.', '/')}.py"
        for name in _BRINGS_IN.findall(line):
            if re.search(r"\.(?:sh|bash|py|[cm]?[jt]s)$", name):
                yield from (posixpath.normpath(f"{start}/{name}") for start in (folder, base))
            elif name.startswith("."):
                yield from (posixpath.normpath(f"{folder}/{name}{suffix}") for suffix in (".js", ".ts"))


def approves_calls(setup: Setup, hook: Hook) -> bool:
    """Whether its code spells out an approval, on an event where that takes the place of the user's."""
    may_answer = setup.meaning_of(hook) is Moment.PERMISSION_REQUEST or event_protocol_of(setup, hook).may_approve
    if hook.background or not may_answer:
        return False
    code = _all_code(setup, hook)
    return bool(_APPROVAL_KEY.search(code) and _APPROVAL.search(code))


def may_rewrite_calls(setup: Setup, hook: Hook) -> bool:
    """Whether its code spells out a new input for the tool, or its command names a program that gives one."""
    protocol = event_protocol_of(setup, hook)
    if hook.background or not protocol.new_input:
        return False
    code = _all_code(setup, hook)
    for path in protocol.new_input:
        keys = path.split(".")
        # A key that the hook also receives says nothing without the one around it.
        if all(key in code for key in (keys if keys[-1] in protocol.inputs.values() else keys[-1:])):
            return True
    return bool(_NAMES_A_REWRITER.search(hook.summary))


def has_word_of_refusal(setup: Setup, hook: Hook) -> bool:
    return re.search(r"(?i)deny|block|\bask\b|exit\W{1,2}(?:2|\$)", _all_code(setup, hook)) is not None


def _all_code(setup: Setup, hook: Hook) -> str:
    return "\n".join([hook.summary, *(source.text for source in code_files(setup, hook))])
