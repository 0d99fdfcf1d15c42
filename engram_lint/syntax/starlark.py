"""Reads the calls of a Starlark file with Python's parser. Nothing is evaluated: what is computed stays unknown."""

import ast
import re
import warnings
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from engram_lint.repository import Source, Span
from engram_lint.syntax.document import TOO_DEEP, Edit, Fix, Obstacle, Problem, reading_problem, too_much
from engram_lint.syntax.starlark_tokens import STRING, RefusedError, scan, value_of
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
    ast.SetComp: "a set",
    ast.GeneratorExp: "a generator",
    ast.Delete: "del",
    ast.Global: "global",
    ast.Nonlocal: "nonlocal",
    ast.Yield: "yield",
    ast.AsyncFunctionDef: "async",
    ast.Match: "match",
    ast.NamedExpr: ":=",
}
_TYPE_NAMES = {str: "text", list: "a list", tuple: "a tuple", int: "a number", type(None): "None"}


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
    # The first statement that computes something unknown. It may fail, and then no call counts.
    unfollowed: Span | None = None
    # Calls that a comment takes in, because only a lone carriage return stands between them.
    swallowed: list[Span] = field(default_factory=list)


class _TooManyStepsError(Exception):
    pass


def read_starlark(source: Source, functions: Collection[str]) -> Module:
    """The calls of `functions`, which the host adds to the language."""
    problem = reading_problem(source, strict_utf8=True, bom_allowed=False)
    if problem is None and len(source.data) > _SIZE_LIMIT:
        problem = too_much(f"the file has {source.size:,} bytes, more than {_SIZE_LIMIT:,}")
    if problem:
        return Module(problem=problem)
    try:
        scanned = scan(source)
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(scanned.for_python)
        reader = _Reader(source, tree, functions)
        if problem := next(reader.problems(), None):
            return Module(problem=problem)
        calls = reader.calls()
        swallowed = [span for span in scanned.swallowed if _starts_a_call(source, span, functions)]
        return Module(calls, None, reader.unfollowed, swallowed)
    except RefusedError as error:
        return Module(problem=error.problem)
    except SyntaxError as error:
        return Module(problem=_syntax_problem(source, error))
    except (RecursionError, MemoryError):
        return Module(problem=TOO_DEEP)
    except _TooManyStepsError:
        return Module(problem=too_much("the file's loops and lists are too large to follow"))


