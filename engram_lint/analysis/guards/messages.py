"""Finds text that a hook evidently prints for the model, in a place that the model never sees."""

from engram_lint.analysis.guards import intent
from engram_lint.analysis.guards.answers import Flaw, sample, why_unread
from engram_lint.analysis.guards.blocking import BLOCKING_STATUS, reasons_to_stderr
from engram_lint.analysis.guards.guard import Guard
from engram_lint.analysis.guards.program import Ending, Output, Stream
from engram_lint.analysis.guards.values import as_text, value_at
from engram_lint.model import Defect
from engram_lint.model.facts import Moment
from engram_lint.model.hook_protocol import SPECIFIC_CONTEXT

_CONTEXT_KEYS = ("additionalContext", "additional_context")
_GUESSED_KEYS = ("message", "context", "content", "text")
_JSON_CHANNELS = (*_CONTEXT_KEYS, "systemMessage", "permissionDecision", "decision")
_UNSEEN = "does not show it to the model"
# At these moments the reason for a blocking status goes to the model. That for a refused prompt goes to the user.
_TELLS_MODEL_WHY = (Moment.BEFORE_TOOL, Moment.AFTER_TOOL, Moment.STOP)


def unseen_text(guard: Guard) -> Defect | None:
    is_redirected = guard.launch.stdout is not Stream.STDOUT
    if not guard.is_whole or is_redirected or guard.hook.background:
        return None
    if flaw := _misplaced_reason(guard):
        return flaw.as_defect(guard, "takes the reason from standard error, so the model never learns it")
    flaw = (
        _misplaced_context(guard) or _context_under_own_key(guard) or _plain_message(guard) or _context_on_stderr(guard)
    )
    return flaw.as_defect(guard, _UNSEEN) if flaw else None


def _misplaced_reason(guard: Guard) -> Flaw | None:
    protocol = guard.protocol
    if not protocol.reason_is_stderr or guard.moment not in _TELLS_MODEL_WHY or not guard.launch.keeps_status:
        return None
    endings = [ending for ending in guard.program.endings if _explains_on_stdout(ending)]
    if not endings:
        return None
    first = next(output for output in endings[0].last_words if output.is_plain)
    fault = f"the reason for exit code {BLOCKING_STATUS} goes to standard output"
    return Flaw(first.span, fault, "Print it to standard error", reasons_to_stderr(endings))


def _explains_on_stdout(ending: Ending) -> bool:
    if ending.status != BLOCKING_STATUS or ending.loss or not any(output.is_plain for output in ending.last_words):
        return False
    says_more = any(output.stream is Stream.STDERR and output.is_plain for output in ending.outputs)
    return not says_more and all(output.stream is Stream.STDOUT and output.json is None for output in ending.last_words)


def _misplaced_context(guard: Guard) -> Flaw | None:
    """Reported only if no output of the script is right, since many print one form for each host."""
    outputs = [output for output in guard.program.outputs if output.stream is Stream.STDOUT]
    if not guard.event.context or any(output.is_opaque and "{" in output.text for output in outputs):
        return None
    flaws = []
    for output in outputs:
        member = next((member for member in intent.members_of(output.json) if member.key in _CONTEXT_KEYS), None)
        if member is None:
            continue
        if any(value_at(output.json, path) is not None for path in guard.event.context):
            flaws.append(why_unread(guard, output))
        elif not _may_build_context_elsewhere(guard, outputs):
            where = f"in {member.path.rpartition('.')[0]}" if "." in member.path else "at the top level of the output"
            span = guard.program.find(member.key, output.span)
            advice = _print_context(guard)
            if guard.protocol.sibling and member.path == SPECIFIC_CONTEXT:
                advice = f"Put {member.key} at the top level too, and keep this one for {guard.protocol.sibling.name}"
            flaws.append(Flaw(span, f"{member.key} is {where}", advice))
    return flaws[0] if flaws and all(flaws) else None


