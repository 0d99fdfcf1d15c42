"""Gathers the expectations of settings files, and of the files that those extend."""

import os
import posixpath
from collections.abc import Iterator

from engram_lint.engine.policy.expectation import Expectation, expectations_in
from engram_lint.engine.settings_files import checked_table, extended_by, read_anywhere, refuse
from engram_lint.repository import Repository, absolute
from engram_lint.repository.paths import with_home
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote


def policy_of(repository: Repository, table: Node, folder: str) -> list[Expectation]:
    """The paths of every expectation start at `folder`, wherever its own file lies."""
    return list(_gather(repository, table, folder, (table.source.real,), set()))


def _gather(
    repository: Repository, table: Node, folder: str, chain: tuple[str, ...], seen: set[str]
) -> Iterator[Expectation]:
    hosts = tuple(node.text for node in table.elements("hosts"))
    for node in extended_by(table):
        if not node.text.endswith(".toml"):
            refuse(node.place, f"extend is {quote(node.text, 90)}, which is no TOML file", "Name a settings file")
        path = absolute(os.path.join(posixpath.dirname(table.source.path), with_home(node.text)))
        source = read_anywhere(repository, path)
        if source is None:
            refuse(
                node.place,
                f"extend is {quote(node.text, 90)}, which does not exist",
                "Check it out there, or correct the path",
            )
        if source.real in chain:
            refuse(node.place, f"extend is {quote(node.text, 90)}, which leads back to this file", "Remove it")
        if source.real not in seen:
            seen.add(source.real)
            extended = checked_table(source)
            if extended is None:
                refuse(node.place, f"{quote(node.text, 90)} has no [tool.engram-lint]", "Name a settings file")
            yield from _gather(repository, extended, folder, (*chain, source.real), seen)
    for entry in table.elements("expect"):
        yield from expectations_in(entry, folder, hosts)
