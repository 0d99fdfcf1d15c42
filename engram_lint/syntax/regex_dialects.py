"""JavaScript's and Rust's regular expressions, which accept and reject other things than Python's."""

import math
import re
from collections.abc import Iterable
from enum import Enum

_LENGTH_LIMIT = 2000
_REPEAT_LIMIT = 1000
_SECONDS_PER_MATCH = 0.01

_TOKEN = r"(?s)\\[pP]\{[^}]*\}|\\.?|\[\^?(?:\\.|[^\]\\])*+\]?|\(\?(?:P?<\w+>|<?[=!]|[a-zA-Z-]*[:)]|.?)|\{\d*,?\d*\}|."


class Dialect(Enum):
    JAVASCRIPT = "JavaScript"
    RUST = "Rust"


def _is_quantifier(token: str) -> bool:
    return token in ("*", "+", "?") or re.fullmatch(r"\{\d+,?\d*\}", token) is not None


def why_invalid(pattern: str, dialect: Dialect) -> str | None:
    """Why the dialect refuses the pattern, or None if it is not known to."""
    depth, before, previous = 0, "", "|"
    for token in re.findall(_TOKEN, pattern):
        if token == "\\":
            return "it ends in a backslash"
        if token[0] == "[" and (len(token) == 1 or token[-1] != "]"):
            return "a [ is never closed"
        if token[0] == "[" and any(a > b for a, b in re.findall(r"(?<![\\\w-])(\w)-(\w)", token)):
            return f"the range in {token} runs backwards"
        if _is_quantifier(token) and (previous == "|" or previous[0] == "("):
            return f"{token} has nothing before it to repeat"
        refusal = _javascript(token, previous, before) if dialect is Dialect.JAVASCRIPT else _rust(token)
        if refusal:
            return refusal
        depth += (token[0] == "(" and token[-1] != ")") - (token == ")")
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
    if token[0] == "{" and not _is_quantifier(token):
        return f"{token} is not a repetition that Rust knows"
    return None


def alternatives(pattern: str) -> list[str]:
    """The top-level branches of a valid pattern, without anchors and without a group that encloses a whole branch."""
    branches: list[list[str]] = [[]]
    depth, groups = 0, [0]
    for token in re.findall(_TOKEN, pattern):
        if token == "|" and depth == 0:
            branches.append([])
            groups.append(0)
            continue
        opens = token[0] == "(" and token[-1] != ")"
        groups[-1] += opens and depth == 0
        depth += opens - (token == ")")
        if depth or token not in ("^", "$", "\\b"):
            branches[-1].append(token)
    found = []
    for tokens, count in zip(branches, groups, strict=True):
        enclosed = count == 1 and tokens[0] in ("(", "(?:") and tokens[-1] == ")" and len(tokens) < 500
        found += alternatives("".join(tokens[1:-1])) if enclosed else ["".join(tokens)]
    return found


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
        return any(compiled.search(name, timeout=_SECONDS_PER_MATCH) for name in names)
    except (regex.error, TimeoutError, RecursionError, ValueError, KeyError):
        return None
