"""What the real programs do when a setting names a file that is not there."""

import json

from . import claude, codex

COMPLETE = 'name = "{}"\ndescription = "Does it."\ndeveloper_instructions = "Do it."\n'
DECLARED = {
    "same_name": ".codex/agents/a.toml",
    "old_name": ".codex/agents/b.toml",
    "no_name": ".codex/agents/c.toml",
    "elsewhere": "absent.toml",
}
# Codex lists its agents in the description of a tool that the model must first look up.
LOOK_UP = {"type": "tool_search_call", "call_id": "s", "execution": "client", "arguments": {"query": "spawn_agent"}}


def test_codex_offers_a_complete_file_in_the_agents_folder_whatever_config_file_says(repo):
    tables = (f'[agents.{name}]\ndescription = "Does it."\nconfig_file = "{file}"\n' for name, file in DECLARED.items())
    files = {
        ".codex/config.toml": "".join(tables),
        ".codex/agents/a.toml": COMPLETE.format("same_name"),
        ".codex/agents/b.toml": COMPLETE.format("new_name"),
        ".codex/agents/c.toml": 'developer_instructions = "Do it."\n',
        ".codex/agents/d.toml": COMPLETE.format("elsewhere"),
    }
    sent = codex.turn(repo(files), calls=[LOOK_UP]).sent
    assert {name for name in (*DECLARED, "new_name") if f"{name}:" in sent} == {"same_name", "new_name", "elsewhere"}


def on_first_stop(command):
    hook = {"type": "command", "command": f"[ -f once ] && exit 0; touch once; {command}"}
    return json.dumps({"hooks": {"Stop": [{"hooks": [hook]}]}})


def test_a_missing_script_keeps_codex_from_stopping_and_not_claude_code(repo):
    missing = on_first_stop("python3 absent.py")
    assert codex.turn(repo({".codex/hooks.json": missing})).hooks[0]["status"] == "blocked"
    assert len(claude.run(repo({".claude/settings.json": missing})).requests) == 1
    assert len(claude.run(repo({".claude/settings.json": on_first_stop("echo No. >&2; exit 2")})).requests) == 2
