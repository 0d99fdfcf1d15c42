"""Codex's names and limits, as observed on the binary."""

from engram_lint.model import Fatal
from engram_lint.model.facts import (
    COMMON_MEANINGS,
    Event,
    HandlerKeys,
    HookFacts,
    MatchedOn,
    McpFacts,
    SkillFacts,
    ToolFacts,
    Unexpanded,
    with_meanings,
)
from engram_lint.model.host import Host, Places, UserFolder
from engram_lint.syntax.regex_dialects import Dialect

CHAIN_BYTES = 32_768
NAME_LENGTH = 64
DESCRIPTION_LENGTH = 1_024
# 2% of a context window of 272,000 tokens, and the most that skills.max_context_tokens can ask for.
LISTING_TOKENS = 5_440
LISTING_TOKENS_CAP = 10_000
BYTES_PER_TOKEN = 4
HOOK_OUTPUT_TOKENS = 2_500
FATAL = Fatal("refuses to start")

_NO_MODEL = ("prompt", "agent")
_VARIABLE = r"\$\{[A-Za-z_][^{}]{0,80}\}|(?<![\w$])\$[A-Z_][A-Z\d_]+\b"
_HOME = r"^~(?=/)"

_EVENTS = {
    "PreToolUse": Event(MatchedOn.TOOL, _NO_MODEL, adds_context=True),
    "PostToolUse": Event(MatchedOn.TOOL, _NO_MODEL, adds_context=True),
    "PermissionRequest": Event(MatchedOn.TOOL, _NO_MODEL),
    "SessionStart": Event(("startup", "resume", "clear", "compact", "fork"), _NO_MODEL, adds_context=True),
    "SessionEnd": Event(("other",), (*_NO_MODEL, "mcp_tool"), timeout_cap=3, verified=False),
    **dict.fromkeys(("PreCompact", "PostCompact"), Event(("manual", "auto"), _NO_MODEL, verified=False)),
    "SubagentStart": Event(MatchedOn.OPEN, _NO_MODEL, adds_context=True),
    "SubagentStop": Event(MatchedOn.OPEN, _NO_MODEL),
    "UserPromptSubmit": Event(MatchedOn.NOTHING, _NO_MODEL, adds_context=True),
    "Interrupt": Event(MatchedOn.NOTHING, _NO_MODEL, timeout_cap=3),
    **dict.fromkeys(("Stop", "PreModelRequest", "PostModelRequest"), Event(MatchedOn.NOTHING, _NO_MODEL)),
}

HOST = Host(
    id="codex",
    title="Codex",
    version="0.177.3",
    package=__package__,
    folder=".codex",
    plugin_folder=".codex-plugin",
    user_folder=UserFolder(
        ".codex",
        variable="CODEX_HOME",
        traces=(
            "version.json",
            "installation_id",
            "history.jsonl",
            "models_cache.json",
            ".personality_migration",
            "skills/.system",
            "skills/.codex-system-skills.marker",
        ),
        installs=("plugins/cache", "skills/.system"),
    ),
    own=Places(folders=(".codex", ".codex-plugin")),
    also_reads=Places(folders=(".agents",), instruction_files=("AGENTS.md", "AGENTS.override.md")),
    default_for=(".agents", "AGENTS.md", "AGENTS.override.md"),
    literal_environment=("shell_environment_policy", "set"),
    misnamed_files=("agents.md", "agent.md", "agents.local.md", ".codexignore"),
    checks_published_skills=True,
    passes_hidden_text=True,
    tools=ToolFacts(
        hook_names=(
            "Bash",
            "apply_patch",
            "Edit",
            "Write",
            "view_image",
            "spawn_agent",
            "Agent",
            "collaborationspawn_agent",
        ),
        # There is no tool for reading: a read is a shell command.
        hook_by_role=dict.fromkeys(("shell", "read", "grep", "glob"), "Bash")
        | {"edit": "apply_patch", "write": "apply_patch", "agent": ".*spawn_agent"},
        editing=("apply_patch",),
        shell=("Bash",),
        shown=("Bash", "apply_patch"),
    ),
    skills=SkillFacts(
        sigil="$",
        tool_list_effect="is ignored",
        confinement='No field of a skill restricts it: drop the claim, or stop edits with sandbox_mode = "read-only"',
        read_only_advice=None,
        skill_clash_effect="loads neither when the name is typed",
        subagent_clash_effect="drops the repeat",
        clashes_across_scopes=True,
    ),
    hooks=HookFacts(
        events=with_meanings(_EVENTS, COMMON_MEANINGS),
        keys=HandlerKeys(command_elsewhere=("commandWindows",)),
        dialects=(Dialect.RUST,),
        name_list=r"[A-Za-z0-9_|]+",
        synonyms=(("apply_patch", "Edit", "Write"), ("spawn_agent", "Agent")),
        server_name_escape="-",
        root_expression='"$(git rev-parse --show-toplevel)"',
        plugin_variables=("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"),
        unset_variables=("CLAUDE_PROJECT_DIR", "DEVIN_PROJECT_DIR", "CODEX_PROJECT_DIR", "CODEX_PROJECT_ROOT"),
        relative_path_effect="does not find it in a session that starts in another folder",
    ),
    mcp=McpFacts(
        unexpanded=(
            Unexpanded(
                ("command", "args"), r"\$\{?(?:CLAUDE_)?PLUGIN_ROOT\}?", 'Write a relative path, with cwd set to "."'
            ),
            Unexpanded(("command",), f"{_VARIABLE}|{_HOME}", "Write a program on PATH, or its full path"),
            Unexpanded(("args",), f"{_VARIABLE}|{_HOME}", "Write the value itself, or start the server through sh -c"),
            Unexpanded(("env",), _VARIABLE, "Pass the variable on with env_vars"),
            Unexpanded(("url",), _VARIABLE, "Write the address itself"),
            Unexpanded(("http_headers",), _VARIABLE, "Use env_http_headers or bearer_token_env_var"),
        ),
        default_approval="auto",
        credential_advice="name a variable in env_vars or bearer_token_env_var",
        spawns_directly=True,
    ),
)
