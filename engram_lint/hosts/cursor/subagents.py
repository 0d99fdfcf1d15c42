"""Cursor's subagents. Each inherits every tool, and only readonly: true takes any away."""

import posixpath
import re

from engram_lint.hosts.cursor.formats import LINE_BY_LINE, folded_description, is_readable, list_items, read_fields
from engram_lint.hosts.cursor.places import standing_of
from engram_lint.loading.loader import Loader
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Defect, Excuse, RuleId, Scope, Standing, Subagent
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit, Fix, Node
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter

_WRITING_TOOLS = frozenset({"Write", "Delete"})
# Other hosts' fields.
_KEPT_TOOLS = ("tools", "allowed-tools")
_REMOVED_TOOLS = ("disallowedTools", "disallowed-tools")


def load_folder(loader: Loader, folder: str, scope: Scope) -> None:
    for path in _files_in(loader, folder):
        load_file(loader, path, scope, standing_of(loader, path, scope))


def load_from_other_folders(loader: Loader) -> None:
    survey = loader.survey
    for scope, home in (*survey.homes(".claude", "claude"), *survey.homes(".codex", "codex")):
        for path in _files_in(loader, f"{home}/agents"):
            if not loader.has_read(path):
                load_file(loader, path, scope, Standing.GUEST)


def _files_in(loader: Loader, folder: str) -> list[str]:
    return [path for path in loader.repository.walk(folder) if path.endswith(".md") and not path.endswith("/README.md")]


def load_file(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    file_name = posixpath.basename(path).rpartition(".")[0]
    source = loader.repository.read(path)
    if standing is Standing.GUEST and _is_replaced(loader, read_frontmatter(source, LINE_BY_LINE), file_name, scope):
        return
    fields = read_fields(loader, loader.open(path, standing), "sees no fields, not even readonly").root
    name = fields.text_at("name") or file_name
    subagent = Subagent(name, scope, fields, is_readable(source), file_name, model=fields.get("model"))
    loader.setup.subagents.append(subagent)
    loader.check(fields, "cursor/subagent", "may not load the subagent")
    if fields.text_at("readonly").lower() == "true":
        subagent.removed, subagent.restriction = _WRITING_TOOLS, fields.get("readonly")
    else:
        _report_ignored_restriction(loader, fields)
    if folded := folded_description(fields, "reads only those characters, so it cannot tell when to delegate"):
        # The reports are about a project's subagents.
        is_certain = standing is Standing.OWN and scope.level != "plugin"
        loader.record(
            RuleId.FRONTMATTER_CUT_SHORT, folded if is_certain else folded._replace(severity=Excuse.UNVERIFIED)
        )


def _is_replaced(loader: Loader, document: Frontmatter, file_name: str, scope: Scope) -> bool:
    """Whether a subagent in Cursor's own folder has the same name, and so wins."""
    name = document.root.text_at("name") or file_name
    return any(other.name == name and other.scope == scope for other in loader.setup.subagents)


def _report_ignored_restriction(loader: Loader, fields: Node) -> None:
    field = _field_that_forbids_edits(fields)
    if field and fields.get("readonly") is None:
        start = field.key_place.span.start
        addition = Edit(Span(start, start), "readonly: true" + fields.source.newline)
        advice = "Add readonly: true, which blocks edits and commands that change something"
        fault = f"{field.key} is meant to keep the subagent from editing"
        effect = "has no such field, and gives it every tool"
        fix = Fix("Add readonly: true", (addition,), safe=False)
        loader.record(RuleId.RESTRICTION_IGNORED, Defect(field.key_place, fault, effect, advice, "warning", fix))
    elif field := fields.first_of((*_KEPT_TOOLS, *_REMOVED_TOOLS)):
        fault, effect = f"{field.key} is another host's field", "gives the subagent every tool"
        advice = "Remove it: only readonly: true restricts a subagent"
        loader.record(RuleId.RESTRICTION_IGNORED, Defect(field.key_place, fault, effect, advice, Excuse.UNVERIFIED))


def _field_that_forbids_edits(fields: Node) -> Node | None:
    kept = fields.first_of(_KEPT_TOOLS)
    if kept and (names := _tool_names(kept)):
        if any(name.lower() in ("*", "all", "inherit") or _edits(name) for name in names):
            return None
        # A list of names that are all unknown may well hold a tool that edits.
        if any(map(role_of, names)):
            return kept
    removed = fields.first_of(_REMOVED_TOOLS)
    if removed and {"edit", "write"} <= {role_of(name) for name in _tool_names(removed)}:
        return removed
    return fields.get("permissionMode") if fields.value_at("permissionMode") == "plan" else None


def _tool_names(node: Node) -> list[str]:
    return [name for item in list_items(node) for name in re.sub(r"\([^()]*\)", "", item).split()]


def _edits(name: str) -> bool:
    return role_of(name) in ("edit", "write") or re.search(r"(?i)edit|replace|delete|^write", name) is not None
