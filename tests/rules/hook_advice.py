"""Hook commands that fail somewhere, each with the advice that we give and the command that it leads to."""

from typing import NamedTuple

from tests.builders.guards import shell_guard
from tests.guards.forms import HOOKS

_SCRIPT = shell_guard()["guard.sh"]
GUARD = {"hooks/guard.sh": _SCRIPT}
_FILES = GUARD | {"my hooks/guard.sh": _SCRIPT, ".claude/scripts/copied.sh": _SCRIPT}
_PROJECT, _BRACED, _GIT = '"$CLAUDE_PROJECT_DIR"', "${CLAUDE_PROJECT_DIR}", "$(git rev-parse --show-toplevel)"


class Advice(NamedTuple):
    host: str
    before: dict
    says: str
    after: dict

    @property
    def tree(self):
        return HOOKS[self.host](**self.before) | _FILES

    @property
    def hooks_file(self):
        return next(iter(self.tree))


def in_shell(host, before, says, after):
    return Advice(host, {"command": before}, says, {"command": after})


def as_argument(before):
    path = f"{_BRACED}/hooks/guard.sh"
    return Advice("claude", {"command": "bash", "args": [before]}, f"Write {path}", {"command": "bash", "args": [path]})


_RIGHT = f"{_PROJECT}/hooks/guard.sh"

ADVICE = {
    "relative": in_shell("claude", "./hooks/guard.sh", f"Write {_RIGHT}", _RIGHT),
    "relative, in double quotes": in_shell("claude", 'sh "hooks/guard.sh"', f"Write {_RIGHT}", f"sh {_RIGHT}"),
    "relative, with a space": in_shell(
        "claude",
        "sh 'my hooks/guard.sh'",
        f'Write {_PROJECT}"/my hooks/guard.sh"',
        f'sh {_PROJECT}"/my hooks/guard.sh"',
    ),
    "relative, tested first": in_shell(
        "claude",
        "if [ -x hooks/guard.sh ]; then hooks/guard.sh; fi",
        f"Write {_RIGHT} in each place",
        f"if [ -x {_RIGHT} ]; then {_RIGHT}; fi",
    ),
    "relative, after cd": in_shell(
        "claude", "cd hooks && ./guard.sh", f"Write cd {_PROJECT}/hooks", f"cd {_PROJECT}/hooks && ./guard.sh"
    ),
    "relative, after cd, with the folder's name again": in_shell(
        "claude",
        "cd hooks && ./guard.sh hooks",
        f"Write cd {_PROJECT}/hooks",
        f"cd {_PROJECT}/hooks && ./guard.sh hooks",
    ),
    "relative, in args": as_argument("hooks/guard.sh"),
    "relative, as the program beside args": Advice(
        "claude",
        {"command": "hooks/guard.sh", "args": []},
        f"Write {_BRACED}/hooks/guard.sh",
        {"command": f"{_BRACED}/hooks/guard.sh", "args": []},
    ),
    "quotes in args": as_argument(_RIGHT),
    "quotes around all in args": as_argument(f'"{_BRACED}/hooks/guard.sh"'),
    "no braces in args": as_argument("$CLAUDE_PROJECT_DIR/hooks/guard.sh"),
    "a default in args": as_argument("${CLAUDE_PROJECT_DIR:-.}/hooks/guard.sh"),
    "git in args": as_argument(f"{_GIT}/hooks/guard.sh"),
    "a plugin's root in args": as_argument("${CLAUDE_PLUGIN_ROOT}/hooks/guard.sh")._replace(says=f"with {_BRACED}"),
    "a plugin's root, in quotes": in_shell(
        "claude",
        'sh "${CLAUDE_PLUGIN_ROOT}/scripts/copied.sh"',
        "Replace it with $CLAUDE_PROJECT_DIR/.claude",
        'sh "$CLAUDE_PROJECT_DIR/.claude/scripts/copied.sh"',
    ),
    "unquoted": in_shell(
        "claude", f"sh {_BRACED}/hooks/guard.sh", f'Write "{_BRACED}"', f'sh "{_BRACED}"/hooks/guard.sh'
    ),
    "unquoted, beside a quoted one": in_shell(
        "claude",
        f"cd {_PROJECT} && $CLAUDE_PROJECT_DIR/hooks/guard.sh",
        f"Write {_PROJECT}",
        f"cd {_PROJECT} && {_RIGHT}",
    ),
    "codex, relative": in_shell("codex", "hooks/guard.sh", f'"{_GIT}"/hooks/guard.sh', f'"{_GIT}"/hooks/guard.sh'),
    "codex, a variable in quotes": in_shell("codex", _RIGHT, f"Replace it with {_GIT}", f'"{_GIT}"/hooks/guard.sh'),
    "codex, a bare variable": in_shell(
        "codex", "$CLAUDE_PROJECT_DIR/hooks/guard.sh", f'Replace it with "{_GIT}"', f'"{_GIT}"/hooks/guard.sh'
    ),
}
