"""Gemini CLI's MCP servers."""

import re
from itertools import pairwise

from engram_lint.hosts.gemini.facts import COMPLAINS, FATAL
from engram_lint.hosts.gemini.values import flag, is_converted, names_in
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.loading.servers import read_server
from engram_lint.model import Defect, Excuse, Grade, McpServer, Related, RuleId, Scope
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.syntax.schema import Violation, load_schema, validate
from engram_lint.text.wording import did_you_mean, near_miss, quote

_LOSS = "gets no tools from this server"
_INSTEAD = {
    "transport": "Remove it; for a url, type chooses the transport",
    **dict.fromkeys(("autoApprove", "alwaysAllow"), "Remove it, and list the tools in tools.allowed"),
}
# Labels, and what holds anyway. A server that is meant to be off has another finding.
_WITHOUT_A_LOSS = ("enabled", "name", "comment", "_comment", "$comment", "note", "notes")
_LEAST_MILLISECONDS = 1000
_WITHHELD = (
    r"(?!GEMINI_CLI_)[A-Z\d_]{0,40}(?:TOKEN|SECRET|PASSW(?:OR)?D|KEY|AUTH|CREDENTIAL|CREDS|PRIVATE|CERT)[A-Z\d_]{0,40}"
)
_REMOVED_VARIABLES = (
    "BASH_ENV",
    "CLASSPATH",
    "CORECLR_ENABLE_PROFILING",
    "CORECLR_PROFILER_PATH",
    "DOTNET_STARTUP_HOOKS",
    "DYLD_FALLBACK_FRAMEWORK_PATH",
    "DYLD_FALLBACK_LIBRARY_PATH",
    "DYLD_FORCE_FLAT_NAMESPACE",
    "DYLD_FRAMEWORK_PATH",
    "DYLD_INSERT_LIBRARIES",
    "DYLD_LIBRARY_PATH",
    "ELECTRON_RUN_AS_NODE",
    "ENV",
    "JAVA_TOOL_OPTIONS",
    "LD_AUDIT",
    "LD_DEBUG",
    "LD_LIBRARY_PATH",
    "LD_PRELOAD",
    "LD_PROFILE",
    "NODE_CLI_FLAGS",
    "NODE_OPTIONS",
    "NODE_PATH",
    "PERL5DB",
    "PERL5LIB",
    "PERL5OPT",
    "PYTHONPATH",
    "PYTHONSTARTUP",
    "RUBYLIB",
    "RUBYOPT",
    "_FORCE_NODE_OPTIONS",
    "_JAVA_OPTIONS",
)


def load_from_settings(loader: Loader, settings: Node, scope: Scope) -> None:
    allowed = [node.text for node in one_or_many(settings.get("mcp", "allowed"))]
    excluded = [node.text for node in one_or_many(settings.get("mcp", "excluded"))]
    for entry in settings.members("mcpServers"):
        is_excluded = entry.key in excluded or "*" in excluded
        is_enabled = not is_excluded and (not allowed or entry.key in allowed)
        server = load_server(loader, entry, scope, is_enabled=is_enabled)
        if server.loaded:
            _report_unknown_keys(loader, entry)
        if approval := _approval_of(entry, settings):
            # In the word that the records have for it.
            server.approvals["*"] = Node(approval.document, approval.path, "approve")
    for key in ("allowed", "excluded"):
        for node in settings.elements("mcp", key):
            _check_listed(loader, node, settings)


def _report_unknown_keys(loader: Loader, entry: Node) -> None:
    """In the settings a server's entry is strict. A key that also loses something has a finding of its own."""
    schema = "gemini/settings#server"
    known = {key for key, form in load_schema(schema)["properties"].items() if "not" not in form}
    reported = {violation.node.path for violation in validate(entry, schema)}
    for node in entry.members():
        if node.key not in known and node.path not in reported:
            advice = _INSTEAD.get(node.key, "Remove it")
            fault = f"{quote(node.key)} is not a key of a server"
            # The server starts all the same, so a key that asks for nothing loses nothing.
            asks_for_nothing = not node.value or node.key in _WITHOUT_A_LOSS
            defect = Defect(node.key_place, fault, COMPLAINS, advice, Excuse.NOT_YET if asks_for_nothing else "warning")
            loader.record(RuleId.UNKNOWN_KEY, defect)


