"""How the pattern of a Bash(...) rule is compared with a command."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engram_lint.syntax.command_lines import Command, CommandLine, Feature, Word, written
from engram_lint.syntax.wrappers import WRAPPERS, program_of, unwrap

WILDCARD = r"(?<!\\)\*"

# Stands for a word whose value only the shell knows. Only a wildcard matches it.
_HIDDEN = "\0"
# An allow rule sees through these alone. A deny or an ask rule sees through every wrapper and every assignment.
_HARMLESS_WRAPPERS = ("timeout", "time", "nice", "nohup", "command", "builtin", "stdbuf")
_HARMLESS_VARIABLES = ("CI", "NODE_ENV", "LANG", "NO_COLOR")
_MOST_WORDS = 50


def is_exact(pattern: str) -> bool:
    return not re.search(WILDCARD, pattern)


def literal_of(pattern: str) -> str | None:
    """The command that a pattern spells out: all of an exact one, or what stands before a final `:*`."""
    return pattern.removesuffix(":*") if pattern.endswith(":*") or is_exact(pattern) else None


def matches(pattern: str, text: str) -> bool:
    if is_exact(pattern):
        return text == pattern
    text = _respaced(text)
    if pattern.endswith(":*"):
        prefix = _respaced(pattern[:-2])
        return text == prefix or text.startswith(prefix + " ")
    pattern = _respaced(pattern.strip())
    pieces = [piece.replace("\\*", "*") for piece in re.split(WILDCARD, pattern)]
    if len(pieces) == 2 and pattern.endswith(" *") and text == pieces[0][:-1]:
        return True
    return _has_in_order(text, pieces)


def _respaced(text: str) -> str:
    return re.sub(r"[ \t]+", " ", text)


def _has_in_order(text: str, pieces: list[str]) -> bool:
    first, *middle, last = pieces
    if not text.startswith(first):
        return False
    offset = len(first)
    for piece in middle:
        found = text.find(piece, offset)
        if found < 0:
            return False
        offset = found + len(piece)
    return text.endswith(last, offset)


@dataclass(eq=False, repr=False)
class Spellings:
    """The texts that a rule is compared with. Those in `doubtful` are compared in some lines and not in others."""

    certain: list[str]
    doubtful: list[str]

    def match(self, pattern: str) -> bool:
        return any(matches(pattern, text) for text in self.certain)

    def may_match(self, pattern: str) -> bool:
        return any(matches(pattern, text) for text in self.doubtful)


def seen_by_restrictions(line: CommandLine) -> Spellings:
    """What deny and ask rules see of a line. An exact rule is also compared with the whole line."""
    spellings = Spellings([], [])
    for command in line.commands:
        spellings.certain.append(" ".join([*command.assignments, _masked(command.words)]))
        for words in layers(command):
            by_name = [Word(program_of(words), program_of(words)), *words[1:]]
            spellings.certain += [_masked(words), _masked(by_name), _without_needless_quotes(words)]
            spellings.doubtful += _doubtful_spellings(words) + _doubtful_spellings(by_name)
    # A line that Claude Code cannot take apart is compared whole.
    if line.beyond(Feature.LIST, Feature.PIPE, Feature.REDIRECTION, Feature.ASSIGNMENT):
        spellings.doubtful.append(line.text)
    if Feature.INVALID in line.features:
        return Spellings([], spellings.certain + spellings.doubtful)
    return spellings


def pipeline_of(line: CommandLine) -> str:
    """The whole of a pipe as deny and ask rules see it: respaced, and without redirections."""
    return " | ".join(" ".join([*each.assignments, written(each.words)]) for each in line.commands)


def layers(command: Command) -> Iterator[list[Word]]:
    """The command, then what each wrapper in front of it runs."""
    words: list[Word] | None = command.words
    for _ in range(_MOST_WORDS):
        if words is None:
            return
        yield words
        words = unwrap(words)


def _masked(words: list[Word]) -> str:
    return " ".join(_HIDDEN if word.value is None else word.written for word in words)


def _without_needless_quotes(words: list[Word]) -> str:
    return _masked([_bare(word) for word in words])


def _bare(word: Word) -> Word:
    return Word(word.value, word.value) if word.value and re.fullmatch(r"[\w./=-]+", word.value) else word


def _doubtful_spellings(words: list[Word]) -> list[str]:
    values = [word.value for word in words if word.value is not None]
    spellings = [written(words), " ".join(values), written([word for word in words if word.value is not None])]
    if program_of(words) in WRAPPERS and unwrap(words) is None:
        spellings += [written(words[start:]) for start in range(1, min(len(words), _MOST_WORDS))]
    return spellings


def without_harmless_wrappers(words: list[Word]) -> list[Word]:
    while words[0].written in _HARMLESS_WRAPPERS and written(words[:2]) != "time -p" and (inner := unwrap(words)):
        words = inner
    return words


def seen_by_approvals(command: Command, line: CommandLine) -> Spellings:
    """What allow rules see of one command of a line."""
    inner = without_harmless_wrappers(command.words)
    texts = [written(command.words), written(inner), written([_bare(inner[0]), *inner[1:]])]
    if not command.assignments:
        return Spellings(texts, _doubtful_spellings(inner) if inner[0].written in _HARMLESS_WRAPPERS else [])
    names = [assignment.partition("=")[0] for assignment in command.assignments]
    as_written = " ".join([*command.assignments, written(command.words)])
    if all(name in _HARMLESS_VARIABLES for name in names) and len(line.commands) == 1:
        return Spellings([as_written, *texts], [])
    return Spellings([as_written], texts if all(map(_may_be_harmless, names)) else [])


def _may_be_harmless(variable: str) -> bool:
    """Claude Code has a longer list of settings for languages, locales and terminals than has been observed."""
    starts = ("GO", "CGO", "RUST", "NODE", "PY", "LANG", "LC_", "TERM", "COLOR", "TZ", "CHARSET", "CI", "ANTHROPIC")
    ends = ("COLOR", "COLORS", "_STYLE", "_SIZE", "COLUMNS", "LINES", "FRONTEND", "PROMPT")
    return variable.startswith(starts) or variable.endswith(ends)
