"""JavaScript's and Rust's regular expressions, which accept and reject other things than Python's."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import regex

_LENGTH_LIMIT = 2000
_REPEAT_LIMIT = 1000
_MOST_TOKENS_TO_UNWRAP = 500
_SECONDS_PER_MATCH = 0.01

_TOKEN = r"(?s)\\[pP]\{[^}]*\}|\\.?|\[\^?(?:\\.|[^\]\\])*+\]?|\(\?(?:P?<\w+>|<?[=!]|[a-zA-Z-]*[:)]|.?)|\{\d*,?\d*\}|."


class Dialect(Enum):
    JAVASCRIPT = "JavaScript"
    RUST = "Rust"


def _is_quantifier(token: str) -> bool:
    return token in ("*", "+", "?") or re.fullmatch(r"\{\d+,?\d*\}", token) is not None


def _opens_group(token: str) -> bool:
    """A token such as (?i) sets a flag, and opens nothing."""
    return token.startswith("(") and not token.endswith(")")


def why_invalid(pattern: str, dialect: Dialect) -> str | None:
    """Why the dialect refuses the pattern, or None if it is not known to."""
    depth, before, previous = 0, "", "|"
    for token in re.findall(_TOKEN, pattern):
        if token == "\\":
            return "it ends in a backslash"
        if token.startswith("[") and not token.endswith("]"):
            return "a [ is never closed"
        if token.startswith("[") and any(low > high for low, high in re.findall(r"(?<![\\\w-])(\w)-(\w)", token)):
            return f"the range in {token} runs backwards"
        if _is_quantifier(token) and (previous == "|" or previous.startswith("(")):
            return f"{token} has nothing before it to repeat"
        refusal = _javascript(token, previous, before) if dialect is Dialect.JAVASCRIPT else _rust(token)
        if refusal:
            return refusal
        if _opens_group(token):
            depth += 1
        elif token == ")":
            depth -= 1
        if depth < 0:
            return "a ) closes nothing"
        before, previous = previous, token
    return "a ( is never closed" if depth else None


def _javascript(token: str, previous: str, before: str) -> str | None:
    if token.startswith("(?") and not re.fullmatch(r"\(\?(?:<\w+>|<?[=!]|[ims-]*:)", token):
        return f"JavaScript has no {token}"
    lazy = token == "?" and not _is_quantifier(before)
    if _is_quantifier(token) and (previous in ("^", "$") or (_is_quantifier(previous) and not lazy)):
        return f"{token} has nothing before it to repeat"
    return None


def _rust(token: str) -> str | None:
    if re.fullmatch(r"\(\?<?[=!]", token):
        return "Rust has no look-around"
    if token.startswith("(?") and not re.fullmatch(r"\(\?(?:P?<\w+>|[imsRUux-]*[:)])", token):
        return f"Rust has no {token}"
    if re.fullmatch(r"\\[\dcCeEFgGhHiIjJkKlLmMNoOqQRTVXyYZ]", token):
        return f"Rust has no {token}"
    if token.startswith("{") and not _is_quantifier(token):
        return f"{token} is not a repetition that Rust knows"
    return None


def alternatives(pattern: str) -> list[str]:
    """The top-level branches of a valid pattern, without anchors and without a group that encloses a whole branch."""
    found = []
    for branch in _branches(pattern):
        if branch.is_one_group:
            found += alternatives("".join(branch.tokens[1:-1]))
        else:
            found.append("".join(branch.tokens))
    return found


@dataclass(eq=False, repr=False)
class _Branch:
    tokens: list[str] = field(default_factory=list)
    # Those at the top level.
    groups: int = 0

    @property
    def is_one_group(self) -> bool:
        if self.groups != 1 or len(self.tokens) >= _MOST_TOKENS_TO_UNWRAP:
            return False
        return self.tokens[0] in ("(", "(?:") and self.tokens[-1] == ")"


def _branches(pattern: str) -> list[_Branch]:
    branches = [_Branch()]
    depth = 0
    for token in re.findall(_TOKEN, pattern):
        if depth == 0 and token == "|":
            branches.append(_Branch())
        elif depth > 0 or token not in ("^", "$", "\\b"):
            branches[-1].tokens.append(token)
        if _opens_group(token):
            if depth == 0:
                branches[-1].groups += 1
            depth += 1
        elif token == ")":
            depth -= 1
    return branches


def matches_any(pattern: str, names: Iterable[str]) -> bool | None:
    """Whether a valid pattern is found in any of the names; None if that cannot be told cheaply."""
    if re.fullmatch(r"\w*", pattern):
        return any(pattern in name for name in names)
    import regex

    repeats = math.prod(int(count) or 1 for count in re.findall(r"[{,](\d{1,9})", pattern[:_LENGTH_LIMIT]))
    if len(pattern) > _LENGTH_LIMIT or repeats > _REPEAT_LIMIT:
        return None
    try:
        # Python alone reads {,3} as a repetition.
        compiled = regex.compile(pattern.replace("\\z", "\\Z").replace("{,", "\\{,"))
        return any(_is_found(compiled, name) for name in names)
    except (regex.error, TimeoutError, RecursionError, ValueError, KeyError):
        return None


def _is_found(compiled: "regex.Pattern[str]", name: str) -> bool:
    try:
        return compiled.search(name, timeout=_SECONDS_PER_MATCH) is not None
    except TimeoutError:
        # A busy machine can stall the simplest search once, and that must not change a result.
        return compiled.search(name, timeout=_SECONDS_PER_MATCH) is not None
