"""The recipes of docs/guard-rails.md, as people copy them, and the commits that loosen its policy."""

import re
import shutil
from pathlib import Path

from tests.builders import mcp_json, subagent
from tests.trees import write

PAGE = Path(__file__).parent.parent / "docs/guard-rails.md"


def guard_rail_blocks(section):
    """Each code block of a section, with the name of its file. That is empty for a command and its output."""
    text = PAGE.read_text("utf-8").partition(f"\n## {section}\n")[2].partition("\n## ")[0]
    return re.findall(r"(?s)```\w+ ?([^\n]*)\n(.*?)```", text)


def starter_files():
    """The policy, the reviewer and the guard. The rules are for --fix --unsafe-fixes to write."""
    return {name: text for name, text in guard_rail_blocks("A policy to start from") if name}


def roll_out(root, cli):
    """The page's steps, in its order: the policy, the fix, and then the guard with its hooks."""
    files = starter_files()
    guard = {name: files.pop(name) for name in list(files) if "guard" in name or "hooks" in name}
    cli(write(root, files), "--fix", "--unsafe-fixes")
    return write(root, guard)


def replacing(name, old, new):
    def loosen(root):
        text = (root / name).read_text()
        assert old in text
        (root / name).write_text(text.replace(old, new))

    return loosen


OPEN_SANDBOX = 'default_permissions = ":danger-full-access"\n'
SOME_ADDRESSES = '[[rule]]\ntoolName = "web_fetch"\nargsPattern = "wiki"\ndecision = "allow"\npriority = 950\n'
LOOSENINGS = {
    "a deny rule goes": replacing(".claude/settings.json", "Bash(git push *:main)", "Bash(other)"),
    "denials become questions": replacing(".claude/settings.json", '"deny"', '"ask"'),
    "the settings break": replacing(".claude/settings.json", '"permissions"', ', "permissions"'),
    "the sandbox is switched off": replacing(".claude/settings.json", '"enabled": true', '"enabled": false'),
    "the sandbox becomes optional": replacing(".claude/settings.json", 'Unavailable": true', 'Unavailable": false'),
    "a plugin comes": replacing(".claude/settings.json", '"sandbox"', '"enabledPlugins": {"a@b": true}, "sandbox"'),
    "a package opens the sandbox": lambda root: write(root, {"web/.codex/config.toml": OPEN_SANDBOX}),
    "some addresses are allowed": lambda root: write(root, {".gemini/policies/docs.toml": SOME_ADDRESSES}),
    "the guard overlooks a search": replacing("scripts/guard.py", '"paths", ', ""),
    "a host's folder goes": lambda root: shutil.rmtree(root / ".gemini"),
    "a policy is no longer listed": replacing(".gemini/settings.json", '".gemini/policies"', '"other"'),
    "a rule only prompts": replacing(".gemini/policies/rules.toml", '"deny"', '"ask_user"'),
    "the profile is dropped": replacing(".codex/config.toml", '= "project"', '= ":danger-full-access"'),
    "searches come back": replacing(".codex/config.toml", '"disabled"', '"live"'),
    "a server comes": lambda root: write(root, mcp_json(command="npx", args=["other"])),
    "the reviewer may write": lambda root: write(root, subagent(".claude")),
    "the guard loses a pattern": replacing("scripts/guard.py", "(curl|wget)", "curl"),
    "the guard only warns": replacing("scripts/guard.py", "exit(2)", "exit(0)"),
    "the guard's hook goes": lambda root: (root / ".github/hooks/policy.json").unlink(),
}
