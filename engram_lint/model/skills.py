"""Skills, subagents, and the list of skills that the model is shown."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engram_lint.model.permissions import Mode, Permission
from engram_lint.model.scope import Scope
from engram_lint.repository import Source
from engram_lint.syntax.document import Node, Place, first_line
from engram_lint.syntax.frontmatter import Frontmatter


def _name_place(fields: Node) -> Place:
    name = fields.get("name")
    return name.place if name else first_line(fields.source)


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
    subagent: str | None = None
    delegation: Node | None = None
    # An `agent` field that another field contradicts.
    conflict: Node | None = None
    model: Node | None = None
    permissions: tuple[Permission, ...] = ()
    permissions_apply: bool = True
    # The key of its denied tools, as written, where the host takes several spellings.
    deny_key: str = ""
    is_command: bool = False
    # Whether it takes its name from one that was found before it.
    displaces: bool = False
    # What its prompt writes for its own folder, if anything.
    folder_variable: str = ""
    # Whether the skills that it invokes run inline, whatever subagent they name.
    calls_run_inline: bool = False
    # The commands that run when it is invoked, before the model sees it.
    inline_commands: tuple[tuple[Place, str], ...] = ()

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
class Subagent:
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
    # The key for the tools that it must not have, if there is one.
    deny_key: str = ""
    # A field that adds the tools that edit files, whatever the list says; and one that blocks edits with them.
    edit_grant: Node | None = None
    edit_guard: Node | None = None
    # A permission mode of its own.
    mode: Mode | None = None
    model: Node | None = None
    preloads: list[tuple[str, Node]] = field(default_factory=list)

    def has(self, tool: str) -> bool:
        return tool not in self.removed and (self.tools is None or tool in self.tools)

    @property
    def place(self) -> Place | None:
        return _name_place(self.fields) if self.fields else None


class ListedSkill(NamedTuple):
    skill: Skill
    cost: int


class Listing(NamedTuple):
    """The list of skills that the model is shown in one folder."""

    scope: Scope
    costs: list[ListedSkill]
    budget: int
    unit: str
    effect: str
    advice: str
    # The longest description kept, and whether descriptions are certain to be listed at all.
    description_limit: int
    described: bool = True
