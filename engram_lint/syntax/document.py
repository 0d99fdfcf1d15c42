"""A parsed file: plain data plus a locator from key path to span."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from typing import Any, Literal, NamedTuple

from engram_lint.repository import READ_LIMIT, Source, Span

KeyPath = tuple[str | int, ...]

MAX_DEPTH = 64
MAX_VALUES = 20_000


class Place(NamedTuple):
    source: Source
    span: Span = Span(0, 0)
    # The key path, where the place is a value of a document.
    path: KeyPath = ()

    @property
    def text(self) -> str:
        return self.source.text[self.span.start : self.span.end]

    @property
    def line(self) -> int:
        return self.source.position(self.span.start).line


def first_line(source: Source) -> Place:
    """Where a finding about a whole file goes."""
    return Place(source, source.line(1))


class Edit(NamedTuple):
    span: Span
    text: str


class Addition(NamedTuple):
    """A value to set, or items to add to a list, in a file that need not exist yet."""

    path: str
    # Empty for a file of plain lines.
    keys: tuple[str, ...]
    value: Any = None
    items: tuple[Any, ...] = ()


class Fix(NamedTuple):
    """Only a proposal: engine/fixer.py decides whether it is offered."""

    title: str
    # In the finding's own file.
    edits: tuple[Edit, ...]
    # It has one possible meaning, and leaves alone what an agent may do.
    safe: bool = True
    additions: tuple[Addition, ...] = ()


class Obstacle(Enum):
    UNREADABLE = "unreadable-file"
    ENCODING = "invalid-encoding"
    SYNTAX = "invalid-syntax"
    FRONTMATTER = "frontmatter-not-read"
    LIMIT = "limit-exceeded"


class Problem(NamedTuple):
    """Why a file yields no data."""

    obstacle: Obstacle
    span: Span
    fault: str
    advice: str
    fix: Fix | None = None


class Location(NamedTuple):
    key: Span | None
    value: Span


class Duplicate(NamedTuple):
    path: KeyPath
    first: Span
    again: Span


class Layout(NamedTuple):
    locations: dict[KeyPath, Location]
    duplicates: list[Duplicate]


@dataclass(eq=False, repr=False)
class Document:
    source: Source
    syntax: Literal["json", "toml", "yaml", "starlark"]
    data: Any = field(default_factory=dict)
    problem: Problem | None = None
    # Most files have no finding, so positions are worked out only when asked for.
    locate: Callable[[], Layout] | None = None
    has_duplicates: bool = False
    # The text did not parse until the host had repaired it.
    repaired: bool = False

    @cached_property
    def layout(self) -> Layout:
        return self.locate() if self.locate else Layout({}, [])

    @property
    def duplicates(self) -> list[Duplicate]:
        return self.layout.duplicates if self.has_duplicates else []

    @property
    def root(self) -> "Node":
        return Node(self, (), self.data)


class Node:
    """A value that knows where it is. Asking it for something that it does not hold gives nothing, never an error."""

    __slots__ = ("document", "path", "value")

    def __init__(self, document: Document, path: KeyPath, value: Any) -> None:
        self.document, self.path, self.value = document, path, value

    @property
    def source(self) -> Source:
        return self.document.source

    @property
    def key(self) -> str:
        """The nearest key above the value."""
        return next((step for step in reversed(self.path) if isinstance(step, str)), "")

    @property
    def parent(self) -> "Node":
        return self.document.root.get(*self.path[:-1]) or self.document.root

    def get(self, *steps: str | int) -> "Node | None":
        value = self.value
        for step in steps:
            in_list = isinstance(value, list) and isinstance(step, int) and step < len(value)
            if not in_list and not (isinstance(value, dict) and step in value):
                return None
            value = value[step]
        return Node(self.document, self.path + steps, value)

    def first_of(self, keys: Iterable[str]) -> "Node | None":
        """The value of the first of these keys that the mapping has."""
        for key in keys:
            if node := self.get(key):
                return node
        return None

    def value_at(self, *steps: str | int) -> Any:
        return node.value if (node := self.get(*steps)) else None

    def text_at(self, *steps: str | int) -> str:
        return node.text if (node := self.get(*steps)) else ""

    def members(self, *steps: str) -> list["Node"]:
        """The values of the mapping at `steps`."""
        node = self.get(*steps)
        if node is None or not isinstance(node.value, dict):
            return []
        return [Node(self.document, (*node.path, key), value) for key, value in node.value.items()]

    def elements(self, *steps: str) -> list["Node"]:
        """The items of the list at `steps`."""
        node = self.get(*steps)
        if node is None or not isinstance(node.value, list):
            return []
        return [Node(self.document, (*node.path, index), value) for index, value in enumerate(node.value)]

    def strings(self) -> Iterator["Node"]:
        """Every string at or below this value."""
        if isinstance(self.value, str):
            yield self
        for child in (*self.members(), *self.elements()):
            yield from child.strings()

    @property
    def text(self) -> str:
        """A scalar as it was written (`1.10` stays `1.10`); empty for null, a list or a mapping."""
        if isinstance(self.value, str):
            return self.value
        return "" if self.value is None or isinstance(self.value, dict | list) else self.value_place.text

    @property
    def location(self) -> Location:
        # What an alias brings in has no place of its own, so it takes that of the alias.
        locations, path = self.document.layout.locations, self.path
        while path and path not in locations:
            path = path[:-1]
        return locations.get(path) or Location(None, self.source.line(1))

    @property
    def value_place(self) -> Place:
        return Place(self.source, self.location.value, self.path)

    @property
    def key_place(self) -> Place:
        """The key; for a list item or the root, the first line of the value."""
        key, value = self.location
        return Place(self.source, key or Span(value.start, min(value.end, self._line_end(value.start))), self.path)

    @property
    def place(self) -> Place:
        """The value if it is a scalar, otherwise its key."""
        return self.key_place if self.value is None or isinstance(self.value, dict | list) else self.value_place

    def part(self, text: str) -> Place:
        """The place of `text` inside the value; the whole value where escapes or folding have changed it."""
        whole = self.value_place
        index = whole.text.find(text) if text else -1
        if index < 0:
            return self.place
        start = whole.span.start + index
        return whole._replace(span=Span(start, start + len(text)))

    def _line_end(self, offset: int) -> int:
        return max(self.source.line_at(offset).end, offset)


def too_much(what: str, span: Span = Span(0, 0)) -> Problem:  # noqa: B008 (a Span is immutable)
    return Problem(Obstacle.LIMIT, span, what, "Make it smaller")


TOO_DEEP = too_much(f"the data is nested more than {MAX_DEPTH} levels deep")
TOO_LONG = too_much("a number has hundreds of digits")
TOO_MANY = too_much(f"the data has more than {MAX_VALUES:,} values")


def excess_in(data: Any) -> Problem | None:
    """Whether parsed data is past the limits that keep every later step quick."""
    level, total = [data], 0
    for _ in range(MAX_DEPTH + 1):
        total += len(level)
        if total > MAX_VALUES:
            return TOO_MANY
        below: list[Any] = []
        for item in level:
            if isinstance(item, dict):
                below += item.values()
            elif isinstance(item, list):
                below += item
            elif isinstance(item, int) and item.bit_length() > 1000:
                return TOO_LONG
        if not below:
            return None
        level = below
    return TOO_DEEP


def reading_problem(source: Source, *, strict_utf8: bool = False, bom_allowed: bool = True) -> Problem | None:
    """What stops a host before it looks at the syntax."""
    start = Span(0, 1 if source.data else 0)
    if source.failure:
        return Problem(
            Obstacle.UNREADABLE, start, f"the file cannot be read ({source.failure})", "Make it a readable file"
        )
    if source.size > READ_LIMIT and not source.withheld:
        return too_much(f"the file has {source.size:,} bytes, more than {READ_LIMIT:,}")
    if source.data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\0" in source.data[:2]:
        return Problem(Obstacle.ENCODING, start, "the file is saved as UTF-16", "Save it as UTF-8")
    if not bom_allowed and source.data.startswith(b"\xef\xbb\xbf"):
        fix = Fix("Remove the byte order mark", (Edit(start, ""),))
        return Problem(Obstacle.ENCODING, start, "the file starts with a byte order mark", "Save it without one", fix)
    if strict_utf8:
        try:
            source.data.decode()
        except UnicodeDecodeError as error:
            offset = len(source.data[: error.start].decode())
            fault = f"the byte 0x{source.data[error.start]:02X} is not UTF-8 (Latin-1 or Windows-1252, perhaps)"
            return Problem(Obstacle.ENCODING, Span(offset, offset + 1), fault, "Save the file as UTF-8")
    return None
