"""Files that are evidently meant for Copilot, where it does not look."""

import posixpath
import re

from engram_lint.hosts.copilot.facts import CLI
from engram_lint.hosts.copilot.formats import FRONTMATTER
from engram_lint.hosts.copilot.scoped_instructions import SUFFIX
from engram_lint.loading.loader import Loader
from engram_lint.loading.skill_folders import report_misplaced
from engram_lint.loading.unread_files import Belongs, report_unread
from engram_lint.model import Excuse, Grade, Scope
from engram_lint.syntax.frontmatter import read_frontmatter
from engram_lint.syntax.json_file import JsonDialect, read_json

_MAIN_FILE = ".github/copilot-instructions.md"
_NEAR_THE_MAIN_FILE = ("", "/.github", "/.github/instructions", "/.github/copilot", "/.copilot", "/.vscode")
_FOLDER_BY_SUFFIX = {SUFFIX: ".github/instructions", ".agent.md": ".github/agents", ".prompt.md": ".github/prompts"}
_NEARBY_NAMES = ("", "/instructions", "/instruction", "/agents", "/agent", "/prompts", "/prompt")
# A project's .copilot is the name of the user's folder, taken for the project's.
_WRONG_HOMES = (".github/copilot", ".github/copilot-instructions", ".copilot")
_SIGNS_OF_DOTFILES = (".bashrc", ".zshrc", ".gitconfig", ".vimrc", ".copilot/config.json")
_BELONGS = Belongs("Move them to .mcp.json", "Move it into .github/hooks", f"Move them to {_MAIN_FILE}")
_MISPLACED_HOOKS = (".github/hooks.json", ".github/copilot/hooks.json", ".copilot/hooks.json")
_MISPLACED_SERVERS = (".github/mcp-config.json", ".github/copilot/mcp.json")


def report(loader: Loader) -> None:
    _report_main_file(loader)
    _report_misplaced_files(loader)
    _report_agents_of_plugins(loader)
    if loader.setup.in_use:
        _report_in_own_folders(loader)
    # The rest of .github is not Copilot's.
    root = loader.repository.root
    report_unread(loader, f"{root}/.github/copilot", Scope("project", root), _BELONGS)


def _report_in_own_folders(loader: Loader) -> None:
    for scope, home in loader.survey.homes(".github"):
        _report_instructions(loader, scope.base)
        _report_prompts(loader, home)
        if loader.repository.is_file(f"{home}/AGENTS.md") and not loader.repository.is_file(f"{scope.base}/AGENTS.md"):
            advice = "Move it to the root, unless it is only about .github"
            loader.stray(
                f"{home}/AGENTS.md",
                "AGENTS.md is in .github",
                advice,
                Excuse.MAY_BE_MEANT,
                "does not send it at the start",
            )
        _report_chat_modes(loader, home)
        report_misplaced(loader, home, ("skills", "agents"))
        advice = "Move it into .github/hooks"
        loader.stray_files(scope.base, _MISPLACED_HOOKS, b'"hooks"', "hooks", advice)
        for name in _MISPLACED_SERVERS:
            if b"mcpServers" in loader.repository.read(f"{scope.base}/{name}").data:
                advice = "Move its servers to .mcp.json, unless a command line or the cloud agent's settings get them"
                loader.stray(
                    f"{scope.base}/{name}", f"{name} is not a place for MCP servers", advice, Excuse.MAY_BE_MEANT
                )


def _report_main_file(loader: Loader) -> None:
    repository = loader.repository
    main = repository.read(f"{repository.root}/{_MAIN_FILE}")
    for name in loader.host.misnamed_files:
        if not name.endswith(".md"):
            continue
        for path in repository.files_named(name):
            folder = posixpath.dirname(path).removeprefix(repository.root)
            if folder not in _NEAR_THE_MAIN_FILE or loader.has_read(path) or not repository.is_file(path):
                continue
            # Beside the main file, this name is that of scoped instructions.
            if name.endswith(SUFFIX) and not main.failure:
                continue
            fault = f"the file is not at {_MAIN_FILE}"
            if main.failure:
                loader.stray(path, fault, "Move it there")
            elif main.data != repository.read(path).data:
                # Beside the real one it may be a sample, or a file that the project hands out.
                loader.stray(
                    path, fault, "Merge it into that file, if it is meant for this repository", Excuse.MAY_BE_MEANT
                )


def _report_agents_of_plugins(loader: Loader) -> None:
    """A plugin's agents load from its agents/, or from the folder that its manifest names."""
    repository = loader.repository
    for manifest in loader.ownership.plugins_meant_for(loader.host):
        root = posixpath.dirname(posixpath.dirname(manifest))
        fields = read_json(repository.read(manifest), JsonDialect()).root
        if not fields.members() or fields.get("agents"):
            continue
        for name in repository.entries(root):
            if name.endswith(".agent.md") and not repository.has_file_entry(f"{root}/agents/{name}"):
                advice = 'Move it into agents/, or add "agents": "." to a manifest that only Copilot reads'
                with loader.said_of(CLI):
                    loader.stray(
                        f"{root}/{name}", "the agent is at the plugin's root", advice, effect="does not load it"
                    )


