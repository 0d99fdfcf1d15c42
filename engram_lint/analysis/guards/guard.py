"""Pairs each hook with the one program that does its work: its own command, or the script that this starts."""

import posixpath
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from engram_lint.analysis.guards.code import Code, InlineCode, ScriptCode
from engram_lint.analysis.guards.imports import with_imports_read
from engram_lint.analysis.guards.program import Output, Program, Run, Stream
from engram_lint.analysis.guards.reading import LONGEST_SCRIPT, Language, language_of, read_program
from engram_lint.analysis.scripts import commands_of, hook_commands, protocol_of, scripts_of
from engram_lint.loading import parts
from engram_lint.model import Defect, Hook, Related, RuleId, Setup, Standing
from engram_lint.model.facts import Moment
from engram_lint.model.hook_protocol import EventProtocol, HookProtocol, Setting
from engram_lint.repository import Span
from engram_lint.syntax.document import Fix, Node, Place

_UNCHANGED = Run(Span(0, 0), keeps_status=True)


class Guard(NamedTuple):
    """A hook whose program could be read, whether or not it is meant to block."""

    hook: Hook
    moment: Moment
    protocol: HookProtocol
    event: EventProtocol
    code: Code
    program: Program
    # The hook's command, and how that starts the program. Spans of `launch` and `shell` count in the command.
    command: InlineCode
    launch: Run
    shell: Program | None
    has_arguments: bool
    # Whether the same script serves other events too, so that some of what it does may be meant for those.
    is_shared: bool
    # What those events send.
    other_events: tuple[EventProtocol, ...]

    @property
    def is_whole(self) -> bool:
        """Whether all that can print or exit was read."""
        if self.program.delegates or self.program.runs:
            return False
        if self.shell is None or self.shell is self.program:
            return True
        speaks_too = any(output.json is not None for output in self.shell.outputs)
        exits_too = any(ending.status not in (0, 1) for ending in self.shell.endings)
        return not speaks_too and not exits_too and bool(self.launch.keeps_status or self.launch.loss)

    def stream_of(self, output: Output) -> Stream:
        """Where an output ends up, after the command's own redirections."""
        return self.launch.stdout if output.stream is Stream.STDOUT else self.launch.stderr

    def setting(self, setting: Setting | None) -> Node | None:
        node = self.hook.handler.get(setting.key) if setting else None
        return node if node and setting and node.value == setting.value else None

    def defect(self, place: Place, fault: str, effect: str, advice: str, fix: Fix | None = None) -> Defect:
        hook_place = self.command.node.place
        related = () if place.source is hook_place.source else (Related(hook_place, "the hook that runs it"),)
        return Defect(place, fault, effect, advice, fix=fix, related=related, actor=self.protocol.actor)


class _Body(NamedTuple):
    code: Code
    language: Language | None
    has_arguments: bool = False


def guards_in(setup: Setup) -> tuple[Guard, ...]:
    """Hooks in another host's files are left to that host, whose protocol they are written for."""
    return setup.derive("guards", lambda: tuple(_guards_in(setup)))


def _guards_in(setup: Setup) -> Iterator[Guard]:
    protocol = protocol_of(setup)
    if protocol is None:
        return
    events_by_script: dict[str, set[str]] = {}
    for hook in setup.hooks:
        for script in scripts_of(setup, hook):
            events_by_script.setdefault(script.target.path, set()).add(hook.event)
    rejected = _rejected_commands(setup)
    for hook, command in hook_commands(setup):
        is_own = setup.standing.get(command.source) in (Standing.OWN, Standing.SHARED)
        if not is_own or not hook.fires or hook.uses_powershell or hook.event not in protocol.events:
            continue
        if rejected and command.place in rejected:
            continue
        events = {event for script in scripts_of(setup, hook) for event in events_by_script[script.target.path]}
        guard = _guard(setup, hook, InlineCode(command, command.text), protocol, events - {hook.event})
        if guard and not _is_for_sibling(guard):
            yield guard


def _is_for_sibling(guard: Guard) -> bool:
    """Whether the script looks for that program's tools, and only in the field where that program sends them."""
    sibling, program = guard.protocol.sibling, guard.program
    if sibling is None or not program.names_key("tool_name") or program.names_key("toolName"):
        return False
    return any(program.mentions(tool) for tool in sibling.tools)


def _rejected_commands(setup: Setup) -> set[Place]:
    """Where the host's own check has found the output unusable, a second finding would only repeat it."""
    check = parts.checks_of(setup.host).get(RuleId.HOOK_OUTPUT_REJECTED)
    return {defect.place for defect in check(setup)} if check else set()


def _guard(setup: Setup, hook: Hook, command: InlineCode, protocol: HookProtocol, others: set[str]) -> Guard | None:
    shell = None if hook.direct else _read(command.text, "shell")
    if not hook.direct and (shell is None or shell.delegates or len(shell.runs) > 1):
        return None
    launch = shell.runs[0] if shell and shell.runs else _UNCHANGED
    body = _Body(command, "shell") if shell and not shell.runs else _started_by(setup, hook, command.node)
    program = _read(body.code.text, body.language) if body and body.language else None
    if body is None or body.language is None or program is None:
        return None
    program = with_imports_read(program, body.code, body.language, setup.repository)
    return Guard(
        hook=hook,
        moment=setup.meaning_of(hook),
        protocol=protocol,
        event=protocol.events[hook.event],
        code=body.code,
        program=program,
        command=command,
        launch=launch,
        has_arguments=body.has_arguments or launch.adds_arguments,
        shell=shell,
        is_shared=bool(others) or program.names_key("hook_event_name"),
        other_events=tuple(protocol.events[event] for event in sorted(others) if event in protocol.events),
    )


def _started_by(setup: Setup, hook: Hook, command: Node) -> _Body | None:
    repository, commands = setup.repository, commands_of(hook)
    for script in scripts_of(setup, hook):
        path = script.target.path
        if not repository.is_file(path) or not repository.is_inside(path):
            return None
        source = repository.read(path)
        if source.withheld or source.size > LONGEST_SCRIPT:
            return None
        code = ScriptCode(source)
        is_last_word = any(one.words[-1] == script.word for one in commands)
        return _Body(code, language_of(path, code.text, script.interpreter), has_arguments=not is_last_word)
    for one in commands:
        match [word.value for word in one.words]:
            case [str(interpreter), "-c" | "-e", str(text), *arguments]:
                node = hook.arguments[1] if hook.arguments else command
                language = language_of("", "", posixpath.basename(interpreter))
                # A shell takes the first word after the code for its own name.
                passed = arguments[1:] if language == "shell" else arguments
                return _Body(InlineCode(node, text), language, has_arguments=bool(passed))
    return None


# Several hosts may run the same program, and an editor asks again at every key.
_read = lru_cache(maxsize=256)(read_program)
