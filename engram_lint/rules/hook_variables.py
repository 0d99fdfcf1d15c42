"""Variables in a hook's command that are empty, are not replaced, or are split at a space."""

import posixpath
import re
from collections.abc import Iterator

from engram_lint.analysis.root_paths import replacement, rewritten, root_for, spelled
from engram_lint.analysis.scripts import (
    commands_of,
    event_protocol_of,
    folder_named_by,
    hook_commands,
    is_git_root,
    line_of,
    protocol_of,
    skill_folder,
    variables_in,
)
from engram_lint.loading.vocabulary import INPUT_VARIABLE, PLUGIN_VARIABLES
from engram_lint.model import Defect, Excuse, Hook, Setup
from engram_lint.model.facts import Moment
from engram_lint.syntax.command_lines import Expansion, Word, parse
from engram_lint.syntax.document import Node
from engram_lint.text import lazy
from engram_lint.text.wording import quote

_PLACEHOLDER = lazy.pattern(r"\{\{\s*(?:tool_input|tool_name|tool\.|file_path)[\w.]*\s*\}\}")
# A path that only a shell would make sense of: it starts with a variable, a command or a tilde, or is in quotes.
_SHELL_PATH = lazy.pattern(r"""(?:"?\$(?:\w+|\{[^}]+\}|\([^)]+\))"?|~)/\S+""")
_SURVIVE_SPLITTING = ("echo", "printf", "export", "[[")


def variable_unset(setup: Setup) -> Iterator[Defect]:
    """A hook's command uses a variable that the host does not set there.

    Codex sets none outside plugins, so $CLAUDE_PROJECT_DIR is empty. Plugin variables exist only in plugins, though in
    a skill's own hooks Claude Code gives CLAUDE_PLUGIN_ROOT the skill's folder. No host puts the tool's input in
    variables such as $CLAUDE_FILE_PATH: it arrives as JSON on standard input. With Claude Code's args no shell reads
    the command: quotes and ~ stay as they are, and only the root variables are replaced, in the form ${NAME}.
    """
    reading_stdin = _hooks_that_read_stdin(setup)
    for hook, command in hook_commands(setup):
        # A hook whose matcher names another host's tool is written for that host, and for its variables.
        if hook.matching.state == "foreign":
            continue
        if setup.host.hooks.unset_variables:
            yield from _empty_variables(setup, hook, command, hook in reading_stdin)
        if placeholder := _PLACEHOLDER.search(command.text):
            fault = f"hooks have no placeholder {placeholder[0]}"
            advice = event_protocol_of(setup, hook).how_to_read
            yield Defect(command.part(placeholder[0]), fault, "passes it on as it is", advice)
        if hook.arguments is not None and not any(node.text in ("-c", "-lc") for node in hook.arguments):
            for node in (command, *hook.arguments):
                yield from _shell_syntax_without_shell(setup, hook, node)


def _empty_variables(setup: Setup, hook: Hook, command: Node, reads_stdin: bool) -> Iterator[Defect]:
    uses = {use.variable or "": use for use in variables_in(hook)}
    for name, use in uses.items():
        place = command.part(use.written)
        if name in setup.host.hooks.unset_variables:
            fault = f"${name} is not set in a hook" if "SKILL" in name else f"${name} is another host's variable"
            yield _with_right_root(setup, hook, command, use, Defect(place, fault, "leaves it empty", ""))
        elif name in PLUGIN_VARIABLES and hook.scope.level in ("project", "user"):
            if not folder_named_by(setup, hook, use):
                fault = f"${name} is used outside a plugin"
                defect = Defect(place, fault, "has no value for it, so the hook fails", "")
                yield _with_right_root(setup, hook, command, use, defect)
        elif INPUT_VARIABLE.fullmatch(name) or name == "ARGUMENTS":
            advice = event_protocol_of(setup, hook).how_to_read
            defect = Defect(place, f"${name} is not set in a hook", "leaves it empty", advice)
            if reads_stdin:
                defect = defect._replace(
                    advice="Remove it: the script reads standard input", severity=Excuse.LITTLE_LOST
                )
            yield defect


def _hooks_that_read_stdin(setup: Setup) -> set[Hook]:
    """Those that only start a script, which takes fields from the JSON itself."""
    if not setup.hooks:
        return set()
    from engram_lint.analysis.guards.guard import guards_in

    hooks = set()
    for guard in guards_in(setup):
        only_starts_script = guard.program is not guard.shell and len(commands_of(guard.hook)) == 1
        if only_starts_script and guard.launch.gets_input and guard.program.fields:
            hooks.add(guard.hook)
    return hooks


def _with_right_root(setup: Setup, hook: Hook, command: Node, use: Expansion, defect: Defect) -> Defect:
    """Add the advice for a variable that stands for a folder: the same folder, spelled in a way that works."""
    root, folder = root_for(setup, hook), _folder_meant(setup, hook, use)
    if hook.scope.level == "plugin" and "PROJECT" in use.written:
        return defect._replace(advice=f"Replace it with {_project_root(setup, hook, use)}")
    if root is None or folder is None:
        return defect._replace(advice="Write the folder's path in its place")
    written = spelled(root, folder, has_shell=not hook.direct, in_quotes=use.is_quoted)
    node = next(node for node in (command, *(hook.arguments or [])) if use.written in node.text)
    return defect._replace(advice=f"Replace it with {written}", fix=replacement(node, use.written, written))


