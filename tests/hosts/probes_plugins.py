"""Whether a marketplace's plugin arrives, and whether a setting of config.toml applies."""

import json

from tests.builders import Json
from tests.trees import write

from . import claude, codex_files


def claude_loads_the_skill(tree):
    """Claude Code adds a folder that the settings name as a marketplace, and loads its plugins in place."""
    name = json.loads((tree / ".claude-plugin/marketplace.json").read_text())["name"]
    marketplaces = {name: {"source": {"source": "directory", "path": str(tree)}}}
    settings = {"extraKnownMarketplaces": marketplaces, "enabledPlugins": {f"legal@{name}": True}}
    write(tree, {".claude/settings.json": Json(settings)})
    return "legal:audit" in claude.run(tree).init["skills"]


def codex_installs_it(tree):
    (path,) = tree.rglob("marketplace.json")
    (entry,) = json.loads(path.read_text())["plugins"]
    with codex_files.server_for(tree) as server:
        return codex_files.install_error(server, path, entry["name"]) is None


def codex_searches_live(tree):
    with codex_files.server_for(tree) as server:
        return server.ask("config/read", cwd=str(tree))["config"]["web_search"] == "live"


PROBES = {
    "claude": {
        "plugin-entry-conflict": claude_loads_the_skill,
        "invalid-value/marketplace-source": claude_loads_the_skill,
        "invalid-value/marketplace-name": claude_loads_the_skill,
        "duplicate-name/marketplace": claude_loads_the_skill,
    },
    "codex": {
        "plugin-entry-conflict": codex_installs_it,
        "plugin-entry-conflict/shared-marketplace": codex_installs_it,
        "invalid-value/marketplace-source": codex_installs_it,
        "ignored-key/below-a-table": codex_searches_live,
    },
}