def _context_under_own_key(guard: Guard) -> Flaw | None:
    """At the start of a session, a host that knows its keys refuses JSON that another would pass on as text."""
    if guard.moment is not Moment.SESSION_START or not guard.event.closed_objects or guard.is_shared:
        return None
    if any(guard.program.mentions(word) for word in _JSON_CHANNELS):
        return None
    for output in guard.program.outputs:
        key = next((key for key in _GUESSED_KEYS if value_at(output.json, key) is not None), None)
        if key and output.stream is Stream.STDOUT:
            fault = f"{key} is not a key of a hook's output"
            return Flaw(guard.program.find(key, output.span), fault, _print_context(guard))
    return None


def _may_build_context_elsewhere(guard: Guard, outputs: list[Output]) -> bool:
    names_right_key = any(guard.program.mentions(path.partition(".")[0]) for path in guard.event.context)
    return names_right_key and any(output.is_opaque for output in outputs)


def _print_context(guard: Guard) -> str:
    return f"Print {sample(guard, {guard.event.context[0]: '...'})}"


def _plain_message(guard: Guard) -> Flaw | None:
    """A hook may log what it likes, so only words that speak to the model count."""
    program = guard.program
    has_other_channel = any(program.mentions(word) for word in _JSON_CHANNELS)
    if not guard.event.drops_plain_text or guard.is_shared or has_other_channel:
        return None
    for output in program.outputs:
        statuses = {ending.status for ending in output.endings}
        if statuses == {1} and guard.moment is Moment.AFTER_TOOL and _is_failure_for_model(guard, output):
            advice = f"Print it to standard error, and exit with {BLOCKING_STATUS}"
            return Flaw(output.endings[0].span, "the message for the model is followed by exit code 1", advice)
        if statuses == {0} and _is_for_model(guard, _words_in(output)):
            fault = f"this message goes to {output.stream.value}, in a {guard.hook.event} hook that exits with 0"
            if output.json:
                fault = "message is not a key of a hook's output"
            if guard.event.context and guard.moment is not Moment.STOP:
                return Flaw(output.span, fault, _print_context(guard))
            advice = f"Print it to standard error, and exit with {BLOCKING_STATUS}"
            # A Stop hook that always blocks never lets the turn end.
            if guard.moment is Moment.STOP and not program.mentions("stop_hook_active"):
                advice += " unless the input's stop_hook_active is true"
            return Flaw(output.span, fault, advice)
    return None


def _is_failure_for_model(guard: Guard, output: Output) -> bool:
    """A script that also exits with 2 has chosen 1 for what only the user should see."""
    if any(ending.status in (None, BLOCKING_STATUS) for ending in guard.program.endings):
        return False
    if guard.setting(guard.protocol.fails_closed):
        return False
    return _instructs_model(output) or _is_report_that_nobody_gets(output)


def _is_report_that_nobody_gets(output: Output) -> bool:
    """With exit code 1 the user is shown standard error, so only what goes to standard output is certainly lost."""
    ending = output.endings[0]
    if output not in ending.last_words or any(each.stream is not Stream.STDOUT for each in ending.last_words):
        return False
    return output.json is None and not any(intent.reports_own_failure(each.text) for each in ending.last_words)


def _instructs_model(output: Output) -> bool:
    return output.is_plain and intent.addresses_model(output.text) and not intent.reports_own_failure(output.text)


def _context_on_stderr(guard: Guard) -> Flaw | None:
    """Where plain standard output reaches the model, standard error does not."""
    outputs = guard.program.outputs
    if not guard.event.shows_plain_text or guard.is_shared or guard.launch.stderr is Stream.STDOUT:
        return None
    if any(output.stream is Stream.STDOUT for output in outputs):
        return None
    for output in outputs:
        is_success = {ending.status for ending in output.endings} == {0}
        if is_success and _instructs_model(output):
            return Flaw(output.span, "this message goes to standard error", "Print it to standard output")
    return None


def _is_for_model(guard: Guard, words: str) -> bool:
    """A reminder at the end of a turn may as well be for the user, as is the news that a tool is not installed."""
    if intent.reports_missing_program(words):
        return False
    if guard.moment is Moment.BEFORE_TOOL and intent.warns(words):
        return True
    return intent.addresses_model(words) or (guard.moment is not Moment.STOP and intent.reminds(words))


def _words_in(output: Output) -> str:
    if output.is_plain:
        return output.text
    return as_text(value_at(output.json, "message"))
