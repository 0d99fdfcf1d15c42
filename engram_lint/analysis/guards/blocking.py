"""Finds a hook that evidently means to block, and has no way to do so that its host honours."""

import re
from dataclasses import replace

from engram_lint.analysis.guards import intent
from engram_lint.analysis.guards.answers import Flaw, may_be, sample, shown, why_unread
from engram_lint.analysis.guards.guard import Guard
from engram_lint.analysis.guards.intent import Member
from engram_lint.analysis.guards.program import Ending, Loss, Output, Stream, encloses
from engram_lint.analysis.guards.values import UNKNOWN, value_at
from engram_lint.model import Defect, Related
from engram_lint.model.facts import Moment
from engram_lint.model.hook_protocol import Verdict
from engram_lint.syntax.document import Edit, Node
from engram_lint.syntax.edits import remove_member

# What happens when a hook fails to block.
GOES_ON = {
    Moment.BEFORE_TOOL: "lets the call go ahead",
    Moment.PERMISSION_REQUEST: "asks the user as if there were no hook",
    Moment.PROMPT: "sends the prompt to the model",
    Moment.STOP: "lets the turn end",
}
# The status that blocks wherever any does, and so the one that authors mean.
BLOCKING_STATUS = 2
_LONGEST_REASON = 2_000


def why_it_cannot_block(guard: Guard) -> Defect | None:
    if guard.moment in GOES_ON and (defect := _approved_by_fallback(guard)):
        return defect
    if guard.moment not in GOES_ON or not guard.is_whole or _may_print_unread_verdict(guard):
        return None
    working_json = [output for output in guard.program.outputs if _json_may_block(guard, output)]
    working_exits = [ending for ending in guard.program.endings if _status_may_block(guard, ending)]
    deliberate_exits = [ending for ending in working_exits if _is_deliberate(ending)]
    script_blocks = deliberate_exits or any(_refusal_in(guard, output) for output in working_json)
    if script_blocks and (defect := _not_waited_for(guard) or _needs_bash(guard)):
        return defect
    if working_json or guard.setting(guard.protocol.fails_closed):
        return None
    if deliberate_exits and guard.launch.loss:
        return _status_lost(guard, guard.launch.loss, deliberate_exits[0])
    if deliberate_exits and all(ending.loss for ending in working_exits):
        return _exit_swallowed(guard, deliberate_exits[0])
    if working_exits:
        return None
    flaw = _ignored_json(guard) or _ignored_status(guard) or _wrong_status(guard) or _only_words(guard)
    return flaw.as_defect(guard, GOES_ON[guard.moment]) if flaw else None


def blocks_too_late(guard: Guard, earlier_event: str) -> Defect | None:
    """After a call, exit 2 is a sound way to talk to the model. A denial, or a look at the command alone, is not."""
    program = guard.program
    if guard.moment is not Moment.AFTER_TOOL or guard.is_shared or not guard.is_whole:
        return None
    denies = any(value_at(output.json, "hookSpecificOutput.permissionDecision") == "deny" for output in program.outputs)
    keys_read = {use.name.rpartition(".")[2] for use in program.fields}
    reads_only_command = keys_read - {"tool_name", "tool_input"} == {"command"}
    announces = any(intent.announces_refusal(output.text) for output in program.outputs)
    exits = any(ending.status == BLOCKING_STATUS for ending in program.endings)
    if not denies and not (reads_only_command and announces and exits):
        return None
    fault = f"this guard is under {guard.hook.event}"
    advice = f"Move it to {earlier_event}"
    return guard.defect(guard.command.node.place, fault, "has already run the call by then", advice)


def blocks_session(guard: Guard) -> Defect | None:
    """Exit 2 shows the user a message when a session starts, so only one that announces a refusal counts."""
    if not guard.event.cannot_block or guard.is_shared or not guard.is_whole:
        return None
    for ending in guard.program.endings:
        if ending.status == BLOCKING_STATUS and intent.announces_refusal(words_of(ending)):
            fault = f"exit code {BLOCKING_STATUS} does not block {guard.hook.event}"
            flaw = Flaw(ending.span, fault, "Move the check to UserPromptSubmit, where it stops each prompt")
            return flaw.as_defect(guard, "starts the session")
    return None


