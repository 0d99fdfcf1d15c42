"""Builds Claude Code's files."""

from tests.builders import Json, events, named_prompt


def settings(**keys):
    return {".claude/settings.json": Json(keys)}


def claude_hook(event="PreToolUse", matcher=None, **handler):
    return settings(hooks=events(event, matcher, **handler))


def claude_skill(name, body, fields=""):
    return {f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Does {name}.\n{fields}---\n{body}\n"}


PRELOADS = {".claude/agents/reviewer.md": named_prompt("reviewer", fields="skills: [ship]\n")}
SHIP_SKILL = {".claude/skills/ship/SKILL.md": named_prompt("ship")}
MANIFEST = '{"name": "kit"}'
MAPS_PLUGIN = {".claude-plugin/plugin.json": Json({"name": "maps"})}
