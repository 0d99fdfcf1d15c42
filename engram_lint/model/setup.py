"""What a host ends up with."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

from engram_lint.model.defects import Defect, Loss, Standing
from engram_lint.model.facts import Moment
from engram_lint.model.hooks import Hook
from engram_lint.model.host import Host
from engram_lint.model.instructions import InstructionChain, InstructionFile
from engram_lint.model.permissions import Mode, Permission, PolicyFile, ToolName
from engram_lint.model.rule_ids import RuleId
from engram_lint.model.scope import Scope
from engram_lint.model.servers import McpServer
from engram_lint.model.skills import Listing, Skill, Subagent
from engram_lint.repository import Repository, Source
from engram_lint.syntax.document import Node

T = TypeVar("T")


class SettingsFile(NamedTuple):
    scope: Scope
    root: Node


@dataclass(eq=False, repr=False)
class Setup:
    """Everything that one host makes of one repository."""

    host: Host
    repository: Repository
    # Whether the repository shows that this host is used, or the settings say so.
    in_use: bool
    # Whether it shows more use than an instruction file.
    is_configured: bool
    # Whether the settings name it.
    is_named: bool = False
    # Those of its programs that nothing in the repository shows to be used.
    unused_surfaces: frozenset[str] = frozenset()
    # Names of profiles that live elsewhere.
    known_agents: frozenset[str] = frozenset()
    standing: dict[Source, Standing] = field(default_factory=dict)
    # What went wrong while loading, by rule id; and those of the defects that lose a whole file or entry.
    defects: defaultdict[RuleId, list[Defect]] = field(default_factory=lambda: defaultdict(list))
    unloaded: list[Defect] = field(default_factory=list)
    # Each part of a file that was held against a schema, with the schema's name.
    validated: defaultdict[Source, list[tuple[Node, str]]] = field(default_factory=lambda: defaultdict(list))
    # The files whose top level broke its schema.
    voided: set[Source] = field(default_factory=set)
    skills: list[Skill] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    subagents: list[Subagent] = field(default_factory=list)
    permissions: list[Permission] = field(default_factory=list)
    # The settings files that apply, weakest first.
    settings: list[SettingsFile] = field(default_factory=list)
    modes: list[Mode] = field(default_factory=list)
    policy_files: list[PolicyFile] = field(default_factory=list)
    # The settings that keep a whole session from writing.
    read_only: list[tuple[Scope, Node]] = field(default_factory=list)
    tool_names: list[ToolName] = field(default_factory=list)
    hooks: list[Hook] = field(default_factory=list)
    servers: list[McpServer] = field(default_factory=list)
    instructions: list[InstructionFile] = field(default_factory=list)
    # Every link of every chain, and the last link for each folder where the chain or its settings change.
    chains: list[InstructionChain] = field(default_factory=list)
    sessions: dict[str, InstructionChain | None] = field(default_factory=dict)
    # The files that Engram writes into.
    managed: list[Source] = field(default_factory=list)
    # Instruction files that another file keeps the host from reading, each with that file.
    hidden: list[tuple[Source, Source]] = field(default_factory=list)
    _derived: dict[Hashable, Any] = field(default_factory=dict)

    def derive(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once, however many rules ask. Only for a setup that has finished loading."""
        if key not in self._derived:
            self._derived[key] = compute()
        result: T = self._derived[key]
        return result

    def checked_files(self) -> list[Source]:
        return [source for source, standing in self.standing.items() if standing is not Standing.CONTEXT]

    def reaches(self, source: Source, scope: Scope, folder: str) -> bool:
        """Whether a session that starts in the folder gets what the file defines."""
        if scope.level != "project" or scope.base == folder:
            return scope.reaches(folder)
        name = source.path.removeprefix(f"{scope.base}/")
        stays = any(fnmatchcase(name, pattern) for pattern in self.host.not_inherited)
        is_exception = scope.base == self.repository.root and name in self.host.inherited_from_root
        return scope.reaches(folder) and (is_exception or not stays)

    def holds_in(self, rule: Permission, scope: Scope) -> bool:
        """Whether a session that starts where the scope does is under the rule."""
        if scope.level != "project":
            return rule.scope.meets(scope)
        return self.reaches(rule.node.source, rule.scope, scope.base)

    def fatal_faults(self) -> list[Defect]:
        """Those that keep the whole host from starting."""
        return [fault for fault in self.unloaded if fault.loss is Loss.HOST]

    def running_servers(self) -> list[McpServer]:
        return [server for server in self.servers if server.loaded and server.enabled]

    def meaning_of(self, hook: Hook) -> Moment:
        return self.host.hooks.events[hook.event].meaning

    def subagents_for(self, scope: Scope) -> Iterable[Subagent]:
        return (subagent for subagent in self.subagents if subagent.scope is None or subagent.scope.meets(scope))

    def subagent_of(self, skill: Skill) -> Subagent | None:
        """The profile that a skill names. A custom one replaces a built-in, and a project's replaces the user's."""
        if skill.subagent is None:
            return None
        namesakes = self._subagents_by_name.get(skill.subagent, ())
        visible = [subagent for subagent in namesakes if subagent.scope is None or subagent.scope.meets(skill.scope)]
        return max(visible, key=_precedence, default=None)

    @cached_property
    def _subagents_by_name(self) -> dict[str, list[Subagent]]:
        """Built at the first question, so `profile_of` is for after loading."""
        by_name = defaultdict(list)
        for subagent in self.subagents:
            by_name[subagent.name].append(subagent)
        return by_name


def _precedence(subagent: Subagent) -> tuple[bool, bool, bool]:
    is_custom = subagent.scope is not None
    is_the_projects = subagent.scope is not None and subagent.scope.level != "user"
    return subagent.loaded, is_custom, is_the_projects


Check = Callable[[Setup], Iterable[Defect]]
Checks = Mapping[RuleId, Check]
