"""A plugin's .mcp.json that the project's settings start as the project's own too."""

import re
from collections.abc import Iterator

from engram_lint.model import Defect, McpServer, Related, Setup
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote


def plugin_variable_in_project(setup: Setup) -> Iterator[Defect]:
    for server in setup.running_servers():
        if server.scope.level != "plugin" or server.node.source.path != f"{server.scope.base}/.mcp.json":
            continue
        switch = _enabled_by(setup, server)
        if switch is None:
            continue
        for node in server.node.strings():
            if variable := re.search(r"\$\{CLAUDE_PLUGIN_(?:ROOT|DATA)\}", node.text):
                advice = f"Remove {quote(server.name)} from {switch.key}" if switch.text == server.name else ""
                yield Defect(
                    node.part(variable[0]),
                    f"only a plugin has {variable[0]}, but {switch.key} also starts this server for the project",
                    "passes it on as it is there",
                    advice or f"Add {quote(server.name)} to disabledMcpjsonServers",
                    related=(Related(switch.place, "enabled here"),),
                )
                break


def _enabled_by(setup: Setup, server: McpServer) -> Node | None:
    for settings in setup.settings:
        if settings.scope.base != server.scope.base:
            continue
        for entry in settings.root.elements("enabledMcpjsonServers"):
            if entry.text == server.name:
                return entry
        if settings.root.value_at("enableAllProjectMcpServers") is True:
            return settings.root.get("enableAllProjectMcpServers")
    return None
