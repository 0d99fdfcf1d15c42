"""Instructions that are evidently meant for Codex, under a name or in a folder where it does not look."""

import posixpath
from collections.abc import Iterator

from engram_lint.hosts.codex.facts import CHAIN_BYTES
from engram_lint.loading.loader import Loader
from engram_lint.model import Excuse

_PACKAGE_FILES = ("package.json", "pyproject.toml", "Cargo.toml", "go.mod", ".codex")
_SIGNPOST_BYTES = 1000


def report(loader: Loader) -> None:
    for path in _misnamed_files(loader):
        _report(loader, path, posixpath.dirname(path))
    for name in (".codex", ".agents"):
        for scope, home in loader.survey.homes(name):
            if home not in loader.survey.user_folders.values():
                _report(loader, f"{home}/AGENTS.md", scope.base)


def _misnamed_files(loader: Loader) -> Iterator[str]:
    survey = loader.survey
    # Another host reads some of these names, so they are no slip where that is the host in use.
    if loader.ownership.is_left_to_others(loader.host, "AGENT.md"):
        return
    for name in loader.host.misnamed_files:
        if not name.endswith(".md"):
            continue
        for path in loader.repository.files_named(name):
            if path.endswith("/AGENTS.md") or survey.is_specimen(path) or survey.is_bundled(path):
                continue
            if loader.ownership.is_read_by_others_in_use(loader.host, posixpath.basename(path)):
                continue
            # Elsewhere, a file called agents.md is most likely a page about agents.
            if _is_package(loader, posixpath.dirname(path)):
                yield path


def _is_package(loader: Loader, folder: str) -> bool:
    return folder == loader.repository.root or any(name in loader.repository.entries(folder) for name in _PACKAGE_FILES)


def _report(loader: Loader, path: str, project_folder: str) -> None:
    repository = loader.repository
    if not repository.is_file(path) or loader.has_read(path):
        return
    name = path.removeprefix(f"{project_folder}/")
    proper = f"{project_folder}/AGENTS.md"
    fault = f"instructions are in {name}"
    if not repository.is_file(proper):
        # Tools that we do not model read AGENT.md, and nothing here says that anyone runs Codex.
        is_for_others = name == "AGENT.md" and loader.ownership.only_others_are_set_up(loader.host)
        loader.stray(
            path,
            fault,
            f"Move them to {repository.relative(proper)}",
            Excuse.HOST_NOT_IN_USE if is_for_others else None,
            "does not read it on Linux" if name.lower() == "agents.md" else "",
        )
        return
    loaded, unread = repository.read(proper), repository.read(path)
    is_a_signpost = b"../AGENTS.md" in unread.data and unread.size < _SIGNPOST_BYTES
    if is_a_signpost:
        return
    advice = f"Move them into {repository.relative(proper)}"
    if loaded.size + unread.size > CHAIN_BYTES:
        advice = f"Tell the agent in {repository.relative(proper)} to read this file: "
        advice += "together they pass Codex's default size limit"
    loader.stray(path, fault, advice, None if loader.setup.in_use else Excuse.HOST_NOT_IN_USE)
