"""Codex's custom agents."""

import posixpath

from engram_lint.hosts.codex.config import Layers
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope, Subagent
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.schema import Violation, load_schema, validate
from engram_lint.syntax.toml_file import read_toml
from engram_lint.text import lazy
from engram_lint.text.wording import did_you_mean, near_miss, quote

_LOSS = "drops this agent"
# In a trusted project.
_DEFAULTS = {"sandbox_mode": "workspace-write", "approval_policy": "on-request", "web_search": "cached"}
_OTHER_HOSTS_KEYS = {"prompt": "developer_instructions", "system_prompt": "developer_instructions"}
_RESTRICTS = lazy.pattern(r"(?i)sandbox|read_?only|approval|permission|(?:allow|den)\w*tools")


def load(loader: Loader, layers: Layers) -> None:
    loader.setup.subagents += [Subagent(name) for name in ("default", "explorer", "worker")]
    declared = set()
    for scope, root in layers.roots:
        for entry in root.members("agents"):
            if entry.members():
                declared.add(_load_declared(loader, layers, entry, scope))
    for scope, home in loader.survey.homes(".codex", "codex"):
        for path in loader.repository.walk(f"{home}/agents"):
            if path.endswith(".toml") and path not in declared:
                _load_file(loader, layers, path, scope, None)
            elif path.endswith(".md") and loader.repository.read(path).data.startswith(b"---"):
                advice = "Write it as a .toml file with name, description and developer_instructions"
                if not loader.repository.is_file(path.removesuffix(".md") + ".toml"):
                    loader.stray(path, "an agent must be TOML, not Markdown", advice)


def _load_declared(loader: Loader, layers: Layers, entry: Node, scope: Scope) -> str | None:
    """An `[agents.<name>]` table. Returns the path of its file."""
    file = entry.get("config_file")
    home = posixpath.dirname(entry.source.path)
    if file and (found := _found_anyway(loader, entry, file, scope)):
        effect = f"complains at each start, and takes the agent from {loader.repository.relative(found)}"
        loader.require_file(file, home, effect, Excuse.NOT_YET)
        return None
    path = loader.require_file(file, home, _LOSS, "error") if file else None
    subagent = _load_file(loader, layers, path, scope, entry.key) if path and loader.repository.is_file(path) else None
    if subagent is None:
        subagent = Subagent(entry.key, scope, entry, loaded=file is None)
        loader.setup.subagents.append(subagent)
    described = entry.text_at("description") or (subagent.fields and subagent.fields.text_at("description"))
    if subagent.loaded and not described:
        loader.record(
            RuleId.MISSING_KEY, Defect(entry.key_place, f"{quote(entry.key)} has no description", _LOSS, "Add one")
        )
        subagent.loaded = False
    if file and path is None:
        # A path that was counted from the root has its own finding. The file is no agent by itself.
        return posixpath.normpath(posixpath.join(scope.base, file.text))
    return path


def _found_anyway(loader: Loader, entry: Node, file: Node, scope: Scope) -> str | None:
    """Where config_file names nothing: the file in the agents folder that defines this agent by itself."""
    repository, home = loader.repository, posixpath.dirname(entry.source.path)
    if file.text.startswith(("~", "$")) or not repository.lacks(posixpath.normpath(posixpath.join(home, file.text))):
        return None
    from_root = posixpath.normpath(posixpath.join(scope.base, file.text))
    for path in repository.walk(f"{home}/agents"):
        if path.endswith(".toml"):
            fields = read_toml(repository.read(path)).root
            is_complete = all(map(fields.text_at, ("name", "description", "developer_instructions")))
            if is_complete and (path == from_root or fields.text_at("name") == entry.key):
                return path
    return None