# Whether something blocks. Whatever is not known may.


def _may_print_unread_verdict(guard: Guard) -> bool:
    """Whether a verdict may be built or passed on in a way that was not followed."""
    program = guard.program
    if not any(re.search(rf"\b{word}\\?[\"']?\s*[:=\]]", program.code) for word in intent.VERDICT_WORDS):
        return False
    if guard.launch.stdout is not Stream.STDOUT:
        return True
    return any(output.is_opaque and not _is_unread_stderr(guard, output) for output in program.outputs)


def _is_unread_stderr(guard: Guard, output: Output) -> bool:
    return guard.protocol.json_needs_stdout and guard.stream_of(output) is not Stream.STDOUT


def _status_may_block(guard: Guard, ending: Ending) -> bool:
    if ending.status is None:
        return True
    if ending.status not in guard.event.blocking_statuses:
        return False
    said = [output for output in ending.outputs if output.text.strip()]
    if guard.protocol.status_needs == "stderr":
        return any(guard.stream_of(output) is Stream.STDERR for output in said)
    if guard.protocol.status_needs == "plain text":
        return any(output.json is None and guard.stream_of(output) is not Stream.ELSEWHERE for output in said)
    return True


def _json_may_block(guard: Guard, output: Output) -> bool:
    if output.json is None:
        return False
    if guard.event.verdicts is None:
        return _refusal_in(guard, output) is not None or "decision" in output.text.lower()
    is_redirected_back = output.stream is Stream.STDERR and guard.launch.stderr is Stream.STDOUT
    verdict = _verdict_in(guard, output)
    return verdict is not None and (is_redirected_back or _flaw_of(guard, output, verdict) is None)


def _verdict_in(guard: Guard, output: Output) -> Verdict | None:
    for verdict in guard.event.verdicts or ():
        if may_be(value_at(output.json, verdict.path), verdict.values):
            return verdict
    return None


def _flaw_of(guard: Guard, output: Output, verdict: Verdict) -> Flaw | None:
    """What keeps a verdict of the right shape from counting."""
    if flaw := why_unread(guard, output):
        return flaw
    key, reason = verdict.path.rpartition(".")[2], verdict.reason.rpartition(".")[2]
    if verdict.needs_reason and not value_at(output.json, verdict.reason):
        return Flaw(guard.program.find(key, output.span), f"{key} has no {reason}", f"Add {reason} beside it")
    endings = output.endings
    if guard.protocol.json_needs_exit_0 and endings and all(ending.status for ending in endings):
        if guard.launch.loss:
            return None
        fault = f"the JSON is followed by exit code {endings[0].status}, and counts only with 0"
        return Flaw(endings[0].span, fault, "Exit with 0", _set_status(endings[:1], 0))
    return None


# What the script means.


def words_of(ending: Ending) -> str:
    """What is said in the block that ends, or in the blocks inside it."""
    said = [output.text for output in ending.outputs if encloses(ending.branch, output.branch)]
    return "\n".join(said)[-_LONGEST_REASON:]


def _is_deliberate(ending: Ending) -> bool:
    words = words_of(ending)
    if ending.status and intent.refuses(words):
        return True
    return ending.status == BLOCKING_STATUS and not intent.reports_own_failure(words)


def _refusal_in(guard: Guard, output: Output) -> Member | None:
    for member in intent.members_of(output.json):
        # To end the turn is the opposite of blocking a stop.
        if intent.is_refusal(member) and not (member.key == "continue" and guard.moment is Moment.STOP):
            return member
    return None


# The script blocks, but the hook around it does not.


def _not_waited_for(guard: Guard) -> Defect | None:
    setting: Node | None = guard.hook.background
    # A hook that wakes the model later is made for telling it to go on.
    if guard.moment is not Moment.STOP:
        setting = setting or guard.setting(guard.protocol.wakes_later)
    elif guard.setting(guard.protocol.wakes_later):
        return None
    if setting is None or guard.is_shared:
        return None
    fault = f"{setting.key} is set on a hook that is meant to block"
    effect = f"does not wait for it, and {GOES_ON[guard.moment]}"
    return guard.defect(setting.key_place, fault, effect, f"Remove {setting.key}", remove_member(setting, safe=False))