def _starts_a_call(source: Source, span: Span, functions: Collection[str]) -> bool:
    return any(f"\r{name}(" in source.text[span.start : span.end] for name in functions)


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
        # The names that may have been set so far.
        self._set: set[str] = set()
        self._is_skipping = False
        self._steps = 0
        self.unfollowed: Span | None = None

    def _span(self, node: ast.expr | ast.stmt | ast.keyword) -> Span:
        end = self._source.line(node.end_lineno or node.lineno).start + (node.end_col_offset or 0)
        return Span(self._source.line(node.lineno).start + node.col_offset, end)

    def problems(self) -> Iterator[Problem]:
        """What Python's parser accepts and Starlark's does not."""
        inside_f_strings = {part for node in self._nodes if isinstance(node, ast.JoinedStr) for part in ast.walk(node)}
        known = _BUILT_IN | self._bound | set(self._functions)
        for node in self._nodes:
            if not isinstance(node, ast.expr | ast.stmt) or node in inside_f_strings:
                continue
            if construct := self._only_in_python(node):
                fault = f"{construct} is Python, not Starlark"
                yield Problem(Obstacle.SYNTAX, self._span(node), fault, "Use plain calls, lists, for and def")
            elif isinstance(node, ast.Name) and (node.id not in known or node.id == "load"):
                yield self._undefined(node, known)
            elif isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
                yield from self._joined_strings(node)
            elif isinstance(node, ast.Expr | ast.Assign) and isinstance(node.value, ast.Tuple):
                yield from self._stray_comma(node, node.value)

    def _only_in_python(self, node: ast.expr | ast.stmt) -> str | None:
        match node:
            case ast.Assign(targets=[_, _, *_]):
                return "a chain of assignments"
            case ast.Compare(ops=[_, _, *_]):
                return "a chain of comparisons"
            case ast.Compare(ops=[ast.Is() | ast.IsNot()]):
                return "is"
            case ast.BinOp(op=ast.Pow() | ast.MatMult()):
                return "this operator"
            case ast.For(orelse=[_, *_]):
                return "else after for"
            case ast.For(iter=ast.Tuple() as items) if self._source.text[self._span(items).start] != "(":
                return "a loop over values without brackets"
            case ast.FunctionDef(decorator_list=[_, *_]):
                return "a decorator"
            case ast.List(elts=items) | ast.Tuple(elts=items) if any(isinstance(each, ast.Starred) for each in items):
                return "* in a list"
        return _ONLY_IN_PYTHON.get(type(node))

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
                    made = self._call(name, call, is_certain=True)
                    if not made.is_complete:
                        self._give_up(call)
                    yield made
                case ast.Expr(value=ast.Call(func=ast.Name(id="fail"))) if "fail" not in self._bound:
                    raise RefusedError(self._span(statement), "fail is called", "Remove the call")
                case ast.Expr(value=value):
                    self._value(value)
                    yield from self._skip(statement)
                case ast.Assign(targets=[ast.Name(id=name)], value=value):
                    known = self._value(value)
                    yield from self._skip(statement)
                    self._names[name] = known
                case ast.For(target=ast.Name(id=name)) if items := self._items_of(statement):
                    self._set.add(name)
                    for item in items:
                        self._names[name] = item
                        yield from self._follow(statement.body)
                case ast.Pass():
                    pass
                case _:
                    self._give_up(statement)
                    yield from self._skip(statement)

    def _give_up(self, node: ast.expr | ast.stmt) -> Unknown:
        if self.unfollowed is None:
            self.unfollowed = self._span(node)
        return UNKNOWN

    def _is_hosts(self, name: str) -> bool:
        return name in self._functions and name not in self._bound

    def _items_of(self, loop: ast.For) -> list[object] | None:
        items = self._value(loop.iter)
        if isinstance(items, str | int):
            raise RefusedError(self._span(loop.iter), "a loop cannot go over text or a number", "Write a list")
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
                self._set.add(name)
        names, self._names, self._is_skipping = self._names, {}, True
        for node in nodes:
            if not isinstance(node, ast.Name) or node.id not in self._functions:
                continue
            if node in called and self._is_hosts(node.id):
                yield self._call(node.id, called[node], is_certain=False)
            else:
                yield Call(node.id, self._span(node), [], is_complete=False, is_certain=False)
        self._names, self._is_skipping = names, False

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
            case ast.Constant(value=str()):
                span = self._span(node)
                return value_of(self._source.text[span.start : span.end])
            case ast.Constant(value=value):
                return value
            case ast.Name():
                return self._value_of_name(node)
            case ast.List(elts=items):
                return [self._value(item) for item in items]
            case ast.Tuple(elts=items):
                return tuple(self._value(item) for item in items)
            case ast.BinOp(op=ast.Add()):
                return self._sum(node, self._value(node.left), self._value(node.right))
            case ast.Call(func=ast.Name() as function):
                self._value_of_name(function)
        return self._give_up(node)

    def _value_of_name(self, name: ast.Name) -> object:
        if name.id in self._bound and name.id not in self._set and not self._is_skipping:
            raise RefusedError(self._span(name), f"{quote(name.id)} is used before it is set", "Set it further up")
        known = self._names.get(name.id, UNKNOWN)
        if isinstance(known, list | tuple):
            self._spend(sum(len(item) if isinstance(item, list) else 1 for item in known))
            known = UNKNOWN if self._lists_change else known
        return self._give_up(name) if known is UNKNOWN else known

    def _sum(self, node: ast.BinOp, left: object, right: object) -> object:
        if isinstance(left, str) and isinstance(right, str):
            self._spend((len(left) + len(right)) // 100)
            return left + right
        if isinstance(left, list) and isinstance(right, list):
            self._spend(len(left) + len(right))
            return left + right
        first, second = _TYPE_NAMES.get(type(left)), _TYPE_NAMES.get(type(right))
        if first and second and first != second and not self._is_skipping:
            advice = 'Add text to text, or a list to a list, as in ["git"] + ["push"]'
            raise RefusedError(self._span(node), f"+ cannot join {first} and {second}", advice)
        return self._give_up(node)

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
