"""How Devin runs a guard, from its manual and a published capture. What those leave open is unknown."""

import math

from engram_lint.analysis.guard_runs import reading, samples
from engram_lint.hosts.devin.hook_protocol import PROTOCOL
from engram_lint.loading.deciding import resolve
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Question
from engram_lint.model.guard_runs import GuardRunner, Json, Launch, Response, Stance, ToolCall
from engram_lint.model.hook_protocol import DECISION, PERMISSION_DECISION
from engram_lint.repository.processes import Ending


def _calls(setup: Setup, question: Question) -> list[ToolCall]:
    action, target = question.action, question.target
    if action is Action.RUN:
        return [ToolCall("exec", {"command": target}, "command", action)]
    if action is Action.FETCH:
        return [ToolCall("webfetch", {"url": target}, "url", action)]
    if action is Action.CALL:
        return [ToolCall(mcp_call(setup, question).name, {})]
    inputs: dict[str, Json] = {"read": {}}
    if action is Action.WRITE:
        edit = {"old_string": samples.OLD_TEXT, "new_string": samples.NEW_TEXT}
        inputs = {"write": {"content": samples.NEW_TEXT}, "edit": edit}
    return [ToolCall(tool, {"file_path": target} | rest, "file_path", action) for tool, rest in inputs.items()]


def _launch(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Launch | str:
    if hook.event not in PROTOCOL.events:
        return f"it is not known when {hook.event} fires"
    root = hook.scope.base if hook.scope.level == "project" else question.folder
    payload: Json = {
        "hook_event_name": hook.event,
        "tool_name": call.tool,
        "tool_input": call.arguments,
        "tool_use_id": samples.CALL_ID,
        "session_id": samples.SESSION,
        "prompt_id": samples.SESSION,
    }
    variables = samples.root_variables(setup, hook, root) | {"CLAUDE_PROJECT_DIR": root}
    folder = resolve(hook.working_directory.text, root) if hook.working_directory else root
    return Launch(samples.shell_words("bash", hook), payload, folder, variables)


def _read(hook: Hook, ending: Ending) -> Response:
    if ending.status in PROTOCOL.events[hook.event].blocking_statuses:
        return reading.blocked_by_status(ending)
    if ending.status != 0:
        return reading.failed(PROTOCOL, hook, ending)
    output = reading.object_in(ending.out) or {}
    if refusal := reading.refusal_in(output, (DECISION, PERMISSION_DECISION)):
        return refusal
    answer = reading.at(output, DECISION.path) or reading.at(output, PERMISSION_DECISION.path)
    stance = Stance.PASSES if answer is None else Stance.APPROVES if answer in ("approve", "allow") else Stance.UNKNOWN
    return Response(stance, rewritten=reading.new_input(PROTOCOL, hook, output))


# No source says how long it waits.
RUNNER = GuardRunner(_calls, _launch, _read, default_seconds=math.inf)
