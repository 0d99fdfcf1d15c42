"""How Cursor runs a guard, from its manual and from published tests. Where those differ, the answer is unknown."""

from engram_lint.analysis.guard_runs import reading, samples
from engram_lint.hosts.cursor.hook_protocol import PROTOCOL
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Question
from engram_lint.model.guard_runs import GuardRunner, Json, Launch, Response, Stance, ToolCall
from engram_lint.model.hook_protocol import DECISION, PERMISSION_DECISION, Verdict
from engram_lint.repository.processes import Ending

_PERMISSION = Verdict("permission", ("deny", "ask"), "user_message")
_VERDICTS = (_PERMISSION, PERMISSION_DECISION, DECISION)
# The manual says that "ask" is not enforced elsewhere.
_MAY_ASK = ("beforeShellExecution", "beforeMCPExecution")


def _calls(setup: Setup, question: Question) -> list[ToolCall]:
    action, target = question.action, question.target
    if action is Action.RUN:
        return [ToolCall("Shell", {"command": target, "working_directory": question.folder}, "command", action)]
    if action is Action.READ:
        return [ToolCall("Read", {"file_path": target}, "file_path", action)]
    if action is Action.WRITE:
        return [ToolCall("Write", {"file_path": target, "content": samples.NEW_TEXT}, "file_path", action)]
    # No source shows that a hook fires before a fetch.
    return [ToolCall(mcp_call(setup, question).name, {})] if action is Action.CALL else []


def _about_call(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Json:
    if hook.event == "beforeShellExecution":
        return {"command": question.target, "cwd": question.folder, "sandbox": False}
    if hook.event == "beforeReadFile":
        return {"file_path": question.target, "content": samples.OLD_TEXT, "attachments": []}
    if hook.event == "beforeMCPExecution":
        return {"tool_name": mcp_call(setup, question).tool, "tool_input": "{}"}
    return {
        "tool_name": call.tool,
        "tool_input": call.arguments,
        "tool_use_id": samples.CALL_ID,
        "cwd": question.folder,
    }


def _launch(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Launch:
    root = hook.scope.base if hook.scope.level == "project" else question.folder
    payload: Json = {
        "conversation_id": samples.SESSION,
        "generation_id": samples.SESSION,
        "hook_event_name": hook.event,
        "cursor_version": setup.host.version,
        "workspace_roots": [root],
        "transcript_path": None,
    }
    variables = samples.root_variables(setup, hook, root) | {"CURSOR_VERSION": setup.host.version}
    folder = hook.handler.source.path.rpartition("/")[0] if hook.scope.level == "user" else root
    return Launch(
        samples.shell_words("bash", hook), payload | _about_call(setup, hook, call, question), folder, variables
    )


def _read(hook: Hook, ending: Ending) -> Response:
    if ending.status in PROTOCOL.events[hook.event].blocking_statuses:
        return reading.blocked_by_status(ending)
    if ending.status != 0:
        return reading.failed(PROTOCOL, hook, ending)
    output = reading.object_in(ending.out)
    if output is None:
        is_silent = not ending.out.strip()
        failure = reading.failed(PROTOCOL, hook, ending, "prints nothing" if is_silent else "prints what is not JSON")
        if failure.stance is Stance.BLOCKS:
            return failure
        return Response(Stance.PASSES if is_silent else Stance.UNKNOWN)
    if refusal := reading.refusal_in(output, _VERDICTS):
        return refusal if refusal.stance is Stance.BLOCKS or hook.event in _MAY_ASK else Response(Stance.UNKNOWN)
    answer = reading.at(output, _PERMISSION.path) or reading.at(output, PERMISSION_DECISION.path)
    stance = Stance.PASSES if answer is None else Stance.APPROVES if answer == "allow" else Stance.UNKNOWN
    return Response(stance, rewritten=reading.new_input(PROTOCOL, hook, output))


RUNNER = GuardRunner(_calls, _launch, _read, default_seconds=60)
