"""Short descriptions of hooks, servers and subagents, without secrets."""

import posixpath
import re

from engram_lint.analysis.keyed_values import KeyedValue
from engram_lint.analysis.scripts import scripts_of
from engram_lint.model import Hook, McpServer, Setup, Subagent
from engram_lint.syntax.document import Node
from engram_lint.text import secrets
from engram_lint.text.wording import quote

# These take a package or a script first. Any other server takes a subcommand, which is short, or else a value.
_RUNNERS = r"(?:npx|bunx|pnpx|uvx|pipx|dnx|pnpm|yarn|bun|node|deno|python[\d.]*|php|docker)(?:\.\w+)?"
_MOST_LEAVES = 20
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


def shown_value(value: KeyedValue) -> str:
    """Only what a reviewer needs is shown: a value that we know nothing of may be a secret."""
    shown = [_shown_leaf(leaf, value) for leaf in value.leaves[:_MOST_LEAVES]]
    if None in shown:
        return "set"
    words = [word for word in shown if word]
    if value.effect.runs:
        return " ".join(secrets.mask_words(words) if len(words) > 1 else words)
    return ", ".join(words + ["..."] * (len(value.leaves) > _MOST_LEAVES))


def _shown_leaf(leaf: Node, value: KeyedValue) -> str | None:
    effect, text = value.effect, str(leaf.value).strip()
    if leaf.value is None or isinstance(leaf.value, bool | list | dict):
        return text.lower()
    if effect.kind == "unknown" or (effect.kind == "changed" and not re.fullmatch(r"\S{1,40}", text)):
        return None
    is_variable = leaf.key.isupper() or secrets.is_sensitive(step for step in leaf.path if step != "args")
    is_needed = effect.runs and (leaf is value.leaves[0] or not is_variable)
    if is_variable and not (is_needed or re.match(r"https?://", text)):
        variables = re.findall(r"\$\{[\w:]+|\$[A-Z_]+", text)
        return ", ".join(name + "}" * ("{" in name) for name in variables) or None
    if effect.runs:
        return secrets.mask_printed(text) if effect.prints_secret else secrets.mask(text)
    # The key's name may show that its value is a secret.
    named = secrets.mask(f"{leaf.key}={text}")[len(leaf.key) + 1 :]
    return named if named != text else secrets.mask(text)
