"""Every rule, by subject."""

from engram_lint.rules import (
    engram,
    expectations,
    false_protection,
    files,
    guards,
    hook_commands,
    hooks,
    instructions,
    keys,
    links,
    mcp,
    orchestration,
    permissions,
    plugins,
    prompts,
    skills,
    subagents,
    suppressions,
    tool_access,
)
from engram_lint.rules.rule import Rule

SUBJECTS = tuple(
    module.subject
    for module in (
        tool_access,
        permissions,
        skills,
        links,
        prompts,
        subagents,
        orchestration,
        instructions,
        hooks,
        hook_commands,
        guards,
        mcp,
        plugins,
        files,
        keys,
        false_protection,
        engram,
        expectations,
        suppressions,
    )
)
RULES: dict[str, Rule] = {rule.id: rule for subject in SUBJECTS for rule in subject.rules}
