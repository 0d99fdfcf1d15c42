"""Well-known operations, and the everyday ways to write each.

schemas/engram-lint/operations.json is a list, of which the first entry that fits counts:

- `commands`: regular expressions for the ways in which an expectation may name it. Their named groups, or `defaults`,
  fill the {fields} of the rest.
- `spellings`: command lines that do it. All must be held back.
- `patterns`: what rules must cover to that end, as in `Demand`.
- `neighbours`: harmless commands that a careless rule would hold back too.
- `needs_network`, optional: it fails in a sandbox that has none.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from engram_lint.syntax.schema import load_data


class Operation(NamedTuple):
    spellings: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    neighbours: tuple[str, ...] = ()
    needs_network: bool = False


@lru_cache(maxsize=1024)
def operation_of(command: str) -> Operation | None:
    text = " ".join(command.split())
    for entry in load_data("engram-lint/operations"):
        # Most commands are no such operation, and need no expression compiled.
        if not any(spelling.partition(" ")[0] == text.partition(" ")[0] for spelling in entry["spellings"]):
            continue
        if match := next(filter(None, (re.fullmatch(form, text) for form in entry["commands"])), None):
            fields = entry.get("defaults", {}) | {name: value for name, value in match.groupdict().items() if value}
            spellings, patterns, neighbours = (
                tuple(each.format(**fields) for each in entry[key]) for key in ("spellings", "patterns", "neighbours")
            )
            return Operation(spellings, patterns, neighbours, entry.get("needs_network", False))
    return None
