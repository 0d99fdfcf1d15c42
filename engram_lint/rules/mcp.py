"""MCP servers that do not start, get the wrong input, or are trusted more than was meant."""

import re
from collections.abc import Iterator
from functools import cache, partial
from typing import NamedTuple

from engram_lint.analysis.machine_paths import machine_path, same_file_in
from engram_lint.model import Defect, McpServer, Related, RuleId, Scope, Setup
from engram_lint.model.facts import Unexpanded
from engram_lint.rules.rule import Subject
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text import lazy, secrets
from engram_lint.text.wording import did_you_mean, folded, near_miss, quote

subject = Subject("MCP servers")

# The option that hands a shell its script, and a proxy that expands variables itself.
_EXPANDING_ARGUMENT = lazy.pattern(r"-[il]*c|/[cC]|-Command|--command|mcp-remote(?:@.*)?")


subject.recorded(
    RuleId.MCP_INVALID_TRANSPORT,
    "error",
    """A server is neither a valid local one nor a valid remote one.

    Claude Code skips a server that has a url and no type. Codex refuses to start at all if a server mixes the keys of
    the two transports, even a disabled one.
    """,
)
subject.recorded(
    RuleId.MCP_INVALID_NAME,
    "error",
    """A server's name keeps it from starting.

    Codex takes letters, digits and _:@/.- only. Claude Code reserves workspace and a few other names.
    """,
)


@subject.rule(RuleId.MCP_COMMAND_HAS_ARGUMENTS, "error")
def command_has_arguments(setup: Setup) -> Iterator[Defect]:
    """A server's command holds its arguments too.

    No shell splits the string, so the host looks for a program with that whole name and the server never starts.
    """
    if not setup.host.mcp.spawns_directly:
        return
    for server in setup.running_servers():
        if command := server.unsplit_command:
            program = command.text.split()[0].partition("=")[0]
            fault = f"command holds {quote(program)} and its arguments in one string"
            effect = "finds no such program and does not start the server"
            yield Defect(command.place, fault, effect, _how_to_split(command.text))


def _how_to_split(command: str) -> str:
    if re.search(r"&&|[|;<>]", command):
        return 'It needs a shell: make command "sh", and args "-c" followed by this text'
    if re.match(r"\s*\w+=", command):
        return "Move the variables to env and the arguments to args"
    return "Move the arguments to args"


@subject.rule(RuleId.MCP_VARIABLE_NOT_EXPANDED, "warning")
def not_expanded(setup: Setup) -> Iterator[Defect]:
    """A server's settings hold a variable that the host does not expand.

    Codex expands nothing. Claude Code expands only ${NAME} and ${NAME:-default}: not $NAME, ~, an editor's
    ${workspaceFolder} or ${env:NAME}, nor ${CLAUDE_PROJECT_DIR} in a project's file. Devin sends $NAME in a header as
    written. Arguments to a shell or to mcp-remote, which do their own expanding, are not reported.
    """
    for server in setup.running_servers():
        if server.expands_editor_variables:
            continue
        forms = [form for form in setup.host.mcp.unexpanded if not (form.expanded_in_plugins and server.scope.plugin)]
        for member in server.node.members():
            if member.key == "args" and _expands_its_arguments(server):
                continue
            for node in member.strings():
                if member.key == "args" and _expands_tilde(server, node):
                    continue
                if defect := _first_unexpanded(node, member.key, forms):
                    yield defect._replace(actor=server.reader)


def _expands_its_arguments(server: McpServer) -> bool:
    return any(_EXPANDING_ARGUMENT.fullmatch(argument.text) for argument in server.arguments)


def _expands_tilde(server: McpServer, argument: Node) -> bool:
    """The reference server for files does so itself, in the folders that it is given."""
    is_that_server = any("server-filesystem" in node.text for node in server.arguments)
    return is_that_server and argument.text.startswith("~")


def _first_unexpanded(node: Node, key: str, forms: list[Unexpanded]) -> Defect | None:
    for form in forms:
        if key in form.keys and (match := re.search(form.pattern, node.text)):
            # A default may be a credential.
            shown = re.sub(r"(?<=[-=])[^$}]+(?=\})", "...", match[0])
            fault = f"{key} holds {quote(shown)}"
            return Defect(node.part(match[0]), fault, "passes it on as it is", match.expand(form.advice))
    return None


