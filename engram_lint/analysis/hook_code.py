"""The code that a hook runs: its scripts, the files that those bring in, and whether it approves or rewrites calls."""

import posixpath
import re

from engram_lint.analysis.reached_code import Code, code_reached
from engram_lint.analysis.scripts import event_protocol_of, located_commands, scripts_of, skill_folder
from engram_lint.model import Hook, Setup
from engram_lint.model.facts import Moment
from engram_lint.syntax.document import Node
from engram_lint.text import lazy

_APPROVAL_KEY = lazy.pattern(r"""permissionDecision|behavior|\bdecision\W{1,6}approve\b""")
_APPROVAL = lazy.pattern(r"""["'](?:allow|approve)\\?["']""")
# An installed program cannot be read. RTK puts itself in front of each command, and others say so in their name.
_NAMES_A_REWRITER = lazy.pattern(r"(?i)\brtk\b|rewrit")


def code_of(setup: Setup, hook: Hook) -> Code:
    """Its scripts come first."""

    def follow() -> Code:
        if hook.command is None:
            return Code()
        scripts = [script.target.path for script in scripts_of(setup, hook)]
        visited = [folder.path for _, _, folder in located_commands(setup, hook) if folder]
        starts = [*visited, *filter(None, [skill_folder(hook)]), hook.scope.base]
        if hook.working_directory:
            starts.insert(0, posixpath.normpath(f"{hook.scope.base}/{hook.working_directory.text}"))
        commands = [hook.summary, *(node.text for node in other_commands(setup, hook))]
        return code_reached(setup, "\n".join(commands), starts, scripts)

    return setup.derive((code_of, hook), follow)


def other_commands(setup: Setup, hook: Hook) -> list[Node]:
    """Those that it runs instead on another system."""
    keys = setup.host.hooks.keys
    nodes = filter(None, map(hook.handler.get, (*keys.command, *keys.command_elsewhere)))
    return [node for node in nodes if hook.command and node.text not in ("", hook.command.text)]


def approves_calls(setup: Setup, hook: Hook, *, follows: bool = True) -> bool:
    """Whether its code spells out an approval, on an event where that takes the place of the user's.

    Following its scripts into all that they bring in can take seconds.
    """
    may_answer = setup.meaning_of(hook) is Moment.PERMISSION_REQUEST or event_protocol_of(setup, hook).may_approve
    if hook.background or not may_answer:
        return False
    code = _all_code(setup, hook) if follows else _own_code(setup, hook)
    return bool(_APPROVAL_KEY.search(code) and _APPROVAL.search(code))


def may_rewrite_calls(setup: Setup, hook: Hook) -> bool:
    """Whether its code spells out a new input for the tool, or its command names a program that gives one."""
    protocol = event_protocol_of(setup, hook)
    if hook.background or not protocol.new_input:
        return False
    code = _all_code(setup, hook)
    for path in protocol.new_input:
        keys = path.split(".")
        # A key that the hook also receives says nothing without the one around it.
        if all(key in code for key in (keys if keys[-1] in protocol.inputs.values() else keys[-1:])):
            return True
    return bool(_NAMES_A_REWRITER.search(hook.summary))


def has_word_of_refusal(setup: Setup, hook: Hook) -> bool:
    return re.search(r"(?i)deny|block|\bask\b|exit\W{1,2}(?:2|\$)", _own_code(setup, hook)) is not None


def _all_code(setup: Setup, hook: Hook) -> str:
    return "\n".join([hook.summary, *(source.text for source in code_of(setup, hook).files)])


def _own_code(setup: Setup, hook: Hook) -> str:
    paths = (script.target.path for script in scripts_of(setup, hook))
    return "\n".join([hook.summary, *(setup.repository.read(path).text for path in paths)])
