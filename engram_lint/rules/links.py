"""Links from a prompt to files that are not there."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator

from engram_lint.analysis.references import (
    Reference,
    anchored_paths,
    belongs_to_another,
    bundled_paths,
    links,
    moved_file,
    removed_targets,
)
from engram_lint.loading.vocabulary import is_instruction_file
from engram_lint.model import Defect, Excuse, Grade, InstructionFile, Related, RuleId, Setup, Skill
from engram_lint.repository import Repository, Span, is_within, lineage
from engram_lint.rules.rule import Subject
from engram_lint.syntax.document import Edit, Fix, Place
from engram_lint.text import lazy
from engram_lint.text.wording import closest, near_miss, quote

subject = Subject("Links")

_ADD_IT = "Add the file, or correct the path"
_BUNDLE_FOLDERS = ("references", "reference", "scripts", "assets", "resources", "templates", "examples", "rules")
# Not the target of a Markdown link, which counts from the prompt's own folder.
_SKILL_AS_FILE = lazy.pattern(r"(?<![\w./-])(?<!\]\()(?:\.\w+/)?skills/[\w-]+\.md\b")
_PROJECT_FILES = lazy.pattern(r"(?i)(?:readme|changelog|contributing|license|security|code_of_conduct)\.md")


@subject.rule(RuleId.SKILL_LINK_MISSING, "warning")
def skill_link_missing(setup: Setup) -> Iterator[Defect]:
    """A skill's prompt names a bundled file that is not there.

    The agent is told to read a file that it will not find. Markdown links are checked. So are paths in the skill's own
    scripts/, references/ or assets/, in a code span or after Claude Code's ${CLAUDE_SKILL_DIR}. So is skills/x.md,
    in a command too, where that skill is now skills/x/SKILL.md.

    Placeholders and ignored files are not reported. Nor is a link that works from the repository's root, unless the
    skill belongs to a plugin and so runs in other projects. A link with the wrong number of ../ is a note. All paths
    into one missing folder are one finding.
    """
    for skill in setup.skills:
        if skill.loaded:
            yield from _skills_named_as_files(setup.repository, skill)
        if not skill.loaded or skill.is_command:
            continue
        source, start = skill.source, skill.frontmatter.body_start
        seen, missing = set(), []
        anchored = anchored_paths(source, start, skill.folder_variable)
        for reference in (*links(source, start), *bundled_paths(source, start), *anchored):
            if reference.is_code and reference.path in seen:
                continue
            defect = _missing_in_skill(setup.repository, skill, reference)
            if defect and reference.is_meant(start):
                seen.add(reference.path)
                missing.append((reference, defect))
        yield from _one_for_each_lost_folder(setup.repository, skill, missing)


def _one_for_each_lost_folder(
    repository: Repository, skill: Skill, missing: list[tuple[Reference, Defect]]
) -> Iterator[Defect]:
    """A skill that was copied without one of its folders has one fault, however often it names what was in it."""
    by_folder: defaultdict[str, list[Defect]] = defaultdict(list)
    present = repository.entries(posixpath.dirname(skill.source.path)) if missing else {}
    for reference, defect in missing:
        folder, slash, _ = posixpath.normpath(reference.path).partition("/")
        if slash and folder != ".." and folder not in present and defect.advice == _ADD_IT and not defect.severity:
            by_folder[folder].append(defect)
        else:
            yield defect
    for folder, defects in by_folder.items():
        first, *others = sorted(defects, key=lambda defect: defect.place.span)
        if others:
            fault = f"{first.fault}, nor does {folder}/, which the skill names {len(defects)} times"
            related = tuple(Related(other.place, "missing too") for other in others)
            first = first._replace(fault=fault, advice="Add the folder, or correct the paths", related=related)
        yield first


def _skills_named_as_files(repository: Repository, skill: Skill) -> Iterator[Defect]:
    """A prompt still names skills/x.md after that skill has moved into a folder."""
    source, seen = skill.source, set()
    if b"skills/" not in source.data:
        return
    for found in _SKILL_AS_FILE.finditer(source.text, skill.frontmatter.body_start):
        path = f"{skill.scope.base}/{found[0]}"
        meant = found[0].removesuffix(".md") + "/SKILL.md"
        if path not in seen and repository.is_file(f"{skill.scope.base}/{meant}") and repository.lacks(path):
            seen.add(path)
            place, effect = Place(source, Span(*found.span())), "sends the agent to a missing file"
            yield Defect(place, f"{quote(found[0])} does not exist", effect, f"Write {quote(meant, 90)}")


def _missing_in_skill(repository: Repository, skill: Skill, reference: Reference) -> Defect | None:
    folder = posixpath.dirname(skill.source.path)
    project_folders = [skill.scope.base, repository.root]
    if _exists_from(repository, [folder, posixpath.dirname(skill.source.real)], reference.path):
        return None
    target = posixpath.normpath(f"{folder}/{reference.path}")
    if reference.is_anchored:
        return (
            _defect(reference, _similar_file(repository, folder, reference.path)) if repository.lacks(target) else None
        )
    is_bundled = _is_bundled(repository, folder, target, reference) and repository.lacks(target)
    if found := _exists_from(repository, project_folders, reference.path):
        # A plugin's skill runs in someone else's project, where the plugin's root is not the working directory.
        if skill.scope.level == "plugin" and is_bundled:
            return _defect(reference, posixpath.relpath(found, folder))
        return None
    if is_bundled:
        return _missing_bundled_file(repository, folder, reference)
    if found := _with_other_depth(repository, folder, reference.path):
        # The file is there, and the link gives its name.
        return _defect(reference, found, Excuse.LITTLE_LOST)
    return None


def _missing_bundled_file(repository: Repository, folder: str, reference: Reference) -> Defect:
    # Skills that were single files once still link to each other as such.
    as_skill = f"../{reference.path.removeprefix('./').removesuffix('.md')}/SKILL.md"
    meant = _similar_file(repository, folder, reference.path)
    if meant is None and _exists_from(repository, [folder], as_skill):
        meant = as_skill
    sibling = re.fullmatch(r"\.\./([^/]+)/SKILL\.md", reference.path)
    if meant or sibling is None:
        return _defect(reference, meant)
    if renamed := _renamed_skill(repository, folder, sibling[1]):
        return _defect(reference, f"../{renamed}/SKILL.md")
    return _defect(reference, None)._replace(advice="Add that skill, or remove the link")


def _renamed_skill(repository: Repository, folder: str, name: str) -> str | None:
    """The one neighbour whose name is this with a prefix or a suffix, or nearly this."""
    collection, own_name = posixpath.split(folder)
    others = [other for other in repository.entries(collection) if other != own_name]
    longer = [other for other in others if other.endswith(f"-{name}") or other.startswith(f"{name}-")]
    found = longer[0] if len(longer) == 1 else near_miss(name, others)
    return found if found and repository.is_file(f"{collection}/{found}/SKILL.md") else None


def _is_bundled(repository: Repository, folder: str, target: str, reference: Reference) -> bool:
    """Whether a path means a file of this skill or a neighbour, and not one that the skill's output will have."""
    if not is_within(target, folder):
        return is_within(target, posixpath.dirname(folder)) and bool(re.search(r"/SKILL\.md$|/references/", target))
    first, _, rest = target[len(folder) + 1 :].partition("/")
    if reference.is_code:
        # Without such a folder in the skill, scripts/build.sh is a file of whatever project the skill runs in.
        has_folder = first in repository.entries(folder) or first == "references"
        is_about_skills = "skill" in posixpath.basename(folder)
        return has_folder and not is_about_skills and not belongs_to_another(repository, reference)
    if not rest:
        return first.endswith((".md", ".py", ".sh")) and not (
            _PROJECT_FILES.fullmatch(first) or is_instruction_file(first)
        )
    return first in _BUNDLE_FOLDERS or first in repository.entries(folder)


