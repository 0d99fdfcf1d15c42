"""Hooks that Cursor takes from Claude Code's settings, and that then do something else."""

import re
from collections.abc import Iterator

from engram_lint.analysis.scripts import hook_commands, scripts_of
from engram_lint.loading.handlers import matcher_text
from engram_lint.model import Defect, Hook, Related, Setup, Standing
from engram_lint.repository import Span
from engram_lint.syntax.document import Place

_COMPARED_WITH_BASH = r"""(?:[=!]==?|\s=)\s*["']Bash["']"""


def runs_twice(setup: Setup) -> Iterator[Defect]:
    """An imported hook with the very same command as one of Cursor's own was left out while loading."""
    own = [hook for hook, _ in hook_commands(setup) if setup.standing[hook.handler.source] is Standing.OWN]
    for imported, command in hook_commands(setup):
        if setup.standing[command.source] is not Standing.GUEST:
            continue
        twin = next((hook for hook in own if _does_the_same(setup, imported, hook)), None)
        if twin:
            fault = f"{setup.repository.relative(twin.handler.source.path)} runs the same script on {twin.event}"
            advice = "Make the two commands identical, or have this one exit early where CURSOR_PROJECT_DIR is set"
            related = (Related(twin.handler.place, "Cursor's own hook"),)
            yield Defect(command.place, fault, "runs both hooks", advice, related=related)


def _does_the_same(setup: Setup, first: Hook, second: Hook) -> bool:
    if first.event != second.event or first.scope != second.scope or not second.fires:
        return False
    # A name that Cursor lacks, such as a server's tool, stands for itself.
    tools = (*setup.host.tools.hook_names, *matcher_text(first.matcher).split("|"))
    if not any(first.fires_for(tool) and second.fires_for(tool) for tool in tools):
        return False
    first_scripts = {script.target.path for script in scripts_of(setup, first)}
    return any(script.target.path in first_scripts for script in scripts_of(setup, second))


def tests_for_bash(setup: Setup) -> Iterator[Defect]:
    """Cursor translates a matcher, but the script's input holds Cursor's own name for the tool."""
    repository = setup.repository
    for hook, command in hook_commands(setup):
        if setup.standing[command.source] is not Standing.GUEST or hook.event not in ("preToolUse", "postToolUse"):
            continue
        for script in scripts_of(setup, hook):
            source = repository.read(script.target.path)
            test = re.search(_COMPARED_WITH_BASH, source.text)
            if test and "tool_name" in source.text and not re.search(r"\bShell\b", source.text):
                fault = f'{repository.relative(source.path)} compares the tool\'s name with "Bash"'
                effect = 'runs this hook too, and sends "Shell"'
                related = (Related(Place(source, Span(*test.span())), "the comparison"),)
                yield Defect(command.place, fault, effect, "Accept both names", related=related)
