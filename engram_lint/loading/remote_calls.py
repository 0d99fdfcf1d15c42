"""What a fetch or an MCP call is aimed at, as the hosts' rules see it."""

import re
from typing import NamedTuple
from urllib.parse import urlsplit

from engram_lint.model import McpServer, Setup
from engram_lint.model.decisions import Answer, Decision, Question
from engram_lint.text.wording import quote


def domain_of(url: str) -> str:
    """In lower case, without a port or a final dot."""
    return (urlsplit(url).hostname or "").removesuffix(".")


def is_web_address(text: str) -> bool:
    """A backslash or a space is refused, since programs disagree on which domain such an address has."""
    try:
        parts = urlsplit(text)
        has_valid_port = parts.port != 0
    except ValueError:
        return False
    is_plain = not re.search(r"[\\\s]", text) and re.fullmatch(r"(?a)[\w-]+(?:\.[\w-]+)*|[\da-f:]+", domain_of(text))
    return parts.scheme in ("http", "https") and has_valid_port and bool(is_plain)


def is_in_domain(domain: str, pattern: str) -> bool:
    """`x` is that domain alone, `*.x` is every one below it, and `*` is all."""
    return pattern in ("*", domain) or (pattern.startswith("*.") and domain.endswith(pattern[1:]))


class McpCall(NamedTuple):
    server: str
    tool: str
    # The tool's name in the host's hooks and rules.
    name: str
    # The entries of that server which the session gets. Without any, it may still be one of the user's own.
    declared: list[McpServer]

    def turned_off(self) -> Decision | None:
        if not self.declared or any(server.enabled for server in self.declared):
            return None
        reason = f"the server {quote(self.server)} is turned off"
        return Decision(Answer.DENIED, reason, self.declared[-1].node.key_place, is_final=True)

    def undeclared(self) -> Decision:
        return Decision(Answer.UNKNOWN, f"no file declares the server {quote(self.server)}, but a user's own may")


def mcp_call(setup: Setup, question: Question) -> McpCall:
    # A server's name may hold a slash, and a tool's does not.
    server, _, tool = question.target.rpartition("/")
    namesakes = [each for each in setup.servers if each.name == server and each.loaded]
    declared = [each for each in namesakes if setup.reaches(each.node.source, each.scope, question.folder)]
    host, spelled = setup.host, server
    if declared and all(each.scope.plugin for each in declared):
        spelled = declared[0].prefix + server
    spelled, spelled_tool = (
        re.sub(host.hooks.server_name_escape, "_", name) if host.hooks.server_name_escape else name
        for name in (spelled, tool)
    )
    return McpCall(server, tool, host.mcp.tool_name.format(server=spelled, tool=spelled_tool), declared)
