"""Walks a folder of skills, and records the files there that look like skills and are not found."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.loading.companions import is_copy
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.vocabulary import is_instruction_file
from engram_lint.model import Grade, Standing
from engram_lint.repository import Kind, lineage
from engram_lint.repository.listing import DEPENDENCY_FOLDERS
from engram_lint.text.wording import near_miss

_SEARCH_DEPTH = 12


class Depths(NamedTuple):
    """How many folders below its root a host finds a SKILL.md."""

    least: int
    most: int
    # For one that lies deeper.
    deeper: Grade | None = None


def skill_files(loader: Loader, root: str, depths: Depths, standing: Standing = Standing.OWN) -> Iterator[str]:
    repository = loader.repository
    reports_strays = standing is Standing.OWN
    if reports_strays and repository.kind(root) in (Kind.DANGLING, Kind.LOOP):
        loader.broken_link(loader.open(root), "finds no skills here")
    for path in repository.walk(root, _SEARCH_DEPTH, lambda name: name not in DEPENDENCY_FOLDERS):
        folder, _, name = path.rpartition("/")
        depth = folder.count("/", len(root))
        if name == "SKILL.md" and depths.least <= depth <= depths.most:
            yield path
        elif reports_strays and (depth == 0 or name.lower() in ("skill.md", "skills.md")):
            _report_stray(loader, root, path, depth, depths)
        elif reports_strays and depth == 1 and _stands_for_skill_file(loader, folder, name):
            advice = "Write a SKILL.md here, with the name and description as frontmatter and the prompt as its body"
            loader.stray(path, f"the folder has {name} and no SKILL.md", advice, effect="does not find this skill")


def _stands_for_skill_file(loader: Loader, folder: str, name: str) -> bool:
    """Whether the file defines a skill in another way: as a manifest, or as a prompt named after its folder."""
    repository = loader.repository
    is_manifest = name in ("skill.json", "skill.yaml", "skill.yml", "skill.toml", "manifest.json")
    if not is_manifest and name not in (f"{posixpath.basename(folder)}.md", "instructions.md", "prompt.md"):
        return False
    if any(posixpath.basename(path).lower() == "skill.md" for path in repository.walk(folder, _SEARCH_DEPTH)):
        return False
    if is_manifest:
        return b"description" in repository.read(f"{folder}/{name}").data
    return _has_fields(loader, f"{folder}/{name}")


def _report_stray(loader: Loader, root: str, path: str, depth: int, depths: Depths) -> None:
    repository = loader.repository
    folder, _, name = path.rpartition("/")
    # What lies in a skill's own folder is that skill's material.
    holders = lineage(folder, root)[depths.least :]
    if name == "SKILL.md":
        holders = holders[:-1]
    if any(repository.has_file_entry(f"{holder}/SKILL.md") for holder in holders):
        return
    place = f"{repository.relative(root)}/{posixpath.basename(folder) if depth else '<name>'}/SKILL.md"
    lost = "does not find this skill"
    if _is_found_elsewhere(loader, root, path, depth):
        return
    if name == "SKILL.md":
        if depth == 0:
            loader.stray(path, "SKILL.md has no folder of its own", f"Move it to {place}", effect=lost)
        else:
            loader.stray(path, f"the skill is {depth} folders deep", f"Move it to {place}", depths.deeper, lost)
    elif name.lower() == "skill.md" or (depth and _has_fields(loader, path)):
        advice = "Rename it to SKILL.md" if 0 < depth <= depths.most else f"Move it to {place}"
        loader.stray(path, f"the file is called {name}", advice, effect=lost)
    elif repository.kind(path) in (Kind.DANGLING, Kind.LOOP):
        loader.broken_link(loader.open(path), lost)
    elif (
        name.endswith(".md")
        and _has_fields(loader, path)
        and name.upper() != "README.MD"
        and not is_instruction_file(name)
    ):
        advice = f"Move it to {place.replace('<name>', name.removesuffix('.md'))}"
        fault = "a skill must be a SKILL.md in a folder of its own"
        loader.stray(path, fault, advice, effect=lost)


def _is_found_elsewhere(loader: Loader, root: str, path: str, depth: int) -> bool:
    """Whether the place that the skill should move to holds it already."""
    repository = loader.repository
    if depth == 0:
        return repository.is_file(f"{path.removesuffix('.md')}/SKILL.md")
    # Deeper down, a namesake with other text is another skill.
    proper = f"{root}/{folder_name(path)}/SKILL.md"
    return depth > 1 and repository.is_file(proper) and is_copy(repository.read(path), repository.read(proper))


def report_misplaced(loader: Loader, home: str, names: tuple[str, ...]) -> None:
    """Record what lies in a host's folder under a near miss of one of its `names`, and skills outside skills/."""
    repository, shown = loader.repository, posixpath.basename(home)
    for name, kind in repository.entries(home).items():
        path = f"{home}/{name}"
        if kind is Kind.FOLDER and name not in names and (meant := near_miss(name, names)):
            for file in repository.walk(path, depth=1):
                is_definition = file.endswith(".toml") or (file.endswith(".md") and _has_fields(loader, file))
                if is_definition and not loader.has_read(file):
                    loader.stray(file, f"the folder is called {name}", f"Rename it to {shown}/{meant}")
        elif name not in names:
            file = f"{path}/SKILL.md" if kind is Kind.FOLDER else path
            if file.endswith("/SKILL.md") and repository.is_file(file) and not loader.has_read(file):
                advice = f"Move it to {shown}/skills/<name>/SKILL.md"
                loader.stray(file, f"the skill is outside {shown}/skills", advice, effect="does not find it")


def _has_fields(loader: Loader, path: str) -> bool:
    head = loader.repository.read(path).data[:2000].lstrip(b"\xef\xbb\xbf \r\n")
    return head.startswith(b"---") and (b"\nname:" in head or b"\ndescription:" in head)
