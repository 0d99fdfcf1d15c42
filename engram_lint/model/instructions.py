"""Instruction files, and chains of them that share a limit."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from engram_lint.model.scope import Scope
from engram_lint.repository import Source
from engram_lint.syntax.document import Node


class InstructionFile(NamedTuple):
    source: Source
    # The sessions that start with it; None if it loads only when something calls for it.
    scope: Scope | None
    # The host keeps this many bytes of it, or all.
    limit: int | None = None
    # The patterns of the files whose use brings it in.
    paths: tuple[str, ...] = ()


@dataclass(eq=False, repr=False)
class InstructionChain:
    """One file of the AGENTS.md chain that a session in `folder` gets, linked to the files above it."""

    folder: str
    source: Source
    above: "InstructionChain | None"
    limit: int
    limit_node: Node | None
    # Bytes kept of this file, and bytes spent up to its end.
    kept: int
    spent: int
    # The size of all the files up to its end.
    total: int

    def __iter__(self) -> Iterator["InstructionChain"]:
        """From the root down."""
        links: list[InstructionChain] = [self]
        while links[-1].above:
            links.append(links[-1].above)
        return reversed(links)
