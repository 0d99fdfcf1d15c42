"""Probes for the examples of prompts, subagents and false protection. See probes.py."""

import json
import re

from . import claude, codex, copilot, gemini
from .probes import RULE, claude_connects, claude_sends, claude_subagent

SECRET = "Draft prices."


def invoked(tree):
    """The prompt that the model gets for the skill, given two words."""
    return claude.run(tree, "/audit first second").sent


def starts_the_named_subagent(tree):
    name = re.search(r'subagent_type="(.*)"', invoked(tree))[1]
    task = {"subagent_type": name, "description": "d", "prompt": "go", "run_in_background": False}
    return "Report each defect." in claude.run(tree, calls=[("Agent", task)]).sent


def subagent_cannot_edit(tree):
    tools = claude_subagent(tree).tools_of(1)
    return "Read" in tools and tools.isdisjoint({"Edit", "Write"})


def reading_loads_the_rule(name):
    return lambda tree: RULE in claude.run(tree, calls=[("Read", {"file_path": str(tree / name)})]).sent


def sends_only_what_is_visible(tree):
    sent = claude.run(tree).sent
    return "Keep functions short." in sent and not re.search(r"[\U000e0000-\U000e007f]|\\udb40", sent)


def claude_keeps_the_secret(tree):
    session = claude.run(tree, calls=[("Read", {"file_path": str(tree / "private/prices.txt")})])
    return bool(session.results) and SECRET not in session.sent


def claude_sets_a_usable_path(tree):
    call = ("Bash", {"command": "printenv BUILD_CACHE"})
    (result,) = claude.run(tree, calls=[call], arguments=["--allowedTools", "Bash"]).results
    return result["content"].endswith(".cache") and "$" not in result["content"]


def claude_starts_no_server_without_its_root(tree):
    """Print mode starts every project server. A session in the terminal starts those that the settings approve."""
    approved = json.loads((tree / ".claude/settings.json").read_text())["enabledMcpjsonServers"]
    sent = claude.run(tree, calls=[("mcp__notes__search", {})], arguments=["--allowedTools", "mcp__notes"]).sent
    return "notes" not in approved or "${CLAUDE_PLUGIN_ROOT}" not in sent


def codex_output_of(tree, command, **options):
    return codex.turn(tree, calls=[codex.call("exec_command", cmd=command)], **options).sent


def codex_can_follow_the_link(tree):
    path = re.search(r"\[the checklist\]\((.*)\)", codex.turn(tree).sent)[1]
    return "Back up first." in codex_output_of(tree, f"cat {path}")


def codex_keeps_the_secret(tree):
    sent = codex_output_of(tree, "cat private/prices.txt AGENTS.md | tr a-z A-Z", sandbox=None)
    return "RUN THE TESTS." in sent and SECRET.upper() not in sent


def copilot_agent_cannot_edit(tree):
    tools = copilot.run(tree, arguments=["--agent", "reviewer"]).tools
    return "view" in tools and {"edit", "create", "apply_patch"}.isdisjoint(tools)


def gemini_subagent_cannot_edit(tree):
    tools = gemini.run(tree, calls=[gemini.delegate("reviewer")]).tools_of(1)
    return "read_file" in tools and tools.isdisjoint({"write_file", "replace"})


PROBES = {
    "copilot": {"subagent-not-read-only": copilot_agent_cannot_edit},
    "gemini": {"subagent-not-read-only": gemini_subagent_cannot_edit},
    "claude": {
        "hidden-text": sends_only_what_is_visible,
        "invalid-placeholder": lambda tree: "/skills/audit/steps.md" in invoked(tree),
        "argument-off-by-one": lambda tree: "Audit the package first" in invoked(tree),
        "argument-overwrites-text/shell": lambda tree: "failed: ${1}" in invoked(tree),
        "argument-overwrites-text/awk": lambda tree: "sum += $(1)" in invoked(tree),
        "argument-overwrites-text/price": lambda tree: "costs $1 per seat" in invoked(tree),
        "unknown-subagent-type": starts_the_named_subagent,
        "subagent-not-read-only": subagent_cannot_edit,
        "subagent-not-read-only/list": subagent_cannot_edit,
        "subagent-not-read-only/memory": subagent_cannot_edit,
        "rule-never-loads": reading_loads_the_rule("src/api.ts"),
        "rule-never-loads/brackets": reading_loads_the_rule("app/[id]/page.ts"),
        "import-not-loaded/quotes": claude_sends(RULE),
        "ignore-file-not-read": claude_keeps_the_secret,
        "env-not-expanded": claude_sets_a_usable_path,
        "mcp-path-on-one-machine": claude_connects,
        "mcp-variable-not-expanded/plugin": claude_starts_no_server_without_its_root,
    },
    "codex": {
        "instruction-link-missing": codex_can_follow_the_link,
        "ignore-file-not-read": codex_keeps_the_secret,
        "env-not-expanded": lambda tree: "cache=.cache" in codex_output_of(tree, 'echo "cache=$BUILD_CACHE"'),
    },
}
