"""Claude Code's subagents."""

import posixpath

from engram_lint.hosts.claude import facts, hooks, mcp, permissions
from engram_lint.hosts.claude.frontmatter import read_fields
from engram_lint.hosts.claude.modes import permission_mode
from engram_lint.loading.loader import Checked, Loader, one_or_many
from engram_lint.loading.vocabulary import tool_slip
from engram_lint.model import Defect, Excuse, RuleId, Scope, Subagent, ToolName
from engram_lint.syntax.document import Node
from engram_lint.syntax.schema import Violation
from engram_lint.text.wording import listed, quote

_LOSS = "does not load this subagent"
_READ_ONLY = frozenset({"Edit", "Write", "NotebookEdit"})
# A subagent with a memory gets these, to keep it.
_MEMORY_SCOPES = ("user", "project", "local")
_MEMORY_TOOLS = frozenset({"Edit", "Write"})
_IGNORED_IN_PLUGINS = ("hooks", "mcpServers", "permissionMode")


def built_in() -> list[Subagent]:
    subagents = [Subagent(name) for name in ("general-purpose", "claude", "statusline-setup", "claude-code-guide")]
    return subagents + [Subagent(name, removed=_READ_ONLY) for name in ("Explore", "Plan")]


def load_folder(loader: Loader, folder: str, scope: Scope) -> None:
    for path in loader.repository.walk(folder):
        if path.endswith(".md"):
            load_file(loader, path, scope, path[len(folder) + 1 :].split("/")[:-1])
        elif not scope.plugin and _is_subagent_in_other_format(loader, path):
            loader.stray(path, "a subagent must be a Markdown file", "Write it as .md, with frontmatter")


def _is_subagent_in_other_format(loader: Loader, path: str) -> bool:
    return path.endswith((".yaml", ".yml", ".toml")) and b"description" in loader.repository.read(path).data


def load_file(loader: Loader, path: str, scope: Scope, groups: list[str]) -> None:
    loss = "ignores every field" if scope.plugin else _LOSS
    document, loaded = read_fields(loader, loader.open(path), loss, facts.MARKDOWN_BYTES, voids=not scope.plugin)
    fields, stem = document.root, posixpath.basename(path).removesuffix(".md")
    # A file with none of a subagent's fields is documentation.
    was_read = loaded and not document.problem and not document.source.withheld
    if was_read and not any(map(fields.get, ("name", "description", "tools", "model"))):
        return
    name = fields.text_at("name") or stem
    subagent = Subagent(":".join([scope.plugin, *groups, name]) if scope.plugin else name, scope, fields, loaded, stem)
    subagent.deny_key = "disallowedTools"
    loader.setup.subagents.append(subagent)
    if not fields.value:
        return

    def excused(violation: Violation) -> bool:
        """A plugin's agent has defaults, and a skill's key loses nothing beside the subagent's own."""
        if violation.host.get("rename") in fields.value or (approvals and violation.node.path == approvals.path):
            return True
        if _rules_nothing_out(violation) or _turns_off_what_is_off(violation.node):
            return True
        return bool(scope.plugin) and violation.keyword == "required"

    approvals = _report_approvals(loader, fields)
    checked = loader.check(fields, "claude/profile", _LOSS, excused)
    if not scope.plugin:
        checked |= hooks.check(loader, fields, _LOSS)
    subagent.loaded = not checked.void
    if not subagent.loaded:
        return
    subagent.model = fields.get("model")
    for node in one_or_many(fields.get("skills")):
        subagent.preloads += [(name.strip(), node) for name in node.text.split(",")]
    _read_tools(loader, subagent, fields, scope)
    if fields.text_at("memory") in _MEMORY_SCOPES and subagent.tools:
        subagent.edit_grant = fields.get("memory")
        subagent.tools |= _MEMORY_TOOLS
    if scope.plugin:
        _report_keys_ignored_in_plugins(loader, fields)
    else:
        _load_project_only_keys(loader, subagent, fields, scope, checked)


def _report_approvals(loader: Loader, fields: Node) -> Node | None:
    """An allowed-tools with patterns. Renaming it to tools, the usual advice, would give each of those tools whole."""
    node = fields.get("allowed-tools")
    if node is None or fields.get("tools") or not any("(" in text for _, text in permissions.split_list(node)):
        return None
    effect = "ignores it on a subagent, so it neither approves nor restricts"
    advice = "List whole tools in tools, and move the patterns to permissions.allow in the settings"
    loader.record(
        RuleId.RESTRICTION_IGNORED, Defect(node.key_place, "allowed-tools has no effect here", effect, advice)
    )
    return node


def _is_the_projects_too(loader: Loader, fields: Node) -> bool:
    for subagent in loader.setup.subagents:
        is_the_same = subagent.fields is not None and subagent.fields.source.real == fields.source.real
        if is_the_same and subagent.scope and not subagent.scope.plugin:
            return True
    return False


