"""What a host ends up with: the words that hosts, rules and reports share."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from typing import Literal, NamedTuple

from engram_lint.facts import Host
from engram_lint.repository import Repository, Source, is_within
from engram_lint.syntax.document import Fix, Node, Place, first_line
from engram_lint.syntax.frontmatter import Frontmatter

Severity = Literal["error", "warning", "note"]
Verdict = Literal["allow", "ask", "deny"]
VERDICTS: tuple[Verdict, ...] = ("allow", "ask", "deny")


class Related(NamedTuple):
    place: Place
    label: str


class Defect(NamedTuple):
    """A fault in a file, read as `<fault>: <host> <effect>. <mend>`."""

    place: Place
    fault: str
    effect: str
    mend: str
    # None leaves it at the rule's severity.
    severity: Severity | None = None
    fix: Fix | None = None
    related: tuple[Related, ...] = ()
    # The program that the effect is said of, where that is not the host.
    actor: str | None = None
    # For a fault that can grow, how large it is. A baseline then knows it by its file alone.
    amount: int | None = None
    # Tells apart two faults of one rule at one place.
    subject: str = ""


class Standing(Enum):
    """How far a host's view of a file counts."""

    OWN = "the file is there for this host"
    GUEST = "the host reads it, but its words may be another host's"
    LOOSE = "no host looks there, so only what fails in every host counts"
    CONTEXT = "the host reads it, and it is judged by others"


class Scope(NamedTuple):
    """Where something applies: a project folder and below, the user's every session, or wherever a plugin is on."""

    level: Literal["project", "user", "plugin", "loose"]
    base: str
    plugin: str = ""

    def meets(self, other: "Scope") -> bool:
        """Whether one session can have both."""
        if "user" in (self.level, other.level):
            return True
        if "plugin" in (self.level, other.level):
            return self == other
        return is_within(self.base, other.base) or is_within(other.base, self.base)

    def reaches(self, folder: str) -> bool:
        """Whether it applies to a session that starts in the folder."""
        return self.level == "user" or (self.level == "project" and is_within(folder, self.base))

    def is_listed_with(self, other: "Scope") -> bool:
        """Whether a session that has the other scope's skills is certain to have this one's too."""
        return self == other or (other.level == "project" and self.reaches(other.base))


@dataclass(eq=False, repr=False, slots=True)
class Permission:
    """One allow, ask or deny rule."""

    node: Node
    text: str
    verdict: Verdict
    scope: Scope
    # The tools that it governs: none if the host cannot use it, ("mcp",) for any MCP rule.
    tools: tuple[str, ...] = ()
    # The words of a command, the segments of a path, or a server and its tool. Empty for a whole tool.
    prefix: tuple[str, ...] = ()
    exact: bool = False
    # For an ask: whether it wins over an allow that it covers.
    beats_allow: bool = True

    @property
    def is_blanket(self) -> bool:
        """Whether it covers all that the tool can do in the project."""
        return self.prefix in ((), (".",))


class ToolName(NamedTuple):
    """A tool named in a list or a rule."""

    node: Node
    name: str
    use: Verdict | Literal["grant"]
    scope: Scope
    # Every name of the same list.
    beside: frozenset[str]
    certain: bool = True


def _name_place(fields: Node) -> Place:
    return name.place if (name := fields.get("name")) else first_line(fields.source)


@dataclass(eq=False, repr=False, slots=True)
class Skill:
    """A skill or command, as one host reads it."""

    frontmatter: Frontmatter
    scope: Scope
    # What follows the sigil to invoke it.
    name: str
    loaded: bool = True
    # Another name that it answers to, and one that it only displays.
    alias: str = ""
    display_name: str = ""
    description: str = ""
    by_user: bool = True
    by_model: bool = True
    # The field that takes either away.
    invocation: Node | None = None
    # The profile that it runs under, or None inline, and the field that decides so.
    profile: str | None = None
    delegation: Node | None = None
    # An `agent` field that another field contradicts.
    conflict: Node | None = None
    model: Node | None = None
    permissions: tuple[Permission, ...] = ()
    permissions_apply: bool = True
    is_command: bool = False

    @property
    def source(self) -> Source:
        return self.frontmatter.source

    @property
    def fields(self) -> Node:
        return self.frontmatter.root

    @property
    def name_place(self) -> Place:
        return _name_place(self.fields)