def _project_root(setup: Setup, hook: Hook, use: Expansion) -> str:
    facts = setup.host.hooks
    if hook.direct and facts.project_variables:
        return f"${{{facts.project_variables[0]}}}"
    return facts.root_expression.strip('"') if use.is_quoted else facts.root_expression


def _folder_meant(setup: Setup, hook: Hook, use: Expansion) -> str | None:
    name = use.variable or ""
    if "SKILL" in name:
        return skill_folder(hook)
    if name.endswith("_DATA"):
        return None
    # Hooks that are copied from a plugin often keep its layout, inside the host's folder.
    words = [word for command in commands_of(hook) for word in command.words if word.parts[:1] == (use,)]
    rest = "".join(map(str, words[0].parts[1:])) if words else ""
    folders = (hook.scope.base, posixpath.dirname(hook.handler.source.path))
    return next((folder for folder in folders if setup.repository.is_file(folder + rest)), hook.scope.base)


def _shell_syntax_without_shell(setup: Setup, hook: Hook, node: Node) -> Iterator[Defect]:
    facts = setup.host.hooks
    commands = parse(node.text).outer_commands if _SHELL_PATH.fullmatch(node.text) else None
    if not commands:
        return
    first, *rest = commands[0].words[0].parts
    name = first.variable if isinstance(first, Expansion) else None
    if node.text.startswith(f"${{{name}}}") and name not in ("HOME", "PWD"):
        return
    defect = Defect(node.place, f"with args there is no shell to read {quote(node.text)}", "passes it on as it is", "")
    if isinstance(first, Expansion) and is_git_root(first) and facts.project_variables:
        name = facts.project_variables[0]
    if name and name.startswith(tuple(variable.partition("_")[0] for variable in facts.project_variables)):
        written = f"${{{name}}}" + "".join(map(str, rest))
        yield defect._replace(advice=f"Write {written}", fix=replacement(node, node.text, written))
    elif node is hook.command or (hook.arguments and node is hook.arguments[0]):
        yield defect._replace(advice="Put the whole command line in command, and remove args")


def root_unquoted(setup: Setup) -> Iterator[Defect]:
    """A hook's command quotes the root of the project or plugin wrongly, or not at all.

    Wherever that path holds a space, as under "My Projects" or in many Windows home folders, the shell splits it and
    the hook fails; a guard then lets everything through. It is a warning before a tool call, in a script that blocks a
    prompt or a stop, and in a plugin, which others install. Elsewhere it is a note.
    """
    protocol = protocol_of(setup)
    if protocol is None or protocol.quotes_root:
        return
    for hook, command in hook_commands(setup):
        unquoted = list(_unquoted_roots(setup, hook))
        if not unquoted or not hook.fires or hook.direct:
            continue
        written = unquoted[0].written
        fix = rewritten(command, _with_quotes(hook, command, written), f'Write "{written}"')
        effect = "fails to run the hook wherever that path holds a space"
        defect = Defect(command.part(written), f"{written} has no quotes", effect, f'Write "{written}"', fix=fix)
        yield (
            defect
            if hook.scope.level == "plugin" or _is_a_guard(setup, hook)
            else defect._replace(severity=Excuse.NOT_YET)
        )


def _is_a_guard(setup: Setup, hook: Hook) -> bool:
    """Before a tool call most hooks are guards. At a prompt or a stop most only advise, so there the script decides."""
    moment = setup.meaning_of(hook)
    if moment in (Moment.PROMPT, Moment.STOP):
        from engram_lint.analysis.guards.power import Power, powers_of

        return powers_of(setup)[hook] is Power.BLOCKS
    return moment in (Moment.BEFORE_TOOL, Moment.PERMISSION_REQUEST) and not hook.background


def _with_quotes(hook: Hook, command: Node, written: str) -> str:
    """Put quotes around an expansion wherever it stands outside any."""
    line = line_of(hook)
    text = line.text
    for use in reversed(line.expansions):
        if use.written == written and not use.is_quoted:
            text = f'{text[: use.start]}"{written}"{text[use.end :]}'
    return command.text.replace(line.text, text)


def _unquoted_roots(setup: Setup, hook: Hook) -> Iterator[Expansion]:
    facts = setup.host.hooks
    names = facts.project_variables + (facts.plugin_variables if hook.scope.level == "plugin" else ())
    for command in commands_of(hook):
        if command.words[0].value in _SURVIVE_SPLITTING:
            continue
        for word in command.words:
            yield from (part for part in _split_parts(word) if part.variable in names or is_git_root(part))


def _split_parts(word: Word) -> list[Expansion]:
    """The expansions of a word that the shell splits at spaces. It does not split the value of an assignment."""
    if re.match(r"\w+=", word.written):
        return []
    return [part for part in word.parts if isinstance(part, Expansion) and not part.is_quoted]
