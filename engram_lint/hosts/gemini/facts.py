"""Gemini CLI's names and limits, as observed on the program."""

from engram_lint.model import Fatal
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

MANIFEST = "gemini-extension.json"
IMPORT_LEVELS = 5
# The effect of a fault in settings.json that ends the program.
FATAL = Fatal("does not start")

SHELL = "run_shell_command"
FETCH = "web_fetch"
EDITING_TOOLS = ("write_file", "replace")
# These run without asking where no rule says otherwise.
READING_TOOLS = ("read_file", "glob", "grep_search", "list_directory", "google_web_search")
TOOLS = (
    SHELL,
    *EDITING_TOOLS,
    *READING_TOOLS,
    "activate_skill",
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "exit_plan_mode",
    "get_internal_docs",
    "invoke_agent",
    "list_mcp_resources",
    "read_many_files",
    "read_mcp_resource",
    "tracker_add_dependency",
    "tracker_create_task",
    "tracker_get_task",
    "tracker_list_tasks",
    "tracker_update_task",
    "tracker_visualize",
    "update_topic",
    "web_fetch",
    "write_todos",
)
# The model has these too, but a subagent's list must not name them.
BACKGROUND_TOOLS = ("list_background_processes", "read_background_output")
COMPLAINS = "reports an invalid configuration at each start"
BUILT_IN_SUBAGENTS = ("generalist", "codebase_investigator", "cli_help")

_BY_ROLE = {
    "shell": SHELL,
    "read": "read_file",
    "edit": "replace",
    "write": "write_file",
    "grep": "grep_search",
    "glob": "glob",
    "fetch": "web_fetch",
    "search": "google_web_search",
    "agent": "invoke_agent",
    "skill": "activate_skill",
}

_EVENTS = {
    "BeforeTool": Event(MatchedOn.TOOL, meaning=Moment.BEFORE_TOOL),
    "AfterTool": Event(MatchedOn.TOOL, adds_context=True, meaning=Moment.AFTER_TOOL),
    "BeforeAgent": Event(MatchedOn.NOTHING, adds_context=True, meaning=Moment.PROMPT),
    "AfterAgent": Event(MatchedOn.NOTHING, meaning=Moment.STOP),
    "SessionStart": Event(("startup", "resume", "clear"), adds_context=True, meaning=Moment.SESSION_START),
    "SessionEnd": Event(("exit", "clear", "logout", "prompt_input_exit", "other")),
    "PreCompress": Event(("manual", "auto"), meaning=Moment.BEFORE_COMPACTION),
    "BeforeModel": Event(MatchedOn.NOTHING),
    "AfterModel": Event(MatchedOn.NOTHING),
    "BeforeToolSelection": Event(MatchedOn.NOTHING),
    "Notification": Event(MatchedOn.NOTHING),
}

_STARTED_WITH = ("command", "args", "cwd")
_ANY_VALUE = (*_STARTED_WITH, "url", "httpUrl")

HOST = Host(
    id="gemini",
    title="Gemini CLI",
    version="0.72.0",
    package=__package__,
    folder=".gemini",
    user_folder=UserFolder(
        ".gemini",
        parent_variable="GEMINI_CLI_HOME",
        traces=(
            "installation_id",
            "google_accounts.json",
            "trustedFolders.json",
            "extensions/extension-enablement.json",
        ),
        installs=("extensions",),
    ),
    # .gemini alone shows nothing: Gemini Code Assist keeps its review settings there too.
    own=Places(
        folders=(".gemini/skills", ".gemini/agents", ".gemini/commands", ".gemini/policies"),
        files=(".gemini/settings.json", MANIFEST),
        instruction_files=("GEMINI.md",),
    ),
    also_reads=Places(folders=(".agents",)),
    misnamed_files=(".gemini", "gemini.md", "gemini.local.md"),
    passes_hidden_text=True,
    tools=ToolFacts(
        names=TOOLS,
        hook_names=(*TOOLS, *BACKGROUND_TOOLS),
        by_role=_BY_ROLE,
        hook_by_role=_BY_ROLE,
        editing=EDITING_TOOLS,
        shell=(SHELL,),
        web=("web_fetch", "google_web_search"),
        shown=(SHELL, "read_file", *EDITING_TOOLS),
    ),
    skills=SkillFacts(
        tool_list_effect="is ignored",
        confinement="No field of a skill restricts Gemini CLI: use a subagent with a tools list, or drop the claim",
        read_only_advice=(
            "Give it a list such as tools: [read_file, grep_search, glob], and run_shell_command if it needs that"
        ),
        subagent_clash_effect="loads only one of them",
        model_aliases=("inherit", "auto", "pro", "flash", "flash-lite"),
        passes_models_on=True,
    ),
    hooks=HookFacts(
        events=_EVENTS,
        keys=HandlerKeys(timeout_unit="milliseconds", background=None, working_directory=None),
        dialects=(Dialect.JAVASCRIPT,),
        root_expression="$GEMINI_PROJECT_DIR",
        project_variables=("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_CWD"),
        plugin_variables=("extensionPath",),
        relative_path_effect="looks for it in the session's folder",
        unset_variables=("GEMINI_PROJECT_ROOT", "CURSOR_PROJECT_DIR", "DEVIN_PROJECT_DIR", "CODEX_PROJECT_DIR"),
    ),
    mcp=McpFacts(
        tool_name="mcp_{server}_{tool}",
        unexpanded=(
            Unexpanded(_ANY_VALUE, r"\$\{env:(\w+)\}", r"Write ${\1}"),
            Unexpanded(_ANY_VALUE, r"\$\{input:[^{}]{0,80}\}", "Write ${NAME}, and set that variable"),
            Unexpanded(
                _STARTED_WITH,
                r"\$\{(?:workspace(?:Folder|Root)|GEMINI_PROJECT_DIR|CLAUDE_PROJECT_DIR)\}|\$GEMINI_PROJECT_DIR\b",
                "Write a path relative to the project",
            ),
            Unexpanded(
                _STARTED_WITH,
                r"\$\{(?:extensionPath|workspacePath)\}",
                "Write a relative path: only an extension has this variable",
                expanded_in_plugins=True,
            ),
            Unexpanded(_STARTED_WITH, r"\$\{CLAUDE_PLUGIN_ROOT\}", "In an extension, write ${extensionPath}"),
            Unexpanded(_STARTED_WITH, r"^~(?=/)", "Write $HOME"),
        ),
        credential_advice="write ${NAME} in its place",
        spawns_directly=True,
    ),
    expands_imports=True,
    # A policy file may lie anywhere.
    not_inherited=(".gemini/*", ".agents/*", "*.toml"),
)
