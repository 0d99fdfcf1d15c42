"""Finds engram-lint's settings files, and their tables."""

import posixpath
from typing import NoReturn

from engram_lint.errors import CannotLintError
from engram_lint.repository import Repository, Source, is_within, lineage
from engram_lint.repository.paths import shown_path
from engram_lint.syntax.document import Node, Place
from engram_lint.syntax.toml_file import read_toml

FILE_NAME = ".engram-lint.toml"
_PYPROJECT = "pyproject.toml"
# In one folder, the first gives the settings.
NAMES = (FILE_NAME, _PYPROJECT)


def nearest_file(repository: Repository, path: str) -> str | None:
    """From the linted path up to the root."""
    candidates = (f"{folder}/{name}" for folder in reversed(lineage(path, repository.root)) for name in NAMES)
    return next((path for path in candidates if _has_settings(repository, path)), None)


def files_below(repository: Repository, folder: str) -> list[str]:
    """Those in the folder itself too."""
    found = {path for name in NAMES for path in (*repository.files_named(name), f"{folder}/{name}")}
    named = (path for path in sorted(found) if posixpath.basename(path) in NAMES and is_within(path, folder))
    return [path for path in named if _has_settings(repository, path)]


def _has_settings(repository: Repository, path: str) -> bool:
    if not path.endswith(f"/{_PYPROJECT}"):
        return repository.has_file_entry(path)
    if not repository.is_file(path):
        return False
    source = repository.read(path)
    return b"tool.engram-lint" in source.data or (
        b"engram-lint" in source.data and bool(table_in(source, strict=False))
    )


def extended_by(table: Node) -> list[Node]:
    node = table.get("extend")
    return list(node.strings()) if node else []


def table_in(source: Source, *, strict: bool = True) -> Node | None:
    if source.withheld:
        refuse(
            Place(source),
            "this is a link out of the repository, or a file that this clone lacks",
            "Pass the file with --config",
        )
    document = read_toml(source)
    if document.problem and strict:
        refuse(Place(source, document.problem.span), document.problem.fault, document.problem.advice)
    table = document.root.get("tool", "engram-lint")
    return table if table or source.path.endswith(_PYPROJECT) else document.root


def refuse(place: Place, fault: str, advice: str) -> NoReturn:
    line, column = place.source.position(place.span.start)
    raise CannotLintError(f"{shown_path(place.source.path)}:{line}:{column}: {fault}. {advice}")