@subject.rule(RuleId.INSTRUCTION_LINK_MISSING, "warning")
def instruction_link_missing(setup: Setup) -> Iterator[Defect]:
    """An instruction file, such as AGENTS.md or a rule, links to a file that is not there.

    The agent is told to read a file that it will not find. A link may count from the file's own folder or from any
    folder above it. Links in code, images, placeholders, samples, outputs, and optional or ignored files are not
    reported. A link with the wrong number of ../ is a note.
    """
    for file in setup.instructions:
        if not is_within(file.source.real, setup.repository.root):
            continue
        for reference in links(file.source):
            defect = _missing_in_instructions(setup.repository, file, reference)
            if defect and reference.is_meant():
                yield defect


def _missing_in_instructions(repository: Repository, file: InstructionFile, reference: Reference) -> Defect | None:
    folder = posixpath.dirname(file.source.real)
    starts = [*lineage(folder, repository.root), posixpath.dirname(file.source.path)]
    if reference.is_image or _exists_from(repository, starts, reference.path):
        return None
    if found := _with_other_depth(repository, folder, reference.path):
        return _defect(reference, found, Excuse.MAY_BE_MEANT)
    target = posixpath.normpath(f"{folder}/{reference.path}")
    from_root = posixpath.normpath(f"{repository.root}/{reference.path}")
    if not repository.lacks(target) or (is_within(from_root, repository.root) and not repository.lacks(from_root)):
        return None
    return _defect(reference, _similar_file(repository, folder, reference.path, repository.root))


