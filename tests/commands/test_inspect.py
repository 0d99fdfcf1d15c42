import json

from tests.builders import Json, Link, markdown, skill, subagent
from tests.builders.codex import codex_config, codex_hook
from tests.builders.cursor import IN_USE, claude_hooks

FILES = {
    **skill(
        ".devin",
        "allowed-tools: [read]\npermissions:\n  allow: [Exec(git log)]\n  deny: [edit]",
        "Use /scan.",
        "release",
    ),
    **skill(".devin", "agent: reviewer\ntriggers: [model]", "Run /publish.", "scan"),
    **skill(".devin", "triggers: [user]", "Use /release.", "publish"),
    **skill(".devin", "triggers: user", name="broken"),
    **subagent(".devin", "model: swe\nallowed-tools: [read, exec]"),
    ".devin/config.json": Json({"permissions": {"ask": ["exec"]}}),
    **codex_hook(matcher="Bash", command="lint --token=hunter2"),
    **codex_config(
        '[mcp_servers.notes]\nurl = "https://me:hunter2@example.com/k"\ntools.save.approval_mode = "prompt"'
    ),
}


def test_text(repo, cli):
    out = cli(repo(FILES), "inspect", ".devin/skills/release", ".devin/skills/scan").out
    assert out == (
        "Devin  2 skills\n\n"
        "Devin\n\n"
        "  Skills\n"
        "    /release  .devin/skills/release/SKILL.md\n"
        "      invoked by    user and model\n"
        "      runs          inline\n"
        "      pre-approved  read, Exec(git log)  lines 3-5\n"
        "      asks          exec  .devin/config.json:4\n"
        "      denied        edit, write  line 6\n"
        "      available     grep, glob, web_search\n"
        "      calls\n"
        "      └─ /scan (subagent reviewer)\n"
        "         └─ /publish (cannot be invoked)\n\n"
        "    /scan  .devin/skills/scan/SKILL.md\n"
        "      invoked by  model  line 4\n"
        "      runs        in a subagent, as reviewer, on swe  line 3\n"
        "      asks        exec  .devin/config.json:4\n"
        "      denied      edit, write, grep, glob, web_search  .devin/agents/reviewer.md:5\n"
        "      available   read\n"
        "      calls\n"
        "      └─ /publish (cannot be invoked)\n"
    )


def test_json_has_hooks_servers_and_what_does_not_load_and_no_secret(repo, cli):
    out = cli(repo(FILES), "inspect", "--format", "json").out
    codex, devin = json.loads(out)["hosts"]
    assert "hunter2" not in out
    assert [(hook["event"], hook["matcher"]) for hook in codex["hooks"]] == [("PreToolUse", "Bash")]
    assert codex["mcp_servers"][0]["approval"] == {"*": "auto", "save": "prompt"}
    assert [skill["command"] for skill in devin["skills"]] == ["/publish", "/release", "/scan"]
    assert [loss["at"] for loss in devin["not_loaded"]] == [{"path": ".devin/skills/broken/SKILL.md", "line": 3}]
    assert cli(repo(FILES), "inspect", "--format", "json").out == out


def test_host_narrows_the_report(repo, cli):
    assert [
        view["host"]
        for view in json.loads(cli(repo(FILES), "inspect", "--host", "codex", "--format", "json").out)["hosts"]
    ] == ["codex"]


def test_a_hook_that_cannot_fire_is_listed_as_not_loaded(repo, cli):
    (codex,) = json.loads(cli(repo(codex_hook(matcher="Read")), "inspect", "--format", "json").out)["hosts"]
    assert (codex["hooks"], len(codex["not_loaded"])) == ([], 1)


def test_loose_skills_are_shown_when_asked_for(repo, cli):
    root = repo(skill("published"))
    assert "Not shown: 1 skill" in cli(root, "inspect").err
    assert "$audit" in cli(root, "inspect", "published").out


def hosts_of(cli, root, *arguments):
    return json.loads(cli(root, "inspect", *arguments, "--format", "json").out)["hosts"]


def test_skills_with_only_defaults_are_folded_and_lists_are_wrapped(repo, cli):
    files = skill(".claude", "allowed-tools: Bash", name="special")
    for number in range(60):
        files |= skill(".claude", name=f"plain-{number}")
    root = repo(files)
    lines = cli(root, "inspect").out.splitlines()
    assert len(lines) < 30 and max(map(len, lines)) <= 120
    assert "/plain-59" in "".join(lines) and "pre-approved" in "".join(lines)
    assert cli(root, "inspect", "--all").out.count("invoked by") == 61


def test_modes_a_servers_command_and_a_rules_paths_are_shown(repo, cli):
    config = (
        'sandbox_mode = "danger-full-access"\n[mcp_servers.notes]\ncommand = "npx"\nargs = ["-y", "@a/notes", "k3y"]'
    )
    out = cli(repo(codex_config(config) | {".claude/rules/web.md": markdown('paths: ["web/**"]')}), "inspect").out
    assert "sandbox danger-full-access" in out
    assert "npx -y @a/notes k3y" in out
    assert ".claude/rules/web.md: web/**" in out


def test_a_folder_shows_what_an_agent_started_there_gets_from_its_parents(repo, cli):
    root = repo({"AGENTS.md": "A\n", "api/AGENTS.md": "B\n", "web/AGENTS.md": "C\n"} | skill(".agents"))
    (codex,) = hosts_of(cli, root, "api")
    assert codex["instructions"] == ["AGENTS.md", "api/AGENTS.md"]
    assert [entry["command"] for entry in codex["skills"]] == ["$audit"]


