"""Claude Code's names and limits, as observed on the binary or documented."""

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

SKILL_BYTES = 1_000_000
# Commands and agents load at 1,001,000 bytes and not at 1,100,000.
MARKDOWN_BYTES = 1_100_000
MEMORY_BYTES = 4 * 1024 * 1024
IMPORT_HOPS = 4
DESCRIPTION_LENGTH = 1_536
# The list gets 1% of the context window, which is 30,000 characters on the default model; bundled skills take 6,000.
LISTING_CHARACTERS = 30_000
LISTING_FRACTION = 0.01
BUNDLED_CHARACTERS = 6_000

RETIRED_TOOLS = (
    "MultiEdit",
    "LS",
    "NotebookRead",
)  # Auto mode sets aside an allow rule that lets one of these run any code.
RUNS_ANY_CODE = (
    r"(python[\d.]*|node|deno|tsx|ruby|perl|php|lua|npx|bunx|(npm|yarn|pnpm|bun) run|bash|sh|zsh|fish|ssh|eval|exec"
    r"|env|xargs|sudo)( -.*|[ :]?)\*"
)
# Claude Code looks into these itself, and asks about some forms whatever pattern allows them.
_NEEDS_EXACT_RULE = r"(?:(?:cp|mv|jq) (?:.* )?-|(?:find|sed|eval|source|\.|exec|watch|setsid|flock|ionice|trap) )"

_TOOLS = (
    "Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation "
    "EnterPlanMode EnterWorktree "
    "ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit PowerShell "
    "PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage SendUserFile "
    "ShareOnboardingGuide Skill Task TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite ToolSearch "
    "WaitForMcpServers WebFetch WebSearch Workflow Write"
).split()
_BY_ROLE = {role: role.title() for role in ("read", "edit", "write", "grep", "glob", "agent", "skill")} | {
    "shell": "Bash",
    "fetch": "WebFetch",
    "search": "WebSearch",
}
_NO_MODEL = ("prompt", "agent")
_LOCAL_ONLY = (*_NO_MODEL, "http")
_EXPANDED_KEYS = ("command", "args", "env", "url", "headers")
_OTHER_SYNTAX = r"\$\{(?:input:|userHome|\w+:?[=?+]|\w+-)[^{}]{0,80}\}|\$\{\w+:-\$\{\w+\}\}"


def _events(names: str, event: Event) -> dict[str, Event]:
    return dict.fromkeys(names.split(), event)


_EVENTS = {
    **_events("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied", Event(MatchedOn.TOOL)),
    **_events("UserPromptSubmit Stop PostToolBatch TeammateIdle TaskCreated TaskCompleted", Event(MatchedOn.NOTHING)),
    **_events("UserPromptExpansion SubagentStop", Event()),
    **_events("Interrupt PreModelSwitch PostModelSwitch", Event()),
    "PreSkillShellCommand": Event(carries_call=True),
    "SessionStart": Event(("startup", "resume", "clear", "compact", "fork"), _LOCAL_ONLY),
    "Setup": Event(("init", "maintenance"), _LOCAL_ONLY),
    "SessionEnd": Event(("clear", "resume", "logout", "prompt_input_exit", "other"), _NO_MODEL),
    **_events("PreCompact PostCompact", Event(("manual", "auto"), _NO_MODEL)),
    **_events("SubagentStart Notification StopFailure ConfigChange InstructionsLoaded", Event(unsupported=_NO_MODEL)),
    **_events("DirectoryAdded Elicitation ElicitationResult", Event(unsupported=_NO_MODEL)),
    "FileChanged": Event(MatchedOn.FILE_NAMES, _NO_MODEL),
    **_events("CwdChanged WorktreeCreate WorktreeRemove MessageDisplay", Event(MatchedOn.NOTHING, _NO_MODEL)),
}

