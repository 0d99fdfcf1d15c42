"""Whether a file loses nothing by lying where its host does not look."""

import posixpath
import re

from engram_lint.loading.vocabulary import INPUT_VARIABLE, INSTRUCTION_FILES
from engram_lint.model import Setup
from engram_lint.repository import Repository, Source
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.text import lazy
from engram_lint.text.wording import quote

_LAUNCHERS = ("package.json", "Makefile", "justfile", "Taskfile.yml", "README.md", *INSTRUCTION_FILES)
_LAUNCHER_FOLDERS = (".github/workflows", "scripts")
_MOST_FILES = 200
_PROJECT_SCRIPT = lazy.pattern(r"(?:(?<!\S)|_PROJECT_DIR\}?/)([\w.][\w./-]{0,200}/[\w.-]+\.(?:sh|py|[cm]?[jt]s))(?!\S)")


def adds_nothing(setup: Setup, source: Source) -> bool:
    """Whether the host has all of its servers, or all of its hooks, from another file."""
    root = read_json(source, JsonDialect()).root
    if root.get("mcpServers") and not root.get("hooks") and not root.get("permissions"):
        return {node.key for node in root.members("mcpServers")} <= _servers_of(setup)
    commands = {node.text for node in root.strings() if node.path[-1:] == ("command",)}
    known = {hook.command.text for hook in setup.hooks if hook.command}
    return root.get("hooks") is not None and bool(commands) and commands <= known


def _servers_of(setup: Setup) -> set[str]:
    """A host that is not in use has loaded nothing, but would still get the shared file's servers."""
    names = {server.name for server in setup.servers}
    shared = f"{setup.repository.root}/.mcp.json"
    if not setup.in_use and setup.host.also_reads.includes(".mcp.json") and setup.repository.is_file(shared):
        root = read_json(setup.repository.read(shared), JsonDialect()).root
        names.update(node.key for node in root.members("mcpServers"))
    return names


def is_passed_as_option(repository: Repository, project: str, path: str) -> bool:
    """Whether the project starts the host with this file, as in claude --mcp-config FILE."""
    return is_named_by_a_launcher(repository, project, path, r"mcp[-_]config\W{1,4}(?:\S{0,60}/)?")


def is_named_by_a_launcher(repository: Repository, project: str, path: str, after: str = "") -> bool:
    """Whether a script, a task or a guide of the project names the file, after text that fits the pattern."""
    option = after + re.escape(posixpath.relpath(path, project))
    launchers = [f"{project}/{name}" for name in _LAUNCHERS]
    launchers += [f"{project}/{name}" for name in repository.entries(project, r"\.sh$")]
    for folder in _LAUNCHER_FOLDERS:
        launchers += [f"{project}/{folder}/{name}" for name in repository.entries(f"{project}/{folder}")]
    return any(repository.mentions(launcher, option) for launcher in launchers[:_MOST_FILES])


def with_further_repairs(advice: str, repository: Repository, project: str, source: Source) -> str:
    """Add to the advice for a misplaced file of hooks what would keep them from working in the right place."""
    root = read_json(source, JsonDialect()).root
    hooks = root.get("hooks")
    for command in hooks.strings() if hooks else ():
        if command.path[-1:] != ("command",):
            continue
        for name in re.findall(r"\$\{?(\w+)", command.text):
            if INPUT_VARIABLE.fullmatch(name) and f"{name}=" not in command.text:
                return f"{advice}, and read the JSON on standard input in place of ${name}, which is never set"
        for script in _PROJECT_SCRIPT.findall(command.text.replace('"', "")):
            if not repository.is_file(posixpath.normpath(f"{project}/{script}")):
                return f"{advice}, and add {quote(script, 80)}, which is not there"
    return advice
