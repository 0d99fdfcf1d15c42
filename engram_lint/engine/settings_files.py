"""Finds engram-lint's settings files, and their tables."""

import posixpath
from typing import NoReturn

from engram_lint.errors import CannotLintError
from engram_lint.hosts import selectable_ids
from engram_lint.repository import Repository, Source, is_within, lineage
from engram_lint.repository.paths import shown_path
from engram_lint.syntax.document import Node, Place
from engram_lint.syntax.schema import known_keys, load_schema, validate
from engram_lint.syntax.schema_messages import describe
from engram_lint.syntax.toml_file import read_toml
from engram_lint.text.wording import closest, did_you_mean, listed, quote

FILE_NAME = ".engram-lint.toml"
_SCHEMA = "engram-lint/settings"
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
    if not repository.mentions(path, "engram-lint"):
        return False
    source = repository.read(path)
    return b"tool.engram-lint" in source.data or bool(table_in(source, strict=False))


def read_anywhere(repository: Repository, path: str) -> Source | None:
    """A file that the user names: it may lie outside the repository or in a submodule. None if there is none."""
    if repository.is_inside(path) and repository.is_file(path):
        return repository.read(path)
    folder = posixpath.dirname(path)
    elsewhere = Repository(folder, trusted=(folder,))
    return elsewhere.read(path) if elsewhere.is_file(path) else None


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


def checked_table(source: Source) -> Node | None:
    """None for a pyproject.toml without one. Raises CannotLintError, with the line, if it breaks the schema."""
    table = table_in(source)
    for violation in validate(table, _SCHEMA) if table else ():
        wording = describe(violation)
        advice = wording.advice
        if violation.keyword == "additionalProperties":
            schema = load_schema(_SCHEMA)
            keys = known_keys(
                schema["properties"]["expect"]["items"] if "expect" in violation.node.path[:-1] else schema
            )
            advice = f"{advice}{'' if advice.endswith('?') else '.'} The keys are {listed(keys, limit=len(keys))}"
        refuse(wording.place, wording.fault, advice)
    for node in table.elements("hosts") if table else ():
        if node.text not in selectable_ids():
            meant = closest(node.text, selectable_ids())
            advice = did_you_mean(meant) if meant else f"Use {listed(selectable_ids(), 'or')}"
            refuse(node.place, f"an entry of hosts is {quote(node.text)}, which is not a known value", advice)
    return table


def refuse(place: Place, fault: str, advice: str) -> NoReturn:
    line, column = place.source.position(place.span.start)
    raise CannotLintError(f"{shown_path(place.source.path)}:{line}:{column}: {fault}. {advice}")
