"""Reads the calls of a Starlark file with Python's parser. Nothing is evaluated: what is computed stays unknown."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import TOO_DEEP, Edit, Fix, Obstacle, Problem, reading_problem, too_much
from engram_lint.text.wording import did_you_mean, near_miss, quote

_SIZE_LIMIT = 500_000
# A loop inside a loop, or a list added to itself, must not make a small file slow.
_MOST_STEPS = 200_000

_BUILT_IN = frozenset(
    "abs all any bool bytes chr dict dir enumerate fail float getattr hasattr hash int len list max min ord range "
    "repr reversed sorted str tuple type typing zip".split()
)
_CHANGING_METHODS = ("append", "extend", "insert", "pop", "remove", "clear")
_ONLY_IN_PYTHON: dict[type[ast.AST], str] = {
    ast.Import: "import",
    ast.ImportFrom: "import",
    ast.While: "while",
    ast.ClassDef: "class",
    ast.Try: "try",
    ast.With: "with",
    ast.Assert: "assert",
    ast.Raise: "raise",
    ast.Set: "a set",
    ast.GeneratorExp: "a generator",
}
# A string that is never closed runs to the end of its line or of the file, so that no scan starts over inside it.
STRING = (
    r'''"""(?:\\.|.)*?(?:"""|\Z)|'''
    r"""'''(?:\\.|.)*?(?:'''|\Z)|"""
    r""""(?:\\.|[^"\\\n])*+"?|"""
    r"""'(?:\\.|[^'\\\n])*+'?"""
)


class Unknown:
    """The type of a value that only running the file would give."""


UNKNOWN = Unknown()


class Argument(NamedTuple):
    # Text, a number, None, UNKNOWN, or a list or a tuple of these.
    value: object
    span: Span
    keyword: str | None = None


class Call(NamedTuple):
    function: str
    span: Span
    arguments: list[Argument]
    # False where `*` or `**` brings in more arguments.
    is_complete: bool
    # False inside a function, a condition or a loop that cannot be followed: it may run any number of times.
    is_certain: bool


@dataclass(eq=False, repr=False)
class Module:
    calls: list[Call] = field(default_factory=list)
    problem: Problem | None = None


class _TooManyStepsError(Exception):
    pass


def read_starlark(source: Source, functions: Collection[str]) -> Module:
    """The calls of `functions`, which the host adds to the language."""
    problem = reading_problem(source, strict_utf8=True, bom_allowed=False)
    if problem is None and len(source.data) > _SIZE_LIMIT:
        problem = too_much(f"the file has {source.size:,} bytes, more than {_SIZE_LIMIT:,}")
    problem = problem or _stray_character(source)
    if problem:
        return Module(problem=problem)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(source.text)
        reader = _Reader(source, tree, functions)
        return Module(problem=problem) if (problem := next(reader.problems(), None)) else Module(reader.calls())
    except SyntaxError as error:
        return Module(problem=_syntax_problem(source, error))
    except (RecursionError, MemoryError):
        return Module(problem=TOO_DEEP)
    except _TooManyStepsError:
        return Module(problem=too_much("the file's loops and lists are too large to follow"))


def _stray_character(source: Source) -> Problem | None:
    """Python takes a tab or a lone carriage return as white space, and Starlark does not."""
    pieces = rf"(?s){STRING}|#[^\n]*+|(?P<tab>\t[ \t]*+)|(?P<other>\r(?!\n)|\0)|(?P<opens>[(\[{{])|(?P<closes>[)\]}}])"
    tabs = []
    depth = 0
    for match in re.finditer(pieces, source.text):
        span = Span(*match.span())
        depth += bool(match["opens"]) - bool(match["closes"])
        if match["other"]:
            fault = "a line ends in a lone carriage return" if match[0] == "\r" else "the file holds a null character"
            return Problem(Obstacle.SYNTAX, span, fault, "Save it as text, with LF or CRLF line ends")
        if match["tab"] and (depth > 0 or not _is_on_empty_line(source, span)):
            tabs.append(Edit(span, match[0].replace("\t", "    ")))
    if not tabs:
        return None
    fix = Fix("Replace the tabs with spaces", tuple(tabs), safe=False)
    return Problem(Obstacle.SYNTAX, tabs[0].span, "Starlark does not allow tabs", "Use spaces", fix)