@dataclass(eq=False, repr=False)
class Profile:
    """A subagent that a skill or the model can start."""

    name: str
    scope: Scope | None = None
    # None for a built-in profile.
    fields: Node | None = None
    loaded: bool = True
    # The name that its path suggests.
    file_name: str = ""
    # The only tools that it has, or None for all, less those removed; and the field that says so.
    tools: frozenset[str] | None = None
    removed: frozenset[str] = frozenset()
    restriction: Node | None = None
    model: Node | None = None
    preloads: list[tuple[str, Node]] = field(default_factory=list)

    def has(self, tool: str) -> bool:
        return tool not in self.removed and (self.tools is None or tool in self.tools)

    @property
    def place(self) -> Place | None:
        return _name_place(self.fields) if self.fields else None


class Matching(NamedTuple):
    """What a hook group's matcher comes to."""

    state: Literal["fires", "ignored", "invalid", "dead"] = "fires"
    reason: str = ""
    mend: str = ""
    suggestion: str | None = None
    certain: bool = True


@dataclass(eq=False, repr=False)
class Hook:
    """One handler that survives loading."""

    event: str
    handler: Node
    scope: Scope
    matcher: Node | None
    matching: Matching
    # The skill or profile whose frontmatter holds it.
    owner: str = ""
    # Whether the command is spawned with `args`, and no shell.
    direct: bool = False
    # Why it never runs, whatever the matcher.
    skipped: Defect | None = None

    @property
    def command(self) -> Node | None:
        return self.handler.get("command") if self.handler.value_at("type") == "command" else None

    @property
    def fires(self) -> bool:
        return self.skipped is None and self.matching.state in ("fires", "ignored")


@dataclass(eq=False, repr=False)
class McpServer:
    """A declared MCP server."""

    name: str
    node: Node
    scope: Scope
    loaded: bool = True
    enabled: bool = True
    # The fields that set an approval mode, by tool; "*" is the server's default.
    approvals: dict[str, Node] = field(default_factory=dict)

    @property
    def unsplit_command(self) -> Node | None:
        """The command, if it holds arguments too. A path may well have a space in it."""
        with_arguments = r"[\w.=-]+ \S|\S+ -{1,2}\w|\S+/(?:python[\d.]*|node|npx|uvx?|bash|sh) \S"
        return self.node.get("command") if re.match(with_arguments, self.node.text_at("command").strip()) else None


class InstructionFile(NamedTuple):
    source: Source
    # The sessions that start with it; None if it loads only when something calls for it.
    scope: Scope | None
    # The host keeps this many bytes of it, or all.
    limit: int | None = None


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


class Listing(NamedTuple):
    """The list of skills that the model is shown in one folder."""

    scope: Scope
    costs: list[tuple[Skill, int]]
    budget: int
    unit: str
    effect: str
    mend: str
    # The longest description kept, and whether descriptions are certain to be listed at all.
    description_limit: int
    described: bool = True


@dataclass(eq=False, repr=False)
class Setup:
    """Everything that one host makes of one repository."""

    host: Host
    repository: Repository
    # Whether the repository shows that this host is used, or the settings say so.
    in_use: bool
    # Names of profiles that live elsewhere.
    known_agents: frozenset[str] = frozenset()
    standing: dict[Source, Standing] = field(default_factory=dict)
    # What went wrong while loading, by rule id; and those of the defects that lose a whole file or entry.
    defects: defaultdict[str, list[Defect]] = field(default_factory=lambda: defaultdict(list))
    unloaded: list[Defect] = field(default_factory=list)
    skills: list[Skill] = field(default_factory=list)
    listings: list[Listing] = field(default_factory=list)
    profiles: list[Profile] = field(default_factory=list)
    permissions: list[Permission] = field(default_factory=list)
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

    def profiles_for(self, scope: Scope) -> Iterable[Profile]:
        return (profile for profile in self.profiles if profile.scope is None or profile.scope.meets(scope))

    def profile_of(self, skill: Skill) -> Profile | None:
        """The profile that a skill names. A custom one replaces a built-in, and a project's replaces the user's."""
        if skill.profile is None:
            return None
        named = [profile for profile in self.profiles_for(skill.scope) if profile.name == skill.profile]
        return max(
            named,
            key=lambda p: (p.loaded, p.scope is not None, bool(p.scope and p.scope.level != "user")),
            default=None,
        )
