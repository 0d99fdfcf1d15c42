"""Patterns in gitignore syntax."""

from collections.abc import Iterable

# Each wildcard multiplies the cost of a failed match, and a pattern may come from a stranger's pull request.
MOST_WILDCARDS = 5


def is_usable(pattern: str) -> bool:
    from pathspec import GitIgnoreSpec

    try:
        GitIgnoreSpec.from_lines([pattern])
    except Exception:  # pathspec raises its own error for some patterns and re.error for others.
        return False
    return pattern.replace("**", "*").count("*") <= MOST_WILDCARDS


class Patterns:
    def __init__(self, lines: Iterable[str]) -> None:
        from pathspec import GitIgnoreSpec

        self._spec = GitIgnoreSpec.from_lines(filter(is_usable, lines))

    def verdict(self, relative_path: str) -> bool | None:
        """True if the path is matched, False if a `!` pattern takes it back, None if no pattern speaks of it."""
        return self._spec.check_file(relative_path).include
