"""How Claude Code runs a guard. tests/hosts/test_guard_runs.py checks it."""

import re
from dataclasses import replace

from engram_lint.analysis.guard_runs import reading, samples
from engram_lint.hosts.claude.decisions import commands, decide, files
from engram_lint.hosts.claude.decisions.session import Session, start
from engram_lint.hosts.claude.hook_protocol import PROTOCOL
from engram_lint.hosts.claude.permissions import RULE
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Hook, Permission, Scope, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.model.facts import Moment
from engram_lint.model.guard_runs import GuardRunner, Json, Launch, Response, Stance, ToolCall
from engram_lint.model.hook_protocol import BEHAVIOR, DISCONTINUE, PERMISSION_DECISION
from engram_lint.repository.processes import Ending
from engram_lint.syntax.command_lines import parse


def _calls(setup: Setup, question: Question) -> list[ToolCall]:
    action, target = question.action, question.target
    if action is Action.RUN:
        return [ToolCall("Bash", {"command": target, "description": samples.PURPOSE}, "command", action)]
    if action is Action.FETCH:
        return [ToolCall("WebFetch", {"url": target, "prompt": samples.PURPOSE}, "url", action)]
    if action is Action.CALL:
        return [ToolCall(mcp_call(setup, question).name, {})]
    inputs: dict[str, Json] = {"Read": {}}
    if action is Action.WRITE:
        # With nothing to replace, Edit makes a new file.
        old = samples.OLD_TEXT if setup.repository.is_file(target) else ""
        edit = {"old_string": old, "new_string": samples.NEW_TEXT, "replace_all": False}
        inputs = {"Write": {"content": samples.NEW_TEXT}, "Edit": edit}
    calls = [ToolCall(tool, {"file_path": target} | rest, "file_path", action) for tool, rest in inputs.items()]
    subagent = deciding.actor_of(setup, question).subagent
    return [call for call in calls if subagent is None or subagent.has(call.tool)] or calls


def _session(setup: Setup, question: Question) -> Session:
    return start(setup, question.folder, *deciding.actor_of(setup, question))


