"""Reads a hook's command line: the scripts that it runs, and the variables that it uses."""

import itertools
import posixpath
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from engram_lint.loading import parts
from engram_lint.loading.vocabulary import INPUT_VARIABLE
from engram_lint.model import Hook, Setup
from engram_lint.model.hook_protocol import EventProtocol, HookProtocol
from engram_lint.repository import Kind
from engram_lint.syntax.command_lines import Command, CommandLine, Expansion, Word, parse, unsplit_word
from engram_lint.syntax.document import Node
from engram_lint.syntax.wrappers import program_at
from engram_lint.text import lazy

# A hook may hold a whole script, or all the text that it prints.
_LONGEST_COMMAND = 100_000
_INTERPRETER = lazy.pattern(r"(?:ba|z|da)?sh|python[\d.]*|py|node|bun|deno|tsx|ts-node|ruby|perl|php|pwsh|source|\.")
_RUNNERS = (("uv", "run"), ("poetry", "run"), ("bun", "run"), ("deno", "run"), ("npx", "tsx"))
# Options that take no value, so that the next word is still the script.
_PLAIN_OPTION = lazy.pattern(
    r"-[uxeqEBIOSsAl]+|--(?:script|quiet|silent|frozen|locked|offline|isolated|active|(?:no|allow)-[\w-]+)"
    r"|--(?:with|python|extra|group)=.+"
)
# These take the next word, and leave the folder as it is.
_OPTIONS_WITH_A_VALUE = ("--with", "--python", "--extra", "--group")
_SCRIPT_SUFFIX = lazy.pattern(r"\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1)$")
_TESTS = ("[", "[[", "test", "which")
# NAME=, read NAME, for NAME, and [ -n "$NAME" ]: a command that tests whether a variable is empty does not count on it.
_SETS_OR_TESTS = lazy.pattern(r'\b(\w+)=|\b(?:read|for)(?: -\w+)* (\w+)|(?:\[|test) -[nz] "?\$\{?(\w+)')
# Unless its default is computed, as in ${NAME:-$(cat)}.
_ANY_VARIABLE = lazy.pattern(r"\$(?:(\w+)|\{(\w+)(?::?-[^$`}]*)?\})")
_POWERSHELL = lazy.pattern(r"(?i)(?:pwsh|powershell)(?:\.exe)?")
_GIT_ROOT = lazy.pattern(r"(?:\$\(|`)\s*git rev-parse --show-toplevel\b")


class Target(NamedTuple):
    """A path that a word names."""

    path: str
    # What it starts from: a variable for the root, or wherever the hook happens to run.
    anchor: Literal["root", "working directory"]
    # The first relative word on the way to it: its own, or that of a `cd` before it.
    origin: Word | None = None


class Script(NamedTuple):
    word: Word
    target: Target
    # The program that it is passed to; None if it is run directly.
    interpreter: str | None
    # Whether the command tests for it first.
    guarded: bool


def line_of(hook: Hook) -> CommandLine:
    command = hook.command
    if command is None or hook.uses_powershell:
        return CommandLine("")
    if hook.arguments is None:
        return command.source.derive(("line", command.text), lambda: parse(command.text, _LONGEST_COMMAND))
    words = [unsplit_word(node.text) for node in (command, *hook.arguments)]
    expansions = [part for word in words for part in word.parts if isinstance(part, Expansion)]
    return CommandLine(command.text, [Command(words)], expansions=expansions)


def commands_of(hook: Hook) -> list[Command]:
    return line_of(hook).outer_commands


def variables_in(hook: Hook) -> Iterator[Expansion]:
    """The variables that the command reads without setting them or giving a fallback."""
    line = line_of(hook)
    assigned = {match[match.lastindex or 0] for match in _SETS_OR_TESTS.finditer(line.text)}
    for use in line.expansions if line.outer_commands else ():
        if use.variable and use.variable not in assigned and not use.has_fallback:
            yield use
    yield from _hidden_input_variables(line)


def _hidden_input_variables(line: CommandLine) -> Iterator[Expansion]:
    """One for the hook's input is of no more use in single quotes, in a substitution or with a constant default."""
    plain = {use.variable for use in line.expansions if not use.has_fallback}
    for match in _ANY_VARIABLE.finditer(line.text) if line.outer_commands else ():
        name = match[1] or match[2]
        if INPUT_VARIABLE.fullmatch(name) and name not in plain:
            is_set_here = re.search(rf"\b{name}=|\b(?:read|for)(?: -\w+)* {name}\b|-[nz] \W+{name}", line.text)
            if not is_set_here:
                yield Expansion(match[0], start=match.start())


def resolve_path(setup: Setup, hook: Hook, word: Word, folder: Target | None) -> Target | None:
    """`folder` is where the command is by now, or None if that is unknown."""
    if not word.parts or not all(isinstance(part, str) for part in word.parts[1:]):
        return None
    first, rest = word.parts[0], "".join(map(str, word.parts[1:]))
    if re.search(r"[*?\\%{$]", rest if isinstance(first, Expansion) else word.written):
        return None
    if isinstance(first, str):
        if folder is None or first.startswith(("/", "~", "-", '"')) or re.match(r"\w+:", first):
            return None
        return Target(posixpath.normpath(f"{folder.path}/{first}{rest}"), folder.anchor, folder.origin or word)
    base = folder_named_by(setup, hook, first)
    return Target(posixpath.normpath(base + rest), "root") if base and rest[:1] in ("", "/") else None


