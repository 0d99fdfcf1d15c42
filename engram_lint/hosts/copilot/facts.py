"""Copilot's names and limits, as observed on its CLI."""

from engram_lint.model.facts import (
    Event,
    HandlerKeys,
    HookFacts,
    MatchedOn,
    McpFacts,
    Moment,
    SkillFacts,
    ToolFacts,
    Unexpanded,
)
from engram_lint.model.host import Host, Places, UserFolder
from engram_lint.syntax.regex_dialects import Dialect

# Copilot is several programs. A loss that not all of them have is said of the one that has it.
CLI = "Copilot CLI"
VS_CODE = "Copilot in VS Code"
CLOUD = "Copilot's cloud agent"

# In UTF-16 units.
DESCRIPTION_LENGTH = 1_024
LISTING_CHARACTERS = 15_000
CLOUD_AGENT_CHARACTERS = 30_000
IMPORT_HOPS = 8

_TOOLS = tuple(
    "bash powershell view create edit apply_patch grep rg glob task skill web_fetch web_search ask_user sql "
    "read_bash write_bash stop_bash list_bash read_agent write_agent list_agents update_todo".split()
)
_BY_ROLE = {
    "shell": "bash",
    "read": "view",
    "edit": "edit",
    "write": "create",
    "grep": "grep",
    "glob": "glob",
    "fetch": "web_fetch",
    "search": "web_search",
    "agent": "task",
    "skill": "skill",
}

# Each of these may be written with a capital too, which selects Claude Code's tool names and input.
_REGULAR_EVENTS = {
    "preToolUse": Event(MatchedOn.TOOL, meaning=Moment.BEFORE_TOOL),
    "postToolUse": Event(MatchedOn.TOOL, meaning=Moment.AFTER_TOOL),
    "permissionRequest": Event(MatchedOn.TOOL, meaning=Moment.PERMISSION_REQUEST),
    "preMcpToolCall": Event(),
    "notification": Event(),
    "subagentStart": Event(),
    "preCompact": Event(meaning=Moment.BEFORE_COMPACTION),
    "sessionStart": Event(MatchedOn.NOTHING, meaning=Moment.SESSION_START),
    **dict.fromkeys(("sessionEnd", "postToolUseFailure", "subagentStop", "errorOccurred"), Event(MatchedOn.NOTHING)),
}
_EVENTS = {
    **_REGULAR_EVENTS,
    **dict.fromkeys(("userPromptSubmitted", "UserPromptSubmit"), Event(MatchedOn.NOTHING, meaning=Moment.PROMPT)),
    **dict.fromkeys(("agentStop", "Stop"), Event(MatchedOn.NOTHING, meaning=Moment.STOP)),
    "userPromptTransformed": Event(MatchedOn.NOTHING),
    **{name[0].upper() + name[1:]: event for name, event in _REGULAR_EVENTS.items()},
}

_EXPANDED_KEYS = ("command", "args", "env", "url", "headers", "cwd")

HOST = Host(
    id="copilot",
    title="Copilot",
    version="1.0.102",
    package=__package__,
    folder=".github",
    user_folder=UserFolder(".copilot", variable="COPILOT_HOME"),
    shares_folder=True,
    own=Places(
        folders=(".github/skills", ".github/agents", ".github/instructions", ".github/chatmodes"),
        # Projects keep git hooks, and the prompts of their workflows, in folders of these names too.
        folders_holding={".github/hooks": ".json", ".github/prompts": ".prompt.md"},
        files=(
            ".github/copilot/settings.json",
            ".github/copilot/settings.local.json",
            ".github/mcp.json",
            ".vscode/mcp.json",
        ),
        instruction_files=(".github/copilot-instructions.md",),
    ),
    # Prompt files, chat modes and .vscode are the editor's alone, and instructions serve code review as well.
    surfaces={
        CLI: Places(
            folders=(".github/skills", ".github/agents"),
            folders_holding={".github/hooks": ".json"},
            files=(".github/copilot/settings.json", ".github/copilot/settings.local.json", ".github/mcp.json"),
        )
    },
    plugin_file_ending=".agent.md",
    also_reads=Places(
        folders=(".agents", ".claude"),
        files=(".mcp.json",),
        instruction_files=("AGENTS.md", "agents.md", "CLAUDE.md", "GEMINI.md"),
    ),
    pointing_files=(".vscode/settings.json",),
    misnamed_files=(
        "copilot-instructions.md",
        "copilot_instructions.md",
        "copilot-instruction.md",
        "copilot.instructions.md",
        ".copilot",
        ".github/copilot",
        ".github/copilot-instructions",
    ),
    passes_hidden_text=False,
    tools=ToolFacts(
        names=_TOOLS,
        hook_names=_TOOLS,
        by_role=_BY_ROLE,
        # GPT models edit with apply_patch.
        hook_by_role=_BY_ROLE | {"edit": "edit|apply_patch"},
        editing=("edit", "create"),
        shell=("bash",),
        web=("web_fetch",),
        shown=("view", "grep", "glob", "edit", "create", "bash", "web_fetch"),
    ),
    skills=SkillFacts(
        confinement="No field of a skill restricts Copilot: use a custom agent with a tools list, or drop the claim",
        skill_clash_effect="loads only one of them",
        subagent_clash_effect="offers both under one name",
    ),
    hooks=HookFacts(
        is_flat=True,
        events=_EVENTS,
        keys=HandlerKeys(
            command=("exec", "linux", "bash", "command", "osx", "powershell", "windows"),
            timeout=("timeoutSec", "timeout"),
            background=None,
            working_directory="cwd",
            default_type="command",
        ),
        dialects=(Dialect.JAVASCRIPT,),
        root_expression='"$COPILOT_PROJECT_DIR"',
        project_variables=("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
        unset_variables=("DEVIN_PROJECT_DIR", "GEMINI_PROJECT_DIR", "CURSOR_PROJECT_DIR"),
    ),
    mcp=McpFacts(
        tool_name="{server}-{tool}",
        unexpanded=(
            Unexpanded(
                _EXPANDED_KEYS, r"\$\{(?:workspaceFolder|workspaceRoot)\}", "Write a path from the project's folder"
            ),
            Unexpanded(_EXPANDED_KEYS, r"\$\{(\w+_PROJECT_DIR)\}", r"It is unset here: write ${\1:-.}"),
            Unexpanded(_EXPANDED_KEYS, r"\$\{env:(\w+)\}", r"Write ${\1}"),
            Unexpanded(_EXPANDED_KEYS, r"\$\{input:[^{}]{0,80}\}", "Write ${NAME}, and set that environment variable"),
            Unexpanded(("command", "args"), r"^~(?=/)", "Write ${HOME}"),
        ),
        default_approval="asks",
        credential_advice="write ${NAME} in its place, or ${input:id} in .vscode/mcp.json",
        spawns_directly=True,
    ),
    expands_imports=True,
)