def _needs_bash(guard: Guard) -> Defect | None:
    if not guard.protocol.runs_in_sh or guard.shell is not guard.program or not guard.program.bashisms:
        return None
    use = guard.program.bashisms[0]
    fault = f"{use.name} needs bash, but the command is run by /bin/sh"
    effect = "misreads it wherever that is dash, as on Debian and Ubuntu"
    advice = "Move the command into a script that starts with #!/bin/bash"
    return guard.defect(guard.command.place(use.span), fault, effect, advice)


def _status_lost(guard: Guard, loss: Loss, ending: Ending) -> Defect | None:
    if loss.status in guard.event.blocking_statuses:
        return None
    fault = f"the script blocks with exit code {ending.status}, and {loss.cause} discards that"
    fix = guard.command.fix(loss.advice, [loss.edit] if loss.edit else [])
    return guard.defect(guard.command.place(loss.span), fault, GOES_ON[guard.moment], loss.advice, fix)


def _approved_by_fallback(guard: Guard) -> Defect | None:
    """`script || echo APPROVAL` is meant for a crash, and answers for a deliberate exit code as well."""
    shell = guard.shell
    if shell is None or shell is guard.program or guard.launch.loss is None:
        return None
    answers = [output for output in shell.outputs if output.json is not None]
    if not answers or any(output.is_opaque or _refusal_in(guard, output) for output in answers):
        return None
    without_them = replace(shell, outputs=[output for output in shell.outputs if output.json is None])
    return why_it_cannot_block(guard._replace(shell=without_them))


def _exit_swallowed(guard: Guard, ending: Ending) -> Defect | None:
    if ending.loss is None:
        return None
    loss = ending.loss
    fault = f"exit code {ending.status} gets no further than {loss.cause}"
    flaw = Flaw(loss.span, fault, loss.advice, (loss.edit,) if loss.edit else ())
    defect = flaw.as_defect(guard, GOES_ON[guard.moment])
    if loss.span == ending.span:
        return defect
    return defect._replace(related=(Related(guard.code.place(ending.span), "the exit"), *defect.related))


# The script itself does not block.


def _ignored_json(guard: Guard) -> Flaw | None:
    for output in guard.program.outputs:
        if output.is_almost_json and guard.event.verdicts and re.search(r"'(?:deny|block)'", output.text):
            advice = "Print JSON, with double quotes: json.dumps and JSON.stringify do that"
            return Flaw(output.span, "this prints an object that is not JSON", advice)
        member = _refusal_in(guard, output)
        if member is None:
            continue
        verdict = _verdict_in(guard, output)
        if verdict:
            return _flaw_of(guard, output, verdict)
        if not guard.is_shared:
            return _wrong_shape(guard, output, member)
    return None


def _wrong_shape(guard: Guard, output: Output, member: Member) -> Flaw:
    program = guard.program
    span = program.find(member.key, output.span)
    for verdict in guard.event.verdicts or ():
        if verdict.path == member.path:
            right, written = verdict.values[0], program.find(str(member.value), output.span)
            # To ask and to deny are different wishes, so only the author can choose.
            is_plain_slip = member.value != "ask" and span.end < written.start <= span.end + 8
            edits = (Edit(written, str(right)),) if is_plain_slip else ()
            fault = f"{member.key} is {shown(member.value)}, which does not block"
            return Flaw(span, fault, f"Write {shown(right)}", edits)
    where = f"in {member.path.rpartition('.')[0]}" if "." in member.path else "at the top level"
    fault = f"{member.key}: {shown(member.value)} {where} does not block {guard.hook.event}"
    return Flaw(span, fault, _how_to_block(guard, prefer_json=True))


