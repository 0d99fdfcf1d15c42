"""Hook commands that cannot run, or whose output does not arrive."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.execute_bits import is_made_executable
from engram_lint.analysis.machine_paths import is_on_one_machine, same_file_in
from engram_lint.analysis.root_paths import node_with, replacement, root_for, spelled
from engram_lint.analysis.scripts import Script, event_protocol_of, hook_commands, protocol_of, script_words, scripts_of
from engram_lint.model import Defect, Excuse, Hook, Related, RuleId, Setup
from engram_lint.model.facts import Moment
from engram_lint.repository import Kind
from engram_lint.rules import hook_variables
from engram_lint.rules.rule import Subject
from engram_lint.syntax.document import Node, first_line
from engram_lint.text.wording import closest, did_you_mean, quote

subject = Subject("Hook commands")

_NOT_EXECUTABLE, _NOT_FOUND = 126, 127
# What each interpreter exits with when it cannot open its script.
_MISSING_SCRIPT_STATUS = {r"python[\d.]*|sh|dash": 2, r"node|bun|deno|tsx|ts-node|ruby|php": 1}


def _scripts(setup: Setup) -> Iterator[tuple[Hook, Node, Script]]:
    return ((hook, command, script) for hook, command in hook_commands(setup) for script in scripts_of(setup, hook))


def _shown(setup: Setup, script: Script) -> str:
    return quote(setup.repository.relative(script.target.path), 80)


class _Failure(NamedTuple):
    effect: str
    blocks: bool


def _failure(setup: Setup, hook: Hook, status: int, program: str = "the shell") -> _Failure:
    protocol = protocol_of(setup)
    if protocol and setup.meaning_of(hook) in (Moment.BEFORE_TOOL, Moment.PROMPT) and not hook.background:
        closed = protocol.fails_closed
        if status in event_protocol_of(setup, hook).blocking_statuses:
            return _Failure(f"takes {program}'s exit code {status} as a refusal, every time", blocks=True)
        if closed and hook.handler.value_at(closed.key) == closed.value:
            return _Failure(f"takes the failure as a refusal, every time, because of {closed.key}", blocks=True)
    if protocol and setup.meaning_of(hook) is Moment.STOP and not hook.background:
        event = event_protocol_of(setup, hook)
        if status in event.blocking_statuses and not event.forgives_missing_script:
            return _Failure(f"takes {program}'s exit code {status} as a refusal to let the agent stop", blocks=True)
    return _Failure("fails to run the hook and goes on", blocks=False)


def _once_for_each_script(defects: Iterator[tuple[str, _Failure, Defect]]) -> Iterator[Defect]:
    """One repair serves all the hooks of a file that run a script. The hook that loses most stands for them."""
    groups: defaultdict[tuple[str, str], list[Defect]] = defaultdict(list)
    for script, _, defect in sorted(defects, key=lambda each: (each[2].is_excused, not each[1].blocks)):
        groups[defect.place.source.path, script].append(defect)
    for worst, *others in groups.values():
        also = dict.fromkeys(Related(other.place, "runs it too") for other in others if other.place != worst.place)
        yield worst._replace(related=(*worst.related, *also))


@subject.rule(RuleId.HOOK_SCRIPT_MISSING, "error")
def script_missing(setup: Setup) -> Iterator[Defect]:
    """A hook runs a script that is not in the repository.

    Usually the hook fails and the tool call goes ahead unguarded. Python and dash exit 2 for a missing script, which is
    the code for "block", so every matching call is refused. At a stop, Codex then makes the agent go on; Claude Code
    does not.

    Ignored files, submodules and commands that test for the script first are not reported. A committed hook that names
    one of the project's scripts by its path in the author's own checkout gets a warning. Wrappers such as timeout, nice
    and env are seen through. A script is reported once for each file of hooks, however many of them run it.
    """
    yield from _once_for_each_script(_missing(setup))
    for hook, command in hook_commands(setup):
        yield from _in_authors_checkout(setup, hook, command)


def _missing(setup: Setup) -> Iterator[tuple[str, _Failure, Defect]]:
    repository = setup.repository
    for hook, command, script in _scripts(setup):
        path = script.target.path
        if script.guarded or not repository.lacks(path) or _may_be_elsewhere(setup, hook, script):
            continue
        program = script.interpreter or "the shell"
        statuses = (status for name, status in _MISSING_SCRIPT_STATUS.items() if re.fullmatch(name, program))
        failure = _failure(setup, hook, next(statuses, _NOT_FOUND), program)
        place, fault = command.part(posixpath.basename(path)), f"{_shown(setup, script)} does not exist"
        yield path, failure, Defect(place, fault, failure.effect, _advice_for_missing(setup, hook, script))


def _in_authors_checkout(setup: Setup, hook: Hook, command: Node) -> Iterator[Defect]:
    file, base = command.source.path, hook.scope.base
    if hook.scope.level != "project" or ".local." in posixpath.basename(file):
        return
    for word in script_words(setup, hook):
        if not word.value or not is_on_one_machine(word.value) or not setup.repository.is_committed(file):
            continue
        meant, root = same_file_in(setup.repository, base, word.value), root_for(setup, hook)
        if meant is None or root is None:
            continue
        written = spelled(root, f"{base}/{meant}", has_shell=not hook.direct)
        node = node_with(hook, command, word.written)
        fault = f"{quote(meant, 80)} is named by its path on one machine"
        fix = replacement(node, word.written, written)
        yield Defect(node.part(word.written), fault, "finds no script on any other", f"Write {written}", "warning", fix)


def _advice_for_missing(setup: Setup, hook: Hook, script: Script) -> str:
    repository, path = setup.repository, script.target.path
    below_root = posixpath.relpath(path, hook.scope.base)
    # A path is often written as if it started beside the file that holds the hook.
    beside_hooks = posixpath.join(posixpath.dirname(hook.handler.source.path), below_root)
    if repository.is_file(beside_hooks):
        return did_you_mean(posixpath.relpath(beside_hooks, hook.scope.base))
    folder, name = posixpath.split(path)
    # A broken link is listed too.
    meant = closest(name, [entry for entry in repository.entries(folder) if entry != name])
    return did_you_mean(meant) if meant else "Add the script, or correct the path"


def _may_be_elsewhere(setup: Setup, hook: Hook, script: Script) -> bool:
    """A relative path may mean a file of the project that a plugin is used in, or one below the checkout's root."""
    if script.target.anchor == "root":
        return False
    repository, base = setup.repository, hook.scope.base
    from_checkout = script.target.path.replace(base, repository.checkout_of(base), 1)
    return hook.scope.level == "plugin" or repository.is_file(from_checkout)