def test_what_lint_calls_lost_is_not_listed_as_loaded(repo, cli):
    files = {"AGENTS.md": "x" * 33_000, "a/AGENTS.md": "A\n"} | subagent(".claude") | subagent(".claude", file="second")
    codex, claude = hosts_of(cli, repo(files | {"CLAUDE.md": "Be brief.\n"}))
    assert codex["instructions"] == ["AGENTS.md"]
    assert [loss["at"]["path"] for loss in codex["not_loaded"]] == ["a/AGENTS.md"]
    assert len(claude["profiles"]) == 1
    assert ".claude/agents/second.md" in [loss["at"]["path"] for loss in claude["not_loaded"]]


def test_compare_puts_the_rows_that_differ_first(repo, cli):
    files = subagent(".claude") | subagent(".devin", "allowed-tools: [read]") | skill(".claude")
    report = json.loads(cli(repo(files), "inspect", "--compare", "--format", "json").out)
    assert report["rows"] == [
        {
            "kind": "subagent",
            "name": "reviewer",
            "same": False,
            "hosts": {"claude": "can write", "devin": "cannot write"},
        },
        {"kind": "skill", "name": "audit", "same": True, "hosts": {"claude": "loaded", "devin": "loaded"}},
    ]


def test_budget_shows_what_claude_code_carries_into_every_conversation(repo, cli):
    files = {"CLAUDE.md": "@docs/a.md\n", "docs/a.md": "x" * 100, "api/CLAUDE.md": "B\n"}
    (claude,) = json.loads(cli(repo(files), "budget", "--format", "json").out)["hosts"]
    assert claude["always_loaded"] == [{"path": "docs/a.md", "bytes": 100}, {"path": "CLAUDE.md", "bytes": 11}]


def test_a_folder_does_not_show_what_its_host_leaves_behind(repo, cli):
    files = {
        ".claude/settings.json": '{"permissions": {"deny": ["Bash"]}}',
        ".gemini/settings.json": '{"tools": {"exclude": ["write_file"]}}',
        "api/x": "",
    }
    (claude,) = hosts_of(cli, repo(files | skill(".claude")), "api")
    assert claude["skills"] and not claude["permissions"]


def test_compare_keeps_a_mode_called_default_apart_from_none(repo, cli):
    files = {".claude/settings.json": '{"permissions": {"defaultMode": "default"}}'} | codex_config("")
    (row,) = json.loads(cli(repo(files), "inspect", "--compare", "--format", "json").out)["rows"]
    assert row["hosts"] == {"codex": "not set", "claude": "default"}


def compared(cli, root):
    rows = json.loads(cli(root, "inspect", "--compare", "--format", "json").out)["rows"]
    return {(row["kind"], row["name"]): row["hosts"] for row in rows}


def test_compare_gives_a_permission_rule_one_row_in_every_hosts_spelling(repo, cli):
    files = {
        ".claude/settings.json": '{"permissions": {"deny": ["Bash(git push *)"], "allow": ["Bash(make *)"]}}',
        ".codex/rules/a.rules": 'prefix_rule(pattern = ["git", "push"], decision = "prompt")\n',
    }
    assert compared(cli, repo(files)) == {
        ("permission", "run git push *"): {"claude": "deny", "codex": "ask"},
        ("permission", "run make *"): {"claude": "allow", "codex": "absent"},
    }


def test_compare_lists_every_hook_by_what_its_event_means(repo, cli):
    handler = {"type": "command", "command": "true"}
    claude = {event: [{"hooks": [handler]}] for event in ("SessionStart", "SessionEnd", "Notification")}
    files = {
        ".claude/settings.json": json.dumps({"hooks": claude}),
        ".gemini/settings.json": json.dumps({"hooks": {"SessionStart": [{"hooks": [handler]}]}}),
        ".cursor/hooks.json": json.dumps({"version": 1, "hooks": {"sessionEnd": [{"command": "true"}]}}),
    }
    assert compared(cli, repo(files)) == {
        ("hook", '"true" (when a session starts)'): {"claude": "runs", "gemini": "runs", "cursor": "runs"},
        ("hook", '"true" (SessionEnd)'): {"claude": "runs", "gemini": "absent", "cursor": "runs"},
        ("hook", '"true" (Notification)'): {"claude": "runs", "gemini": "absent", "cursor": "absent"},
    }


def test_compare_gives_a_plugins_skill_one_row_whatever_each_host_calls_the_plugin(repo, cli):
    files = {
        ".claude-plugin/plugin.json": '{"name": "kit"}',
        ".codex-plugin/plugin.json": '{"name": "kit-codex", "skills": "./skills/"}',
        "skills/ship/SKILL.md": "---\nname: ship\ndescription: Ships.\n---\nShip it.\n",
    }
    assert compared(cli, repo(files)) == {("skill", "ship in the plugin"): {"claude": "loaded", "codex": "loaded"}}


def test_inspect_shows_what_cursor_takes_from_other_hosts(repo, cli):
    files = IN_USE | subagent(".claude", "tools: Read") | skill(".codex") | claude_hooks("PreToolUse", "Bash|Edit")
    root = repo(files | {"AGENTS.md": "Round.", "CLAUDE.md": Link("AGENTS.md")})
    hosts = json.loads(cli(root, "inspect", "--format", "json").out)["hosts"]
    (cursor,) = (host for host in hosts if host["host"] == "cursor")
    assert cursor["instructions"] == ["AGENTS.md", ".cursor/rules/money.mdc"]
    assert [entry["command"] for entry in cursor["skills"]] == ["/audit"]
    assert [(entry["name"], entry["tools"]) for entry in cursor["profiles"]] == [("reviewer", None)]
    assert [(hook["event"], hook["matcher"]) for hook in cursor["hooks"]] == [("preToolUse", "Shell|Write")]