def skill_folder(hook: Hook) -> str | None:
    """The folder of the skill whose frontmatter holds the hook."""
    folder, name = posixpath.split(hook.handler.source.path)
    return folder if name == "SKILL.md" else None


def folder_named_by(setup: Setup, hook: Hook, expansion: Expansion) -> str | None:
    """The folder that a root variable, or the git command for the root, stands for in this hook."""
    facts, scope = setup.host.hooks, hook.scope
    if scope.level == "plugin":
        return scope.base if expansion.variable in facts.plugin_variables else None
    if expansion.variable == hook.skill_variable:
        return skill_folder(hook)
    if scope.level != "project":
        return None
    if expansion.variable in facts.project_variables:
        return scope.base
    return setup.repository.checkout_of(scope.base) if is_git_root(expansion) else None


def is_git_root(expansion: Expansion) -> bool:
    return _GIT_ROOT.match(expansion.written) is not None


def located_commands(setup: Setup, hook: Hook) -> Iterator[tuple[Command, list[Word], Target | None]]:
    """Each command, its words from the program on, and the folder that it runs in."""
    known = hook.scope.level in ("project", "plugin") and not hook.working_directory
    folder = Target(hook.scope.base, "working directory") if known else None
    if hook.starts_in:
        folder = Target(hook.starts_in, "root")
    for command in commands_of(hook):
        words = command.words[program_at([word.written for word in command.words]) :]
        if words[0].value in ("cd", "pushd"):
            folder = resolve_path(setup, hook, words[1], folder) if len(words) > 1 else None
        else:
            yield command, words, folder


def scripts_of(setup: Setup, hook: Hook) -> tuple[Script, ...]:
    return setup.derive(("scripts", hook), lambda: tuple(_scripts_of(setup, hook)))


def _scripts_of(setup: Setup, hook: Hook) -> Iterator[Script]:
    guarded = is_in_passed_test = False
    may_be_an_alternative = re.search(r"\b(?:else|elif)\b", line_of(hook).text) is not None
    for command, words, folder in located_commands(setup, hook):
        is_test = words[0].value in _TESTS
        if is_test and not may_be_an_alternative and _finds_a_file(setup, hook, words, folder):
            guarded |= command.operator == "||"
            is_in_passed_test = True
        else:
            guarded |= is_test or (command.is_conditional and not is_in_passed_test)
        word, interpreter = _script_word(words)
        target = word and resolve_path(setup, hook, word, folder)
        if word and target and (interpreter is None or _SCRIPT_SUFFIX.search(target.path) or "/" in word.written):
            yield Script(word, target, interpreter, guarded or command.operator == "||")


def _finds_a_file(setup: Setup, hook: Hook, test: list[Word], folder: Target | None) -> bool:
    """Whether it only tests for a file that every checkout has, and so keeps nothing from running."""
    # The grammar gives all between the brackets as one word.
    inside = parse("test " + " ".join(word.written for word in test[1:] if word.written not in ("]", "]]")))
    operands = inside.outer_commands[0].words[1:] if len(inside.outer_commands) == 1 else []
    if len(operands) != 2 or operands[0].value not in ("-f", "-e", "-d"):
        return False
    target = resolve_path(setup, hook, operands[1], folder)
    return target is not None and setup.repository.kind(target.path) in (Kind.FILE, Kind.FOLDER)


def script_words(setup: Setup, hook: Hook) -> Iterator[Word]:
    """The words that name a script, wherever that lies."""
    for _, words, _ in located_commands(setup, hook):
        if word := _script_word(words)[0]:
            yield word


def _script_word(words: list[Word]) -> tuple[Word | None, str | None]:
    interpreter = None
    if _POWERSHELL.fullmatch(posixpath.basename(words[0].value or "")):
        for option, word in itertools.pairwise(words):
            if option.written.lower() in ("-file", "-f"):
                return word, "pwsh"
    if (runner := tuple(word.value for word in words[:2])) in _RUNNERS:
        interpreter, words = runner[0], words[2:]
    values = {index + 1 for index, word in enumerate(words) if word.written in _OPTIONS_WITH_A_VALUE}
    for index, word in enumerate(words):
        if interpreter and not values.isdisjoint((index, index + 1)):
            continue
        name = posixpath.basename(word.value or "")
        if _INTERPRETER.fullmatch(name):
            interpreter = name
        elif interpreter is None:
            return (word if "/" in word.written else None), None
        elif not _PLAIN_OPTION.fullmatch(word.written):
            return word, interpreter
    return None, None


def hook_commands(setup: Setup) -> Iterator[tuple[Hook, Node]]:
    return ((hook, command) for hook in setup.hooks if not hook.skipped and (command := hook.command))


def protocol_of(setup: Setup) -> HookProtocol | None:
    return parts.hook_protocol_of(setup.host) if setup.hooks else None


def event_protocol_of(setup: Setup, hook: Hook) -> EventProtocol:
    """What is known of the hook's event, which may be nothing."""
    protocol = protocol_of(setup)
    if protocol and hook.event in protocol.events:
        return protocol.events[hook.event]
    return EventProtocol(verdicts=None)
