"""Parses a shell command line into its simple commands, their words, and what is expanded in those. Nothing is run."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum
from functools import cache, lru_cache
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from tree_sitter import Node, Parser

LENGTH_LIMIT = 10_000
_DEEPEST_NESTING = 20


class Feature(Enum):
    """What a line holds beyond words. The value names it in a message."""

    LIST = "a list of commands"
    PIPE = "a pipe"
    NEWLINE = "several lines"
    BACKGROUND = "&"
    REDIRECTION = "a redirection"
    HERE_DOCUMENT = "a here-document"
    ASSIGNMENT = "an assignment"
    VARIABLE = "a variable"
    SUBSTITUTION = "a command substitution"
    GROUP = "a group of commands"
    FOR_LOOP = "a for loop"
    CONTROL = "a condition, a loop or a function"
    COMMENT = "a comment"
    OTHER = "unusual shell syntax"
    INVALID = "invalid shell syntax"


_FEATURES = {
    "&&": Feature.LIST,
    "||": Feature.LIST,
    ";": Feature.LIST,
    "|": Feature.PIPE,
    "&": Feature.BACKGROUND,
    "file_redirect": Feature.REDIRECTION,
    "heredoc_redirect": Feature.HERE_DOCUMENT,
    "herestring_redirect": Feature.HERE_DOCUMENT,
    "variable_assignment": Feature.ASSIGNMENT,
    "simple_expansion": Feature.VARIABLE,
    "expansion": Feature.VARIABLE,
    "command_substitution": Feature.SUBSTITUTION,
    "process_substitution": Feature.SUBSTITUTION,
    "subshell": Feature.GROUP,
    "compound_statement": Feature.GROUP,
    "for_statement": Feature.FOR_LOOP,
    "c_style_for_statement": Feature.CONTROL,
    "while_statement": Feature.CONTROL,
    "if_statement": Feature.CONTROL,
    "case_statement": Feature.CONTROL,
    "function_definition": Feature.CONTROL,
    "comment": Feature.COMMENT,
    "|&": Feature.OTHER,
    "$": Feature.OTHER,
    "negated_command": Feature.OTHER,
    "test_command": Feature.OTHER,
    "declaration_command": Feature.OTHER,
    "unset_command": Feature.OTHER,
    "arithmetic_expansion": Feature.OTHER,
    "brace_expression": Feature.OTHER,
    "ansi_c_string": Feature.OTHER,
    "translated_string": Feature.OTHER,
}
_COMMANDS = ("command", "declaration_command", "unset_command", "test_command")
_OPERATORS = ("&&", "||", "|", "|&", ";", "&")
_SUBSTITUTIONS = ("command_substitution", "process_substitution")
_EXPANSIONS = {*_SUBSTITUTIONS, "simple_expansion", "expansion", "arithmetic_expansion", "ansi_c_string"}
_LITERAL_PARTS = {"command_name", "word", "number", "string", "string_content", "raw_string", "concatenation"}
_QUOTED = r"""'[^']*+'|"(?:\\.|[^"\\])*+\""""


class Expansion(NamedTuple):
    """`$NAME`, `${NAME:-default}` or a command substitution, as written."""

    written: str
    # Whether it stands inside double quotes.
    is_quoted: bool = False
    # In the line's text.
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def variable(self) -> str | None:
        return match[1] if (match := re.match(r"\$\{?([A-Za-z_]\w*)", self.written)) else None

    @property
    def has_fallback(self) -> bool:
        return re.match(r"\$\{\w+:?[-=+]", self.written) is not None


class Word(NamedTuple):
    written: str
    # Without its quotes. None where it depends on a variable or a command; a glob is kept as it is.
    value: str | None
    # Its expansions, and the text between them without quotes.
    parts: tuple[str | Expansion, ...] = ()

    @property
    def unquoted(self) -> str:
        """The characters that stand outside quotes."""
        return outside_quotes(self.written)


