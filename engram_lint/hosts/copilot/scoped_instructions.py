"""The *.instructions.md files, which applyTo attaches to some of the repository's files."""

import re

from engram_lint.hosts.copilot import globs
from engram_lint.hosts.copilot.facts import CLI, VS_CODE
from engram_lint.hosts.copilot.formats import FRONTMATTER
from engram_lint.hosts.copilot.roots import claude_roots, own_roots
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, Excuse, InstructionFile, RuleId, Scope, Standing
from engram_lint.repository import Source, Span
from engram_lint.syntax import edits
from engram_lint.syntax.document import Edit, Node, Obstacle, first_line
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter
from engram_lint.syntax.yaml_errors import double_quoted
from engram_lint.syntax.yaml_events import Failure, Parsed, parse_yaml
from engram_lint.text.wording import quote

SUFFIX = ".instructions.md"

_UNSCOPED = "does not limit the file to the paths that it names"
_EVERY_FILE = (["**"], ["**/*"], ["*"])
_READ_BY_LINE = ("applyTo", "paths", "excludeAgent", "description")


def _parse(text: str) -> Parsed | Failure:
    result = parse_yaml(text)
    if isinstance(result, Parsed) and result.layout.duplicates:
        return Failure(result.layout.duplicates[0].again.start, "a repeated key")
    return result


def _read_by_line(text: str) -> list[Edit]:
    """Where the YAML is invalid, the CLI takes the rest of each key's first line as its value."""
    changes, seen = [], set()
    for line in re.finditer(r"(?m)^(?:(\w+):[ \t]*+([^\r\n]*+)|[^\r\n]++)", text):
        key = line[1]
        if key not in _READ_BY_LINE or key in seen or not line[2]:
            changes.append(Edit(Span(*line.span()), ""))
            continue
        seen.add(key)
        written = line[2].partition(" #")[0].rstrip()
        is_quoted = len(written) > 1 and written[0] in "\"'" and written[-1] == written[0]
        value = written[1:-1] if is_quoted else written
        changes.append(Edit(Span(line.start(2), line.start(2) + len(written)), double_quoted(value)))
    return changes


_FORGIVING = FRONTMATTER._replace(parse=_parse, repair=_read_by_line)


def load(loader: Loader) -> None:
    repository = loader.repository
    for root in own_roots(loader, "instructions", "instructionDirectories"):
        for path in repository.walk(root.path, enter=lambda name: not name.startswith(".")):
            if path.lower().endswith(SUFFIX) and not loader.has_read(path):
                _check(loader, _add(loader, loader.open(path), root.scope), root.scope)
    for root in claude_roots(loader, "rules"):
        for path in repository.walk(root.path):
            if path.endswith(".md") and not loader.has_read(path):
                _add(loader, loader.open(path, Standing.CONTEXT), root.scope)


def _add(loader: Loader, source: Source, scope: Scope) -> Frontmatter:
    document = read_frontmatter(source, _FORGIVING)
    patterns = _patterns(document.root.first_of(("applyTo", "paths")))
    excluded = {node.text for node in one_or_many(document.root.get("excludeAgent"))}
    if source.failure or not excluded.isdisjoint(("coding-agent", "cloud-agent")):
        return document
    if not patterns or patterns in _EVERY_FILE:
        loader.setup.instructions.append(InstructionFile(source, scope))
    else:
        loader.setup.instructions.append(InstructionFile(source, None, paths=tuple(patterns)))
    return document


def _patterns(field: Node | None) -> list[str]:
    """Commas separate the patterns of a text, and not those of a list's item."""
    if field and isinstance(field.value, str):
        return globs.split(field.text)
    return [node.text.strip() for node in one_or_many(field) if node.text.strip()]


