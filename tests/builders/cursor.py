"""Builds Cursor's files."""

from tests.builders import Json, Script, events, markdown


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


IN_USE = cursor_rule()


def claude_hooks(event="Stop", matcher=None, **handler):
    return {".claude/settings.json": Json({"hooks": events(event, matcher, **handler)})}


def own_guard(field, value, last_line="", **handler):
    test = f'if [ "$(jq -r {field})" = "{value}" ]; then echo Blocked >&2; exit 2; fi'
    script = Script(f"#!/bin/sh\n{test}\n{last_line}\nexit 0\n")
    return {"guard.sh": script} | cursor_hook("preToolUse", command="./guard.sh", **handler)