class Redirection(NamedTuple):
    operator: str
    target: Word
    # The 2 of `2>`.
    descriptor: str = ""

    @property
    def writes_file(self) -> bool:
        is_descriptor = self.operator == ">&" and self.target.written.isdigit()
        return ">" in self.operator and not is_descriptor and self.target.value != "/dev/null"


@dataclass(eq=False, repr=False)
class Command:
    """One program with its arguments."""

    words: list[Word]
    # Each `NAME=value` in front of it, as written.
    assignments: list[str] = field(default_factory=list)
    # What comes after it: `&&`, `||`, `|`, `;` and so on, or nothing.
    operator: str = ""
    # Whether it stands inside `$(...)`, and whether inside `if ... fi`.
    is_substituted: bool = False
    is_conditional: bool = False


@dataclass(eq=False, repr=False)
class CommandLine:
    text: str
    # In the order written, those inside groups and substitutions included.
    commands: list[Command] = field(default_factory=list)
    redirections: list[Redirection] = field(default_factory=list)
    features: set[Feature] = field(default_factory=set)
    # Wherever they stand, but for those inside another.
    expansions: list[Expansion] = field(default_factory=list)

    @property
    def outer_commands(self) -> list[Command]:
        """Those outside substitutions. None at all in a line that is not valid."""
        return [] if Feature.INVALID in self.features else [each for each in self.commands if not each.is_substituted]

    def beyond(self, *features: Feature) -> Feature | None:
        """A feature of the line that is not among those given."""
        return next((each for each in Feature if each in self.features and each not in features), None)


def outside_quotes(text: str) -> str:
    return re.sub(rf"(?s)(\\.)|{_QUOTED}", r"\1", text)


def written(words: list[Word]) -> str:
    return " ".join(word.written for word in words)


def unsplit_word(text: str) -> Word:
    """An argument that no shell sees: only `${NAME}` is replaced in it."""
    pieces = re.split(r"(\$\{\w+\})", text)
    parts = (Expansion(piece) if index % 2 else piece for index, piece in enumerate(pieces) if piece)
    return Word(text, text if len(pieces) == 1 else None, tuple(parts))


@lru_cache(maxsize=256)
def parse(text: str, length_limit: int = LENGTH_LIMIT) -> CommandLine:
    """The result is shared between callers, which must not change it."""
    line = CommandLine(text.strip())
    if len(text) > length_limit:
        line.features.add(Feature.INVALID)
        return line
    # With one byte for each character, the tree's offsets are offsets into the text. A % means nothing in a word.
    root = _parser().parse(re.sub(r"[^\x00-\x7f]", "%", line.text).encode()).root_node
    if root.has_error:
        line.features.add(Feature.INVALID)
    if "\n" in outside_quotes(line.text).replace("\\\n", ""):
        line.features.add(Feature.NEWLINE)
    line.expansions = _expansions(line.text, [root])
    _add_commands(line, root)
    return line


def _add_commands(line: CommandLine, root: "Node") -> None:
    substitution_ends: list[int] = []
    # The latest command at each depth of substitutions.
    latest: dict[int, Command] = {}
    condition_end = 0
    for node in _walk([root]):
        substitution_ends = [end for end in substitution_ends if end > node.start_byte]
        if len(substitution_ends) > _DEEPEST_NESTING:
            line.features.add(Feature.INVALID)
            return
        if node.type in _FEATURES:
            line.features.add(_FEATURES[node.type])
        if node.type in _SUBSTITUTIONS:
            substitution_ends.append(node.end_byte)
        elif node.type in _OPERATORS and (before := latest.pop(len(substitution_ends), None)):
            before.operator = node.type
        elif node.type == "if_statement":
            condition_end = max(condition_end, node.end_byte)
        elif node.type == "file_redirect":
            _add_redirection(line, node)
        elif node.type in _COMMANDS and (command := _command(line.text, node)).words:
            command.is_substituted, command.is_conditional = bool(substitution_ends), node.start_byte < condition_end
            line.commands.append(command)
            latest[len(substitution_ends)] = command