def _approval_of(entry: Node, settings: Node) -> Node | None:
    """The setting that lets a server's tools run without asking."""
    trust = entry.get("trust")
    if trust and flag(trust, default=bool(trust.value)):
        return trust
    return next((node for node in settings.elements("mcp", "allowed") if node.text == entry.key), None)


def load_server(loader: Loader, entry: Node, scope: Scope, *, is_enabled: bool = True) -> McpServer:
    def is_harmless(violation: Violation) -> bool:
        return is_converted(violation) or (not is_enabled and violation.node.key in ("disabled", "enabled"))

    if entry.value is None:
        defect = Defect(entry.key_place, f"the server {quote(entry.key)} is null", FATAL, "Remove it")
        loader.record(RuleId.INVALID_VALUE, defect, voids=True)
        is_valid = False
    else:
        is_valid = loader.check(entry, "gemini/settings#server", _LOSS, is_harmless).keeps(entry)
    server = read_server(entry, scope, loaded=is_valid, enabled=is_enabled, url_keys=("httpUrl", "url"), url_wins=True)
    loader.setup.servers.append(server)
    if is_valid and is_enabled:
        _check_transport(loader, server)
        _check_timeout(loader, entry)
        _check_tool_filters(loader, entry)
        check_environment(loader, entry)
        _check_passed_on(loader, server)
    return server


def _check_transport(loader: Loader, server: McpServer) -> None:
    entry, url = server.node, server.url
    if url and url.text:
        if command := entry.get("command"):
            fault = f"{quote(server.name)} has both command and {url.key}"
            defect = Defect(command.key_place, fault, "ignores the command", "Remove one of them", "warning")
            loader.record(RuleId.MCP_INVALID_TRANSPORT, defect)
    elif not entry.text_at("command"):
        server.loaded = False
        defect = Defect(entry.key_place, f"{quote(server.name)} has no command and no url", _LOSS, "Add one of them")
        if other := entry.first_of(("serverUrl", "serverURL", "uri", "endpoint")):
            fix = edits.rename_key(other, "url", safe=False)
            defect = Defect(
                other.key_place, f"{other.key} is not a key of a server", _LOSS, "Rename it to url", fix=fix
            )
        loader.record(RuleId.MCP_INVALID_TRANSPORT, defect, voids=True)


def _check_timeout(loader: Loader, entry: Node) -> None:
    timeout = entry.get("timeout")
    if timeout and type(timeout.value) in (int, float) and 0 <= timeout.value < _LEAST_MILLISECONDS:
        meant = round(timeout.value * 1000) or 30_000
        fault, effect = f"timeout is {timeout.text}, in milliseconds", "gives the server less than a second to answer"
        fix = edits.set_value(timeout, meant, safe=False)
        loader.record(RuleId.TIMEOUT_UNIT, Defect(timeout.place, fault, effect, f"Write {meant}", fix=fix))


def _check_tool_filters(loader: Loader, entry: Node) -> None:
    included = entry.get("includeTools")
    if included and included.value == []:
        defect = Defect(included.key_place, "includeTools is empty", _LOSS, "Remove it to get every tool", "warning")
        loader.record(RuleId.INVALID_VALUE, defect)
    for key, effect in (("includeTools", "offers no tool for it"), ("excludeTools", "excludes nothing with it")):
        for node in entry.elements(key):
            prefix = re.match(rf"(?:mcp_+{re.escape(entry.key)}_+|{re.escape(entry.key)}__)(?=.)", node.text)
            if "*" in node.text:
                fault, advice, fix = f"{quote(node.text)} is no pattern here", "List each tool by its exact name", None
                if node.text == "*" and key == "includeTools":
                    advice = "Remove includeTools to get every tool"
            elif prefix:
                meant = node.text[prefix.end() :]
                fault, advice = f"{quote(node.text)} has the server's prefix", did_you_mean(meant)
                fix = edits.set_value(node, meant, safe=False)
            else:
                continue
            loader.record(RuleId.UNKNOWN_TOOL, Defect(node.place, fault, effect, advice, fix=fix))