@subject.rule(RuleId.HOOK_SCRIPT_RELATIVE, "warning")
def script_relative(setup: Setup) -> Iterator[Defect]:
    """A hook names its script by a relative path.

    Hooks run in the session's current folder. In Claude Code that moves with every cd, though Setup runs in the root,
    as does SessionStart except after a compaction; in Codex it is wherever the session started. The hook then fails and
    the call goes ahead. It is a note in Devin, which does not document where hooks run, and where Claude Code's env
    sets CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR. A script that uses relative paths itself must also cd to the root.
    """
    for hook, command, script in _scripts(setup):
        origin, root = script.target.origin, root_for(setup, hook)
        if script.target.anchor == "root" or origin is None or root is None:
            continue
        if not setup.repository.is_file(script.target.path) or _always_starts_in_root(setup, hook):
            continue
        if _is_fallback(setup, hook, script):
            continue
        path = posixpath.normpath(f"{hook.scope.base}/{origin.value}")
        written = spelled(root, path, has_shell=not hook.direct)
        relative, fault = origin.written, f"{quote(script.word.value or script.word.written, 80)} is a relative path"
        if origin is not script.word:
            relative, written = f"cd {relative}", f"cd {written}"
            fault = f"{quote(relative)} starts from the current folder"
        advice, fix = f"Write {written}", replacement(node_with(hook, command, relative), relative, written)
        if origin is script.word and command.text.count(relative) > 1:
            advice += " in each place"
        defect = Defect(command.part(script.word.written), fault, _effect_of_relative(setup, hook), advice, fix=fix)
        if not setup.host.hooks.relative_path_effect:
            defect = defect._replace(severity=Excuse.UNVERIFIED)
        yield defect._replace(severity=Excuse.NOT_YET) if _is_kept_in_root(setup, hook) else defect


def _effect_of_relative(setup: Setup, hook: Hook) -> str:
    if hook.scope.level == "plugin":
        return "looks for it in the user's project, not in the plugin"
    effect = setup.host.hooks.relative_path_effect
    if not effect or _is_kept_in_root(setup, hook):
        return "may run it from another folder"
    if source := event_protocol_of(setup, hook).leaves_root_on:
        return f"{effect} and the hook runs again, on {source}"
    return effect


def _is_fallback(setup: Setup, hook: Hook, script: Script) -> bool:
    """Whether the command also runs the same script by its path from the root."""
    targets = [other.target for other in scripts_of(setup, hook)]
    return any(target.path == script.target.path and target.anchor == "root" for target in targets)


