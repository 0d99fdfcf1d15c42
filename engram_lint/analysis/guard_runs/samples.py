"""What the hosts' made-up calls and payloads have in common."""

import posixpath
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache

from engram_lint.analysis.scripts import skill_folder
from engram_lint.model import Hook, Setup
from engram_lint.model.decisions import Question
from engram_lint.repository import is_within

SESSION = "00000000-0000-4000-8000-000000000000"
CALL_ID = "call_0"
# There is no conversation, and a guard that opens its record should find an empty one.
TRANSCRIPT = "/dev/null"
# A question names a file, and says nothing of its content.
OLD_TEXT, NEW_TEXT = "old\n", "new\n"
PURPOSE = "Carry out the task"


@cache
def now() -> datetime:
    """One moment for the whole run, so that the same call has the same input."""
    return datetime.now(UTC)


def iso_time() -> str:
    return now().isoformat(timespec="milliseconds").replace("+00:00", "Z")


def path_spellings(question: Question) -> dict[str, str]:
    """For a tool that passes a path on as the model wrote it: each spelling, with its manner."""
    spellings = {question.target: "with an absolute path"}
    if is_within(question.target, question.folder):
        spellings = {posixpath.relpath(question.target, question.folder): "with a relative path"} | spellings
    return spellings


def patch_for(setup: Setup, question: Question, path: str) -> str:
    """The format in which GPT models edit files."""
    change = f"*** Add File: {path}\n+{NEW_TEXT}"
    if setup.repository.is_file(question.target):
        change = f"*** Update File: {path}\n@@\n-{OLD_TEXT}+{NEW_TEXT}"
    return f"*** Begin Patch\n{change}*** End Patch\n"


def root_variables(setup: Setup, hook: Hook, root: str) -> dict[str, str]:
    facts = setup.host.hooks
    variables = dict.fromkeys(facts.project_variables, root)
    if hook.scope.level == "plugin":
        variables |= dict.fromkeys(facts.plugin_variables, hook.scope.base)
    elif hook.skill_variable and (folder := skill_folder(hook)):
        variables[hook.skill_variable] = folder
    return variables


def variables_in(members: object) -> dict[str, str]:
    """Those of an `env` object."""
    items = members.items() if isinstance(members, Mapping) else ()
    return {str(name): value if isinstance(value, str) else str(value).lower() for name, value in items}


def shell_words(shell: str, hook: Hook, line: str | None = None) -> tuple[str, ...]:
    line = hook.command.text if line is None and hook.command else line or ""
    return ("pwsh", "-NoProfile", "-NonInteractive", "-Command", line) if hook.uses_powershell else (shell, "-c", line)
