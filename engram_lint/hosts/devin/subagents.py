"""Devin's subagent profiles."""

from collections.abc import Iterator

from engram_lint.hosts.devin import permissions
from engram_lint.hosts.devin.skills import read_fields
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, RuleId, Scope, Subagent
from engram_lint.repository import Kind
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.schema import Violation

_BUILT_IN = {"subagent_explore": frozenset({"read", "grep", "glob", "web_search"}), "subagent_general": None}
_FILE_NAMES = ("AGENT.md", "AGENTS.md", "agent.md", "agents.md")
_LOSS = "does not load this subagent"
_NEVER_ASK = {"read", "grep", "glob"}


def load(loader: Loader) -> None:
    survey = loader.survey
    loader.setup.subagents += [Subagent(name, tools=tools) for name, tools in _BUILT_IN.items()]
    homes = survey.homes(".devin", "devin")
    if loader.ownership.in_shared_place(loader.host, ".agents"):
        homes += survey.homes(".agents", "agents")
    for scope, home in homes:
        load_root(loader, f"{home}/agents", scope)


def load_root(loader: Loader, root: str, scope: Scope) -> None:
    for file_name, path in _subagent_files(loader, root):
        document, loaded = read_fields(loader, loader.open(path), "devin/profile", _LOSS, _is_excused)
        fields = document.root
        name = fields.text_at("name") or file_name
        subagent = Subagent(f"{scope.plugin}:{name}" if scope.plugin else name, scope, fields, loaded, file_name)
        loader.setup.subagents.append(subagent)
        if subagent.name in _BUILT_IN:
            place = subagent.place or first_line(fields.source)
            defect = Defect(place, f"{name} is a built-in subagent's name", "skips this subagent", "Rename it", "error")
            loader.record(RuleId.DUPLICATE_NAME, defect, voids=True)
            subagent.loaded = False
        if subagent.loaded:
            subagent.model = fields.get("model")
            _read_tools(loader, subagent, scope)
            _report_lost_approvals(loader, fields)


def _report_lost_approvals(loader: Loader, fields: Node) -> None:
    """Where the list of tools does all that `permissions` denies, only its approvals are lost."""
    node = fields.get("permissions")
    if node is None or not _is_enforced_anyway(node):
        return
    if any(not _tools_of(rule.text) <= _NEVER_ASK for rule in node.elements("allow")):
        effect = "ignores it on a profile, so it approves nothing"
        advice = "Move the allow rules to .devin/config.json"
        defect = Defect(node.key_place, "permissions has no effect here", effect, advice, "warning")
        loader.record(RuleId.RESTRICTION_IGNORED, defect)


def _is_excused(violation: Violation) -> bool:
    node = violation.node
    is_restriction = violation.host.get("rule") == RuleId.RESTRICTION_IGNORED and node.key != "permissionMode"
    return is_restriction and _is_enforced_anyway(node)


def _is_enforced_anyway(node: Node) -> bool:
    """Whether an ignored key only denies tools that the profile's own list leaves out."""
    tool_list = node.document.root.first_of(("allowed-tools", "tools"))
    if tool_list is None or tool_list.value is None:
        return False
    if node.key == "permissions":
        denied = node.get("deny")
        # An ask is lost whatever the list holds.
        if denied is None or node.elements("ask"):
            return False
    else:
        denied = node
    granted = {name.lower() for _, name in permissions.list_entries(tool_list)}
    return all(granted.isdisjoint(_tools_of(rule)) for _, rule in permissions.list_entries(denied))


def _tools_of(rule: str) -> set[str]:
    """The tools that a rule such as `edit` or `Exec(git push)` is about."""
    name = rule.partition("(")[0].lower()
    if name in ("edit", "write"):
        return {"edit", "write"}
    if name in ("bash", "execexact"):
        return {"exec"}
    return {name}


def _subagent_files(loader: Loader, root: str) -> Iterator[tuple[str, str]]:
    repository = loader.repository
    for name, kind in repository.entries(root).items():
        path = f"{root}/{name}"
        if kind is not Kind.FOLDER:
            if name.endswith(".md") and name != "README.md":
                yield name.removesuffix(".md"), path
        elif found := [file for file in _FILE_NAMES if repository.has_file_entry(f"{path}/{file}")]:
            yield name, f"{path}/{found[0]}"
        else:
            for file in repository.entries(path):
                if file.endswith(".md") and repository.read(f"{path}/{file}").data.startswith(b"---"):
                    advice = "Call it AGENT.md, or move it up one folder"
                    loader.stray(f"{path}/{file}", "a subagent's file in a folder must be called AGENT.md", advice)


def _read_tools(loader: Loader, subagent: Subagent, scope: Scope) -> None:
    fields = subagent.fields
    node = fields and (fields.get("allowed-tools") or fields.get("tools"))
    if fields is None or node is None or node.value is None:
        return
    granted = permissions.read_tool_list(loader, node, scope, on_subagent=True)
    subagent.tools, subagent.restriction = frozenset(rule.text for rule in granted), node
    nesting = fields.get("max-nesting")
    if nesting and isinstance(nesting.value, int) and nesting.value > 0 and not subagent.tools >= {"edit", "exec"}:
        fault = f"max-nesting lets the subagent start subagent_general, which is not bound by {node.key}"
        defect = Defect(nesting.key_place, fault, "lets it reach every tool that way", "Remove max-nesting", "warning")
        loader.record(RuleId.PERMISSION_WIDER_THAN_WRITTEN, defect)
