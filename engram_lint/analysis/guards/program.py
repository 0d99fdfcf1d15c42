"""What a script can do, in terms that fit every language: what it reads, what it prints, and how it ends."""

import re
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from engram_lint.analysis.guards.values import UNKNOWN, Value, object_in
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit

# The conditional blocks around a statement, outermost first, each by its number.
Branch = tuple[int, ...]


class Stream(Enum):
    STDOUT = "standard output"
    STDERR = "standard error"
    # A file, a pipe or a variable.
    ELSEWHERE = "elsewhere"


def encloses(outer: Branch, inner: Branch) -> bool:
    return inner[: len(outer)] == outer


@dataclass(eq=False, repr=False)
class Output:
    stream: Stream
    text: str
    span: Span
    branch: Branch
    # The edit that sends it to standard error, where there is a simple one.
    to_stderr: Edit | None = None
    # The ways in which the script may end after it.
    endings: list["Ending"] = field(default_factory=list)

    @cached_property
    def json(self) -> dict[str, Value] | None:
        return object_in(self.text)

    @cached_property
    def is_plain(self) -> bool:
        """Whether it is certainly text, and no JSON or part of any."""
        return re.match(rf'\s*[^\s{{}}"{UNKNOWN}]', self.text) is not None

    @property
    def is_almost_json(self) -> bool:
        return re.match(r"\s*\{\s*'\w+':", self.text) is not None

    @property
    def is_opaque(self) -> bool:
        """Whether it could be anything."""
        return bool(self.text.strip()) and not self.is_plain and not self.is_almost_json and self.json is None


class Loss(NamedTuple):
    """Something that replaces an exit status before the host sees it."""

    span: Span
    # What does so, as the subject of a sentence, and how to stop it.
    cause: str
    advice: str
    edit: Edit | None = None
    # The status that takes its place.
    status: int = 0


@dataclass(eq=False, repr=False)
class Ending:
    # None where it is computed.
    status: int | None
    span: Span
    branch: Branch
    # All that may have been printed by then.
    outputs: list[Output]
    # Where the number is written, if it is.
    status_span: Span | None = None
    loss: Loss | None = None

    @property
    def last_words(self) -> list[Output]:
        """What its own block prints, which says why it ends."""
        return [output for output in self.outputs if output.branch == self.branch]


class Use(NamedTuple):
    """A field, variable or argument that the script reads."""

    name: str
    span: Span


class Run(NamedTuple):
    """A shell command that hands over to other code."""

    span: Span
    # Whether it gets arguments that are not among its words, as from xargs.
    adds_arguments: bool = False
    # Whether it gets the hook's input as it came.
    gets_input: bool = True
    stdout: Stream = Stream.STDOUT
    stderr: Stream = Stream.STDERR
    # Whether its exit status is known to become the shell's, and what drops it if that is known instead.
    keeps_status: bool = False
    loss: Loss | None = None


@dataclass(eq=False, repr=False)
class Program:
    # The text with its comments blanked. Every span counts in it.
    code: str
    outputs: list[Output] = field(default_factory=list)
    endings: list[Ending] = field(default_factory=list)
    # Fields of the JSON input, as dotted paths.
    fields: list[Use] = field(default_factory=list)
    # Variables of the environment, and names that are given the first argument, where neither has a default.
    # An argument that is searched for a pattern on the spot has the name "".
    variables: list[Use] = field(default_factory=list)
    arguments: list[Use] = field(default_factory=list)
    may_read_stdin: bool = False
    # Whether code that was not read may print, exit or read the input for it, other than through `runs`.
    delegates: bool = False
    runs: list[Run] = field(default_factory=list)
    # The modules, as it names them, that may do the same until they have been read.
    imports: list[str] = field(default_factory=list)
    # Syntax that bash has and sh lacks.
    bashisms: list[Use] = field(default_factory=list)

    def mentions(self, word: str) -> bool:
        return _whole_word(word).search(self.code) is not None

    def names_key(self, key: str) -> bool:
        """Whether it may read a field of this name, even in a way that was not followed."""
        is_read = any(key in use.name.split(".") for use in self.fields)
        return is_read or re.search(rf"""[."']{re.escape(key)}\b""", self.code) is not None

    def find(self, word: str, near: Span) -> Span:
        """Where a word is written: inside the span, or else last before it, as when a variable holds it."""
        pattern = _whole_word(word)
        if inside := pattern.search(self.code, *near):
            return Span(*inside.span())
        before = list(pattern.finditer(self.code, 0, near.start))
        return Span(*before[-1].span()) if before else near


def _whole_word(word: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(word)}(?!\w)")


class Unreadable(Exception):
    """The script does not parse, or is too involved to follow quickly."""