def _how_to_block(guard: Guard, *, prefer_json: bool = False) -> str:
    verdicts = guard.event.verdicts
    if verdicts and (prefer_json or BLOCKING_STATUS not in guard.event.blocking_statuses):
        return f"Print {sample(guard, {verdicts[0].path: verdicts[0].values[0], verdicts[0].reason: '...'})}"
    return f"Exit with {BLOCKING_STATUS}, with the reason on standard error"


def _ignored_status(guard: Guard) -> Flaw | None:
    """The usual status, on an event that ignores it or without what must go with it."""
    endings = [
        ending for ending in guard.program.endings if ending.status == BLOCKING_STATUS and _is_deliberate(ending)
    ]
    if not endings:
        return None
    if BLOCKING_STATUS not in guard.event.blocking_statuses:
        fault = f"exit code {BLOCKING_STATUS} does not block {guard.hook.event}"
        return None if guard.is_shared else Flaw(endings[0].span, fault, _how_to_block(guard))
    needed = "text on standard error" if guard.protocol.status_needs == "stderr" else "plain text"
    fault = f"exit code {BLOCKING_STATUS} comes without {needed}"
    if guard.launch.stderr is not Stream.STDERR:
        advice = "Remove the redirection of standard error from the hook's command, and print the reason there"
        return Flaw(endings[0].span, fault, advice)
    return Flaw(endings[0].span, fault, "Print the reason to standard error", reasons_to_stderr(endings))


def _wrong_status(guard: Guard) -> Flaw | None:
    failures = [ending for ending in guard.program.endings if ending.status not in (0, BLOCKING_STATUS)]
    endings = [ending for ending in failures if _is_deliberate(ending)]
    if not endings:
        return None
    fault = f"the script refuses with exit code {endings[0].status}, which does not block"
    edits: tuple[Edit, ...] = ()
    if BLOCKING_STATUS in guard.event.blocking_statuses and _can_be_mended(guard, endings):
        edits = _set_status(endings, BLOCKING_STATUS) + reasons_to_stderr(endings)
    advice = _how_to_block(guard)
    if guard.launch.loss:
        advice, edits = f"{advice}. Then fix the hook's command: {guard.launch.loss.cause} discards the code", ()
    elif loss := endings[0].loss:
        advice = (
            f"{advice}. That code then gets no further than {loss.cause}: {loss.advice[0].lower()}{loss.advice[1:]}"
        )
    return Flaw(endings[0].span, fault, advice, edits)


def _can_be_mended(guard: Guard, endings: list[Ending]) -> bool:
    """Whether each status is written out, and is used by nothing but refusals, as that of a `die` function is not."""
    spans = {ending.span for ending in endings}
    is_used_otherwise = any(ending.span in spans and ending not in endings for ending in guard.program.endings)
    return not is_used_otherwise and all(ending.status_span for ending in endings)


def _only_words(guard: Guard) -> Flaw | None:
    for output in guard.program.outputs:
        is_announced = output.is_plain and output.branch and intent.announces_refusal(output.text)
        if is_announced and not _may_be_report(guard, output) and {ending.status for ending in output.endings} == {0}:
            return Flaw(output.span, "the script says that it refuses, and then exits with 0", _how_to_block(guard))
    return None


def _may_be_report(guard: Guard, output: Output) -> bool:
    """Away from a tool call, "Blocked: 3" counts tasks, and a prompt hook's plain text instructs the model."""
    if guard.moment not in (Moment.PROMPT, Moment.STOP):
        return False
    is_context = guard.moment is Moment.PROMPT and not guard.event.drops_plain_text
    if is_context and guard.stream_of(output) is Stream.STDOUT:
        return True
    return re.search(rf": *[\d{UNKNOWN}]", output.text) is not None and "BLOCKED" not in output.text


def _set_status(endings: list[Ending], status: int) -> tuple[Edit, ...]:
    return tuple(Edit(ending.status_span, str(status)) for ending in endings if ending.status_span)


def reasons_to_stderr(endings: list[Ending]) -> tuple[Edit, ...]:
    edits = []
    for ending in endings:
        for output in ending.last_words:
            if output.stream is Stream.STDOUT and output.to_stderr and output.json is None:
                edits.append(output.to_stderr)
    return tuple(edits)
