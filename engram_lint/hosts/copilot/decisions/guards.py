"""How Copilot CLI runs a guard. tests/hosts/test_guard_runs.py checks it."""

import posixpath

from engram_lint.analysis.guard_runs import reading, samples
from engram_lint.analysis.scripts import scripts_of
from engram_lint.hosts.copilot.hook_protocol import PROTOCOL
from engram_lint.hosts.copilot.matchers import claude_name_of
from engram_lint.loading.deciding import resolve
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.model.guard_runs import GuardRunner, Json, Launch, Response, Stance, ToolCall
from engram_lint.repository.processes import Ending, Failure


def _calls(setup: Setup, question: Question) -> list[ToolCall]:
    action, target = question.action, question.target
    if action is Action.RUN:
        return [ToolCall("bash", {"command": target, "description": samples.PURPOSE}, "command", action)]
    if action is Action.READ:
        search = {"pattern": ".", "paths": target, "output_mode": "content"}
        return [ToolCall("view", {"path": target}, "path", action), ToolCall("grep", search, "paths", action)]
    if action is Action.FETCH:
        return [ToolCall("web_fetch", {"url": target}, "url", action)]
    if action is Action.CALL:
        return [ToolCall(mcp_call(setup, question).name, {})]
    return [
        ToolCall("create", {"path": target, "file_text": samples.NEW_TEXT}, "path", action),
        ToolCall("edit", {"path": target, "old_str": samples.OLD_TEXT, "new_str": samples.NEW_TEXT}, "path", action),
        # GPT models get this tool in place of those two.
        *(
            ToolCall("apply_patch", samples.patch_for(setup, question, path), manner=manner)
            for path, manner in samples.path_spellings(question).items()
        ),
    ]


def _payload(hook: Hook, call: ToolCall, folder: str) -> Json:
    if hook.event[0].islower():
        time = int(samples.now().timestamp() * 1000)
        common = {"sessionId": samples.SESSION, "timestamp": time, "cwd": folder}
        return common | {"toolName": call.tool, "toolArgs": call.arguments}
    common = {"hook_event_name": hook.event, "session_id": samples.SESSION, "timestamp": samples.iso_time()}
    return common | {"cwd": folder, "tool_name": claude_name_of(call.tool), "tool_input": call.arguments}


def _launch(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Launch | str:
    if hook.event not in PROTOCOL.events or hook.command is None:
        return f"it is not known what a {hook.event} hook receives"
    root = hook.scope.base if hook.scope.level == "project" else setup.repository.checkout_of(question.folder)
    variables = samples.root_variables(setup, hook, root) | {
        "COPILOT_CLI": "1",
        "COPILOT_HOOK_DIR": posixpath.dirname(hook.handler.source.path),
    }
    variables |= samples.variables_in(hook.handler.value_at("env"))
    words = samples.shell_words("bash", hook, _in_place_of_execute_bit(setup, hook) + hook.command.text)
    if hook.arguments is not None:
        words = tuple(node.text for node in (hook.command, *hook.arguments))
    folder = resolve(hook.working_directory.text, root) if hook.working_directory else root
    return Launch(words, _payload(hook, call, question.folder), folder, variables)


def _in_place_of_execute_bit(setup: Setup, hook: Hook) -> str:
    """Copilot sets the bit of a script that is the first word. We change no file, so we name its interpreter."""
    repository = setup.repository
    for script in scripts_of(setup, hook)[:1]:
        path = script.target.path
        is_first = script.word.value and hook.command and hook.command.text.startswith(script.word.written)
        if is_first and repository.is_file(path) and not repository.is_executable(path):
            first_line = repository.read(path).text.partition("\n")[0]
            return f"{first_line[2:]} " if first_line.startswith("#!") else "bash "
    return ""


def _read(hook: Hook, ending: Ending) -> Response:
    if ending.failure in (Failure.TIMED_OUT, Failure.FLOODED):
        return reading.failed(PROTOCOL, hook, ending)
    if ending.status != 0:
        return reading.blocked_by_status(ending)
    output = reading.object_in(ending.out) or {}
    verdicts = PROTOCOL.events[hook.event].verdicts or ()
    rewritten = reading.new_input(PROTOCOL, hook, output)
    if refusal := reading.refusal_in(output, verdicts):
        return refusal._replace(rewritten=rewritten)
    approves = any(reading.at(output, verdict.path) == "allow" for verdict in verdicts)
    return Response(Stance.APPROVES if approves else Stance.PASSES, rewritten=rewritten)


def _weigh(_setup: Setup, _question: Question, _ruled: Decision, stance: Stance) -> Answer:
    """A hook has the last word."""
    return Answer.ASKS if stance is Stance.ASKS else Answer.ALLOWED


RUNNER = GuardRunner(_calls, _launch, _read, default_seconds=30, weigh=_weigh, runs_in_turn=True)
