"""Hooks that run, and then do not do their job. The readers are imported only where a host has hooks."""

from collections.abc import Iterator

from engram_lint.model import Defect, RuleId, Setup
from engram_lint.model.facts import Moment
from engram_lint.rules.rule import Subject

subject = Subject("Guards")


@subject.rule(RuleId.HOOK_CANNOT_BLOCK, "warning")
def cannot_block(setup: Setup) -> Iterator[Defect]:
    """A hook evidently means to block, and its only way to do so is one that the host ignores.

    The usual causes: it says "Blocked" and exits with 1; its JSON has a shape that this host or event does not read;
    it runs in the background, or after the call; || true, a pipe, a subshell or a bare except discards its exit code.
    Codex also ignores exit code 2 without text on standard error, and JSON with an unknown key or without a reason.

    The hook's command is read, and the shell, Python, JavaScript or TypeScript script that it starts; neither is run.
    Nothing is reported for a script that has one working way to block, computes its exit code, or calls other code of
    the project. A module beside it that neither prints nor exits, such as a list of patterns, does not count as that.
    """
    if not setup.hooks:
        return
    from engram_lint.analysis.guards.blocking import blocks_session, blocks_too_late, why_it_cannot_block
    from engram_lint.analysis.guards.guard import guards_in

    earlier = [name for name, event in setup.host.hooks.current_events.items() if event.meaning is Moment.BEFORE_TOOL]
    for guard in guards_in(setup):
        if defect := why_it_cannot_block(guard) or blocks_too_late(guard, earlier[0]) or blocks_session(guard):
            yield defect


@subject.rule(RuleId.HOOK_INPUT_MISSING, "warning")
def input_missing(setup: Setup) -> Iterator[Defect]:
    """A hook's script looks for its input where none arrives.

    The input is JSON on standard input. A script that takes it from $1, from a variable such as $CLAUDE_TOOL_INPUT,
    or from a field such as .command in place of .tool_input.command sees nothing, and so lets everything through.
    Codex sends an edit as a patch, without file_path. A field may also belong to another tool than the matcher
    selects, or to another event. A script that also tries the right place is not reported.
    """
    if not setup.hooks:
        return
    from engram_lint.analysis.guards.guard import guards_in
    from engram_lint.analysis.guards.inputs import missing_inputs
    from engram_lint.analysis.guards.tool_names import foreign_tool_name

    for guard in guards_in(setup):
        yield from missing_inputs(guard)
        if defect := foreign_tool_name(setup, guard):
            yield defect


@subject.rule(RuleId.HOOK_OUTPUT_UNSEEN, "warning")
def output_unseen(setup: Setup) -> Iterator[Defect]:
    """A hook prints text for the model where the model never sees it.

    In Claude Code and Codex, additionalContext counts only inside hookSpecificOutput, beside hookEventName. The reason
    for exit code 2 is taken from standard error. Plain text with exit code 0 is dropped before and after a tool call
    and on Stop; since it may be a log line, it is reported only if it speaks to the model. On Stop, a mere
    reminder may be for the user, and is not. Standard error is dropped unless the exit code is 2, so a
    warning before a call reaches nobody, nor does a report on standard output before exit code 1. Cursor takes the
    context of sessionStart only from additional_context.
    """
    if not setup.hooks:
        return
    from engram_lint.analysis.guards.blocking import why_it_cannot_block
    from engram_lint.analysis.guards.guard import guards_in
    from engram_lint.analysis.guards.messages import unseen_text

    for guard in guards_in(setup):
        defect = unseen_text(guard)
        if defect and not why_it_cannot_block(guard):
            yield defect
