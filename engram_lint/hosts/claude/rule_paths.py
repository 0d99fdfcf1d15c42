"""The `paths` of a file in .claude/rules: patterns in gitignore syntax, with braces."""

import re
from typing import NamedTuple

from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, RuleId
from engram_lint.repository import Repository
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text import lazy
from engram_lint.text.wording import quote

# A comma inside braces separates alternatives, and any other comma separates patterns.
_PATTERN = lazy.pattern(r"(?:\{[^{}]*\}|[^,])+")
_OUTSIDE = lazy.pattern(r"\.\./|~/|/(?:Users|home)/[^/*]+/|[A-Za-z]:[\\/]")
_ALTERNATIVES = lazy.pattern(r"[@+]?\(([^()|]+(?:\|[^()|]+)+)\)")
_ROUTE_PARAMETER = lazy.pattern(r"(?<![^/])\[{1,2}(?:\.\.\.)?[A-Za-z_][\w-]+\]{1,2}")


class Flaw(NamedTuple):
    reason: str
    # The pattern that was meant, if that is evident.
    meant: str | None = None


def read(loader: Loader, paths: Node | None, base: str) -> tuple[str, ...]:
    """The patterns, which count from `base`. Those that can match nothing get recorded."""
    patterns: dict[str, Node] = {}
    for node in one_or_many(paths):
        for pattern in _PATTERN.findall(node.text):
            if pattern.strip():
                patterns[pattern.strip()] = node
    if paths and patterns and all(pattern.startswith("!") for pattern in patterns):
        advice = "List the files that the rule is for, or remove paths"
        defect = Defect(paths.key_place, "paths only excludes files", "never loads the rule", advice)
        loader.record(RuleId.RULE_NEVER_LOADS, defect, voids=True)
        return tuple(patterns)
    flaws = {pattern: flaw for pattern in patterns if (flaw := _flaw_in(pattern, loader.repository, base))}
    is_lost = len(flaws) == len(patterns)
    for pattern, flaw in flaws.items():
        if flaw.meant not in patterns:
            loader.record(RuleId.RULE_NEVER_LOADS, _defect(patterns[pattern], pattern, flaw, is_lost), voids=is_lost)
    return tuple(patterns)


def _defect(node: Node, pattern: str, flaw: Flaw, is_lost: bool) -> Defect:
    fault = f"{quote(pattern)} {flaw.reason}"
    effect = "matches no file with it, and never loads the rule" if is_lost else "matches no file with it"
    if flaw.meant is None:
        return Defect(node.part(pattern), fault, effect, "Write a pattern from the folder that holds .claude")
    if node.text == pattern:
        fix = edits.set_value(node, flaw.meant, safe=False)
    else:
        fix = edits.replace_part(node, pattern, flaw.meant, safe=False)
    return Defect(node.part(pattern), fault, effect, f"Write {quote(flaw.meant, 100)}", fix=fix)


def _flaw_in(pattern: str, repository: Repository, base: str) -> Flaw | None:
    if pattern.startswith("!"):
        return None
    if _OUTSIDE.match(pattern) and not _starts_at_root_folder(pattern, repository, base):
        return Flaw("does not start in the project")
    if pattern.startswith("./"):
        rest = pattern.removeprefix("./") or "**"
        # Without any slash, the pattern would match in every folder.
        return Flaw("starts with ./", rest if "/" in rest or rest == "**" else f"/{rest}")
    if re.search(r"(?:^|/)\\\*", pattern):
        # Markdown formatters do this to frontmatter that they take for prose.
        return Flaw("has a \\ that makes * a plain character", pattern.replace("\\*", "*"))
    if "/" not in pattern and re.search(r"[\w*]\\[\w*]", pattern):
        return Flaw("separates folders with \\", pattern.replace("\\", "/"))
    if _ALTERNATIVES.search(pattern):
        return Flaw("lists alternatives with |", _ALTERNATIVES.sub(_in_braces, pattern))
    words = pattern.split()
    if len(words) > 1 and "{" not in pattern and all("*" in word for word in words):
        return Flaw("separates patterns with a space", ", ".join(words))
    if re.fullmatch(r"\.\w+", pattern) and _is_only_an_extension(pattern, repository, base):
        return Flaw("names a file, not an extension", f"**/*{pattern}")
    for parameter in _ROUTE_PARAMETER.findall(pattern):
        if repository.has_file_below(base, re.escape(parameter)):
            meant = _ROUTE_PARAMETER.sub(lambda match: match[0].replace("[", "[[]"), pattern)
            return Flaw(f"holds {parameter}, which stands for one of those letters", meant)
    return None


def _starts_at_root_folder(pattern: str, repository: Repository, base: str) -> bool:
    """`/home/pages/**` is a sound pattern in a project that has a folder called home."""
    return pattern.startswith("/") and pattern.split("/")[1] in repository.entries(base)


def _in_braces(alternatives: re.Match[str]) -> str:
    return "{" + alternatives[1].replace("|", ",") + "}"


def _is_only_an_extension(name: str, repository: Repository, base: str) -> bool:
    if repository.files_named(name) or repository.folders_named(name) or not repository.lacks(f"{base}/{name}"):
        return False
    return repository.has_file_below(base, f"{re.escape(name)}$")
