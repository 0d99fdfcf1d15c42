"""Settings under the flat names of early releases, or under a dotted name. Gemini CLI ignores both in silence."""

from typing import Any

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Grade, RuleId
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit, Fix, Node
from engram_lint.syntax.schema import Schema, load_schema

_NEW_PLACES = {
    "accessibility": "ui.accessibility",
    "allowMCPServers": "mcp.allowed",
    "allowedTools": "tools.allowed",
    "approvalMode": "general.defaultApprovalMode",
    "bugCommand": "advanced.bugCommand",
    "checkpointing": "general.checkpointing",
    "contextFileName": "context.fileName",
    "coreTools": "tools.core",
    "customThemes": "ui.customThemes",
    "excludeMCPServers": "mcp.excluded",
    "excludeTools": "tools.exclude",
    "excludedProjectEnvVars": "advanced.excludedEnvVars",
    "fileFiltering": "context.fileFiltering",
    "hideBanner": "ui.hideBanner",
    "hideTips": "ui.hideTips",
    "includeDirectories": "context.includeDirectories",
    "loadMemoryFromIncludeDirectories": "context.loadMemoryFromIncludeDirectories",
    "maxSessionTurns": "model.maxSessionTurns",
    "mcpServerCommand": "mcp.serverCommand",
    "mcpServers": "mcpServers",
    "preferredEditor": "general.preferredEditor",
    "sandbox": "tools.sandbox",
    "selectedAuthType": "security.auth.selectedType",
    "showLineNumbers": "ui.showLineNumbers",
    "showMemoryUsage": "ui.showMemoryUsage",
    "summarizeToolOutput": "model.summarizeToolOutput",
    "theme": "ui.theme",
    "toolCallCommand": "tools.callCommand",
    "toolDiscoveryCommand": "tools.discoveryCommand",
    "usageStatisticsEnabled": "privacy.usageStatisticsEnabled",
    "vimMode": "general.vimMode",
}


def report(loader: Loader, root: Node) -> None:
    nodes = root.members()
    for section in ("general", "context", "tools", "mcp", "security", "ui"):
        nodes += root.members(section)
    moves = {node: place for node in nodes if (place := new_place_of(node))}
    for node, place in moves.items():
        severity: Grade = Excuse.THERE_ANYWAY if _loses_nothing(root, node, place) else "error"
        steps = place.split(".")
        nested = ": {".join(f'"{step}"' for step in steps) + ": ..." + "}" * (len(steps) - 1)
        # Two fixes that each add the section would repeat its key.
        is_alone = sum(other.split(".")[0] == steps[0] for other in moves.values()) == 1
        fix = _nest(node, steps) if is_alone and not isinstance(severity, Excuse) else None
        fault = f"{node.key} is not a setting here"
        advice = f"Write {nested} at the top level"
        loader.record(RuleId.IGNORED_KEY, Defect(node.key_place, fault, "ignores it", advice, severity, fix))


def new_place_of(node: Node) -> str | None:
    """The dotted path where a setting belongs, if it is not read where it stands."""
    if _schema_at([str(step) for step in node.path]) is not None:
        return None
    if node.path in (("mcp", "servers"), ("servers",)):
        return "mcpServers"
    if "." in node.key and len(node.path) == 1 and _schema_at(node.key.split(".")) is not None:
        return node.key
    return _NEW_PLACES.get(node.key)


def _schema_at(steps: list[str]) -> Schema | None:
    schema = load_schema("gemini/settings")
    for step in steps:
        if step not in schema.get("properties", {}):
            return None
        schema = schema["properties"][step]
    return schema


def _loses_nothing(root: Node, node: Node, place: str) -> bool:
    steps = place.split(".")
    return root.value_at(*steps) == node.value or _is_default(node.value, _schema_at(steps) or {})


def _is_default(value: Any, schema: Schema) -> bool:
    if isinstance(value, dict):
        return all(_is_default(child, schema.get("properties", {}).get(key, {})) for key, child in value.items())
    return value in (None, [], schema.get("default"), [schema.get("default")])


def _nest(node: Node, steps: list[str]) -> Fix | None:
    """Turn `"old": value` into `"section": {"key": value}`, if the file has no such section yet."""
    if len(node.path) > 1 or node.parent.get(steps[0]):
        return None
    opening = ": {".join(f'"{step}"' for step in steps)
    end = node.location.value.end
    edits = (Edit(node.key_place.span, opening), Edit(Span(end, end), "}" * (len(steps) - 1)))
    return Fix(f"Move it to {'.'.join(steps)}", edits, safe=False)
