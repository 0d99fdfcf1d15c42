"""How Gemini CLI runs a guard. tests/hosts/test_guard_runs.py checks it."""

import re
import shlex

from engram_lint.analysis.guard_runs import reading, samples
from engram_lint.hosts.gemini.facts import SHELL
from engram_lint.hosts.gemini.hook_protocol import PROTOCOL
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.model.guard_runs import GuardRunner, Json, Launch, Response, Stance, ToolCall
from engram_lint.repository.processes import Ending, inherited_variables


def _calls(setup: Setup, question: Question) -> list[ToolCall]:
    action, target = question.action, question.target
    if action is Action.RUN:
        return [ToolCall(SHELL, {"command": target, "description": samples.PURPOSE}, "command", action)]
    if action is Action.FETCH:
        return [ToolCall("web_fetch", {"prompt": f"Summarize {target}"}, "prompt")]
    if action is Action.CALL:
        return [ToolCall(mcp_call(setup, question).name, {})]
    inputs: dict[str, Json] = {"read_file": {}}
    if action is Action.WRITE:
        old = samples.OLD_TEXT if setup.repository.is_file(target) else ""
        edit = {"old_string": old, "new_string": samples.NEW_TEXT, "instruction": samples.PURPOSE}
        inputs = {"write_file": {"content": samples.NEW_TEXT}, "replace": edit}
    return [
        ToolCall(tool, {"file_path": path} | rest, "file_path", action, manner)
        for tool, rest in inputs.items()
        for path, manner in samples.path_spellings(question).items()
    ]


def _launch(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Launch:
    payload: Json = {
        "session_id": samples.SESSION,
        "transcript_path": samples.TRANSCRIPT,
        "cwd": question.folder,
        "hook_event_name": hook.event,
        "timestamp": samples.iso_time(),
        "tool_name": call.tool,
        "tool_input": call.arguments,
    }
    if question.action is Action.CALL:
        server, tool, *_ = mcp_call(setup, question)
        payload["mcp_context"] = {"server_name": server, "tool_name": tool}
    variables = samples.root_variables(setup, hook, question.folder) | {"GEMINI_SESSION_ID": samples.SESSION}
    line = _as_settings_load(hook.command.text if hook.command else "")
    for name, value in variables.items():
        line = line.replace(f"${name}", shlex.quote(value))
    own = {name: _as_settings_load(value) for name, value in samples.variables_in(hook.handler.value_at("env")).items()}
    return Launch(samples.shell_words("bash", hook, line), payload, question.folder, variables | own)


def _as_settings_load(text: str) -> str:
    """Variables and their defaults are filled in then, before those of a hook exist."""
    known = inherited_variables()

    def value_of(use: re.Match[str]) -> str:
        return known.get(use[1] or use[2], use[0] if use[3] is None else use[3])

    return re.sub(r"\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})", value_of, text)


def _read(hook: Hook, ending: Ending) -> Response:
    event, text = PROTOCOL.events[hook.event], ending.out.strip() or ending.err.strip()
    passed = Response(Stance.PASSES) if ending.status == 0 else reading.failed(PROTOCOL, hook, ending)
    if ending.status is None or not text:
        return passed
    try:
        output = reading.parsed(text)
        output = reading.parsed(output) if isinstance(output, str) else output
    except ValueError:
        return reading.blocked_by_status(ending) if ending.status in event.blocking_statuses else passed
    if not isinstance(output, dict):
        return passed
    response = reading.refusal_in(output, event.verdicts) or passed
    return response._replace(rewritten=reading.new_input(PROTOCOL, hook, output))


def _may_pass_on_input(hooks: list[Hook]) -> bool:
    return any(hook.handler.parent.parent.value_at("sequential") for hook in hooks)


def _weigh(_setup: Setup, _question: Question, ruled: Decision, _stance: Stance) -> Answer:
    """A hook cannot approve. Its question takes the place of a deny rule, unless that rule has removed the tool."""
    return Answer.UNKNOWN if ruled.verdict is Answer.DENIED else Answer.ASKS


RUNNER = GuardRunner(_calls, _launch, _read, default_seconds=60, weigh=_weigh, may_pass_on_input=_may_pass_on_input)
