"""The patterns of applyTo: what they match in Copilot CLI, and what the author of a dead one meant.

A pattern that matches no file today may be meant for files to come. It is reported only if it can never match, or if a
small repair makes it match files that are there.
"""

import re
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

from engram_lint.hosts.copilot.facts import CLI
from engram_lint.repository import Repository
from engram_lint.text.wording import quote

_NEVER = "never attaches the file for it"
# Past these, matching could take long, and the pattern is left alone.
_MOST_PATTERNS = 100
_MOST_CHOICES = 30
_MOST_STARS = 6
_MOST_STARS_IN_A_NAME = 3
_LONGEST = 500


class Files:
    """The files below a folder, listed when they are first needed."""

    def __init__(self, repository: Repository, folder: str) -> None:
        self._repository, self._folder = repository, folder

    @cached_property
    def names(self) -> list[str]:
        return self._repository.files_below(self._folder)

    def has_match(self, pattern: str) -> bool:
        return any(self._repository.has_file_below(self._folder, regex) for regex in _as_regexes(pattern))

    def matching(self, pattern: str) -> list[str]:
        return [name for regex in _as_regexes(pattern) for name in filter(re.compile(regex).search, self.names)]

    def match_in_any_case(self, pattern: str) -> str | None:
        regexes = [
            regex
            for regex in _as_regexes(pattern, any_case=True)
            if self._repository.has_file_below(self._folder, regex)
        ]
        return next((name for regex in regexes for name in self.names if re.search(regex, name)), None)


def _as_regexes(pattern: str, *, any_case: bool = False) -> list[str]:
    from wcmatch import glob

    flags = glob.GLOBSTAR | glob.BRACE | glob.DOTGLOB | glob.MATCHBASE | glob.FORCEUNIX
    return glob.translate(pattern.removeprefix("./"), flags=flags | (glob.IGNORECASE if any_case else 0), limit=0)[0]


class Fault(NamedTuple):
    fault: str
    effect: str
    # The whole list of patterns as it was meant, or else what to do.
    meant: list[str]
    advice: str = ""
    actor: str | None = None


class _Slip(NamedTuple):
    cause: str
    repair: Callable[[str], str]
    actor: str | None = None


def split(text: str) -> list[str]:
    """The pieces between the commas that are outside braces."""
    pieces, depth = [""], 0
    for character in text:
        if character == "," and depth == 0:
            pieces.append("")
            continue
        if character == "{":
            depth += 1
        elif character == "}" and depth:
            depth -= 1
        pieces[-1] += character
    return [piece.strip() for piece in pieces if piece.strip()]


def _join_with_commas(pattern: str) -> str:
    pieces = re.split(r"\s*+[;|]\s*+(?![^(]*\))|(?<!,)\s++(?![^{]*\})", pattern)
    return ",".join(filter(None, pieces)) if sum("*" in piece for piece in pieces) > 1 and "*" in pieces[0] else pattern


def _choices_in_braces(pattern: str) -> str:
    return re.sub(r"[@+]?\(([\w.-]+(?:\|[\w.-]+)+)\)", lambda group: "{" + group[1].replace("|", ",") + "}", pattern)


def _without_spaces_in_braces(pattern: str) -> str:
    return re.sub(r"\{[^{}]*\}", lambda group: re.sub(r"\s*([{},])\s*", r"\1", group[0]), pattern)


def _as_folder(pattern: str) -> str:
    stem = pattern.rstrip("/")
    return stem if stem.endswith("**") else f"{stem}/**"


def _without_backslashes(pattern: str) -> str:
    """Beside slashes or in front, a backslash is a Markdown formatter's escape. Otherwise it is Windows's separator."""
    if "/" in pattern or pattern.startswith("\\*"):
        pattern = pattern.replace("\\*", "*")
    return re.sub(r"\\+(?=[\w*])", "/", pattern)


