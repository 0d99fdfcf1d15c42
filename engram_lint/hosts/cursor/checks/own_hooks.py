"""Hooks in Cursor's own files that do not answer as it expects."""

import re
from collections.abc import Iterator

from engram_lint.analysis.scripts import commands_of, hook_commands, scripts_of
from engram_lint.model import Defect, Hook, Related, Setup, Standing
from engram_lint.model.facts import Moment
from engram_lint.syntax.document import Place


def silent_though_closed(setup: Setup) -> Iterator[Defect]:
    """With failClosed, empty output counts as a failure."""
    for hook, command in hook_commands(setup):
        switch = hook.handler.get("failClosed")
        if switch is None or switch.value is not True or setup.standing[command.source] is Standing.GUEST:
            continue
        if not hook.fires or setup.meaning_of(hook) is not Moment.BEFORE_TOOL:
            continue
        if ending := _silent_success(setup, hook):
            fault = "failClosed is true, and the script prints nothing when it lets a call through"
            advice = 'Print {"permission": "allow"} there'
            related = (Related(ending, "it ends here"),)
            yield Defect(switch.key_place, fault, "blocks that call too", advice, "warning", related=related)


def _silent_success(setup: Setup, hook: Hook) -> Place | None:
    """Where the hook's one script certainly exits with 0 and an empty standard output."""
    from engram_lint.analysis.guards.program import Stream
    from engram_lint.analysis.guards.reading import LONGEST_SCRIPT, language_of, read_program

    repository, scripts = setup.repository, list(scripts_of(setup, hook))
    if len(scripts) != 1 or len(commands_of(hook)) != 1:
        return None
    path = scripts[0].target.path
    if not repository.is_file(path) or not repository.is_inside(path):
        return None
    source = repository.read(path)
    if source.withheld or source.size > LONGEST_SCRIPT:
        return None
    language = language_of(path, source.text, scripts[0].interpreter)
    program = read_program(source.text, language) if language else None
    if program is None or program.delegates or program.runs:
        return None
    # Which output goes with which exit is not always known, so the script must have no way to say yes at all.
    printed = [output.json or {} for output in program.outputs if output.stream is Stream.STDOUT]
    if any(answer.get("permission") not in ("deny", "ask") for answer in printed):
        return None
    if re.search(r"""["']allow\\?["']|\bstdout\b|\bwrite(?:Sync)?\(1\b""", program.code):
        return None
    for ending in program.endings:
        if ending.status == 0 and all(output.stream is not Stream.STDOUT for output in ending.outputs):
            return Place(source, ending.span)
    return None
