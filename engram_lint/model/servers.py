"""MCP servers, in terms that fit every host."""

import re
from dataclasses import dataclass, field

from engram_lint.model.scope import Scope
from engram_lint.syntax.document import Node

# Such as `npx -y server`, `./run --quiet` or `/usr/bin/node main.js`. A path alone may well have a space in it.
_WITH_ARGUMENTS = r"[\w.=-]+ \S|\S+ -{1,2}\w|\S+/(?:python[\d.]*|node|npx|uvx?|bash|sh) \S"


@dataclass(eq=False, repr=False, kw_only=True)
class McpServer:
    """A declared MCP server."""

    name: str
    node: Node
    scope: Scope
    loaded: bool = True
    enabled: bool = True
    # What stands before its name in its tools' names.
    prefix: str = ""
    # "stdio", "http" and so on.
    transport: str
    command: Node | None = None
    arguments: list[Node] = field(default_factory=list)
    url: Node | None = None
    # The program that reads it, where the host has several; and whether that knows an editor's ${workspaceFolder}.
    reader: str | None = None
    expands_editor_variables: bool = False
    # The fields that set an approval mode, by tool; "*" is the server's default.
    approvals: dict[str, Node] = field(default_factory=dict)

    @property
    def unsplit_command(self) -> Node | None:
        """The command, if it holds arguments too."""
        if self.command and re.match(_WITH_ARGUMENTS, self.command.text.strip()):
            return self.command
        return None
