"""The records that hosts fill, and that rules and reports read."""

from engram_lint.model.defects import Defect, Excuse, Fatal, Grade, Loss, Related, Severity, Standing
from engram_lint.model.hooks import Hook, Matching
from engram_lint.model.instructions import InstructionChain, InstructionFile
from engram_lint.model.permissions import VERDICTS, Permission, ToolName, Verdict
from engram_lint.model.rule_ids import RuleId
from engram_lint.model.scope import Scope
from engram_lint.model.servers import McpServer
from engram_lint.model.setup import Setup
from engram_lint.model.skills import Listing, Skill, Subagent

__all__ = [
    "VERDICTS",
    "Defect",
    "Excuse",
    "Fatal",
    "Grade",
    "Hook",
    "InstructionChain",
    "InstructionFile",
    "Listing",
    "Loss",
    "Matching",
    "McpServer",
    "Permission",
    "Related",
    "RuleId",
    "Scope",
    "Setup",
    "Severity",
    "Skill",
    "Standing",
    "Subagent",
    "ToolName",
    "Verdict",
]
