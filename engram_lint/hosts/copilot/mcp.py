"""MCP servers: the CLI's two files, an agent's own, and VS Code's file."""

import posixpath
import re

from engram_lint.hosts.copilot.facts import CLI, VS_CODE
from engram_lint.hosts.copilot.formats import LENIENT_JSON, STRICT_JSON
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import entries_in, find_servers, is_server, read_server, turned_off
from engram_lint.model import Defect, Related, RuleId, Scope, Standing
from engram_lint.repository import Source
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.json_file import read_json
from engram_lint.text.wording import closest, did_you_mean, listed, quote

_FILE_LOST = "starts no server of this file"
_SERVER_LOST = "skips this server"


def load(loader: Loader) -> None:
    repository = loader.repository
    for path in loader.survey.project_mcp_files():
        _load_file(loader, path, Scope("project", posixpath.dirname(path)), Standing.SHARED)
    for scope, home in loader.survey.homes(".github", "copilot"):
        path = f"{home}/mcp-config.json" if scope.level == "user" else f"{home}/mcp.json"
        if not repository.has_file_entry(path):
            continue
        if scope.level == "project" and repository.is_file(f"{scope.base}/.mcp.json"):
            _report_hidden(loader, path, scope)
        else:
            _load_file(loader, path, scope, Standing.OWN)


def _load_file(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    document = read_json(loader.open(path, standing), LENIENT_JSON if scope.level == "user" else STRICT_JSON)
    root = document.root
    if not loader.parses(document, _FILE_LOST):
        return
    for entry in find_servers(loader, root, may_be_bare=True):
        if loader.check(entry, "copilot/mcp#server", _SERVER_LOST).void:
            loader.setup.servers.append(read_server(entry, scope, loaded=False))
        else:
            add_servers(loader, [entry], scope)


def add_servers(loader: Loader, entries: list[Node], scope: Scope) -> None:
    refused = turned_off(loader, scope, "disabledMcpServers")
    for entry in entries:
        enabled = entry.key not in refused and entry.value_at("disabled") is not True
        server = read_server(entry, scope, loaded=True, enabled=enabled)
        server.reader = CLI
        loader.setup.servers.append(server)


def _names_in(source: Source) -> list[str]:
    return [entry.key for entry in entries_in(read_json(source, LENIENT_JSON).root, may_be_bare=True)]


def _report_hidden(loader: Loader, path: str, scope: Scope) -> None:
    source, hider = loader.open(path), loader.repository.read(f"{scope.base}/.mcp.json")
    kept = set(_names_in(hider))
    lost = [quote(name) for name in _names_in(source) if name not in kept]
    if lost:
        defect = Defect(
            first_line(source),
            "there is a .mcp.json too",
            f"reads only that one, and never starts {listed(lost, limit=3)}",
            "Move these servers into .mcp.json",
            related=(Related(first_line(hider), "read in its place"),),
        )
        loader.record(RuleId.FILE_NOT_READ, defect, voids=True)


def load_editor_files(loader: Loader) -> None:
    for path in loader.survey.files(".vscode/mcp.json"):
        document = read_json(loader.open(path), LENIENT_JSON)
        root = document.root
        if not loader.parses(document, _FILE_LOST):
            continue
        _report_unlisted_servers(loader, root)
        scope = Scope("project", path.removesuffix("/.vscode/mcp.json"))
        for entry in find_servers(loader, root, "servers"):
            loaded = not loader.check(entry, "copilot/vscode-mcp#server", _SERVER_LOST).void
            server = read_server(entry, scope, loaded=loaded)
            server.reader, server.expands_editor_variables = VS_CODE, True
            loader.setup.servers.append(server)
            _report_undefined_inputs(loader, entry, root)


def _report_unlisted_servers(loader: Loader, root: Node) -> None:
    """Servers at the top level, or under Claude Code's key, beside the right one."""
    if not root.get("servers"):
        return
    for entries in (root.members(), root.members("mcpServers")):
        lost = [
            each for each in entries if each.key != "servers" and is_server(each) and not root.get("servers", each.key)
        ]
        if len(lost) == 1:
            fault = f'the server {quote(lost[0].key)} is not under "servers"'
            loader.record(
                RuleId.MISSING_KEY, Defect(lost[0].key_place, fault, _SERVER_LOST, "Move it there"), voids=True
            )
        elif lost:
            fault = f'{quote(lost[0].key)} is the first of {len(lost)} servers that are not under "servers"'
            related = tuple(Related(each.key_place, "another one") for each in lost[1:])
            defect = Defect(lost[0].key_place, fault, "skips them", "Move them there", related=related)
            loader.record(RuleId.MISSING_KEY, defect, voids=True)


def _report_undefined_inputs(loader: Loader, entry: Node, root: Node) -> None:
    defined = [item.text_at("id") for item in root.elements("inputs")]
    for node in entry.strings():
        for use in re.finditer(r"\$\{input:([^{}]{1,100})\}", node.text):
            if use[1] in defined:
                continue
            fault = f"no entry of inputs has the id {quote(use[1])}"
            advice = 'Add one, with "type": "promptString" and a description'
            defect = Defect(node.part(use[0]), fault, "cannot fill it in, and does not start the server", advice)
            if meant := closest(use[1], defined):
                fix = edits.replace_part(node, use[0], f"${{input:{meant}}}", safe=False)
                defect = defect._replace(advice=did_you_mean(meant), fix=fix)
            loader.record(RuleId.MCP_VARIABLE_NOT_EXPANDED, defect)
