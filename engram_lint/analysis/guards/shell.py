"""Reads a shell script or a hook's command line."""

import re
from collections import Counter
from collections.abc import Callable

import tree_sitter_bash
from tree_sitter import Node

from engram_lint.analysis.guards import shell_text
from engram_lint.analysis.guards.program import Loss, Program, Stream, Use
from engram_lint.analysis.guards.recorder import Recorder
from engram_lint.analysis.guards.shell_programs import Command, Programs, ReadEmbedded, Streams
from engram_lint.analysis.guards.shell_status import enclosing_subshell, fate_of
from engram_lint.analysis.guards.trees import descendants, field, parse, parts_of, span_of, without_comments
from engram_lint.analysis.guards.values import UNKNOWN, Value, as_text, joined
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit
from engram_lint.syntax.wrappers import program_at

_LOADS_CODE = ("source", ".", "eval")
# These print nothing of their own, and leave standard input alone.
_SILENT = frozenset(": true false test [ set shopt shift cd pushd popd mkdir touch rm sleep umask wait trap".split())
_SILENT |= {"break", "continue", "chmod", "mv", "cp", "exec", "command"}
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_EXPANSIONS = ("simple_expansion", "expansion", "command_substitution", "arithmetic_expansion")


def read_shell(text: str, read_embedded: ReadEmbedded) -> Program:
    return _Reader(text, read_embedded).read()


