"""Builds Gemini CLI's files."""

from tests.builders import DESCRIPTION, Json, events, skill

RULE = "Never push to main.\n"


def settings(**keys):
    return {".gemini/settings.json": Json(keys)}


def hook(event="BeforeTool", matcher=None, **handler):
    return settings(hooks=events(event, matcher, **{"command": "touch checked"} | handler))


def server(**keys):
    return settings(mcpServers={"notes": keys})


def named_skill(fields=DESCRIPTION):
    return skill(".gemini", f"name: audit\n{fields}")


def command(prompt):
    return {".gemini/commands/audit.toml": f'prompt = "{prompt}"\n'}


def policy(condition, decision="deny"):
    rule = f'[[rule]]\ntoolName = "run_shell_command"\n{condition}\ndecision = "{decision}"\npriority = 100\n'
    return {".gemini/policies/rules.toml": rule}


def extension(**keys):
    return {"gemini-extension.json": Json({"name": "house-rules", "version": "1.0.0"} | keys)}


LISTS_POLICIES = settings(policyPaths=[".gemini/policies", "~/.gemini/policies"])


SHARED_PLUGIN = extension() | {".claude-plugin/plugin.json": Json({"name": "house-rules"})}
NOTES_SERVERS = {"notes": {"command": "notes-mcp"}}
SETTINGS = ".gemini/settings.json"


def rule_file(text):
    return LISTS_POLICIES | {".gemini/policies/rules.toml": text}
