"""Formats that programs read: JSON, GitHub's workflow commands and GitLab Code Quality."""

import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.finding import Finding
from engram_lint.reports.text import safe_path
from engram_lint.text.secrets import mask_shapes, mask_tokens
from engram_lint.text.wording import printable

# Programs look these up, so they stay as they are even if they look random.
_IDENTIFIERS = frozenset({"path", "uri", "fingerprint", "engramLint/v1"})


def dump(value: Any) -> str:
    # A CI runner acts on "##[" anywhere in a line.
    return json.dumps(_masked(value), indent=2).replace("##[", "#\\u0023[") + "\n"


def _masked(value: Any, key: str = "") -> Any:
    """Text from a file can reach any field."""
    if isinstance(value, dict):
        return {_masked(name): _masked(item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_masked, value))
    if isinstance(value, str):
        return mask_tokens(value) if key in _IDENTIFIERS else mask_shapes(value)
    return value


def _fields(finding: Finding) -> dict[str, Any]:
    return vars(finding) | {"related": list(map(vars, finding.related))}


def as_json(diagnostics: list[Diagnostic]) -> str:
    return dump({"version": 1, "findings": [_fields(diagnostic.finding()) for diagnostic in diagnostics]})


def as_github(diagnostics: list[Diagnostic]) -> str:
    return "".join(_annotation(diagnostic.finding()) for diagnostic in diagnostics)


def _annotation(finding: Finding) -> str:
    path = printable(mask_tokens(finding.path)).replace("%", "%25").replace(":", "%3A").replace(",", "%2C")
    properties = [f"file={path}", f"line={finding.line}", f"endLine={finding.end_line}"]
    # GitHub takes columns only for a place on one line.
    if finding.line == finding.end_line:
        properties += [f"col={finding.column}", f"endColumn={finding.end_column}"]
    properties.append(f"title={finding.rule}")
    level = "notice" if finding.severity == "note" else finding.severity
    # GitHub annotates only ten findings of each level, and its log shows the message without the properties.
    message = f"{safe_path(finding.path)}:{finding.line}: {finding.message} [{finding.rule}]"
    return f"::{level} {','.join(properties)}::{message.replace('%', '%25')}\n"


def fingerprinted(diagnostics: list[Diagnostic]) -> Iterator[tuple[Finding, str]]:
    """Each finding with an id that is unique in the run, and survives shifted lines."""
    import hashlib

    seen: Counter[str] = Counter()
    for diagnostic in diagnostics:
        finding = diagnostic.finding()
        key = f"{finding.path}\0{diagnostic.identity}"
        seen[key] += 1
        yield finding, hashlib.sha256(f"{key}\0{seen[key]}".encode("utf-8", "replace")).hexdigest()[:32]


def as_gitlab(diagnostics: list[Diagnostic]) -> str:
    severities = {"error": "major", "warning": "minor", "note": "info"}
    return dump(
        [
            {
                "description": finding.message,
                "check_name": finding.rule,
                "fingerprint": fingerprint,
                "severity": severities[finding.severity],
                "location": {"path": finding.path, "lines": {"begin": finding.line, "end": finding.end_line}},
            }
            for finding, fingerprint in fingerprinted(diagnostics)
        ]
    )