@subject.rule(RuleId.TARGET_REMOVED, "warning")
def target_removed(setup: Setup) -> Iterator[Defect]:
    """This change removes a file, a package script or a make target that a prompt still names.

    Every later session is sent to a file that is not there, or told to run a command that fails. Instruction files,
    rules, skills and subagents are read for code spans, and for commands in code blocks. A folder goes with its last
    file. Where git sees a rename, or a script has only changed its name, the finding gives the new name.

    The change is what differs from HEAD: the index under --tracked, as in the pre-commit hook, and otherwise the
    working tree. So the finding ends with the commit. For a whole branch, engram-lint diff shows it as a row.

    These are not reported: a file that git now ignores, a bare name that other files still have, a script or target
    that another package.json or Makefile still has, and a line that speaks of the removal, has the file made, or is
    written in this very change. A published skill runs in other projects, so only its own files count.
    """
    for mention in removed_targets(setup):
        old, fix = f"the {mention.kind} {quote(mention.old, 80)}", None
        effect = "gives the agent a command that fails" if mention.is_command else "sends the agent to a missing path"
        fault, advice = f"this change removes {old}", "Update the line, or remove it"
        if mention.new:
            fault = f"this change renames {old} to {quote(mention.new, 80)}"
        if mention.replacement:
            advice = f"Write {quote(mention.replacement, 120)}"
            fix = Fix(f"Write {mention.replacement}", (Edit(mention.place.span, mention.replacement),), safe=False)
        yield Defect(mention.place, fault, effect, advice, fix=fix, subject=mention.old)


def _exists_from(repository: Repository, starts: list[str], path: str) -> str | None:
    """The file that the path names, counting from the first of these folders that has it."""
    for start in starts:
        target = posixpath.normpath(f"{start}/{path}")
        if repository.is_file(target):
            return target
    return None


def _with_other_depth(repository: Repository, folder: str, path: str) -> str | None:
    """The right link, if the path names a file of the repository once its leading ../ are left out."""
    from_root = posixpath.normpath(posixpath.join(repository.root, re.sub(r"^(?:\.\./)+", "", path)))
    if repository.is_file(from_root) and is_within(folder, repository.root):
        return posixpath.relpath(from_root, folder)
    return None


def _similar_file(repository: Repository, folder: str, path: str, search_in: str | None = None) -> str | None:
    """The link to a file that has been renamed a little, or else moved within `search_in` or the folder."""
    target = posixpath.normpath(f"{folder}/{path}")
    name, neighbours = posixpath.basename(target), repository.entries(posixpath.dirname(target))
    renamed = near_miss(name, neighbours)
    if not renamed and (moved := moved_file(repository, target, search_in or folder)):
        return posixpath.relpath(moved, folder)
    stem, extension = posixpath.splitext(name)
    if not renamed and f"{stem}.instructions{extension}" in neighbours:
        renamed = f"{stem}.instructions{extension}"
    # An ending that they all share, such as .md or .agent.md, would make any two short names look alike.
    if kind := re.search(r"\.[a-z]+$", stem):
        stem, extension = stem[: kind.start()], kind[0] + extension
    stems = [neighbour.removesuffix(extension) for neighbour in neighbours if neighbour.endswith(extension)]
    if not renamed and (similar := closest(stem, stems)):
        renamed = similar + extension
    return posixpath.join(posixpath.dirname(path), renamed) if renamed and renamed != name else None


def _defect(reference: Reference, meant: str | None, severity: Grade | None = None) -> Defect:
    fault, effect = f"{quote(reference.path, 80)} does not exist", "sends the agent to a missing file"
    if meant is None:
        return Defect(reference.place, fault, effect, _ADD_IT, severity)
    written = reference.place.text
    fix = None
    if written.startswith(reference.path) and not re.search(r"[\s()]", meant):
        edit = Edit(reference.place.span, meant + written.removeprefix(reference.path))
        fix = Fix(f"Write {meant}", (edit,), safe=False)
    return Defect(reference.place, fault, effect, f"Did you mean {quote(meant, 120)}?", severity, fix)
