"""`.claudeignore` and `ignorePatterns`, which Claude Code never reads. Only a Read deny rule keeps it from a file."""

import re

from engram_lint.loading import ignore_files
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, RuleId
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

_PRIVATE = r"(?i)\.env\b|secret|credential|private|\.(?:pem|key|p12)\b"


def report(loader: Loader) -> None:
    denied = set()
    for rule in loader.setup.permissions:
        if rule.verdict == "deny" and rule.text.startswith("Read("):
            denied.add(_core(rule.text.removeprefix("Read(").removesuffix(")")))
    for file in loader.setup.settings:
        if setting := file.root.get("ignorePatterns"):
            _report_setting(loader, setting, denied)
    for entries in ignore_files.entries_by_file(loader, ".claudeignore"):
        readable = [entry for entry in entries if _core(entry.pattern) not in denied]
        if not readable:
            ignore_files.report(loader, entries[0], "Delete it: deny rules already cover them", is_lost=False)
            continue
        example = quote(f"Read({_most_private([entry.pattern for entry in readable])})")
        advice = f"Replace it by permissions.deny rules in .claude/settings.json, such as {example}"
        ignore_files.report(loader, readable[0], advice)


def _report_setting(loader: Loader, setting: Node, denied: set[str]) -> None:
    readable = [node.text for node in setting.elements() if node.text and _core(node.text) not in denied]
    if readable:
        effect = "never reads it, and can still open the files that it lists"
        advice = f"Replace it by permissions.deny rules, such as {quote(f'Read({_most_private(readable)})')}"
        defect = Defect(setting.key_place, "ignorePatterns protects nothing", effect, advice)
        loader.record(RuleId.IGNORE_FILE_NOT_READ, defect)


def _most_private(patterns: list[str]) -> str:
    """Such files start with build output, which nobody needs a deny rule for."""
    return next((pattern for pattern in patterns if re.search(_PRIVATE, pattern)), patterns[0])


def _core(pattern: str) -> str:
    """`private/`, `./private/**` and `**/private` all come to `private`."""
    return re.sub(r"^(?:\./|\*\*/|/)|/\*{0,2}$", "", pattern)
