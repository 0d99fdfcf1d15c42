"""One thing that a host ends up with, in a form that can be compared."""

import json
import posixpath
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from engram_lint.analysis.reached_code import Code
from engram_lint.model import Permission, Scope, Setup
from engram_lint.repository import Source
from engram_lint.syntax.document import Node, Place, first_line
from engram_lint.syntax.effects import Effect

PRESENT = frozenset({"present"})
ITS_SCRIPT = "its script"


class Key(NamedTuple):
    """What makes two holdings the same thing."""

    kind: str
    name: str
    # The folder, plugin, skill or subagent that it is confined to. Empty for the whole project.
    within: str = ""
    # For a hook, its event and its whole command.
    event: str = ""
    command: str = ""
    # For a further copy of a skill, its folder.
    copy_in: str = ""
    # What tells it from others of its name, such as the entry of a list. It may be a secret, and is never shown.
    entry: str = ""


class Reach(NamedTuple):
    """A set without an end, such as every tool but one. Two are compared by asking each about the samples of both."""

    samples: Collection[Any] = ()
    includes: Callable[[Any], bool] = lambda _: False


@dataclass(frozen=True, kw_only=True)
class Holding:
    key: Key
    # What it is like, for a reader and without secrets.
    state: str
    # Finding a place costs a parse, and only the few holdings that change need theirs.
    origin: Node | Source | Place
    scope: Scope | None = None
    # What it gives the agent, and what it takes away. These decide whether a change is wider or narrower.
    grants: frozenset[str] = frozenset()
    limits: frozenset[str] = frozenset()
    allows: Reach = field(default_factory=Reach)
    stops: Reach = field(default_factory=Reach)
    # Where the state is a list, its items.
    parts: frozenset[str] = frozenset()
    # Whatever else should count as a change, by a name for the reader. The values may be secrets, and are never shown.
    details: Mapping[str, str] = field(default_factory=dict)
    rule: Permission | None = None
    # For code that starts by itself: its command, which is never shown, and what that reaches in the repository.
    runs: str = ""
    code: Code = field(default_factory=Code)
    # Following is slow, so the holdings of the model leave it to those who compare code.
    follow: Callable[[], Code] | None = None
    # For a key or a file: what it does, as the host's schemas say.
    effect: Effect | None = None
    # The skill, subagent or server that it is a part of.
    owner: Key | None = None
    # The host does not take this value from a project, so that its coming and going are no change.
    is_refused: bool = False
    # One of many small settings, which a comparison of hosts leaves out.
    is_minor: bool = False

    @property
    def source(self) -> Source:
        return self.origin if isinstance(self.origin, Source) else self.origin.source

    @property
    def place(self) -> Place:
        if isinstance(self.origin, Source):
            return first_line(self.origin)
        return self.origin.key_place if isinstance(self.origin, Node) else self.origin

    @property
    def is_unknown(self) -> bool:
        return self.effect is not None and self.effect.kind == "unknown"

    @cached_property
    def versions(self) -> dict[str, int]:
        """A fingerprint of each part of its code, by a name for the reader."""
        found = {f"the package script {name}": hash(text) for name, text in self.code.tasks}
        for index, source in enumerate(self.code.files):
            name = ITS_SCRIPT if index == 0 else posixpath.basename(source.path)
            found[name] = hash((found.get(name, 0), fingerprint(source)))
        return found


def fingerprint(source: Source) -> int:
    if source.size > len(source.data):
        return hash((source.data, source.size))
    return source.derive(fingerprint, lambda: hash(source.data.replace(b"\r\n", b"\n")))


def wording(source: Source, start: int = 0) -> str:
    """A fingerprint of prose that is the same however it is wrapped, indented or saved."""
    return source.derive((wording, start), lambda: str(hash(tuple(source.text[start:].lstrip("\ufeff").split()))))


def steps(count: int) -> frozenset[str]:
    """A rung of a ladder as a set, so that a higher one holds every lower one."""
    return frozenset(f"step {step}" for step in range(count))


# Fields of a hook or a server that change nothing about what it does.
_FOR_SHOW = ("description", "statusMessage", "comment", "name")


def confined_to(setup: Setup, scope: Scope) -> str:
    if scope.level == "user":
        return "the user's settings"
    if scope.plugin:
        return f"the plugin {scope.plugin}"
    if scope.level == "loose":
        return "the pack" + (
            "" if scope.base == setup.repository.root else f" {setup.repository.relative(scope.base)}/"
        )
    return "" if scope.base == setup.repository.root else f"{setup.repository.relative(scope.base)}/"


def fields_of(node: Node, *, but: Collection[str] = ()) -> dict[str, str]:
    """Those that matter, each in one spelling. An empty one is as good as none, and only a command has an order."""
    fields = {}
    for member in node.members():
        value = member.value
        if member.key in _FOR_SHOW or member.key in but or (value in ([], {}) and "tools" not in member.key.lower()):
            continue
        if isinstance(value, list) and member.key not in ("command", "args"):
            value = sorted(value, key=str)
        fields[f'"{member.key}"'] = json.dumps(value, sort_keys=True, default=str)
    return fields
