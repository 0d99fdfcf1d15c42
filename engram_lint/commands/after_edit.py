"""`engram-lint after-edit --host HOST`, for an agent's own hook.

It runs after every edit, so it imports the hosts only once a finding may be about the edit.
"""

import argparse
import contextlib
import json
import os
import sys
from collections.abc import Iterable, Iterator
from typing import Any, NoReturn

from engram_lint.commands import cache
from engram_lint.errors import CannotLintError
from engram_lint.loading.edited_files import files_in_patch

Json = dict[str, Any]

# Each host cuts what a hook says at some length, and the model has to read it all.
_MOST_FINDINGS = 10
_LONGEST_LINE = 700
_LONGEST_PATH = 4096


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # Hosts take the usual status, 2, for a refusal.
        self.exit(1, f"{self.format_usage()}{self.prog}: error: {message}\n")


def main(words: list[str]) -> int:
    description = "Read a hook's input, and tell the model of the warnings and errors in the files that it has edited."
    parser = _Parser("engram-lint after-edit", description=description, allow_abbrev=False)
    parser.add_argument("--host", required=True, choices=_host_ids(), help="the host that runs the hook")
    host_id = parser.parse_args(words).host
    if sys.stdin is None or sys.stdin.isatty():
        parser.error("it reads a hook's JSON on standard input")
    try:
        if answer := _answer(host_id, _payload()):
            print(json.dumps(answer), flush=True)
    except Exception as error:
        cause = str(error) if isinstance(error, CannotLintError) else f"internal error ({type(error).__name__})"
        from engram_lint.text.wording import printable

        with contextlib.suppress(OSError):
            print(f"engram-lint: {printable(cause)}", file=sys.stderr, flush=True)
    return 0


def _host_ids() -> list[str]:
    hosts = os.path.join(os.path.dirname(os.path.dirname(__file__)), "hosts")
    return sorted(name for name in os.listdir(hosts) if os.path.isfile(os.path.join(hosts, name, "after_edit.py")))


def _payload() -> Json:
    try:
        payload = json.loads(sys.stdin.buffer.read().decode("utf-8-sig", "replace"))
    except ValueError:
        payload = None
    if not isinstance(payload, dict):
        raise CannotLintError("standard input is not a hook's JSON")
    return payload


def _answer(host_id: str, payload: Json) -> Json | None:
    from engram_lint.repository.paths import absolute, find_root

    named = payload.get("cwd")
    folder = absolute(named if isinstance(named, str) and os.path.isdir(named) else ".")
    root = find_root(folder, ())
    findings = [finding for finding in findings_in(root) if finding["severity"] != "note"]
    if not findings or not _about(findings, root, folder, _possible_paths(payload)):
        return None
    from engram_lint.hosts import HOSTS
    from engram_lint.loading.parts import after_edit_part

    part = after_edit_part(HOSTS[host_id])
    findings = _about(findings, root, folder, part.edited_files(payload))
    return part.answer(_as_text(findings)) if findings else None


def _about(findings: list[Json], root: str, folder: str, paths: Iterable[str]) -> list[Json]:
    files = {_identity(folder, path) for path in paths}
    return [each for each in findings if any(_identity(root, at["path"]) in files for at in (each, *each["related"]))]


def _possible_paths(value: object) -> Iterator[str]:
    """More than any host's format names: every short text, and the files of every patch."""
    if isinstance(value, dict):
        for member in value.values():
            yield from _possible_paths(member)
    elif isinstance(value, str):
        yield from (
            path for path in (value, *files_in_patch(value)) if len(path) < _LONGEST_PATH and path.isprintable()
        )


def findings_in(root: str) -> list[Json]:
    """What `engram-lint --format json` gives in that folder."""
    with contextlib.chdir(root):
        outcome = cache.outcome_of(["--format", "json"], _lint)
    findings: list[Json] = json.loads(outcome.output)["findings"]
    return findings


def _lint(words: list[str]) -> int:
    from engram_lint.commands import lint

    return lint.main(words)


def _identity(folder: str, path: str) -> str:
    """A file may be edited through a link, and reported under its own name."""
    return os.path.normcase(os.path.realpath(os.path.join(folder, path)))


def _as_text(findings: list[Json]) -> str:
    from engram_lint.text.wording import counted, printable

    lines = [f"engram-lint has {counted(len(findings), 'finding')} about what you edited. Paths start at the root."]
    for finding in sorted(findings, key=lambda each: each["severity"] != "error")[:_MOST_FINDINGS]:
        line = "{path}:{line}: {severity} [{rule}] {message}".format_map(finding)
        lines.append(printable(line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}..."))
    if len(findings) > _MOST_FINDINGS:
        lines.append(f"Run engram-lint to see the other {len(findings) - _MOST_FINDINGS}.")
    return "\n".join(lines)
