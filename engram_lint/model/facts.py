"""The shape of what is known about a host. Rules read these facts, and never ask which host it is."""

from collections.abc import Mapping
from enum import Enum
from types import MappingProxyType
from typing import Literal, NamedTuple

from engram_lint.syntax.regex_dialects import Dialect


class ToolFacts(NamedTuple):
    # Valid in tool lists and permission rules.
    names: tuple[str, ...] = ()
    # What hook matchers are tested against.
    hook_names: tuple[str, ...] = ()
    # The host's tool for each role in loading/vocabulary.py, in lists and in matchers.
    by_role: Mapping[str, str] = MappingProxyType({})
    hook_by_role: Mapping[str, str] = MappingProxyType({})
    # Names whose effect in a list no source settles.
    unverified: tuple[str, ...] = ()
    # The tools that give each capability, and those that `inspect` always shows.
    editing: tuple[str, ...] = ()
    shell: tuple[str, ...] = ()
    web: tuple[str, ...] = ()
    shown: tuple[str, ...] = ()
    # Patterns for the text of allow rules: those that no wider rule replaces, and those that one mode sets aside.
    irreplaceable_rules: str | None = None
    rules_set_aside: str | None = None
    mode_that_sets_aside: str = ""


class SkillFacts(NamedTuple):
    sigil: str = "/"
    # What the host does with `allowed-tools` on a skill.
    tool_list_effect: str = "only skips prompts"
    # Where a skill denies tools, if it can.
    deny_path: tuple[str, ...] = ()
    # The advice for a skill that cannot be restricted by denying tools.
    confinement: str = ""
    # How to make a subagent read-only when it has no list of tools; None if nothing can.
    read_only_advice: str | None = "List the tools that it needs in tools"
    # What becomes of a skill whose `agent` names no profile.
    unknown_subagent_effect: str = ""
    # The effect and advice of `agent` beside a field that contradicts it.
    agent_conflict: tuple[str, str, str] = ("", "", "")
    # What becomes of two skills, or two profiles, with one name; empty if nothing is lost.
    skill_clash_effect: str = ""
    subagent_clash_effect: str = ""
    # Whether skills of different folders on one path clash too, or the nearer one simply wins.
    clashes_across_scopes: bool = False
    model_aliases: tuple[str, ...] = ()
    # Whether an unknown model is known to go to the API as it is.
    passes_models_on: bool = False
    # Whether a plugin's skill is known to need the prefix to name the plugin's own profile.
    needs_plugin_prefix: bool = False
    # Whether a skill that the model may not invoke is known to be out of another skill's reach.
    checks_calls: bool = False


class MatchedOn(Enum):
    """What an event's matcher is tested against, where that is not a closed list of values."""

    TOOL = "tool"
    OPEN = "open"
    FILE_NAMES = "file names"
    NOTHING = "nothing"
    # The event takes no matcher, and one keeps its hooks from running.
    NO_MATCHER_ALLOWED = "no matcher allowed"


class Moment(Enum):
    """What an event means, whatever its host calls it."""

    BEFORE_TOOL = "before a tool call"
    AFTER_TOOL = "after a tool call"
    PERMISSION_REQUEST = "when the user would be asked"
    PROMPT = "when the user sends a prompt"
    SESSION_START = "when a session starts"
    STOP = "when the agent is about to stop"
    BEFORE_COMPACTION = "before the context is compacted"
    AFTER_COMPACTION = "after the context is compacted"
    OTHER = "at some other moment"


class Event(NamedTuple):
    subject: MatchedOn | tuple[str, ...] = MatchedOn.OPEN
    # Handler types that load here but never run.
    unsupported: tuple[str, ...] = ()
    # Whether the handler's output is added to the model's context.
    adds_context: bool = False
    # The longest timeout that the host honours.
    timeout_cap: int | None = None
    # Whether the subject is known from more than the event's input format.
    verified: bool = True
    meaning: Moment = Moment.OTHER
    # The role of the only kind of tool that it fires for, such as "shell".
    only_for: str | None = None
    # Whether it is about a tool call, though its matcher is not known to test the tool's name.
    carries_call: bool = False