def check_environment(loader: Loader, entry: Node) -> None:
    for node in entry.members("env"):
        if node.key.upper() in _REMOVED_VARIABLES and node.text and entry.text_at("command"):
            _report_removed(loader, node, entry)
    for node in (*entry.members("env"), *entry.members("headers")):
        if use := re.search(r"\$\{(?:env:(\w+)|input:[^{}]{0,80}|workspace(?:Folder|Root))\}", node.text):
            meant = f"${{{use[1] or 'NAME'}}}"
            advice = "Write a path relative to the project" if "{workspace" in use[0] else f"Write {meant}"
            fix = edits.replace_part(node, use[0], meant, safe=False) if use[1] else None
            fault = f"{quote(use[0])} is an editor's variable"
            defect = Defect(node.part(use[0]), fault, "leaves it empty", advice, fix=fix)
            loader.record(RuleId.MCP_VARIABLE_NOT_EXPANDED, defect)


def _check_passed_on(loader: Loader, server: McpServer) -> None:
    """`docker run -e NAME` passes on a variable that it inherits, and it inherits none that looks like a secret."""
    if server.command is None or server.command.text not in ("docker", "podman"):
        return
    # An extension's own settings arrive whatever they are called.
    known = [node.key for node in server.node.members("env")]
    known += [setting.text_at("envVar") for setting in server.node.document.root.elements("settings")]
    for option, value in pairwise(server.arguments):
        name = value.text
        if option.text in ("-e", "--env") and re.fullmatch(_WITHHELD, name) and name not in known:
            fault, advice = f"{name} is not named in env", f'Add "{name}": "${name}" to env'
            defect = Defect(value.place, fault, "keeps variables with such names from the server", advice)
            loader.record(RuleId.MCP_VARIABLE_NOT_EXPANDED, defect)


def _report_removed(loader: Loader, node: Node, entry: Node) -> None:
    # python -m finds modules in its own folder anyway.
    is_own_folder = node.text in (".", "./", entry.text_at("cwd")) and "-m" in names_in(entry, "args")
    severity: Grade = Excuse.THERE_ANYWAY if node.key == "PYTHONPATH" and is_own_folder else "warning"
    fault = f"{node.key} may not be set in env"
    advice = f'Make the command "env", with {node.key}=... and the program as its first args'
    defect = Defect(node.key_place, fault, "starts the server without it", advice, severity)
    loader.record(RuleId.IGNORED_KEY, defect)


def _check_listed(loader: Loader, node: Node, settings: Node) -> None:
    """Check a name in mcp.allowed or mcp.excluded."""
    servers = {entry.key: entry for entry in settings.members("mcpServers")}
    entry = servers.get(node.text)
    if node.text == "*" and node.key == "allowed":
        defect = Defect(node.place, '"*" is no pattern here', "starts no server for it", "List each server by name")
        loader.record(RuleId.MCP_UNKNOWN_SERVER, defect)
    if entry and node.key == "allowed":
        trust = entry.get("trust")
        if trust and not flag(trust, default=True):
            fault = f"mcp.allowed also approves the tools of {quote(node.text)}, whatever trust says"
            advice = "List the unwanted servers in mcp.excluded instead"
            related = (Related(trust.place, "this has no effect"),)
            defect = Defect(node.place, fault, "runs them without asking", advice, "warning", related=related)
            loader.record(RuleId.PERMISSION_WIDER_THAN_WRITTEN, defect)
        return
    meant = None if entry else near_miss(node.text, servers)
    # db1 and db2 are two servers, and one may be the user's.
    if meant and meant not in names_in(node.parent) and re.sub(r"\d", "", meant) != re.sub(r"\d", "", node.text):
        effect = f"does not start {quote(meant)}" if node.key == "allowed" else f"starts {quote(meant)} all the same"
        fix = edits.set_value(node, meant, safe=False)
        defect = Defect(node.place, f"no server is called {quote(node.text)}", effect, did_you_mean(meant), fix=fix)
        loader.record(RuleId.MCP_UNKNOWN_SERVER, defect)
