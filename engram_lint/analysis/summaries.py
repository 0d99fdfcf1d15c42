"""Short descriptions of hooks, servers and subagents, without secrets."""

import posixpath
import re

from engram_lint.analysis.scripts import scripts_of
from engram_lint.model import Hook, McpServer, Setup, Subagent
from engram_lint.text import secrets
from engram_lint.text.wording import quote

# These take a package or a script first. Any other server takes a subcommand, which is short, or else a value.
_RUNNERS = r"(?:npx|bunx|pnpx|uvx|pipx|dnx|pnpm|yarn|bun|node|deno|python[\d.]*|php|docker)(?:\.\w+)?"
_LONG_BARE_WORD = r"[A-Za-z]{8,}"


def hook_name(setup: Setup, hook: Hook) -> str:
    """The name of the script that it runs, or else the start of its command."""
    for script in scripts_of(setup, hook):
        return posixpath.basename(script.target.path)
    return quote(hook.masked_summary, 50)


def server_address(server: McpServer) -> str:
    """The program alone, or the URL."""
    if server.command and server.command.text:
        return secrets.mask(server.command.text).partition(" ")[0]
    return secrets.mask(server.url.text) if server.url else ""


def server_target(server: McpServer) -> str:
    """Its whole command line, or its URL."""
    if not (server.command and server.command.text):
        return server_address(server)
    program, *arguments = secrets.mask_words([node.text for node in (server.command, *server.arguments)])
    is_runner = re.fullmatch(_RUNNERS, posixpath.basename(program))
    if arguments and not is_runner and re.fullmatch(_LONG_BARE_WORD, arguments[0]):
        arguments[0] = secrets.mask_value(arguments[0])
    return " ".join([program, *map(_as_one_word, arguments)])


def _as_one_word(argument: str) -> str:
    """Quoted only to show where it ends. No shell reads it, so nothing is escaped."""
    if re.fullmatch(r"\S+", argument):
        return argument
    return f"'{argument}'" if '"' in argument else f'"{argument}"'


def tools_of_subagent(subagent: Subagent) -> str:
    if subagent.tools is not None:
        return ", ".join(sorted(subagent.tools - subagent.removed)) or "no tools"
    if subagent.removed:
        return f"every tool but {', '.join(sorted(subagent.removed))}"
    return "every tool"
