"""Builds Copilot's files."""

from tests.builders import Json, markdown

RULE = "Never push to main."


def agent(fields="", name="reviewer"):
    head = f"description: Reviews a change.\n{fields}".strip()
    return {f".github/agents/{name}.agent.md": markdown(head, "Report each defect.")}


def instructions(fields, name="api.instructions.md"):
    return {f".github/instructions/{name}": markdown(fields, RULE), "src/app.py": "PORT = 8000\n"}


def hook(event="preToolUse", **handler):
    entry = {"bash": "date >> audit.log"} | handler
    return {".github/hooks/audit.json": Json({"version": 1, "hooks": {event: [entry]}})}


def server(**fields):
    return {".github/mcp.json": Json({"mcpServers": {"notes": fields}})}


MAIN = {".github/copilot-instructions.md": "Be brief.\n"}
BAD_YAML = "description: Use when: asked"
SETTINGS = ".github/copilot/settings.json"


def handoff(entry):
    return agent(f"handoffs:\n  - {entry}", "planner")
