"""The recipes for after-edit, as docs/integrations.md gives them."""

import re

from tests.trees import PROJECT

_BLOCKS = re.findall(r"(?s)```json (\S+)\n(.*?)```", (PROJECT / "docs/integrations.md").read_text("utf-8"))
RECIPES = {host[1]: {name: text} for name, text in _BLOCKS if (host := re.search(r"after-edit --host (\w+)", text))}

SERVERS = ".mcp.json"
# Its arguments are inside the command, so the server does not start.
FAULTY_SERVERS = '{"mcpServers": {"notes": {"command": "notes-mcp --quiet"}}}\n'