HOST = Host(
    id="claude",
    title="Claude Code",
    version="2.1.358",
    package=__package__,
    folder=".claude",
    plugin_folder=".claude-plugin",
    user_folder=UserFolder(
        ".claude",
        variable="CLAUDE_CONFIG_DIR",
        traces=(
            "history.jsonl",
            "stats-cache.json",
            "statsig",
            "shell-snapshots",
            "plugins/installed_plugins.json",
            "plugins/known_marketplaces.json",
        ),
        installs=("plugins/cache", "plugins/marketplaces"),
    ),
    own=Places(folders=(".claude", ".claude-plugin"), instruction_files=("CLAUDE.md",)),
    also_reads=Places(files=(".mcp.json",), instruction_files=("CLAUDE.local.md",)),
    default_for=(".mcp.json", "CLAUDE.local.md"),
    misnamed_files=("claude.md", ".claudeignore"),
    skill_keys=("disallowed-tools",),
    checks_published_skills=True,
    passes_hidden_text=True,
    tools=ToolFacts(
        names=tuple(_TOOLS),
        hook_names=tuple(_TOOLS),
        by_role=_BY_ROLE,
        hook_by_role=_BY_ROLE,
        # Tools of earlier releases whose work Bash now does by itself.
        unverified=("BashOutput", "KillShell", "KillBash"),
        editing=("Edit", "Write"),
        shell=("Bash",),
        web=("WebFetch", "WebSearch"),
        shown=("Read", "Grep", "Glob", "Edit", "Write", "Bash", "WebFetch", "WebSearch"),
        irreplaceable_rules=rf"Bash\({_NEEDS_EXACT_RULE}.*",
        rules_set_aside=rf"Bash(?:\((?:\*|{RUNS_ANY_CODE})\))?",
        mode_that_sets_aside="auto mode",
    ),
    skills=SkillFacts(
        deny_path=("disallowed-tools",),
        unknown_subagent_effect="runs the skill under general-purpose, with write and shell tools",
        agent_conflict=(
            "agent is set without context: fork",
            "ignores it and runs the skill inline",
            "Add context: fork",
        ),
        skill_clash_effect="runs only one of them under that name",
        subagent_clash_effect="loads only one of them",
        model_aliases=("sonnet", "opus", "haiku", "fable", "inherit"),
        passes_models_on=True,
        needs_plugin_prefix=True,
        checks_calls=True,
    ),
    hooks=HookFacts(
        events=with_meanings(_EVENTS, COMMON_MEANINGS),
        keys=HandlerKeys(arguments="args", condition="if"),
        dialects=(Dialect.JAVASCRIPT,),
        name_list=r"[A-Za-z0-9_\- ,|]+",
        server_name_escape="[^A-Za-z0-9_-]",
        root_expression='"$CLAUDE_PROJECT_DIR"',
        project_variables=("CLAUDE_PROJECT_DIR",),
        plugin_variables=("CLAUDE_PLUGIN_ROOT",),
        unset_variables=("DEVIN_PROJECT_DIR", "CLAUDE_SKILL_DIR"),
        relative_path_effect="does not find it once the model has changed directory",
    ),
    mcp=McpFacts(
        unexpanded=(
            Unexpanded(
                _EXPANDED_KEYS, r"\$\{(?:workspaceFolder|workspaceRoot)\}", "Write a path from the project's folder"
            ),
            Unexpanded(
                _EXPANDED_KEYS, r"\$\{CLAUDE_PROJECT_DIR\}", "It is unset here: write ${CLAUDE_PROJECT_DIR:-.}", True
            ),
            Unexpanded(
                _EXPANDED_KEYS, r"\$\{CLAUDE_PLUGIN_(?:ROOT|DATA)\}", "Only plugins have it: write a path", True
            ),
            Unexpanded(_EXPANDED_KEYS, r"\$\{env:(\w+)\}", r"Write ${\1}"),
            Unexpanded(_EXPANDED_KEYS, r"(?<![\w$])\$([A-Z_][A-Z\d_]+)\b", r"Write ${\1}"),
            Unexpanded(_EXPANDED_KEYS, _OTHER_SYNTAX, "Write ${NAME} or ${NAME:-default}, without nesting"),
            Unexpanded(("command", "args"), r"^~(?=/)", "Write ${HOME}"),
        ),
        credential_advice="write ${NAME} in its place",
        spawns_directly=True,
        ignores_cwd=True,
    ),
    literal_environment=("env",),
    expands_imports=True,
    not_inherited=(".claude/settings.json", ".claude/settings.local.json"),
    inherited_from_root=(".claude/settings.local.json",),
)
