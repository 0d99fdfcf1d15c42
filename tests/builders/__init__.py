"""Builds the files of small repositories. Each host's own files have a module here."""

from typing import Any, NamedTuple

from engram_lint.model import examples
from engram_lint.model.examples import Link, Pipe, Repeated, Script

__all__ = ["Link", "Pipe", "Repeated", "Script"]


class Json(NamedTuple):
    value: Any


def text_of(content):
    return examples.json_text(content.value) if isinstance(content, Json) else examples.text_of(content)


DESCRIPTION = "description: Audit the licences."
FILLER = "- Run the unit tests of each package you touch, then commit it.\n"


def markdown(fields, body="List each licence.") -> str:
    return f"---\n{fields}\n---\n{body}\n"


def skill(folder, fields="", body="List each licence.", name="audit"):
    """`fields` gets a description unless it has one."""
    described = fields if "description:" in fields else f"{DESCRIPTION}\n{fields}".strip()
    return {f"{folder}/skills/{name}/SKILL.md": markdown(described, body)}


def subagent(folder, fields="", file="reviewer"):
    head = "name: reviewer\ndescription: Reviews a change."
    return {f"{folder}/agents/{file}.md": markdown(f"{head}\n{fields}".strip(), "Report each defect.")}


def mcp_json(name="notes", **server):
    return {".mcp.json": Json({"mcpServers": {name: server}})}


def events(event="PreToolUse", matcher=None, **handler):
    group = {"hooks": [{"type": "command", "command": "true"} | handler]}
    return {event: [group if matcher is None else {"matcher": matcher} | group]}


NOTES_SERVER = {"mcpServers": {"notes": {"command": "notes-mcp"}}}


def node_server(file=".mcp.json", **fields):
    return {file: Json({"mcpServers": {"notes": {"command": "node"} | fields}})}


def named_prompt(name, body="Do it.", fields=""):
    return f"---\nname: {name}\ndescription: Does {name}.\n{fields}---\n{body}\n"


AUDIT_SKILL = "---\nname: audit\ndescription: Audit.\n---\nList each licence.\n"
BROKEN_YAML = "description: Use when: asked\n  by someone"
DEVIN_IN_USE = {".devin/config.json": "{}"}
CLAUDE_PLUGIN = {".claude-plugin/plugin.json": Json({"name": "legal"})}


def fenced(language, code):
    return f"```{language}\n{code}\n```"
