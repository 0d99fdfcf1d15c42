"""What the programs that a shell script starts read and print."""

import posixpath
import re
from collections.abc import Callable
from typing import NamedTuple

from tree_sitter import Node

from engram_lint.analysis.guards import jq, shell_text
from engram_lint.analysis.guards.program import Loss, Program, Run, Stream, Use
from engram_lint.analysis.guards.recorder import Recorder
from engram_lint.analysis.guards.shell_status import Fate, fate_of
from engram_lint.analysis.guards.trees import span_of
from engram_lint.analysis.guards.values import UNKNOWN, RawInput, Value, as_text

# Reads the code that a script passes to an interpreter, given the interpreter's name.
ReadEmbedded = Callable[[str, str], Program | None]

_INTERPRETER = re.compile(r"(?:ba|z|da)?sh|python[\d.]*|py|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|powershell|uv")
# With these, bun, deno and uv are tools like any other.
_TOOL_SUBCOMMANDS = ("test", "install", "audit", "lint", "fmt", "check", "sync")
# These write to standard error only when they are misused.
_FILTERS = frozenset("grep egrep fgrep sed awk tr cut head tail wc sort uniq tee jq cat".split())
_QUERIES = frozenset("basename dirname date pwd realpath readlink which type whoami mktemp stat find ls".split())
# These may print anything, and do not read the hook's input.
_TOOLS = frozenset("git npm npx pnpm yarn make cargo go prettier eslint ruff black gofmt pytest tsc".split())


class Streams(NamedTuple):
    stdin: Value = RawInput()
    stdout: Stream = Stream.STDOUT
    stderr: Stream = Stream.STDERR
    # Whether stdin is the script's own, and no pipe or file.
    inherits_stdin: bool = True

    def fed(self, value: Value) -> "Streams":
        return self._replace(stdin=value, inherits_stdin=False)

    def captured(self) -> "Streams":
        return self._replace(stdout=Stream.ELSEWHERE)


class Command(NamedTuple):
    node: Node
    name: str
    # The words after the name, and their values.
    words: list[Node]
    arguments: list[Value]
    streams: Streams

    @property
    def texts(self) -> list[str]:
        return [as_text(argument) for argument in self.arguments]


def _filters_a_file(command: Command) -> bool:
    """Whether a filter's last word is a variable that stands where its file does, as in grep -q PATTERN "$FILE"."""
    if command.name not in _FILTERS or command.name in ("tr", "tee") or command.texts[-1:] != [UNKNOWN]:
        return False
    before = command.texts[:-1]
    if command.name.endswith(("grep", "sed", "awk")):
        return bool(before) and not before[-1].startswith("-") and not before[-1].isdigit()
    return command.name == "wc" or not before or re.fullmatch(r"-?\d+", before[-1]) is not None


class Programs:
    def __init__(self, recorder: Recorder, flow: str, read_embedded: ReadEmbedded) -> None:
        self.recorder, self.program = recorder, recorder.program
        self.flow, self.read_embedded = flow, read_embedded

    def written_by(self, command: Command) -> Value:
        """What a command writes to its standard output. All else that it does is recorded."""
        name, texts, streams = command.name, command.texts, command.streams
        if name == "echo":
            return shell_text.echoed(command.arguments)
        if name == "printf" and texts[:1] == ["-v"]:
            self.recorder.assign("".join(texts[1:2]), UNKNOWN)
            return ""
        if name == "printf":
            return shell_text.formatted(command.arguments)
        if name == "jq":
            return self._jq(command)
        if name == "cat" and texts not in ([], ["-"], ["/dev/stdin"]):
            return UNKNOWN
        if name not in _QUERIES and name not in _TOOLS and not _filters_a_file(command):
            self.program.may_read_stdin |= streams.inherits_stdin
        if name == "cat":
            return streams.stdin
        if name.endswith("grep") and any(re.fullmatch(r"-\w*q\w*|--quiet", text) for text in texts):
            return ""
        if name not in _FILTERS and name not in _QUERIES:
            self._other_program(command)
        return UNKNOWN

    def _jq(self, command: Command) -> Value:
        call, streams = jq.read_call(command.texts), command.streams
        if call is None or call.reads_stdin:
            self.program.may_read_stdin |= streams.inherits_stdin
        if call is None:
            return UNKNOWN
        text, word = command.texts[call.position], command.words[call.position]
        if call.reads_stdin and streams.stdin == RawInput():
            for path in jq.fields_read(text):
                self.program.fields.append(Use(path, self.program.find(path.rpartition(".")[2], span_of(word))))
        return jq.printed_by(text, call.variables)

    def _other_program(self, command: Command) -> None:
        name, streams = command.name, command.streams
        is_tool = "".join(command.texts[:1]) in _TOOL_SUBCOMMANDS
        is_interpreter = not is_tool and _INTERPRETER.fullmatch(posixpath.basename(name)) is not None
        if is_interpreter and self._embed(command):
            return
        self.recorder.output(streams.stderr, UNKNOWN, span_of(command.node))
        names_a_script = any(re.search(r"\.(?:sh|bash|py|[cm]?[jt]s|rb)$", text) for text in command.texts)
        if is_interpreter or names_a_script or "/" in name or UNKNOWN in name:
            # With a second one, nobody asks which of them decides.
            fate = Fate() if self.program.runs else fate_of(command.node, self.flow)
            if name == "xargs":
                fate = Fate(loss=Loss(span_of(command.node), "xargs", "Run the script without xargs", status=123))
            gets_input = streams.stdin == RawInput()
            run = Run(span_of(command.node), name == "xargs", gets_input, streams.stdout, streams.stderr, *fate)
            self.program.runs.append(run)

    def _embed(self, command: Command) -> bool:
        """Read `python3 -c CODE` or `node -e CODE`, if all that it does is pick fields from its input."""
        if command.texts[:1] not in (["-c"], ["-e"], ["-p"]) or len(command.words) < 2:
            return False
        inner = self.read_embedded(posixpath.basename(command.name), command.texts[1])
        if inner is None or inner.delegates or inner.imports or command.streams.stdout is not Stream.ELSEWHERE:
            return False
        if any(ending.status not in (0, 1) for ending in inner.endings):
            return False
        word = span_of(command.words[1])
        if command.streams.stdin == RawInput():
            for use in inner.fields:
                self.program.fields.append(Use(use.name, self.program.find(use.name.rpartition(".")[2], word)))
        if any(output.stream is Stream.STDERR for output in inner.outputs):
            self.recorder.output(command.streams.stderr, UNKNOWN, word)
        return True