def _is_on_empty_line(source: Source, space: Span) -> bool:
    """Outside brackets, a line that holds at most a comment may be indented with anything."""
    line = source.line_at(space.start)
    is_last = space.end >= line.end or source.text.startswith("#", space.end)
    return is_last and not source.text[line.start : space.start].strip()


def _syntax_problem(source: Source, error: SyntaxError) -> Problem:
    line = source.line(min(error.lineno or 1, source.text.count("\n") + 1))
    start = min(line.start + max((error.offset or 1) - 1, 0), line.end)
    span = Span(start, line.end) if start < line.end else line
    if source.text[line.start : line.end].lstrip().startswith(("//", "/*")):
        return Problem(Obstacle.SYNTAX, span, "this is not a Starlark comment", "Start a comment with #")
    # Python's own words change between its releases, and may advise Python's syntax.
    for sign, fault, advice in (
        ("unterminated", "a string is not closed", "Add the closing quote"),
        ("never closed", "a bracket is not closed", "Add the closing bracket"),
        ("indent", "the indentation is wrong", "Indent only the body of a for, an if or a def"),
        ("forgot a comma", "this is not valid Starlark", "Check for a missing comma"),
    ):
        if sign in error.msg:
            return Problem(Obstacle.SYNTAX, span, fault, advice)
    return Problem(Obstacle.SYNTAX, span, "this is not valid Starlark", "Write calls as in Python, and notes after #")


