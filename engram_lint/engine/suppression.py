"""`engram-lint: ignore[rule-id]` and `ignore-file[rule-id]` comments."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from engram_lint.engine.diagnostic import TOOL, Diagnostic
from engram_lint.model import Defect, RuleId
from engram_lint.repository import Source, Span
from engram_lint.rules import RULES
from engram_lint.syntax import comments, markdown
from engram_lint.syntax.document import Place
from engram_lint.syntax.frontmatter import TOLERANT, read_frontmatter, read_yaml
from engram_lint.text.wording import closest, did_you_mean, quote

_DIRECTIVE = r"(?:#|//|<!--)\s*engram-lint:\s*ignore(-file)?(?:\[([^\]\n]*)\])?"
_MOST_COMMENTS = 2000


class Suppression(NamedTuple):
    rule: str
    place: Place
    # None for the whole file.
    lines: range | None


def suppress(
    diagnostics: list[Diagnostic], sources: Iterable[Source], is_checked: Callable[[str, Source], bool]
) -> list[Diagnostic]:
    """Drop what the comments suppress, and add a finding for each id that is unknown or unused."""
    # A hook's script is no file of a host, and is looked at only if it has a finding.
    files = (*sources, *dict.fromkeys(diagnostic.source for diagnostic in diagnostics))
    commented = {source.real: source for source in files if b"engram-lint:" in source.data}
    suppressions = {real: list(suppressions_in(source)) for real, source in commented.items()}
    by_rule = defaultdict(list)
    for real, entries in suppressions.items():
        for entry in entries:
            by_rule[real, entry.rule].append(entry)
    used: set[Suppression] = set()

    def survives(diagnostic: Diagnostic) -> bool:
        candidates = by_rule.get((diagnostic.source.real, diagnostic.rule), ())
        matching = [entry for entry in candidates if entry.lines is None or diagnostic.defect.place.line in entry.lines]
        used.update(matching)
        return not matching

    kept = list(filter(survives, diagnostics))
    # Where a file does not parse, the suppressed fault may simply be out of sight.
    unparsed = {
        d.source.real
        for d in diagnostics
        if d.rule in (RuleId.INVALID_SYNTAX, RuleId.INVALID_ENCODING, RuleId.FRONTMATTER_NOT_READ)
    }
    faulty = [
        _fault(entry)
        for real, entries in suppressions.items()
        for entry in entries
        if entry.rule not in RULES
        or (
            entry not in used
            and real not in unparsed
            and is_checked(entry.rule, commented[real])
            and "suppression" not in entry.rule
        )
    ]
    return kept + list(filter(survives, faulty))


def _fault(entry: Suppression) -> Diagnostic:
    if entry.rule in RULES:
        rule, fault, advice = RuleId.UNUSED_SUPPRESSION, f"there is no {entry.rule} finding here", "Remove the comment"
    else:
        meant = closest(entry.rule, RULES)
        rule, fault = (
            RuleId.UNKNOWN_SUPPRESSION,
            f"{quote(entry.rule)} is not a rule" if entry.rule else "the comment names no rule",
        )
        advice = did_you_mean(meant) if meant else "Write ignore[rule-id], with an id from engram-lint explain"
    defect = Defect(entry.place, fault, "suppresses nothing with it", advice)
    return Diagnostic(rule, TOOL, RULES[rule].severity, defect, f"{TOOL} {defect.effect}")


def suppressions_in(source: Source) -> Iterator[Suppression]:
    found = [(comment, match) for comment in _comments(source) if (match := re.search(_DIRECTIVE, comment.text))]
    alone = {comment.line for comment, _ in found if comments.stands_alone(comment)}
    for comment, match in found[:_MOST_COMMENTS]:
        # A comment on a line of its own speaks of the next line that is not such a comment.
        last = source.position(comment.span.end)[0] + (comment.line in alone)
        while comment.line in alone and last in alone:
            last += 1
        # A key's value may start on the line below it.
        below = source.text[comment.span.end : comment.span.end + 300]
        last += bool(re.match(r"\s*\n *[\w-]+:[ \t\r]*\n +[^\s#-][^:\n]*(?:\n|$)", below))
        lines = None if match[1] else range(comment.line, last + 1)
        names = list(re.finditer(r"[^\s,]+", (match[2] or "")[:1000]))
        for name in names:
            start = comment.span.start + match.start(2)
            yield Suppression(name[0], Place(source, Span(start + name.start(), start + name.end())), lines)
        if not names:
            yield Suppression("", comment, lines)


def _comments(source: Source) -> list[Place]:
    if source.path.endswith(".toml"):
        return comments.toml_comments(source)
    if source.path.endswith(".rules"):
        return comments.starlark_comments(source)
    if source.path.endswith((".yaml", ".yml")):
        return comments.yaml_comments(read_yaml(source))
    if source.path.endswith(".json"):
        return []
    if comments.is_script(source):
        return comments.script_comments(source)
    document = read_frontmatter(source, TOLERANT)
    start = document.body_start
    in_body = markdown.suspects(re.compile(r"<!--\s*engram-lint:(?s:.{0,1000}?)-->"), source, start)
    html = [
        Place(source, Span(*match.span())) for match in in_body if markdown.in_comment(source, match.start(), start)
    ]
    return comments.yaml_comments(document) + html
