"""The variables that Gemini CLI replaces in a hook's command before any shell sees it."""

import re
from collections.abc import Iterator

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Hook, RuleId
from engram_lint.model.facts import Moment
from engram_lint.syntax import edits
from engram_lint.syntax.command_lines import Expansion, parse
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

_EXTENSION_PATH = "${extensionPath}"
# Each host fills in its own half, and the shell makes nothing of the other.
_FOR_BOTH_HOSTS = "${CLAUDE_PLUGIN_ROOT}" + _EXTENSION_PATH
_ROOT = r"(?:GEMINI_PROJECT_DIR|CLAUDE_PROJECT_DIR|GEMINI_CWD)"
_FAILS = "fails to run the hook"


def as_extension_runs_it(command: Node) -> Node:
    """The command with its paths in a form that a shell parser can follow."""
    text = re.sub(r"\$\{(?:/|pathSeparator)\}", "/", command.text).replace(_FOR_BOTH_HOSTS, _EXTENSION_PATH)
    return Node(command.document, command.path, text)


def check(loader: Loader, hook: Hook, *, is_shared: bool) -> None:
    """`is_shared` says that a Claude Code plugin runs the same file."""
    if hook.command is None:
        return
    if hook.scope.level == "plugin":
        _check_in_extension(loader, hook.command, is_shared)
    else:
        _check_in_settings(loader, hook.command)
    _check_quoting(loader, hook, hook.command)


def _check_in_extension(loader: Loader, command: Node, is_shared: bool) -> None:
    forms = r"\$\{CLAUDE_PLUGIN_ROOT(?::-\$\{extensionPath\})?\}|\$(?:CLAUDE_PLUGIN_ROOT|extensionPath)\b"
    use = re.search(f'(?:{forms})(?="?/)', command.text)
    # A command that tests the variable knows that it may be empty.
    if use is None or re.search(r"\[ |\btest ", command.text[: use.start()]):
        return
    meant = _FOR_BOTH_HOSTS if is_shared else _EXTENSION_PATH
    fix = edits.replace_part(command, use[0], meant, safe=False)
    defect = Defect(command.part(use[0]), f"{use[0]} is empty in an extension", _FAILS, f"Write {meant}", fix=fix)
    loader.record(RuleId.HOOK_VARIABLE_UNSET, defect, voids=True)


def _check_in_settings(loader: Loader, command: Node) -> None:
    if use := re.search(r"\$\{(?:extensionPath|workspacePath)\}", command.text):
        fault = f"{use[0]} is used outside an extension"
        defect = Defect(command.part(use[0]), fault, _FAILS, "Use $GEMINI_PROJECT_DIR")
        loader.record(RuleId.HOOK_VARIABLE_UNSET, defect)
    # The default is filled in while the settings load, before the variable exists. "." and $PWD do no harm.
    elif use := re.search(rf"\$\{{({_ROOT}):-(?![.$`])[^{{}}]{{0,200}}\}}", command.text):
        meant = f"${{{use[1]}}}"
        fix = edits.replace_part(command, use[0], meant, safe=False)
        fault = f"{quote(use[0])} has a default"
        defect = Defect(command.part(use[0]), fault, "always uses the default", f"Write {meant}", fix=fix)
        loader.record(RuleId.HOOK_VARIABLE_UNSET, defect)


def _check_quoting(loader: Loader, hook: Hook, command: Node) -> None:
    """Gemini CLI puts quotes of its own around a variable without braces, and around no other."""
    for use in _expansions(command.text):
        if use.is_quoted and re.fullmatch(rf"\${_ROOT}", use.written):
            fault, meant = f"{use.written} is in double quotes", f"${{{use.variable}}}"
            effect = "adds quotes of its own, so the hook fails wherever that path holds a space"
            fix = edits.replace_part(command, use.written, meant, safe=True)
        elif not use.is_quoted and re.fullmatch(rf"\$\{{(?:{_ROOT}|extensionPath)\}}", use.written):
            fault, effect = f"{use.written} has no quotes", "fails to run the hook wherever that path holds a space"
            meant, fix = "the whole path in double quotes", None
        else:
            continue
        can_block = loader.setup.meaning_of(hook) in (Moment.BEFORE_TOOL, Moment.PROMPT)
        severity = None if can_block or hook.scope.level == "plugin" else Excuse.NOT_YET
        defect = Defect(command.part(use.written), fault, effect, f"Write {meant}", severity, fix)
        loader.record(RuleId.HOOK_ROOT_UNQUOTED, defect)
        return


def _expansions(line: str) -> Iterator[Expansion]:
    """Those in paths. A space does no harm to echo, or in the value of an assignment."""
    for command in parse(line).outer_commands:
        if command.words[0].value in ("echo", "export"):
            continue
        for word in command.words:
            if not re.match(r"\w+=", word.written):
                yield from (part for part in word.parts if isinstance(part, Expansion))
