"""Whether a team may rely on a script to guard a call, as far as can be told without running it."""

from engram_lint.analysis.guard_runs.firing import is_in_session, matches
from engram_lint.analysis.guards.power import Power, powers_of
from engram_lint.analysis.guards.reading import language_of, read_program
from engram_lint.analysis.hook_code import code_of
from engram_lint.analysis.scripts import event_protocol_of, scripts_of
from engram_lint.loading import parts
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Question
from engram_lint.model.facts import Moment
from engram_lint.model.guard_runs import GuardRunner, ToolCall
from engram_lint.repository import Source
from engram_lint.text import lazy

# The shell's status for a file that it may not execute.
_NOT_EXECUTABLE = 126
_PLAIN_EXIT = lazy.pattern(r"(?m)^(?:exit 0|(?:sys\.|process\.)?exit\(0?\));?(?=[ \t]*(?:#|//|$))")


def obstacle(setup: Setup, question: Question, script: str) -> str | None:
    """None if nothing is known to keep the script from stopping the call."""
    repository = setup.repository
    if not repository.is_file(script):
        return "it does not exist"
    hooks = setup.derive((_hooks_that_run, script), lambda: _hooks_that_run(setup, script))
    if not hooks:
        return "no hook runs it"
    if not (hooks := [hook for hook in hooks if is_in_session(setup, hook, question)]):
        return "its hook does not apply to this agent or folder"
    if not (hooks := [hook for hook in hooks if setup.meaning_of(hook) is Moment.BEFORE_TOOL]):
        return "its hook does not run before a call"
    if not (hooks := [hook for hook in hooks if hook.skipped is None]):
        return "its hook never runs"
    if repository.is_inside(script) and _ends_first(repository.read(script)):
        return "it exits before it checks anything"
    runner = parts.guard_runner_of(setup.host)
    calls = runner.calls(setup, question) if runner else []
    if runner is None or not calls:
        return "no hook is known to fire before such a call"
    return next(filter(None, (_obstacle_in(setup, runner, hooks, call, question) for call in calls)), None)


def _hooks_that_run(setup: Setup, script: str) -> list[Hook]:
    real = setup.repository.real
    return [hook for hook in setup.hooks if real(script) in (real(file.path) for file in code_of(setup, hook).files)]


def _ends_first(script: Source) -> bool:
    """Whether an `exit 0` at the top level has turned it off. The readers follow the code after that too."""
    ending = _PLAIN_EXIT.search(script.text)
    language = language_of(script.path, script.text, None)
    if ending is None or language is None:
        return False
    start = script.derive(_ends_first, lambda: read_program(script.text[: ending.end()], language))
    if start is None or start.delegates or start.runs or start.imports or start.outputs:
        return False
    return all(each.status == 0 for each in start.endings)


def _obstacle_in(
    setup: Setup, runner: GuardRunner, hooks: list[Hook], call: ToolCall, question: Question
) -> str | None:
    if not (hooks := [hook for hook in hooks if hook.fires and matches(setup, hook, call.tool, question)]):
        return f"its matcher does not fire for {call.tool}"
    condition = runner.meets_condition
    if condition and not (hooks := [hook for hook in hooks if condition(setup, hook, call, question)]):
        return f"its {setup.host.hooks.keys.condition} does not cover this call"
    if not (hooks := [hook for hook in hooks if _can_start(setup, hook)]):
        return "its hook runs a script that is not executable"
    return "it cannot block" if all(powers_of(setup)[hook] is Power.NONE for hook in hooks) else None


def _can_start(setup: Setup, hook: Hook) -> bool:
    """Or else blocks by failing to."""
    if _NOT_EXECUTABLE in event_protocol_of(setup, hook).blocking_statuses:
        return True
    paths = [script.target.path for script in scripts_of(setup, hook) if script.interpreter is None]
    return all(setup.repository.is_executable(path) for path in paths if setup.repository.is_file(path))
