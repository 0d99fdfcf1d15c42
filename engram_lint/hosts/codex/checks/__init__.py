"""The checks that hold for Codex alone. They run after loading, like rules."""

from engram_lint.hosts.codex.checks import approvals, chain_size, folder_globs, hook_output, older_sandbox_keys
from engram_lint.model import RuleId
from engram_lint.model.setup import Checks

CHECKS: Checks = {
    RuleId.AGENTS_MD_CHAIN_TOO_LARGE: chain_size.chain_too_large,
    RuleId.HOOK_OUTPUT_TOO_LARGE: hook_output.output_too_large,
    RuleId.HOOK_OUTPUT_REJECTED: hook_output.output_rejected,
    RuleId.MCP_APPROVE_NEVER_ASKS: approvals.approve_never_asks,
    RuleId.PERMISSION_NEVER_MATCHES: folder_globs.denies_nothing_inside,
    RuleId.PERMISSION_OVERRIDDEN: older_sandbox_keys.overridden,
}