def _check(loader: Loader, document: Frontmatter, scope: Scope) -> None:
    source, fields = document.source, document.root
    names_paths = _names_some_paths(source)
    field = fields.first_of(("applyTo", "paths"))
    if document.problem:
        if document.problem.obstacle in (Obstacle.FRONTMATTER, Obstacle.SYNTAX):
            loader.parses(document, _UNSCOPED, "warning" if names_paths else Excuse.LITTLE_LOST, voids=False)
        else:
            loader.parses(document, "cannot use this file")
    elif document.repaired and names_paths and (field is None or field.text[:1] in (">", "|")):
        with loader.said_of(CLI):
            loader.parses(read_frontmatter(source, FRONTMATTER), _UNSCOPED, "warning", voids=False)
    elif field:
        _check_patterns(loader, field, scope)
    elif not loader.check(fields, "copilot/instructions", _UNSCOPED).dropped and not source.withheld:
        _report_no_patterns(loader, document, names_paths)


def _names_some_paths(source: Source) -> bool:
    """Read as plain text, since the frontmatter may be broken. A pattern for every file is no limit to lose."""
    line = re.search(r"(?m)^(?:applyTo|paths):(.*)", source.text[:4000])
    return line is not None and [line[1].strip(" \t\r\"'[]")] not in _EVERY_FILE


def _report_no_patterns(loader: Loader, document: Frontmatter, names_paths: bool) -> None:
    start = first_line(document.source)
    other = document.root.first_of(("globs", "glob", "files", "appliesTo", "filePatterns"))
    if other and other.value and _patterns(other) not in _EVERY_FILE:
        fix = edits.rename_key(other, "applyTo", safe=False)
        advice = "Rename it"
        if other.elements():
            # VS Code matches only the form with commas.
            joined = ",".join(_patterns(other))
            advice, value = f"Write applyTo: {quote(joined, 100)}", edits.set_value(other, joined, safe=False)
            fix = fix._replace(edits=fix.edits + value.edits) if fix and value else None
        defect = Defect(other.key_place, f"{other.key} is not applyTo", _UNSCOPED, advice, "warning", fix)
        loader.record(RuleId.UNKNOWN_KEY, defect)
    elif names_paths and document.block is None:
        advice = "Start the file with ---, the applyTo line and ---, with nothing before them"
        defect = Defect(start, "applyTo is not in frontmatter at the top of the file", _UNSCOPED, advice, "warning")
        loader.record(RuleId.FRONTMATTER_NOT_READ, defect)
    elif not document.root.text_at("description"):
        effect = "never attaches it by itself, while Copilot CLI always sends it"
        defect = Defect(
            start,
            "the file has no applyTo",
            effect,
            'Add one; "**" means every file',
            Excuse.MAY_BE_MEANT,
            actor=VS_CODE,
        )
        loader.record(RuleId.RULE_NEVER_LOADS, defect)


def _check_patterns(loader: Loader, field: Node, scope: Scope) -> None:
    files = globs.Files(loader.repository, scope.base)
    patterns = _patterns(field)
    if fault := globs.fault_in(patterns, files):
        fix = None
        advice = fault.advice
        if fault.meant:
            meant = ",".join(fault.meant)
            advice = f"Write {quote(meant, 100)}"
            fix = edits.set_value(field, meant, safe=False)
        defect = Defect(field.place, fault.fault, fault.effect, advice, fix=fix, actor=fault.actor)
        loader.record(RuleId.RULE_NEVER_LOADS, defect)
    elif field.key == "applyTo" and (field.elements() or any(pattern.startswith("./") for pattern in patterns)):
        meant = ",".join(pattern.removeprefix("./") for pattern in patterns)
        what = "applyTo is a list" if field.elements() else 'a pattern of applyTo starts with "./"'
        fix = edits.set_value(field, meant, safe=False)
        defect = Defect(
            field.place, what, "does not match it", f"Write {quote(meant, 100)}", Excuse.UNVERIFIED, fix, actor=VS_CODE
        )
        loader.record(RuleId.RULE_NEVER_LOADS, defect)
