"""The checks that hold for Claude Code alone. They run after loading, like rules."""

from engram_lint.hosts.claude.checks import (
    arguments,
    delegation,
    folder_variables,
    inline_commands,
    pipe_rules,
    plugin_servers,
    preloads,
    protected_paths,
    subagent_types,
)
from engram_lint.model import RuleId
from engram_lint.model.setup import Checks

CHECKS: Checks = {
    RuleId.ARGUMENT_OFF_BY_ONE: arguments.off_by_one,
    RuleId.ARGUMENT_OVERWRITES_TEXT: arguments.overwrites_text,
    RuleId.INVALID_PLACEHOLDER: folder_variables.not_filled_in,
    RuleId.MCP_VARIABLE_NOT_EXPANDED: plugin_servers.plugin_variable_in_project,
    RuleId.PERMISSION_NEVER_MATCHES: pipe_rules.skipped_across_pipe,
    RuleId.PERMISSION_OVERRIDDEN: protected_paths.still_asks,
    RuleId.SUBAGENT_CANNOT_DELEGATE: delegation.without_agent_tool,
    RuleId.SKILL_COMMAND_NOT_APPROVED: inline_commands.command_not_approved,
    RuleId.UNKNOWN_PRELOADED_SKILL: preloads.unknown_preload,
    RuleId.UNKNOWN_SUBAGENT_TYPE: subagent_types.unknown_subagent,
}