def with_meanings(events: Mapping[str, Event], meanings: Mapping[str, Moment]) -> dict[str, Event]:
    return {name: event._replace(meaning=meanings.get(name, event.meaning)) for name, event in events.items()}


class HandlerKeys(NamedTuple):
    """What a host calls the fields of a hook's handler. None where it has no such field."""

    # The first of these that is present holds the command.
    command: tuple[str, ...] = ("command",)
    # These hold commands that take its place on another system, and never stand alone.
    command_elsewhere: tuple[str, ...] = ()
    # With this list the command is spawned directly, and no shell reads it.
    arguments: str | None = None
    timeout: tuple[str, ...] = ("timeout",)
    timeout_unit: Literal["seconds", "milliseconds"] = "seconds"
    background: str | None = "async"
    working_directory: str | None = "working_directory"
    # Holds a rule that a call must match too.
    condition: str | None = None
    # The type of a handler that names none.
    default_type: str = ""


class HookFacts(NamedTuple):
    events: Mapping[str, Event] = MappingProxyType({})
    keys: HandlerKeys = HandlerKeys()
    # Whether a hook may stand directly under its event, without a group around it.
    is_flat: bool = False
    # Those of the events that belong to an earlier format, and count only in that format's own file.
    earlier_events: tuple[str, ...] = ()
    unknown_event_voids: bool = False
    # Other hosts' folders whose hooks this host runs too, under its own tool names.
    also_runs_hooks_in: tuple[str, ...] = ()
    # Every dialect that the host's matchers may be in.
    dialects: tuple[Dialect, ...] = tuple(Dialect)
    # A matcher that fits this pattern is a list of exact names, split at | or a comma.
    name_list: str | None = None
    # Names that a matcher may use for one and the same tool.
    synonyms: tuple[tuple[str, ...], ...] = ()
    # Characters of a server's name that become `_` in its tools' names.
    server_name_escape: str | None = None
    # The shell text for the project's root, and the variables that hold it or a plugin's root.
    root_expression: str = ""
    project_variables: tuple[str, ...] = ()
    plugin_variables: tuple[str, ...] = ()
    # Variables that authors expect, and that the host is known not to set.
    unset_variables: tuple[str, ...] = ()
    # When a relative script path fails; None if no source says where hooks run.
    relative_path_effect: str | None = None

    @property
    def current_events(self) -> dict[str, Event]:
        return {name: event for name, event in self.events.items() if name not in self.earlier_events}


class Unexpanded(NamedTuple):
    """Text in a server's settings that looks like a variable, and that the host leaves as it is."""

    keys: tuple[str, ...]
    pattern: str
    # It may refer to the pattern's groups.
    advice: str
    expanded_in_plugins: bool = False


class McpFacts(NamedTuple):
    # The first form that fits a value gives the finding.
    unexpanded: tuple[Unexpanded, ...] = ()
    # What hooks and rules call a server's tool.
    tool_name: str = "mcp__{server}__{tool}"
    # How a call is approved where the server's settings do not say.
    default_approval: str = "by the permission rules"
    # How to keep a credential out of the file.
    credential_advice: str = ""
    # Whether `command` is known to be spawned without a shell.
    spawns_directly: bool = False
    # Whether a server's cwd has no effect, or none that a source shows.
    ignores_cwd: bool = False


# The event names that several hosts share.
COMMON_MEANINGS = {
    "PreToolUse": Moment.BEFORE_TOOL,
    "PostToolUse": Moment.AFTER_TOOL,
    "PermissionRequest": Moment.PERMISSION_REQUEST,
    "UserPromptSubmit": Moment.PROMPT,
    "SessionStart": Moment.SESSION_START,
    "Stop": Moment.STOP,
    "PreCompact": Moment.BEFORE_COMPACTION,
    "PostCompact": Moment.AFTER_COMPACTION,
}