def _is_kept_in_root(setup: Setup, hook: Hook) -> bool:
    """Whether the settings have the host go back to the root after each command."""
    protocol = protocol_of(setup)
    if protocol is None or protocol.returns_to_root_with is None or hook.scope.level == "plugin":
        return False
    for file in setup.settings:
        value = file.root.value_at("env", protocol.returns_to_root_with)
        if file.scope.meets(hook.scope) and str(value).lower() in ("1", "true"):
            return True
    return False


def _always_starts_in_root(setup: Setup, hook: Hook) -> bool:
    event = event_protocol_of(setup, hook)
    if event.starts_in_root and hook.scope.level != "plugin":
        return True
    if hook.matcher is None or hook.scope.level == "plugin":
        return False
    if event.leaves_root_on is None:
        return set(hook.matcher.text.split("|")) <= set(event.in_root_after)
    is_list_of_names = re.fullmatch(r"[\w|, ]+", hook.matcher.text) is not None
    return is_list_of_names and event.leaves_root_on not in hook.matcher.text


@subject.rule(RuleId.HOOK_SCRIPT_NOT_RUNNABLE, "error")
def script_not_runnable(setup: Setup) -> Iterator[Defect]:
    """A hook's script cannot run: its execute bit, its first line or its arguments are wrong for the host.

    The hook fails with exit code 126 or 127, and the tool call goes ahead. A script that is passed to an interpreter
    needs neither. With Claude Code's args no shell is involved, so command must be the program alone. A missing
    execute bit is a note where a setup script or a task of the project runs chmod on the file.
    """
    yield from _once_for_each_script(_not_runnable(setup))
    for hook, command in hook_commands(setup):
        if hook.direct and re.match(r"[\w.-]+ \S", command.text):
            fault = f"with args, {quote(command.text)} is taken as one program's name"
            advice = "Move its arguments into args, without shell quotes"
            if not hook.arguments:
                advice = "Remove the empty args, so that a shell reads the command"
            yield Defect(command.place, fault, _failure(setup, hook, _NOT_FOUND).effect, advice)


def _not_runnable(setup: Setup) -> Iterator[tuple[str, _Failure, Defect]]:
    repository = setup.repository
    for hook, command, script in _scripts(setup):
        path = script.target.path
        if script.interpreter or repository.kind(path) is not Kind.FILE or not repository.is_inside(path):
            continue
        source = repository.read(path)
        place, related = command.part(posixpath.basename(path)), (Related(first_line(source), "the script"),)
        if not repository.is_executable(path):
            fault = f"{_shown(setup, script)} is not executable"
            advice = "Run chmod +x on it, then git add --chmod=+x, and commit that"
            failure = _failure(setup, hook, _NOT_EXECUTABLE)
            defect = Defect(place, fault, failure.effect, advice, related=related)
            if hook.needs_execute_bit_in and script.word.value and command.text.startswith(script.word.written):
                defect = defect._replace(
                    actor=hook.needs_execute_bit_in, effect="cannot run it", severity=Excuse.UNVERIFIED
                )
            if hook.scope.level == "project" and is_made_executable(repository, hook.scope.base, path):
                defect = defect._replace(severity=Excuse.SET_UP_LATER)
            yield path, failure, defect
        elif re.match(rb"#![^\n]*\r\n", source.data):
            fault = f"the #! line of {_shown(setup, script)} ends in CRLF"
            advice = "Save it with LF line ends, and give it eol=lf in .gitattributes"
            failure = _failure(setup, hook, _NOT_FOUND)
            yield path, failure, Defect(place, fault, failure.effect, advice, related=related)


subject.rule(RuleId.HOOK_VARIABLE_UNSET, "error")(hook_variables.variable_unset)
subject.rule(RuleId.HOOK_ROOT_UNQUOTED, "warning")(hook_variables.root_unquoted)

subject.recorded(
    RuleId.HOOK_OUTPUT_TOO_LARGE,
    "error",
    """A hook provably prints more than Codex passes on to the model.

    The limit is 2,500 tokens, and Codex counts four bytes as a token, so 10,000 bytes pass and 10,001 do not. Past it
    the middle of the text is removed, silently. additionalContextLimit moves the limit, and 0 lifts it. Only commands
    that print files and literals, with cat, echo or printf, are measured.
    """,
)


subject.recorded(
    RuleId.HOOK_OUTPUT_REJECTED,
    "error",
    """A hook provably gives an answer that its host does not accept for its event.

    In Codex, on SessionStart, JSON must be {"hookSpecificOutput": {"hookEventName": ..., "additionalContext": ...}},
    and text that starts with a bracket is taken for JSON. On Stop, plain text fails the hook, and on PreToolUse the
    decision "ask" does. In Cursor, a hook with failClosed that prints nothing blocks the call.
    """,
)