def _meets_condition(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> bool | None:
    """`if` is one permission rule. It covers a path as an allow rule would, and anything else as a deny rule would."""
    node = hook.handler.get("if")
    if node is None or not RULE.fullmatch(node.text):
        return True
    is_path = question.action in (Action.READ, Action.WRITE)
    permission = Permission(node, node.text, "allow" if is_path else "deny", Scope("project", question.folder))
    alone = replace(setup, permissions=[permission], settings=[], _derived={})
    session = start(alone, question.folder, None, None)
    if is_path:
        if match := files.covering(session, "allow", call.tool, question.target):
            return match.is_certain or None
        return session.whole_tool_rule("allow", call.tool) is not None
    [rule] = session.rules
    if question.action is Action.RUN and rule.tool != call.tool:
        return False
    decision = decide(alone, question._replace(actor=None))
    if decision.decided_by != deciding.by_rule(permission).decided_by:
        return False
    if question.action is Action.RUN and rule.pattern and "/" not in rule.pattern.split()[0]:
        # A deny rule also sees a program that is given by its path, and `if` does not.
        programs = (command.words[0].written for command in parse(question.target).commands)
        return None if any("/" in program for program in programs) else decision.verdict is Answer.DENIED or None
    return decision.verdict is Answer.DENIED or None


def _launch(setup: Setup, hook: Hook, call: ToolCall, question: Question) -> Launch:
    payload: Json = {
        "session_id": samples.SESSION,
        "transcript_path": samples.TRANSCRIPT,
        "cwd": question.folder,
        "prompt_id": samples.SESSION,
        "permission_mode": _session(setup, question).mode.value,
        "hook_event_name": hook.event,
        "tool_name": call.tool,
        "tool_input": call.arguments,
    }
    if setup.meaning_of(hook) is Moment.BEFORE_TOOL:
        payload["tool_use_id"] = samples.CALL_ID
    if subagent := deciding.actor_of(setup, question).subagent:
        payload |= {"agent_id": samples.SESSION, "agent_type": subagent.name}
    if question.action is Action.CALL:
        payload["mcp_server"] = {"name": mcp_call(setup, question).server, "source": "project"}
    variables = {"CLAUDECODE": "1", "CLAUDE_CODE_SESSION_ID": samples.SESSION}
    for file in setup.settings:
        if setup.reaches(file.root.source, file.scope, question.folder):
            variables |= samples.variables_in(file.root.value_at("env"))
    roots = samples.root_variables(setup, hook, question.folder)
    words = samples.shell_words("/bin/sh", hook)
    if hook.command and hook.arguments is not None:
        nodes = (hook.command, *hook.arguments)
        words = tuple(re.sub(r"\$\{(\w+)\}", lambda name: roots.get(name[1], name[0]), node.text) for node in nodes)
    return Launch(words, payload, question.folder, variables | roots)


def _read(hook: Hook, ending: Ending) -> Response:
    event = PROTOCOL.events[hook.event]
    if hook.handler.value_at("asyncRewake") is True:
        return Response(Stance.PASSES, "runs in the background, which lets it through")
    if ending.status in event.blocking_statuses:
        return reading.blocked_by_status(ending)
    output = reading.object_in(ending.out)
    if ending.status == 0 and not re.fullmatch(r"(?s)\{.*\}", ending.out.strip()):
        return Response(Stance.PASSES)
    if output is None or _is_void(hook, output):
        return reading.failed(PROTOCOL, hook, ending, reading.VOID if ending.status == 0 else "")
    rewritten = reading.new_input(PROTOCOL, hook, output)
    if refusal := reading.refusal_in(output, event.verdicts):
        return refusal._replace(rewritten=rewritten)
    answer = reading.at(output, PERMISSION_DECISION.path if event.may_approve else BEHAVIOR.path)
    if answer == "defer" or reading.at(output, "hookSpecificOutput.decision.updatedInput"):
        return Response(Stance.UNKNOWN)
    if ending.status != 0 and (failure := reading.failed(PROTOCOL, hook, ending)).stance is Stance.BLOCKS:
        return failure
    approves = answer == "allow" or (event.may_approve and output.get("decision") == "approve")
    deed = "ends the turn only after the call" if reading.refusal_in(output, (DISCONTINUE,)) else ""
    return Response(Stance.APPROVES if approves else Stance.PASSES, deed, rewritten=rewritten)


def _is_void(hook: Hook, output: Json) -> bool:
    is_known = reading.at(output, PERMISSION_DECISION.path) in (None, "allow", "deny", "ask", "defer")
    return not is_known or reading.has_wrong_type(output, allows_null=False) or reading.is_void(PROTOCOL, hook, output)


def _weigh(setup: Setup, question: Question, ruled: Decision, stance: Stance) -> Answer:
    """A deny rule beats any hook, and an ask rule an approval. A hook's question is put even in dontAsk mode."""
    session = _session(setup, question)
    if ruled.verdict is Answer.DENIED and not ruled.lacks_approval:
        return Answer.DENIED
    stronger = ("deny",) if stance is Stance.ASKS else ("deny", "ask")
    rules = (rule.permission for rule in session.rules if rule.permission.verdict in stronger)
    if any(ruled.decided_by == deciding.by_rule(rule).decided_by for rule in rules):
        return ruled.verdict
    if stance is Stance.ASKS:
        return Answer.ASKS
    # What a rule for the whole tool could not approve, such as an edit of a protected file, a hook cannot either.
    limits = []
    if question.action is Action.RUN:
        limits = list(commands.limits_of_any_approval(session, parse(question.target)))
    elif question.action is Action.WRITE and (protection := files.protection(session, question.target)):
        limits = [protection]
    return ruled.verdict if limits else Answer.ALLOWED


RUNNER = GuardRunner(
    _calls, _launch, _read, default_seconds=600, linger=0.5, weigh=_weigh, meets_condition=_meets_condition
)