def _load_file(loader: Loader, layers: Layers, path: str, scope: Scope, declared_as: str | None) -> Subagent:
    source = loader.open(path)
    document = read_toml(source)
    fields, stem = document.root, posixpath.basename(path).removesuffix(".toml")
    subagent = Subagent(
        fields.text_at("name") or declared_as or stem, scope, fields, False, stem, model=fields.get("model")
    )
    loader.setup.subagents.append(subagent)
    if not loader.parses(document, _LOSS):
        return subagent
    if loader.repository.is_link(path):
        effect = "offers the agent and then fails to start it"
        loader.record(
            RuleId.FILE_NOT_READ, Defect(first_line(source), "the file is a link", effect, "Copy it"), voids=True
        )
        return subagent
    unknown = _report_unknown_keys(loader, fields)
    mistyped = {violation.node.path[:1] for violation in validate(fields, "codex/config") if not _is_ignored(violation)}

    unreachable = [] if mistyped else _report_unreachable_servers(loader, fields)

    def excused(violation: Violation) -> bool:
        if violation.keyword == "required":
            return declared_as is not None or violation.key in unknown.values()
        if violation.keyword != "not":
            return False
        if violation.node.path in mistyped or (unreachable and violation.node.key == "mcp_servers"):
            return True
        return _parent_has_it_too(layers, scope, violation.node)

    checked = loader.check(fields, "codex/profile", _LOSS, excused)
    if not checked.void:
        checked |= loader.check(fields, "codex/config", _LOSS, _is_ignored)
    subagent.loaded = not unknown and not unreachable and not checked.void
    if fields.value_at("features", "shell_tool") is False:
        subagent.removed, subagent.restriction = frozenset({"Bash"}), fields.get("features", "shell_tool")
    return subagent


def _is_ignored(violation: Violation) -> bool:
    """Of config.toml's constraints only the types apply: what it merely ignores is ignored here too."""
    return "effect" in violation.host


def _report_unreachable_servers(loader: Loader, fields: Node) -> list[Node]:
    """An agent's file is checked alone, so a server there cannot leave its command to config.toml."""
    servers = [server for server in fields.members("mcp_servers") if not server.first_of(("command", "url"))]
    for server in servers:
        fault = f"{quote(server.key)} has neither command nor url"
        defect = Defect(server.key_place, fault, _LOSS, "Remove it: an agent has its parent's servers")
        loader.record(RuleId.MCP_INVALID_TRANSPORT, defect, voids=True)
    return servers


def _parent_has_it_too(layers: Layers, scope: Scope, setting: Node) -> bool:
    """An agent has its parent's settings, so one that only repeats the parent's loses nothing."""
    if setting.key == "mcp_servers":
        return all(
            layers.setting(scope.base, "mcp_servers", server.key) and server.value_at("enabled") is not False
            for server in setting.members()
        )
    of_parent = layers.setting(scope.base, setting.key)
    parents_value = of_parent.value if of_parent else _DEFAULTS.get(setting.key)
    return bool(setting.value == parents_value)


def _report_unknown_keys(loader: Loader, fields: Node) -> dict[str, str | None]:
    """Returns each unknown key, with the one that was probably meant."""
    known = [*load_schema("codex/profile")["properties"], *load_schema("codex/config")["properties"]]
    unknown = {}
    for node in fields.members():
        if node.key not in known:
            meant = unknown[node.key] = _key_meant(node, known)
            fix = edits.rename_key(node, meant, safe=False) if meant else None
            advice = did_you_mean(meant) if meant else _advice_without_a_key(node)
            defect = Defect(node.key_place, f"{quote(node.key)} is not a known key here", _LOSS, advice, fix=fix)
            loader.record(RuleId.UNKNOWN_KEY, defect, voids=True)
    return unknown


def _key_meant(node: Node, known: list[str]) -> str | None:
    if node.members():
        return near_miss(node.key, known)
    # The settings of the model are often written without their prefix.
    in_full = (f"model_{node.key}", f"model_reasoning_{node.key}", f"model_{node.key}_effort")
    prefixed = next((key for key in in_full if key in known), None)
    return prefixed or near_miss(node.key, known) or _OTHER_HOSTS_KEYS.get(node.key)


def _advice_without_a_key(node: Node) -> str:
    if _RESTRICTS.search(node.key):
        return (
            "Remove it, and restrict the session that starts the agent: an agent has its parent's sandbox and approvals"
        )
    if isinstance(node.value, str) and "\n" in node.value.strip():
        return "Move its text into developer_instructions"
    return "Remove it"
