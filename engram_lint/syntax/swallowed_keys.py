"""Finds a key of frontmatter that an indent has made part of the value above it."""

import os
import re
from functools import cache

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Fix
from engram_lint.syntax.schema import load_schema, schema_folder
from engram_lint.text.wording import folded

# Prose has lines such as "Context: ..." and "user: ...", so only a key that some host knows counts.
_INDENTED_KEY = r"\n([ \t]+)([a-z][\w-]*):(?:\s|$)"
_FRONTMATTER_SCHEMAS = ("agent", "instructions", "profile", "prompt", "rule", "skill", "subagent")


@cache
def _known_keys() -> frozenset[str]:
    names = [
        f"{host}/{kind}"
        for host in os.listdir(schema_folder())
        for kind in _FRONTMATTER_SCHEMAS
        if os.path.exists(os.path.join(schema_folder(), host, f"{kind}.schema.json"))
    ]
    return frozenset(folded(key) for name in names for key in load_schema(name).get("properties", ()))


def indented_key_in(text: str, span: Span) -> re.Match[str] | None:
    """Group 1 is the indent, and group 2 the key."""
    lines = re.compile(_INDENTED_KEY).finditer(text, *span)
    return next((line for line in lines if folded(line[2]) in _known_keys()), None)


def swallowed_key(source: Source, fix: Fix) -> str | None:
    """A key that the fix would put between quotes."""
    for span, text in fix.edits:
        if text.startswith(('"', "'")) and (line := indented_key_in(source.text, span)):
            return line[2]
    return None