# Forms that never match what they were written for. They are repaired in this order.
_ALWAYS_DEAD = (
    _Slip("only commas separate patterns", _join_with_commas),
    _Slip("a space inside braces is part of the name", _without_spaces_in_braces),
    _Slip("choices go in braces", _choices_in_braces),
    _Slip("a brace is not closed", lambda pattern: pattern + "}" * (pattern.count("{") - pattern.count("}"))),
    _Slip("a backslash makes the next character plain text", _without_backslashes),
    _Slip("it starts with /", lambda pattern: pattern.lstrip("/") or "**"),
    _Slip("it names a folder, not the files in it", lambda p: _as_folder(p) if p.endswith("/") and p != "**/" else p),
)
# Guesses for a pattern that matches nothing. One counts if its repair matches a file.
_MAY_BE_DEAD = (
    _Slip("it names a folder, not the files in it", lambda p: _as_folder(p) if re.search(r"[\w.]$", p) else p),
    _Slip("an extension needs a * before it", lambda pattern: re.sub(r"^(\*\*/)?(?=\.\w+$)", "**/*", pattern)),
    _Slip("** crosses folders only between slashes", lambda pattern: re.sub(r"(?<=/)\*\*(?=\.)", "**/*", pattern)),
    _Slip("brackets list single characters", lambda pattern: re.sub(r"\[(?=[\w.]+\](?:/|$))", "[[]", pattern), CLI),
    _Slip("it counts from the repository's root", lambda p: f"**/{p}" if re.match(r"\w.*/", p) else p, CLI),
    _Slip("that is a file name", lambda pattern: "**" if pattern.lower() in ("all", "always", ".") else pattern),
)


def fault_in(patterns: list[str], files: Files) -> Fault | None:
    """The first fault, with the repair of all that can be repaired."""
    if len(patterns) > _MOST_PATTERNS or not all(map(_is_tame, patterns)):
        return None
    if negated := [pattern for pattern in patterns if pattern.startswith("!")]:
        effect = "excludes nothing with it, and the CLI attaches the file to every path that it does not name"
        if len(negated) < len(patterns):
            return Fault(
                f"{quote(negated[0])} is no exclusion", effect, [], "Remove it, and list only the paths to include"
            )
        return None
    faults, meant = [], []
    stripped = _without_list_syntax(patterns)
    if stripped != patterns:
        faults.append(Fault("applyTo is read as one text, with its quotes and brackets", _NEVER, []))
    for pattern in stripped:
        repaired, slip = _repair(pattern, files)
        if slip and _is_covered(repaired, [other for other in stripped if other != pattern], files):
            repaired, slip = pattern, None
        meant.append(repaired)
        if slip:
            faults.append(Fault(f"{quote(pattern)} misses its files ({slip.cause})", _NEVER, [], actor=slip.actor))
    return faults[0]._replace(meant=meant) if faults else None


def _is_covered(repaired: str, others: list[str], files: Files) -> bool:
    """A list may hold several forms on purpose, such as Makefile and makefile. Then the dead one loses nothing."""
    if repaired in others:
        return True
    wanted = {name for piece in split(repaired) for name in files.matching(piece)}
    return bool(wanted) and wanted <= {name for other in others for name in files.matching(other)}


def _is_tame(pattern: str) -> bool:
    if len(pattern) > _LONGEST or pattern.count("{") > 2 or pattern.count(",") > _MOST_CHOICES:
        return False
    stars = [len(re.findall(r"\*+", segment)) for segment in pattern.split("/")]
    has_range = re.search(r"\{.*\w\.\.[\w-]", pattern) is not None
    return sum(stars) <= _MOST_STARS and max(stars) <= _MOST_STARS_IN_A_NAME and not has_range


def _without_list_syntax(patterns: list[str]) -> list[str]:
    text = ",".join(patterns)
    if re.fullmatch(r"\[[^\[\]]*[*/][^\[\]]*\]", text):
        text = text[1:-1]
    unquoted = [piece.strip("\"'") for piece in split(text)]
    return [piece for piece in unquoted if piece]


def _repair(pattern: str, files: Files) -> tuple[str, _Slip | None]:
    """The pattern as it was meant, and the first slip in it."""
    first = None
    for slip in _ALWAYS_DEAD:
        repaired = ",".join(slip.repair(piece) for piece in split(pattern))
        if repaired != pattern:
            pattern, first = repaired, first or slip
    # A Markdown formatter takes the stars of two patterns for emphasis, and writes that with underscores.
    starred = re.sub(r"(?<![^/,])_(?=\.|$)", "*", pattern)
    if starred != pattern and not files.has_match(pattern):
        pattern, first = starred, first or _Slip("a * has become _", str)
    if first or pattern in ("**", "**/", "**/*") or files.has_match(pattern):
        return pattern, first
    for slip in _MAY_BE_DEAD:
        repaired = slip.repair(pattern)
        if repaired != pattern and files.has_match(repaired):
            return repaired, slip
    if found := files.match_in_any_case(pattern):
        return _in_case_of(pattern, found), _Slip("letter case counts", str, CLI)
    return pattern, None


def _in_case_of(pattern: str, path: str) -> str:
    """The pattern, with each word spelt as the path spells it."""
    spellings = {word.lower(): word for word in re.findall(r"\w+", path)}
    return re.sub(r"\w+", lambda word: spellings.get(word[0].lower(), word[0]), pattern)
