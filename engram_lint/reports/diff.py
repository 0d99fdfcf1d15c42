"""Fixes as a unified diff that `git apply` takes."""

import re
from enum import Enum, auto
from typing import NamedTuple

from engram_lint.reports.text import safe_path
from engram_lint.repository.paths import shown_path
from engram_lint.repository.source import decode, encode
from engram_lint.text import lazy, secrets
from engram_lint.text.wording import printable

# Less context may leave out a line that cannot be shown. git needs at least one line.
_CONTEXT_LINES = (3, 2, 1)
_CONTROL_CHARACTER = lazy.pattern(r"[\0-\x08\x0b\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
_VISIBLE_TEXT = lazy.pattern("[^\t\ufeff\r\n]+")


class Reader(Enum):
    """Who gets the diff. Secrets are hidden from all of them."""

    FILE = auto()
    # A pipe may end in a CI log, which acts on control characters and on its runner's commands.
    LOG = auto()
    # A person should also see the characters that are invisible, or that reorder text.
    TERMINAL = auto()


class Patch(NamedTuple):
    name: str
    data: bytes
    # Nothing had to be hidden, so the patch applies.
    is_exact: bool


def patch(path: str, before: bytes | None, after: bytes, reader: Reader) -> Patch:
    name = shown_path(path)
    old, new = decode(before or b""), decode(after)
    masked_old, masked_new = secrets.mask_file(path, old), secrets.mask_file(path, new)
    for context in _CONTEXT_LINES:
        shown = _made_harmless(
            _diff(secrets.mask_tokens(name), masked_old, masked_new, context, before is None), reader
        )
        is_exact = shown == _diff(name, old, new, context, before is None)
        if is_exact:
            break
    return Patch(safe_path(name), encode(shown), is_exact)


def _diff(name: str, old: str, new: str, context: int, is_new: bool) -> str:
    import difflib

    old_name, new_name = "/dev/null" if is_new else _as_git_writes(f"a/{name}"), _as_git_writes(f"b/{name}")
    lines = []
    for line in difflib.unified_diff(_lines(old), _lines(new), old_name, new_name, n=context):
        lines.append(line if line.endswith("\n") else line + "\n\\ No newline at end of file\n")
    return "".join(lines)


def _lines(text: str) -> list[str]:
    """Only LF ends a line for git, unlike for `str.splitlines`."""
    return re.findall(r"[^\n]*\n|[^\n]+", text)


def _as_git_writes(name: str) -> str:
    if printable(name) == name and not re.search(r'["\\:]', name):
        # A tab marks the end of a name that has a space in it.
        return name + "\t" if " " in name else name
    escaped = re.sub(rb"[^\w ./-]", lambda byte: b"\\%03o" % ord(byte[0]), encode(name))
    return f'"{escaped.decode()}"'


def _made_harmless(diff: str, reader: Reader) -> str:
    if reader is Reader.FILE:
        return diff
    diff = _CONTROL_CHARACTER.sub(lambda match: printable(match[0]), diff).replace("##[", "##\\[")
    if reader is Reader.TERMINAL:
        diff = _VISIBLE_TEXT.sub(lambda match: printable(match[0]), diff)
    # A CI runner takes a line that starts with :: for a command, even after white space.
    return re.sub(r"(?m)^([^\S\n]*):(?=:)", r"\1\\x3a", diff)
