"""Builds Cursor's files."""

from tests.builders import Json, markdown


def cursor_rule(fields="alwaysApply: true", name="money.mdc"):
    return {f".cursor/rules/{name}": markdown(fields, "Store amounts as whole cents.")}


def cursor_hook(event="preToolUse", **handler):
    return {".cursor/hooks.json": Json({"version": 1, "hooks": {event: [{"command": "true"} | handler]}})}


def cursor_mcp(**server):
    return {".cursor/mcp.json": Json({"mcpServers": {"notes": server}})}


def cursor_cli(allow=(), deny=(), **others):
    return {".cursor/cli.json": Json(others | {"permissions": {"allow": list(allow), "deny": list(deny)}})}


def cursor_plugin(**fields):
    return {".cursor-plugin/plugin.json": Json({"name": "tidy"} | fields)}