@subject.rule(RuleId.MCP_PATH_ON_ONE_MACHINE, "warning")
def path_on_one_machine(setup: Setup) -> Iterator[Defect]:
    """A committed server depends on a path in one person's home folder, or on one person's drive.

    It works for its author and fails for everyone else. Ignored and user-level files are not reported, nor are the
    usual accounts of containers, such as /home/node, or paths that ssh or docker use on another machine.
    """
    for server in setup.running_servers():
        found = machine_path(server, uses_cwd=not setup.host.mcp.ignores_cwd)
        if not found or not _is_shared(setup, server):
            continue
        advice, fix = "Use a path that everyone has, or move the server to your own settings", None
        # A plugin's server does not start in the plugin's folder.
        if server.scope.level == "project" and (meant := same_file_in(setup.repository, server.scope.base, found.path)):
            advice = f"Write {quote(meant, 100)}"
            fix = edits.set_value(found.node, found.node.text.replace(found.path, meant), safe=False)
        fault = f"{found.node.key} has a path in {quote(found.start)}, which exists on one machine only"
        yield Defect(found.node.place, fault, "gives the same path to the server on every machine", advice, fix=fix)


@subject.rule(RuleId.MCP_UNKNOWN_SERVER, "warning", own_files_only=True)
def unknown_server(setup: Setup) -> Iterator[Defect]:
    """A tool's name or a list of servers misspells a server that the repository declares.

    The rule, list entry or matcher then applies to no tool. A plugin's tools are called
    mcp__plugin_<plugin>_<server>__... in Claude Code. A name that is close to no declared server may be one of the
    user's own, and is not reported.
    """
    if not setup.servers:
        return
    servers_in = cache(partial(_ServerNames, setup))
    for mention in _mentions(setup):
        for match in re.finditer(r"mcp__([\w.@/-]+?)(?=__|$|\|)", mention.text):
            servers = servers_in(mention.scope)
            meant = servers.meant_by(match[1])
            if meant is None:
                continue
            yield Defect(
                mention.node.part(match[0]),
                f"no server's tools start with {quote(match[0])}",
                "applies it to no tool",
                did_you_mean(f"mcp__{meant}"),
                fix=edits.replace_part(mention.node, match[0], f"mcp__{meant}", safe=False),
                related=(Related(servers.by_name[meant].node.key_place, "the server"),),
            )


class _Mention(NamedTuple):
    node: Node
    text: str
    scope: Scope


def _mentions(setup: Setup) -> Iterator[_Mention]:
    for tool in setup.tool_names:
        yield _Mention(tool.node, tool.name, tool.scope)
    for hook in setup.hooks:
        if hook.matcher and hook.fires:
            yield _Mention(hook.matcher, hook.matcher.text, hook.scope)


class _ServerNames:
    """The servers that one scope can use, by the names that they have in their tools' names."""

    def __init__(self, setup: Setup, scope: Scope) -> None:
        self._escape = setup.host.hooks.server_name_escape
        self.by_name: dict[str, McpServer] = {}
        self._by_declared_name: dict[str, str] = {}
        for server in setup.servers:
            if not server.scope.meets(scope):
                continue
            name = re.sub(self._escape, "_", server.prefix + server.name) if self._escape else server.name
            self.by_name[name] = server
            self._by_declared_name[server.name] = name
        # A mention is cut at its first __, which may lie inside a server's name.
        self._valid = {*self.by_name, *(name.partition("__")[0] for name in self.by_name)}

    def meant_by(self, written: str) -> str | None:
        """The name that `written` is a slip for."""
        if written in self._valid:
            return None
        meant = self._by_declared_name.get(written) or near_miss(written, self.by_name)
        if meant is None:
            return None
        # db1 and db2 are two servers.
        if re.sub(r"\d", "", meant) == re.sub(r"\d", "", written):
            return None
        # Where the host's escaping is unknown, so is the right separator.
        if not self._escape and folded(meant) == folded(written):
            return None
        return meant


@subject.rule(RuleId.MCP_LITERAL_CREDENTIAL, "warning")
def literal_credential(setup: Setup) -> Iterator[Defect]:
    """A server's settings hold a credential, in a file that is committed.

    Everyone who can read the repository can use it. Only tokens of well-known shapes are reported, never in an ignored
    or user-level file, and the value is never printed.
    """
    effect, advice = "uses it for everyone with a checkout", f"Revoke it, and {setup.host.mcp.credential_advice}"
    for server in setup.servers:
        for node in server.node.strings():
            for kind, token in secrets.credentials_in(node.text):
                if _is_shared(setup, server):
                    yield Defect(
                        node.part(token), f"this is {kind}, in a committed file", effect, advice, subject=token
                    )


def _is_shared(setup: Setup, server: McpServer) -> bool:
    """Whether everyone with a checkout gets the server's settings."""
    return server.scope.level != "user" and setup.repository.is_committed(server.node.source.path)


subject.recorded(
    RuleId.MCP_APPROVE_NEVER_ASKS,
    "warning",
    """approval_mode = "approve" is used to ask for approval, and does the reverse.

    In Codex "approve" means approved in advance: it removes a question that would otherwise be asked. "prompt" asks.
    This is reported on Engram's engram_commit, where engram link writes it as a human gate, and beside a comment that
    promises a confirmation. Engram rewrites its managed block on each link and upgrade, so check it again afterwards.
    """,
)