@cache
def _parser() -> "Parser":
    import tree_sitter
    import tree_sitter_bash

    return tree_sitter.Parser(tree_sitter.Language(tree_sitter_bash.language()))


def _walk(roots: list["Node"], enters: Callable[["Node"], bool] = lambda _: True) -> Iterator["Node"]:
    pending = roots[::-1]
    while pending:
        node = pending.pop()
        yield node
        if enters(node):
            pending += reversed(node.children)


def _command(text: str, node: "Node") -> Command:
    command = Command([])
    if node.type != "command":
        command.words = [_word(text, [child]) for child in node.children]
        return command
    children = (each for each in node.named_children if not each.type.endswith(("_redirect", "comment")))
    for pieces in _touching(children):
        word = _word(text, pieces)
        if pieces[0].type == "variable_assignment":
            command.assignments.append(word.written)
        else:
            command.words.append(word)
    return command


def _touching(nodes: Iterable["Node"]) -> list[list["Node"]]:
    """The pieces of each word. The grammar cuts `$A/$B/c` in two, after the second $."""
    words: list[list[Node]] = []
    for node in nodes:
        if words and words[-1][-1].end_byte == node.start_byte:
            words[-1].append(node)
        else:
            words.append([node])
    return words


def _add_redirection(line: CommandLine, node: "Node") -> None:
    targets = [_word(line.text, pieces) for pieces in _touching(node.children_by_field_name("destination"))]
    operator = next((child for child in node.children if not child.is_named), None)
    if operator and targets:
        descriptor = line.text[node.start_byte : operator.start_byte].strip()
        line.redirections.append(Redirection(operator.type, targets[0], descriptor))
    # In `npm >log publish`, the grammar gives the redirection the arguments that follow it.
    if len(targets) > 1 and line.commands:
        line.commands[-1].words += targets[1:]
        line.features.add(Feature.OTHER)


def _expansions(text: str, roots: list["Node"]) -> list[Expansion]:
    found, string_end = [], 0
    for node in _walk(roots, lambda node: node.type not in _EXPANSIONS):
        if node.type == "string":
            string_end = node.end_byte
        elif node.type in _EXPANSIONS:
            # Inside quotes the grammar counts the space before it.
            spelled = text[node.start_byte : node.end_byte].lstrip()
            found.append(Expansion(spelled, node.start_byte < string_end, node.end_byte - len(spelled)))
        elif node.type == "$" and (cut := re.compile(r"\$\w+").match(text, node.end_byte - 1)):
            found.append(Expansion(cut[0], start=cut.start()))
    return found


def _word(text: str, pieces: list["Node"]) -> Word:
    start, end = pieces[0].start_byte, pieces[-1].end_byte
    expansions = _expansions(text, pieces)
    # A quote may open before an expansion and close after it, so a NUL holds its place while quotes are removed.
    starts, ends = [start, *(each.end for each in expansions)], [*(each.start for each in expansions), end]
    plain = _without_quotes("\0".join(text[first:last] for first, last in zip(starts, ends, strict=True)))
    parts = chain.from_iterable(zip_longest(plain.split("\0"), expansions))
    # The grammar takes the end of one `command` and the start of the next for an empty one, inside a word.
    kinds = (node.type for node in _walk(pieces) if node.is_named or node.type == "``")
    is_literal = not expansions and all(kind in _LITERAL_PARTS for kind in kinds)
    return Word(text[start:end], plain if is_literal else None, tuple(filter(None, parts)))


def _without_quotes(text: str) -> str:
    def content(match: re.Match[str]) -> str:
        if match[0].startswith("\\"):
            return match[0][1:].strip("\n")
        inner = match[0][1:-1]
        return inner if match[0].startswith("'") else re.sub(r'\\([$`"\\])|\\\n', r"\1", inner)

    return re.sub(rf"(?s)\\.|{_QUOTED}", content, text)
