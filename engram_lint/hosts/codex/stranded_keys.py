"""Top-level keys of config.toml that were written below a table's header, and so belong to that table."""

from collections.abc import Iterator

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, RuleId, Scope
from engram_lint.syntax.document import KeyPath, Node
from engram_lint.syntax.schema import Schema, load_schema, validate
from engram_lint.text.wording import quote

# Tables that Codex does not look into, or not in a project.
_FREE_TABLES = ("desktop", "profiles", "model_providers", "otel", "responses_api_metadata")


def report(loader: Loader, root: Node, scope: Scope, fatal_effect: str) -> set[KeyPath]:
    """Returns where the stranded keys are."""
    schema = load_schema("codex/config")
    stranded: list[Node] = []
    for table in root.members():
        if table.key in schema["properties"] and table.key not in _FREE_TABLES:
            stranded += _stranded_in(table, _subschema(schema, table.key))
    refused = {violation.node.path for violation in validate(root, "codex/config") if "effect" not in violation.host}
    for node in stranded:
        header = ".".join(step for step in node.path[:-1] if isinstance(step, str))
        fault = f"{node.key} is a top-level key, but here it belongs to the table {quote(header)}"
        advice = _advice(node, root, scope)
        if node.path in refused:
            loader.record(RuleId.INVALID_VALUE, Defect(node.key_place, fault, fatal_effect, advice), voids=True)
        else:
            # Nothing is lost if the top level says the same.
            severity = Excuse.THERE_ANYWAY if root.value_at(node.key) == node.value else None
            loader.record(RuleId.IGNORED_KEY, Defect(node.key_place, fault, "does not apply it", advice, severity))
    return {node.path for node in stranded}


def _subschema(schema: Schema, key: str) -> Schema:
    found = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
    return found if isinstance(found, dict) else {}


def _stranded_in(table: Node, schema: Schema) -> Iterator[Node]:
    for item in table.elements():
        yield from _stranded_in(item, schema.get("items", {}))
    for member in table.members():
        if member.key not in schema.get("properties", {}) and _is_top_level_setting(member, schema):
            yield member
        else:
            yield from _stranded_in(member, _subschema(schema, member.key))


def _is_top_level_setting(node: Node, table_schema: Schema) -> bool:
    setting = load_schema("codex/config")["properties"].get(node.key)
    if not isinstance(setting, dict) or isinstance(node.value, dict) or setting.get("type") == "object":
        return False
    if node.path[0] == "features" and isinstance(node.value, bool):
        # Some features, such as personality, share their name with a setting of another type.
        return setting.get("type") == "boolean"
    # Where the author chooses the names, as in env, a plain word such as "model" may well be one of them.
    return "properties" in table_schema or "_" in node.key


def _advice(node: Node, root: Node, scope: Scope) -> str:
    if node.path[0] == "agents" and len(node.path) == 3:
        return "Set it in the file that this agent's config_file names, or above the first header for all sessions"
    setting = load_schema("codex/config")["properties"][node.key]
    if setting.get("x-host", {}).get("rule") == RuleId.USER_ONLY_KEY and scope.level != "user":
        return "Move it to the top of ~/.codex/config.toml"
    if already := root.get(node.key):
        return f"Remove it, and set the value on line {already.key_place.line}"
    return "Move it above the first header"
