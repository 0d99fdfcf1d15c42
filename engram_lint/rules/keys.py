"""Keys and values that a host refuses or ignores. Most of these constraints are in schemas/."""

from engram_lint.model import Excuse, RuleId
from engram_lint.rules.rule import Subject

subject = Subject("Keys and values")

subject.recorded(
    RuleId.INVALID_VALUE,
    "error",
    """A value has the wrong type, or is not one that the host accepts.

    The message says how much is lost, which is often far more than the value. One bad handler drops a whole Codex
    hooks.json. One bad entry of a guard event, such as PreToolUse, or one mistyped known key, drops a Claude Code
    settings file with its deny rules. A bad value in config.toml stops Codex from starting.
    """,
)
subject.recorded(
    RuleId.MISSING_KEY,
    "error",
    """A key that the host requires is missing.

    Codex needs a description on a skill, and name, description and developer_instructions on an agent. Claude Code
    needs name and description on a subagent, a description on a plugin's skill that the model should see, and the
    mcpServers wrapper in a project's .mcp.json. Visual Studio reads
    servers there, so a file with that key alone gets a note where the repository shows Visual Studio, or only other
    hosts.
    """,
)
subject.recorded(
    RuleId.UNKNOWN_KEY,
    "error",
    """A key is unknown where the host is strict, or is a near miss of a key that the host reads.

    One unknown top-level key, even $schema or version, makes Codex drop a whole hooks.json or agent file. Elsewhere
    hosts ignore unknown keys and add new ones with each release, so only an evident misspelling is reported, as a
    warning.
    """,
    own_files_only=True,
)
subject.recorded(
    RuleId.DUPLICATE_KEY,
    "error",
    """A key is set twice.

    Codex and Devin refuse a file that repeats a key they read. Claude Code keeps the last value, which is a warning
    where the first held hooks, rules or a server, and otherwise a note.
    """,
)
subject.recorded(
    RuleId.IGNORED_KEY,
    "error",
    """The host accepts a key and does nothing with it here.

    It has three usual forms, each with an example below. The key is another host's, as globs is in a Claude Code rule,
    or disabled on a server. It sits at the wrong level: in TOML, a top-level key written after a table's header belongs
    to that table. Or it belongs in another file: Claude Code reads no mcpServers from its settings.
    """,
    own_files_only=True,
)
subject.recorded(
    RuleId.RESTRICTION_IGNORED,
    "error",
    """A key that is meant to confine the agent, a skill or a subagent is one that this host ignores.

    The hosts' words differ: Devin has permissions on a skill and allowed-tools on a subagent; Claude Code has
    disallowed-tools on a skill and tools on a subagent; Codex hides a skill only through agents/openai.yaml, and parses
    an agent's sandbox_mode without applying it. With the wrong word, the file loads with everything allowed.
    """,
    own_files_only=True,
)
subject.recorded(
    RuleId.USER_ONLY_KEY,
    "error",
    """A setting that only the user's own configuration can make is in a project's file.

    Codex removes notify, profiles, model providers and a few more from a project's config.toml. Devin ignores agent,
    sandbox and its display settings there, and Claude Code a defaultMode of auto or bypassPermissions.
    """,
)
subject.recorded(
    RuleId.AGENT_SKILLS_SPEC,
    Excuse.LITTLE_LOST,
    """A skill departs from the Agent Skills specification.

    This is a note, shown only if select or severity names the rule, for skills that other tools may read:
    those in .agents/skills, in a plugin or in a published
    collection. Keys that a host adds are noted only in a collection. With --host agent-skills every skill is checked in
    full and each departure is an error, which suits skills that are uploaded to claude.ai. Without it, skills in
    an archive or in another tool's hidden folder are left alone.
    """,
)
