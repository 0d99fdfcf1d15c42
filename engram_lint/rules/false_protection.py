"""Files and settings that look as if they took effect, and that the host takes no notice of."""

import re
from collections.abc import Iterator

from engram_lint.model import Defect, Excuse, RuleId, Setup
from engram_lint.rules.rule import Subject
from engram_lint.syntax.document import Node
from engram_lint.text import lazy
from engram_lint.text.wording import quote

subject = Subject("Ignore files and variables")

# A dollar sign in the middle of a word is most likely part of a password.
_VARIABLE = lazy.pattern(r"\$\{([A-Za-z_]\w*)[^{}]*\}|(?<![^\s:;=/])\$([A-Z_][A-Z\d_]+)\b|(?<![^\s:;=/])\$\([a-z]")
# A shell reads these later, and does the expanding then.
_RUN_BY_A_SHELL = lazy.pattern(r"PS\d|(?:BASH_)?ENV|VISUAL|\w*(?:COMMAND|CMD|EDITOR|PAGER|PREFIX|TEMPLATE|FORMAT)")

subject.recorded(
    RuleId.IGNORE_FILE_NOT_READ,
    "warning",
    """An ignore file is meant to keep files from a host that has no such file.

    Claude Code never reads .claudeignore, and Codex never reads .codexignore: both still open every file listed there.
    In Claude Code a Read(...) rule in permissions.deny does the job, and takes the same patterns. Where such rules
    already repeat every pattern, this is a note. ignorePatterns in Claude Code's settings is not read either.
    """,
)


@subject.rule(RuleId.ENV_NOT_EXPANDED, "warning")
def env_not_expanded(setup: Setup) -> Iterator[Defect]:
    """A setting gives an environment variable a value with $NAME in it, and the host does not expand that.

    Claude Code's env and Codex's shell_environment_policy.set take each value as it is written. A PATH of bin:$PATH
    therefore replaces the whole search path, which is an error. A leading ~ is a note, since some programs expand it
    themselves. Variables that hold a command for a shell, such as GIT_SSH_COMMAND, are not reported.
    """
    path = setup.host.literal_environment
    if not path:
        return
    for settings in setup.settings:
        for variable in settings.root.members(*path):
            if not isinstance(variable.value, str) or _RUN_BY_A_SHELL.fullmatch(variable.key):
                continue
            if reference := _VARIABLE.search(variable.value):
                yield _not_expanded(variable, reference)
            elif variable.value.startswith("~/"):
                fault = f"{quote(variable.key)} starts with ~"
                yield Defect(
                    variable.part("~"), fault, "sets it as it is written", "Write the full path", Excuse.MAY_BE_MEANT
                )


def _not_expanded(variable: Node, reference: re.Match[str]) -> Defect:
    name = reference[1] or reference[2]
    place = variable.part(reference[0])
    # The rest of the value may be a credential.
    fault = f"{quote(variable.key)} refers to ${name or '(...)'}"
    if variable.key == "PATH" and name == "PATH":
        effect = "does not expand it, so this text replaces the search path and commands such as git are not found"
        return Defect(place, fault, effect, "Remove it, and extend PATH in the shell that starts the agent", "error")
    advice = "Write the value itself, or remove it and export the variable in the shell that starts the agent"
    return Defect(place, fault, "sets the variable to that very text", advice)
