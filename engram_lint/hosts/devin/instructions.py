"""The instruction files that Devin reads."""

import posixpath

from engram_lint.hosts.devin import rules
from engram_lint.hosts.devin.facts import RULE_BYTES
from engram_lint.loading.loader import Loader
from engram_lint.model import InstructionFile, Scope, Standing

# By their key in read_config_from.
_NAMES_BY_IMPORT = {
    "agents_standard": ("AGENTS.md", "AGENT.md", "agents.md", "AGENTS.local.md", ".windsurfrules"),
    "claude": ("CLAUDE.md",),
}


def load(loader: Loader, imports_off: set[str]) -> None:
    survey = loader.survey
    names = [name for key, names in _NAMES_BY_IMPORT.items() if key not in imports_off for name in names]
    for path in survey.instruction_files(*names):
        folder = posixpath.dirname(path)
        # A nested agents.md is far more often a page of documentation than an instruction file.
        if not path.endswith("/agents.md") or folder == loader.repository.root:
            _load_file(loader, path, Scope("project", folder))
    for scope, home in survey.homes(".devin", "devin"):
        _load_file(loader, f"{home}/global_rules.md", scope)
        if scope.level == "user":
            _load_file(loader, f"{home}/AGENTS.md", scope)
        rules.load_folder(loader, f"{home}/rules", scope)
    if "windsurf" not in imports_off:
        for scope, home in survey.homes(".windsurf"):
            _load_file(loader, f"{home}/global_rules.md", scope)
            # Devin is Windsurf's successor, so a rule here is written for the same reader.
            rules.load_folder(loader, f"{home}/rules", scope)
    if "cursor" not in imports_off:
        for scope, home in survey.homes(".cursor", "cursor"):
            rules.load_cursor_folder(loader, f"{home}/rules", scope)


def _load_file(loader: Loader, path: str, scope: Scope) -> None:
    if not loader.repository.is_file(path):
        return
    # Beside an AGENTS.md, CLAUDE.md is there for another host, and Devin merely reads it too.
    is_incidental = path.endswith("/CLAUDE.md") and loader.repository.is_file(f"{scope.base}/AGENTS.md")
    source = loader.open(path, Standing.SHARED if is_incidental else Standing.OWN)
    loader.setup.instructions.append(InstructionFile(source, scope, RULE_BYTES))
