"""Allow, ask and deny rules, and the tool names in them."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from engram_lint.model.scope import Scope
from engram_lint.repository import Source
from engram_lint.syntax.document import Node

Verdict = Literal["allow", "ask", "deny"]
VERDICTS: tuple[Verdict, ...] = ("allow", "ask", "deny")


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
    # Where a host ranks its rules, a deny or an ask yields to an allow with a higher one.
    priority: float = 0

    @property
    def is_blanket(self) -> bool:
        """Whether it covers all that the tool can do in the project."""
        return self.prefix in ((), (".",))


class PolicyFile(NamedTuple):
    """A file that holds only permission rules, whether or not it loads."""

    scope: Scope
    source: Source
    # Whether the setup's permissions hold all that it says.
    is_understood: bool = True


class ToolName(NamedTuple):
    """A tool named in a list or a rule."""

    node: Node
    name: str
    use: Verdict | Literal["grant"]
    scope: Scope
    # Every name of the same list.
    beside: frozenset[str]
    certain: bool = True
    # What the host does if the name is wrong, where that is more than to leave it out.
    loss: str = ""
    # Whether earlier releases had such a tool.
    is_retired: bool = False


class Mode(NamedTuple):
    """A setting that governs a whole session, such as its sandbox or when it asks for approval."""

    # "sandbox", "approvals", "network" and so on. A later one with the same name and scope replaces an earlier one.
    name: str
    value: str
    # How much the agent may do with it: 0 is the host's default, and more is wider.
    openness: int
    scope: Scope
    node: Node
    # What it lets through unchecked, for a mode that is narrower than the default in every other way.
    unchecked: str = ""
    # One of many, such as an entry in a list of folders. A summary leaves it out.
    is_minor: bool = False
    # The host does not take the value that is written from a project, and falls back on this one.
    is_refused: bool = False
