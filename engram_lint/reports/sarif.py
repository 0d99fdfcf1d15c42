"""Findings as SARIF 2.1.0, with the documentation of their rules."""

from typing import Any
from urllib.parse import quote

from engram_lint.engine.diagnostic import RANK, Diagnostic
from engram_lint.finding import Finding, RelatedPlace
from engram_lint.model import RuleId
from engram_lint.reports import rule_docs
from engram_lint.reports.machine import dump, fingerprinted
from engram_lint.rules import RULES
from engram_lint.text.wording import counted
from engram_lint.version import __version__

# GitHub rejects a file with more.
_MOST_RESULTS = 25_000


def as_sarif(diagnostics: list[Diagnostic]) -> str:
    found = list(fingerprinted(diagnostics))
    if len(found) > _MOST_RESULTS:
        found = sorted(found, key=lambda pair: -RANK[pair[0].severity])[:_MOST_RESULTS]
    ids = sorted({diagnostic.rule for diagnostic in diagnostics})
    rules = [
        {
            "id": rule.id,
            "shortDescription": {"text": rule.summary},
            "fullDescription": {"text": rule.explanation},
            "help": {"text": f"{rule.summary}\n\n{rule.explanation}", "markdown": rule_docs.as_markdown(rule)},
            "defaultConfiguration": {"level": rule.severity},
        }
        for rule in map(RULES.__getitem__, ids)
    ]
    results = [
        {
            "ruleId": finding.rule,
            "ruleIndex": ids.index(RuleId(finding.rule)),
            "level": finding.severity,
            "message": _text(finding.message),
            "locations": [_location(finding)],
            "relatedLocations": [
                {"id": number, "message": _text(place.message)} | _location(place)
                for number, place in enumerate(finding.related, 1)
            ],
            # For tools that compare runs. GitHub ignores it, and computes its own from the source line.
            "partialFingerprints": {"engramLint/v1": fingerprint},
            "properties": {"host": finding.host},
        }
        for finding, fingerprint in found
    ]
    driver = {"name": "engram-lint", "version": __version__, "rules": rules}
    run = {"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}
    if remark := omission(len(diagnostics)):
        notice = {"level": "warning", "message": {"text": remark}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notice]}]
    return dump({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]})


def omission(findings: int) -> str | None:
    if findings <= _MOST_RESULTS:
        return None
    left_out = counted(findings - _MOST_RESULTS, "finding")
    return f"The SARIF report has the worst {_MOST_RESULTS:,}, which is GitHub's limit, and leaves out {left_out}."


def _text(text: str) -> dict[str, str]:
    """In a SARIF message, {0} is a placeholder and [text](target) is a link. A user's text must become neither."""
    return {"text": text.replace("{", "{{").replace("}", "}}").replace("](", "\\](")}


def _location(place: Finding | RelatedPlace) -> dict[str, Any]:
    region = {
        "startLine": place.line,
        "startColumn": place.column,
        "endLine": place.end_line,
        "endColumn": place.end_column,
    }
    return {
        "physicalLocation": {"artifactLocation": {"uri": quote(place.path, errors="surrogateescape")}, "region": region}
    }
