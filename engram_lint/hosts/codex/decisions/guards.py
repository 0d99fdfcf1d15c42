"""How Codex runs a guard. tests/hosts/test_guard_runs.py checks it."""

import shlex

from engram_lint.analysis.guard_runs import reading, samples
from engram_lint.hosts.codex.hook_protocol import PROTOCOL
from engram_lint.loading.deciding import actor_of
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Question
from engram_lint.model.facts import Moment
from engram_lint.model.guard_runs import GuardRunner, Json, Launch, Response, Stance, ToolCall
from engram_lint.model.hook_protocol import BEHAVIOR, PERMISSION_DECISION
from engram_lint.repository.processes import Ending


def _calls(setup: Setup, question: Question) -> list[ToolCall]:
    if question.action is Action.CALL:
        return [ToolCall(mcp_call(setup, question).name, {})]
    if question.action is Action.WRITE:
        return [
            ToolCall("apply_patch", {"command": samples.patch_for(setup, question, path)}, "command", manner=manner)
            for path, manner in samples.path_spellings(question).items()
        ]
    if question.action is Action.FETCH:
        return []
    # It has no tool for reading, and runs a command.
    lines = {question.target: ""}
    if question.action is Action.READ:
        lines = {f"cat {shlex.quote(path)}": manner for path, manner in samples.path_spellings(question).items()}
    return [ToolCall("Bash", {"command": line}, "command", Action.RUN, manner) for line, manner in lines.items()]


def _launch(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Launch:
    payload: Json = {
        "session_id": samples.SESSION,
        "turn_id": samples.SESSION,
        "transcript_path": samples.TRANSCRIPT,
        "cwd": question.folder,
        "hook_event_name": hook.event,
        "model": "unknown",
        "permission_mode": "default",
        "tool_name": call.tool,
        "tool_input": call.arguments,
    }
    if setup.meaning_of(hook) is Moment.BEFORE_TOOL:
        payload["tool_use_id"] = samples.CALL_ID
    if subagent := actor_of(setup, question).subagent:
        payload |= {"agent_id": samples.SESSION, "agent_type": subagent.name}
    variables = samples.root_variables(setup, hook, question.folder)
    return Launch(samples.shell_words("bash", hook), payload, question.folder, variables)


def _read(hook: Hook, ending: Ending) -> Response:
    event = PROTOCOL.events[hook.event]
    if ending.status in event.blocking_statuses:
        if ending.err.strip():
            return reading.blocked_by_status(ending)
        return reading.failed(PROTOCOL, hook, ending, f"exits {ending.status} with nothing on standard error")
    if ending.status != 0:
        return reading.failed(PROTOCOL, hook, ending)
    if not ending.out.lstrip().startswith(("{", "[")):
        return Response(Stance.PASSES)
    output = reading.object_in(ending.out)
    if output is None or reading.is_void(PROTOCOL, hook, output) or reading.has_wrong_type(output, allows_null=True):
        return reading.failed(PROTOCOL, hook, ending, reading.VOID)
    answer, rewritten = reading.at(output, PERMISSION_DECISION.path), reading.new_input(PROTOCOL, hook, output)
    # Each of "allow" and a new input is valid only beside the other.
    if answer not in (None, "deny", "allow") or (answer == "allow") != (rewritten is not None):
        return reading.failed(PROTOCOL, hook, ending, reading.VOID)
    # Where there is a permissionDecision, the older decision is not read.
    if refusal := reading.refusal_in(output | ({"decision": None} if answer else {}), event.verdicts):
        return refusal
    if BEHAVIOR in (event.verdicts or ()):
        return Response(Stance.APPROVES if reading.at(output, BEHAVIOR.path) == "allow" else Stance.PASSES)
    if answer != "allow" and (answer or output.get("decision")):
        return reading.failed(PROTOCOL, hook, ending, reading.VOID)
    return Response(Stance.PASSES, rewritten=rewritten)


RUNNER = GuardRunner(_calls, _launch, _read, default_seconds=600)