def _report_keys_ignored_in_plugins(loader: Loader, fields: Node) -> None:
    advice = "Remove it, or move the subagent to .claude/agents"
    for key in _IGNORED_IN_PLUGINS:
        if node := fields.get(key):
            defect = Defect(node.key_place, f"{key} is set on a plugin's subagent", "ignores it", advice)
            if _is_the_projects_too(loader, fields):
                effect = "applies it in this project, but not where the plugin is installed"
                defect = defect._replace(effect=effect, advice="Do not rely on it there", severity=Excuse.MAY_BE_MEANT)
            loader.record(RuleId.IGNORED_KEY, defect)


def _load_project_only_keys(loader: Loader, subagent: Subagent, fields: Node, scope: Scope, checked: Checked) -> None:
    if fields.text_at("permissionMode") and (mode := fields.get("permissionMode")):
        subagent.mode = permission_mode(mode, scope)
    if fields.text_at("permissionMode") == "plan":
        subagent.edit_guard = fields.get("permissionMode")
    hooks.load(loader, fields, scope, checked, owner=subagent.name)
    for entry in fields.elements("mcpServers"):
        mcp.load_servers(loader, entry.members(), scope)
        if isinstance(entry.value, str):
            loader.setup.tool_names.append(ToolName(entry, f"mcp__{entry.text}", "grant", scope, frozenset()))


def _read_tools(loader: Loader, subagent: Subagent, fields: Node, scope: Scope) -> None:
    tools, removed = fields.get("tools"), fields.get("disallowedTools")
    if removed:
        subagent.removed, subagent.restriction = frozenset(_names(loader, removed, scope, grants=False)), removed
    if tools is None or "*" in (text for _, text in permissions.split_list(tools)):
        return
    listed_before = len(loader.setup.tool_names)
    subagent.tools, subagent.restriction = frozenset(_names(loader, tools, scope, grants=True)), tools
    if not subagent.tools:
        advice = "List its tools, or remove the key to give it all"
        fault = "tools is neither text nor a list" if tools.value else "tools is empty"
        defect = Defect(tools.key_place, fault, "runs the subagent with no tools at all", advice)
        loader.record(RuleId.PROFILE_HAS_NO_TOOLS, defect)
    elif subagent.tools <= {"all", "inherit", "All"}:
        defect = Defect(
            tools.place, f"{quote(tools.text)} is not a tool", "refuses every launch", "Remove the key for all tools"
        )
        loader.record(RuleId.PROFILE_HAS_NO_TOOLS, defect._replace(severity="error"))
    elif all(map(_is_another_hosts_tool, subagent.tools)):
        _report_only_foreign_tools(loader, tools, listed_before)


def _is_another_hosts_tool(name: str) -> bool:
    """Each release brings new tools, but their names start with a capital."""
    return name[:1].islower() and not name.startswith("mcp_") and "*" not in name


def _report_only_foreign_tools(loader: Loader, tools: Node, listed_before: int) -> None:
    """Where it is evident what a name means, the finding on that name has the fix."""
    known, effect = loader.host.tools, "refuses to start a subagent that is left without tools"
    entries = loader.setup.tool_names[listed_before:]
    del loader.setup.tool_names[listed_before:]
    if any(tool_slip(entry.name, known.names, known.by_role) for entry in entries):
        loader.setup.tool_names += [entry._replace(loss=effect) for entry in entries]
        return
    advice = f"List its own, such as {listed(known.shown[:6])}"
    defect = Defect(tools.key_place, "no name in tools is one of this host's", effect, advice, "error")
    loader.record(RuleId.PROFILE_HAS_NO_TOOLS, defect)


def _names(loader: Loader, node: Node, scope: Scope, *, grants: bool) -> list[str]:
    entries = permissions.without_split_patterns(loader, permissions.split_list(node), "grant" if grants else "deny")
    names = [text.partition("(")[0] for _, text in entries]
    beside, whole = frozenset(names), {text for _, text in entries}
    for (item, text), name in zip(entries, names, strict=True):
        entry = ToolName(
            item, name, "grant" if grants else "deny", scope, beside, is_retired=name in facts.RETIRED_TOOLS
        )
        loader.setup.tool_names.append(entry)
        if name not in whole and name not in ("Agent", "Task", "Skill") and text != f"{name}(*)":
            whole.add(name)
            if grants:
                effect = f"gives the subagent all of {name}"
                advice = f"Write {name}, and limit it with permission rules in the settings or a PreToolUse hook"
            else:
                effect = f"removes all of {name}"
                advice = "Move it to permissions.deny in the settings, or use a PreToolUse hook"
            defect = Defect(item.part(text), f"{node.key} takes whole tools, not {quote(text)}", effect, advice)
            loader.record(RuleId.PERMISSION_WIDER_THAN_WRITTEN, defect)
    return ["Agent" if name == "Task" else name for name in names]


def _rules_nothing_out(violation: Violation) -> bool:
    meant, value = violation.host.get("rename"), violation.node.value
    return (meant == "tools" and value in ("*", ["*"])) or (meant == "disallowedTools" and not value)


def _turns_off_what_is_off(field: Node) -> bool:
    """The value is ignored, which has the effect that was meant. Any valid one would turn the feature on."""
    is_optional = field.path in (("memory",), ("isolation",))
    return is_optional and (field.value is None or field.text.lower() in ("none", "off", "false", "no", "disabled"))
