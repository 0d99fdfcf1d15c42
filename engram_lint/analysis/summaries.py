"""Short descriptions of hooks, servers and subagents, without secrets."""

import posixpath
import re

from engram_lint.analysis.scripts import scripts_of
from engram_lint.model import Hook, McpServer, Setup, Subagent
from engram_lint.text import secrets
from engram_lint.text.wording import quote

# A package, an image, a script or a subcommand. Anything else among a server's arguments may be a credential.
_CODE_NAME = r"(?:\$\{[\w:.-]+\}|[@a-z./~])[a-z@/._-]*(?:[\w/.-]*\.(?:[cm]?[jt]s|py|sh)|[@:=][=v]?[\d.]+|:latest)?"
_SCOPED_PACKAGE = r"@[a-z\d-]+/[a-z\d._-]+(?:@[\w.^~-]+)?"
_SUBCOMMANDS = ("run", "exec", "dlx", "tool", "x")
_PLAIN_FLAGS = ("-y", "--yes", "-i", "--rm", "-m", "--from", "-q", "--quiet", "/c")


def hook_name(setup: Setup, hook: Hook) -> str:
    """The name of the script that it runs, or else the start of its command."""
    for script in scripts_of(setup, hook):
        return posixpath.basename(script.target.path)
    return quote(hook.masked_summary, 50)


def server_address(server: McpServer) -> str:
    """The program alone, or a URL up to its host: the rest often holds credentials."""
    if server.command and server.command.text:
        return secrets.mask(server.command.text.partition(" ")[0])
    origin = re.match(r"(\w+://)(?:[^/]*@)?([^/?#]*)", server.url.text) if server.url else None
    return secrets.mask(origin[1] + origin[2]) if origin else ""


def server_target(server: McpServer) -> str:
    """Its address, with the arguments up to the one that names the code to run."""
    words = [server_address(server)]
    arguments = [node.text for node in server.arguments]
    for argument in arguments:
        if argument not in _PLAIN_FLAGS and not re.fullmatch(f"{_CODE_NAME}|{_SCOPED_PACKAGE}", argument):
            break
        words.append(argument)
        if argument not in _PLAIN_FLAGS and argument not in _SUBCOMMANDS:
            break
    if len(words) - 1 < len(arguments):
        words.append("...")
    return secrets.mask(" ".join(words))


def tools_of_subagent(subagent: Subagent) -> str:
    if subagent.tools is not None:
        return ", ".join(sorted(subagent.tools - subagent.removed)) or "no tools"
    if subagent.removed:
        return f"every tool but {', '.join(sorted(subagent.removed))}"
    return "every tool"