def _report_misplaced_files(loader: Loader) -> None:
    """Files that say by their name what they are, near the folder in which they belong."""
    repository = loader.repository
    for base in dict.fromkeys([repository.root, *(scope.base for scope, _ in loader.survey.homes(".github"))]):
        holds_dotfiles = any(repository.has_file_entry(f"{base}/{name}") for name in _SIGNS_OF_DOTFILES)
        for name in (".github", *_WRONG_HOMES):
            home = f"{base}/{name}"
            if home in loader.survey.user_folders.values() or (holds_dotfiles and name == ".copilot"):
                continue
            _report_by_suffix(loader, base, home)
            if name in _WRONG_HOMES:
                _report_skills_and_hooks(loader, base, name)
            if name == ".copilot":
                advice = "Move its servers to .mcp.json"
                loader.stray_files(base, (".copilot/mcp-config.json",), b"mcpServers", "a project's servers", advice)


def _report_by_suffix(loader: Loader, base: str, home: str) -> None:
    for nearby in _NEARBY_NAMES:
        for path in loader.repository.walk(home + nearby, depth=0):
            for suffix, folder in _FOLDER_BY_SUFFIX.items():
                if path.endswith(suffix) and home + nearby != f"{base}/{folder}":
                    _report_outside(loader, path, base, folder, posixpath.basename(path))


def _report_skills_and_hooks(loader: Loader, base: str, name: str) -> None:
    repository = loader.repository
    for path in repository.walk(f"{base}/{name}/skills", depth=1):
        below = path.removeprefix(f"{base}/{name}/skills/")
        has_a_twin = any(repository.is_file(f"{base}/{home}/skills/{below}") for home in loader.host.also_reads.folders)
        if path.endswith("/SKILL.md") and not has_a_twin:
            _report_outside(loader, path, base, ".github/skills", below)
    for path in repository.walk(f"{base}/{name}/hooks", depth=0):
        if path.endswith(".json") and b'"hooks"' in repository.read(path).data:
            _report_outside(loader, path, base, ".github/hooks", posixpath.basename(path))


def _report_outside(loader: Loader, path: str, base: str, folder: str, name: str) -> None:
    """`name` is the path that the file would have below `folder`."""
    repository = loader.repository
    if loader.has_read(path) or repository.has_file_entry(f"{base}/{folder}/{name}"):
        return
    loader.stray(path, f"the file is outside {folder}", "Move it there")


def _report_instructions(loader: Loader, base: str) -> None:
    repository = loader.repository
    paths = list(repository.walk(f"{base}/.github/instructions"))
    knows_the_suffix = any(path.endswith(SUFFIX) for path in paths)
    for path in paths:
        name = posixpath.basename(path)
        if not name.endswith((".md", ".mdc")) or name.lower().endswith(SUFFIX) or loader.has_read(path):
            continue
        is_scoped = re.search(rb"(?m)^applyTo:", repository.read(path).data[:1000]) is not None
        meant = re.sub(r"(?i)(?:[-_.]?instructions?)?\.mdc?$", "", name) or "general"
        advice = f"Rename it to {meant}{SUFFIX}" + ("" if is_scoped else ", and give it an applyTo")
        severity: Grade | None = "warning" if is_scoped else None
        # Beside files that are rightly named, a plain one is most often a prompt that is attached by hand.
        if knows_the_suffix and not is_scoped and "instruction" not in name.lower():
            severity = Excuse.MAY_BE_MEANT
        loader.stray(path, f"the name does not end in {SUFFIX}", advice, severity)


def _report_prompts(loader: Loader, home: str) -> None:
    """Workflows keep plain prompts here too, so only a file with a prompt's own fields is reported."""
    for path in loader.repository.walk(f"{home}/prompts"):
        name = posixpath.basename(path)
        if not name.endswith(".md") or name.endswith((".prompt.md", ".agent.md", SUFFIX)) or loader.has_read(path):
            continue
        fields = read_frontmatter(loader.repository.read(path), FRONTMATTER).root
        if fields.first_of(("agent", "mode")):
            meant = re.sub(r"(?:[-_.]prompts?)?\.md$", ".prompt.md", name)
            loader.stray(path, "the name does not end in .prompt.md", f"Rename it to {meant}")


def _report_chat_modes(loader: Loader, home: str) -> None:
    with loader.said_of(CLI):
        for path in loader.repository.walk(f"{home}/chatmodes"):
            if path.endswith(".chatmode.md") and not loader.has_read(path):
                meant = posixpath.basename(path).replace(".chatmode.md", ".agent.md")
                loader.stray(
                    path, "chat modes are now custom agents", f"Move it to .github/agents/{meant}", Excuse.MAY_BE_MEANT
                )
