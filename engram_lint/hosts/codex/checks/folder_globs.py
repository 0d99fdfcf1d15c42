"""A glob of a permission profile that names a folder, and so denies nothing inside it."""

import posixpath
import re
from collections.abc import Iterator

from engram_lint.hosts.codex import profile_globs
from engram_lint.model import Defect, Setup
from engram_lint.repository import Repository, is_within
from engram_lint.text.wording import quote

# These are folders wherever they are, and a checkout seldom holds them.
_FOLDER_NAMES = (".ssh", ".aws", ".gnupg", ".kube", "secrets")
# Each is tried on the repository's files.
_MOST_GLOBS = 50


def denies_nothing_inside(setup: Setup) -> Iterator[Defect]:
    folders = {scope.base for scope, root in setup.settings if scope.level == "project" and root.get("permissions")}
    if not folders:
        return
    from engram_lint.hosts.codex.decisions.files import decide_read
    from engram_lint.hosts.codex.decisions.profiles import profile_of
    from engram_lint.hosts.codex.decisions.session import start
    from engram_lint.model.decisions import Answer

    for session in (start(setup, folder) for folder in sorted(folders)):
        profile = None if session.fatal else profile_of(session)
        if profile is None:
            continue
        for glob in profile.globs[:_MOST_GLOBS]:
            if glob.node is None or not is_within(glob.node.source.path, f"{session.folder}/.codex"):
                continue
            inside = _files_inside(setup.repository, glob.path)
            missed = next((each for each in inside if decide_read(session, each[1]).verdict is Answer.ALLOWED), None)
            if missed is None:
                continue
            key, (folder, _) = glob.node.key, missed
            # The folder as this table would name it.
            name = folder.removeprefix(glob.path.removesuffix(key.removeprefix("~/").rstrip("/")))
            name = f"~/{name}" if key.startswith("~/") else name
            # A limit on the search would cut a further glob short too.
            meant = name if profile.scan_depth else key.removesuffix("/*").rstrip("/") + "/**"
            yield Defect(
                glob.node.key_place,
                f"{quote(key)} matches the folder {quote(name)}, but a glob hides only files",
                "denies nothing inside that folder",
                f'Add {quote(meant)} = "deny"',
            )


def _files_inside(repository: Repository, glob: str) -> Iterator[tuple[str, str]]:
    """Folders that the glob evidently means, each with a file in it. `*.key` and `*secret*` are meant for files."""
    last = posixpath.basename(glob)
    if not re.fullmatch(r"[^*?\[{]*\*?", last):
        return
    start = profile_globs.search_folder(glob)
    stem = last.removesuffix("*")
    seen = set()
    is_files_name = False
    for file in repository.files_below(start):
        names = file.split("/")
        is_files_name |= names[-1] == stem
        for length, name in enumerate(names[:-1], 1):
            if name == stem or not stem:
                folder = "/".join([start, *names[:length]])
                if folder not in seen and profile_globs.matches(glob, folder):
                    yield folder, f"{start}/{file}"
                seen.add(folder)
    folder = posixpath.normpath(f"{posixpath.dirname(glob).replace('/**', '')}/{stem}")
    if stem in _FOLDER_NAMES and not (seen or is_files_name or profile_globs.is_glob(folder)):
        yield folder, f"{folder}/any"