class _Reader:
    def __init__(self, source: Source, tree: ast.Module, functions: Collection[str]) -> None:
        self._source, self._tree, self._functions = source, tree, functions
        self._nodes = list(ast.walk(tree))
        self._bound = {name for node in self._nodes if (name := _bound_by(node))}
        self._lists_change = any(map(_changes_a_list, self._nodes))
        self._names: dict[str, object] = {}
        self._steps = 0

    def _span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        end = self._offset(node.end_lineno or node.lineno, node.end_col_offset or 0)
        return Span(self._offset(node.lineno, node.col_offset), end)

    def _offset(self, line_number: int, byte_column: int) -> int:
        start = self._source.line(line_number).start
        before = self._source.text[start : start + byte_column].encode()[:byte_column]
        return start + len(before.decode(errors="ignore"))

    def problems(self) -> Iterator[Problem]:
        """What Python's parser accepts and Starlark's does not."""
        inside_f_strings = {part for node in self._nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
        known = _BUILT_IN | self._bound | set(self._functions)
        for node in self._nodes:
            if not isinstance(node, ast.expr | ast.stmt) or node in inside_f_strings:
                continue
            if type(node) in _ONLY_IN_PYTHON:
                fault = f"{_ONLY_IN_PYTHON[type(node)]} is Python, not Starlark"
                yield Problem(Obstacle.SYNTAX, self._span(node), fault, "Use plain calls, lists, for and def")
            elif isinstance(node, ast.Name) and node.id not in known:
                yield self._undefined(node, known)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from self._joined_strings(node)
            elif isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Tuple):
                yield from self._stray_comma(node, node.value)

    def _undefined(self, name: ast.Name, known: frozenset[str]) -> Problem:
        if name.id == "load":
            return Problem(Obstacle.SYNTAX, self._span(name), "load is not available", "Copy what it brings in here")
        meant = near_miss(name.id, [*known, "True", "False", "None"])
        is_called = any(isinstance(node, ast.Call) and node.func is name for node in self._nodes)
        advice = f"The functions are {', '.join(self._functions)}" if is_called else "Define it, or put it in quotes"
        fault = f"{quote(name.id)} is not defined"
        return Problem(Obstacle.SYNTAX, self._span(name), fault, did_you_mean(meant) if meant else advice)

    def _joined_strings(self, node: ast.Constant) -> Iterator[Problem]:
        span = self._span(node)
        first = re.compile(rf"(?s)\w*(?:{STRING})").match(self._source.text, span.start)
        if first and first.end() < span.end:
            yield Problem(Obstacle.SYNTAX, span, "two strings follow each other", "Put a comma or a + between them")

    def _stray_comma(self, statement: ast.stmt, values: ast.Tuple) -> Iterator[Problem]:
        span = self._span(values)
        if self._source.text.endswith(",", 0, span.end):
            comma = Span(span.end - 1, span.end)
            fix = Fix("Remove the comma", (Edit(comma, ""),), safe=False)
            yield Problem(Obstacle.SYNTAX, comma, "a comma ends the statement", "Remove it", fix)
        elif isinstance(statement, ast.Expr) and self._source.text[span.start] != "(":
            yield Problem(Obstacle.SYNTAX, span, "a comma joins two statements", "Put each on a line of its own")

    def calls(self) -> list[Call]:
        return list(self._follow(self._tree.body))

    def _follow(self, statements: list[ast.stmt]) -> Iterator[Call]:
        for statement in statements:
            self._spend(1)
            match statement:
                case ast.Expr(value=ast.Call(func=ast.Name(id=name)) as call) if self._is_hosts(name):
                    yield self._call(name, call, is_certain=True)
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    known = self._value(value)
                    yield from self._skip(statement)
                    self._names[name] = known
                case ast.For(target=ast.Name(id=name)) if (items := self._items_of(statement)) is not None:
                    for item in items:
                        self._names[name] = item
                        yield from self._follow(statement.body)
                case _:
                    yield from self._skip(statement)

    def _is_hosts(self, name: str) -> bool:
        return name in self._functions and name not in self._bound

    def _items_of(self, loop: ast.For) -> list[object] | None:
        items = self._value(loop.iter)
        nodes = list(ast.walk(loop))
        self._spend(len(nodes))
        if any(isinstance(node, ast.Break | ast.Continue) for node in nodes) or not isinstance(items, list | tuple):
            return None
        return list(items)

    def _skip(self, statement: ast.stmt) -> Iterator[Call]:
        """Forget what a statement sets, and give the calls that it may make, with only their literal arguments."""
        nodes = list(ast.walk(statement))
        self._spend(len(nodes))
        called = {node.func: node for node in nodes if isinstance(node, ast.Call)}
        for node in nodes:
            if name := _bound_by(node):
                self._names.pop(name, None)
        names, self._names = self._names, {}
        for node in nodes:
            if not isinstance(node, ast.Name) or node.id not in self._functions:
                continue
            if node in called and self._is_hosts(node.id):
                yield self._call(node.id, called[node], is_certain=False)
            else:
                yield Call(node.id, self._span(node), [], is_complete=False, is_certain=False)
        self._names = names

    def _call(self, function: str, call: ast.Call, *, is_certain: bool) -> Call:
        arguments = []
        is_complete = all(keyword.arg for keyword in call.keywords)
        for node in call.args:
            if isinstance(node, ast.Starred):
                is_complete = False
                break
            arguments.append(Argument(self._value(node), self._span(node)))
        for keyword in call.keywords:
            if keyword.arg:
                arguments.append(Argument(self._value(keyword.value), self._span(keyword), keyword.arg))
        return Call(function, self._span(call), arguments, is_complete, is_certain)

    def _value(self, node: ast.expr) -> object:
        self._spend(1)
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name):
                known = self._names.get(name, UNKNOWN)
                if not isinstance(known, list | tuple):
                    return known
                self._spend(sum(len(item) if isinstance(item, list) else 1 for item in known))
                return UNKNOWN if self._lists_change else known
            case ast.List(elts=items):
                return [self._value(item) for item in items]
            case ast.Tuple(elts=items):
                return tuple(self._value(item) for item in items)
            case ast.BinOp(op=ast.Add()):
                return self._sum(self._value(node.left), self._value(node.right))
        return UNKNOWN

    def _sum(self, left: object, right: object) -> object:
        if isinstance(left, str) and isinstance(right, str):
            self._spend((len(left) + len(right)) // 100)
            return left + right
        if isinstance(left, list) and isinstance(right, list):
            self._spend(len(left) + len(right))
            return left + right
        return UNKNOWN

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > _MOST_STEPS:
            raise _TooManyStepsError


def _bound_by(node: ast.AST) -> str | None:
    match node:
        case ast.Name(id=name, ctx=ast.Store()) | ast.FunctionDef(name=name) | ast.arg(arg=name):
            return name
    return None


def _changes_a_list(node: ast.AST) -> bool:
    if isinstance(node, ast.Attribute):
        return node.attr in _CHANGING_METHODS
    return isinstance(node, ast.AugAssign) or (isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Store))