class _Reader:
    def __init__(self, text: str, read_embedded: ReadEmbedded) -> None:
        self.text = text
        self.root = parse(text, tree_sitter_bash.language())
        nodes = list(descendants(self.root))
        self.recorder = Recorder(without_comments(text, nodes))
        self.program = self.recorder.program
        self.functions: dict[str, Node] = {}
        self.called: set[str] = set()
        self.assignments: Counter[str] = Counter()
        # The redirections of each command or block, by the node's id.
        self.redirects: dict[int, list[Node]] = {}
        # The code without comments, but with its first line, where a #! may pass -e to the shell.
        first_line = text.partition("\n")[0]
        self.flow = first_line + self.program.code[len(first_line) :]
        self.programs = Programs(self.recorder, self.flow, read_embedded)
        for node in nodes:
            self._index(node)

    def _index(self, node: Node) -> None:
        if node.type == "function_definition":
            self.functions[self._written(field(node, "name"))] = field(node, "body")
        elif node.type == "command_name":
            self.called.add(self._written(node))
        elif node.type == "variable_name" and node.parent and node.parent.type not in _EXPANSIONS:
            self.assignments[self._written(node)] += 1
        elif node.type == "test_command" and self._written(node).startswith("[["):
            self.program.bashisms.append(Use("[[", span_of(node)))
        elif node.type == "herestring_redirect":
            self.program.bashisms.append(Use("<<<", span_of(node)))
        if node.type in _REDIRECTS and node.parent:
            self.redirects.setdefault(_redirected_by(node).id, []).append(node)

    def read(self) -> Program:
        for name, body in self.functions.items():
            if name not in self.called:
                with self.recorder.branch():
                    self._call(name, body, [UNKNOWN] * 9, Streams())
        self._run(self.root, Streams())
        return self.recorder.finish()

    def _written(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]

    # Statements. Each gives back what it writes to standard output.

    def _run(self, node: Node, streams: Streams) -> Value:
        self.recorder.step()
        if node.type == "command":
            return self._command(node, streams)
        streams = self._redirect(node, streams)
        parts = parts_of(node)
        match node.type:
            case "program" | "compound_statement" | "subshell" | "negated_command":
                return self._sequence(parts, streams)
            case "redirected_statement":
                return self._redirected(node, streams)
            case "pipeline":
                return self._pipeline(parts, streams)
            case "list":
                self._list(node, streams)
            case "if_statement" | "elif_clause":
                self._conditional(node, streams)
            case "else_clause" | "do_group" | "case_item":
                self._maybe(parts, streams)
            case "while_statement" | "for_statement" | "c_style_for_statement" | "case_statement":
                self._sequence(parts, streams)
            case "variable_assignment" | "variable_assignments" | "declaration_command":
                self._assign(node, streams)
            case "variable_name":
                self.recorder.assign(self._written(node), UNKNOWN)
            case "function_definition":
                pass
            case _:
                self._value(node, streams)
        return UNKNOWN

    def _sequence(self, statements: list[Node], streams: Streams) -> Value:
        written: list[Value] = []
        for statement in statements:
            written.append(self._run(statement, streams))
            # `exec >&2` and its like hold for all that follows.
            body = statement.child_by_field_name("body") if statement.type == "redirected_statement" else None
            if body and self._written(body) == "exec":
                streams = self._redirect(body, streams)
        return written[0] if len(written) == 1 else UNKNOWN

    def _maybe(self, statements: list[Node], streams: Streams) -> None:
        with self.recorder.branch():
            self._sequence(statements, streams)

    def _list(self, node: Node, streams: Streams) -> None:
        """In `test && echo why && exit 1`, the last two are one block: nothing stops between them."""
        blocks: list[list[Node]] = [[]]
        operators: list[str] = []
        for part in _flattened(node):
            if part.is_named:
                blocks[-1].append(part)
                continue
            previous = self._written(blocks[-1][-1])
            if part.type == "||" or operators[-1:] == ["||"] or not previous.startswith(("echo", "printf")):
                blocks.append([])
            operators.append(part.type)
        self._sequence(blocks[0], streams)
        for block in blocks[1:]:
            self._maybe(block, streams)

    def _conditional(self, node: Node, streams: Streams) -> None:
        then = next(child.start_byte for child in node.children if child.type == "then")
        arms = [part for part in parts_of(node) if part.type in ("elif_clause", "else_clause")]
        self._sequence([part for part in parts_of(node) if part.start_byte < then], streams)
        self._maybe([part for part in parts_of(node) if part.start_byte > then and part not in arms], streams)
        self._sequence(arms, streams)

    def _pipeline(self, stages: list[Node], streams: Streams) -> Value:
        for stage in stages[:-1]:
            streams = streams.fed(self._run(stage, streams.captured()))
        return self._run(stages[-1], streams)

    def _redirected(self, node: Node, streams: Streams) -> Value:
        """The grammar keeps the rest of a line that starts a here-document inside the redirection."""
        body = node.child_by_field_name("body")
        if body is None:
            return streams.stdin
        document = next((part for part in parts_of(node) if part.type == "heredoc_redirect"), None)
        if document is None:
            return self._run(body, streams)
        pipe = next((part for part in parts_of(document) if part.type == "pipeline"), None)
        if pipe:
            return self._pipeline([body, *parts_of(pipe)], streams)
        written = self._run(body, streams)
        self._maybe(document.children_by_field_name("right"), streams)
        return written

    def _redirect(self, node: Node, streams: Streams) -> Streams:
        for redirect in self.redirects.get(node.id, []):
            if redirect.type == "heredoc_redirect":
                streams = streams.fed(self._here_document(redirect, streams))
            elif redirect.type == "herestring_redirect":
                streams = streams.fed(self._value(parts_of(redirect)[-1], streams))
            else:
                streams = self._redirect_file(redirect, streams)
        return streams

    def _redirect_file(self, redirect: Node, streams: Streams) -> Streams:
        destination = redirect.child_by_field_name("destination")
        if destination is None:
            return streams
        target = as_text(self._value(destination, streams))
        operator = self.text[redirect.start_byte : destination.start_byte].strip()
        if "<" in operator and target in ("/dev/stdin", "0"):
            self.program.may_read_stdin = True
            return streams
        if "<" in operator:
            return streams.fed(UNKNOWN)
        by_name = {"/dev/stdout": streams.stdout, "/dev/stderr": streams.stderr}
        by_number = {"1": streams.stdout, "2": streams.stderr}
        # A further descriptor, or a process, may lead back to either stream.
        if (operator.endswith("&") and target not in by_number) or destination.type == "process_substitution":
            self.program.delegates = True
        stream = (by_number if operator.endswith("&") else by_name).get(target, Stream.ELSEWHERE)
        if operator.startswith("&"):
            return streams._replace(stdout=stream, stderr=stream)
        if operator.startswith("2"):
            return streams._replace(stderr=stream)
        return streams._replace(stdout=stream) if operator.startswith((">", "1")) else streams

    def _assign(self, node: Node, streams: Streams, is_local: bool = False) -> None:
        if node.type != "variable_assignment":
            for part in parts_of(node):
                self._assign(part, streams, self._written(node).startswith("local"))
            return
        name, given = self._written(field(node, "name")), node.child_by_field_name("value")
        value = self._value(given, streams) if given else ""
        if any(child.type == "+=" for child in node.children):
            value = joined([self.recorder.lookup(name), value])
        is_first_argument = given and re.fullmatch(r'"?\$(?:[1*@]|\{1(?::?-(?:"")?)?\})"?', self._written(given))
        if given and is_first_argument and len(self.recorder.calls) == 1 and self.assignments[name] == 1:
            self.program.arguments.append(Use(name, span_of(given)))
        (self.recorder.declare if is_local else self.recorder.assign)(name, value)

    # Words.

    def _value(self, node: Node, streams: Streams) -> Value:
        self.recorder.step()
        written = self._written(node)
        match node.type:
            case "word" | "number":
                return shell_text.unquoted(written)
            case "raw_string":
                # Its author takes it for a placeholder that the host fills in.
                if (name := re.fullmatch(r"'\$\{?(\w+)\}?'", written)) and name[1] not in self.assignments:
                    self.program.variables.append(Use(name[1], span_of(node)))
                return written[1:-1]
            case "ansi_c_string":
                return shell_text.with_escapes(written[2:-1])
            case "string":
                inside = Span(node.start_byte + 1, node.end_byte - 1)
                return self._interpolated(node, inside, shell_text.in_double_quotes, streams)
            case "concatenation" | "command_name":
                return joined(self._value(part, streams) for part in node.children)
            case "simple_expansion" | "expansion":
                return self._expansion(node, streams)
            case "command_substitution" | "process_substitution":
                return self._substitution(node, streams)
        for part in parts_of(node):
            self._value(part, streams)
        return UNKNOWN

    def _interpolated(self, node: Node, inside: Span, unescape: Callable[[str], str], streams: Streams) -> Value:
        pieces: list[Value] = []
        offset = inside.start
        for part in parts_of(node):
            if part.type in _EXPANSIONS:
                # The grammar counts the spaces before an expansion as part of it.
                start = part.end_byte - len(self._written(part).lstrip())
                pieces += [unescape(self.text[offset:start]), self._value(part, streams)]
                offset = part.end_byte
        return joined([*pieces, unescape(self.text[offset : inside.end])])

    def _here_document(self, redirect: Node, streams: Streams) -> Value:
        parts = {part.type: part for part in parts_of(redirect)}
        body = parts.get("heredoc_body")
        if body is None:
            return ""
        if re.search(r"""['"\\]""", self._written(parts["heredoc_start"])):
            return self._written(body)
        return self._interpolated(body, span_of(body), shell_text.in_here_document, streams)

    def _substitution(self, node: Node, streams: Streams) -> Value:
        statements = [part for part in parts_of(node) if part.type not in _REDIRECTS]
        streams = self._redirect(node, streams.captured())
        return self._sequence(statements, streams) if statements else streams.stdin

    def _expansion(self, node: Node, streams: Streams) -> Value:
        for part in parts_of(node)[1:]:
            self._value(part, streams)
        match = re.fullmatch(r"\s*\$\{?(\w+|[@*])(.*?)\}?", self._written(node), re.DOTALL)
        if match is None:
            return UNKNOWN
        name, has_default = match[1], match[2] not in ("", ":-", "-", ':-""', ":-''")
        if name in ("1", "*", "@") and not has_default and len(self.recorder.calls) == 1 and self._is_searched(node):
            self.program.arguments.append(Use("", span_of(node)))
        has_other_source = has_default and not re.fullmatch(r":?-[^$`]*", match[2])
        if not has_other_source and name not in self.assignments and not self.recorder.is_set(name):
            self.program.variables.append(Use(name, span_of(node)))
        return UNKNOWN if has_default else self.recorder.lookup(name)

    def _is_searched(self, word: Node) -> bool:
        """Whether it goes to grep, or is held against a pattern that starts with *. An option is compared whole."""
        after = self.program.code[word.end_byte : word.end_byte + 200]
        return re.match(r'"?\s*(?:\|\s*e?grep\b|=~ +(?!\^?\(?-)|==? +\*|in\s+\*[^)])', after) is not None

    def _words(self, node: Node) -> list[Node]:
        """A command's words. In `echo >&2 text`, the grammar takes the text for a second destination."""
        words = [field(node, "name"), *node.children_by_field_name("argument")]
        for redirect in self.redirects.get(node.id, []):
            words += redirect.children_by_field_name("destination")[1:] + redirect.children_by_field_name("argument")
        return words

    # Commands.

    def _command(self, node: Node, streams: Streams) -> Value:
        for part in parts_of(node):
            if part.type == "variable_assignment":
                self._assign(part, streams)
        words = self._words(node)
        values = [self._value(word, streams) for word in words]
        # xargs changes the script's input and its exit code, so it is read as a program.
        start = program_at([as_text(value) for value in values], but="xargs")
        words, values = words[start:], values[start:]
        name = re.sub(r"^(?:/usr)?/bin/", "", as_text(values[0]))
        command = Command(node, name, words[1:], values[1:], self._redirect(node, streams))
        if name in self.functions:
            return self._call(name, self.functions[name], command.arguments, command.streams)
        if name in _LOADS_CODE or (name == "trap" and self._trap_decides(command)):
            self.program.delegates = True
        elif name == "exit":
            self._exit(command)
        elif name == "return":
            self.recorder.give_back(UNKNOWN, span_of(node), None)
        elif name in ("read", "mapfile", "readarray"):
            self._read(command)
        elif name not in _SILENT:
            return self._print(command, self.programs.written_by(command))
        return ""

    def _trap_decides(self, command: Command) -> bool:
        return not re.match(r"rm |-$|$|exit 0$", "".join(command.texts[:1]))

    def _call(self, name: str, body: Node, arguments: list[Value], streams: Streams) -> Value:
        if self.recorder.is_running(name):
            return UNKNOWN
        with self.recorder.call(name):
            for number in range(1, 10):
                self.recorder.declare(str(number), arguments[number - 1] if number <= len(arguments) else "")
            for every in "@*":
                self.recorder.declare(every, shell_text.echoed(arguments))
            return self._run(body, streams)

    def _exit(self, command: Command) -> None:
        given = "".join(command.texts)
        status: Value = int(given) if re.fullmatch(r"[0-9]{1,3}", given) else UNKNOWN
        subshell = enclosing_subshell(command.node)
        loss = None
        if subshell and fate_of(subshell, self.flow).loss:
            advice = "Exit outside it; feed a loop with done < <(...) in place of a pipe"
            loss = Loss(span_of(command.node), "the subshell that it runs in", advice)
        written = span_of(command.words[0]) if command.words else None
        self.recorder.exit(status, span_of(command.node), written, loss)

    def _read(self, command: Command) -> None:
        self.program.may_read_stdin |= command.streams.inherits_stdin
        names = [text for text in command.texts if text.isidentifier()]
        for name in names:
            self.assignments[name] += 1
            self.recorder.assign(name, command.streams.stdin if len(names) == 1 else UNKNOWN)

    def _print(self, command: Command, written: Value) -> Value:
        node, to_stderr = command.node, None
        if command.name in ("echo", "printf") and node.id not in self.redirects and len(self.recorder.calls) == 1:
            to_stderr = Edit(Span(node.end_byte, node.end_byte), " >&2")
        if written != "":
            self.recorder.output(command.streams.stdout, as_text(written), span_of(node), to_stderr)
        return written


def _redirected_by(redirect: Node) -> Node:
    """What a redirection applies to. The grammar hangs that of `a && b >&2` on the whole list."""
    node = redirect
    while node.type in _REDIRECTS and node.parent:
        node = node.parent
    if node.type in ("redirected_statement", "function_definition"):
        node = node.child_by_field_name("body") or node
    while node.type in ("list", "pipeline", "negated_command"):
        node = parts_of(node)[-1]
    return node


def _flattened(node: Node) -> list[Node]:
    """The commands of a list, and the operators between them."""
    body = node.child_by_field_name("body") if node.type == "redirected_statement" else node
    if body is None or body.type != "list" or any(part.type == "heredoc_redirect" for part in node.children):
        return [node]
    left, *rest = [child for child in body.children if child.type != "comment"]
    return [*_flattened(left), *rest]
