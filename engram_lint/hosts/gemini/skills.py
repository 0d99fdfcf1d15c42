"""Gemini CLI's skills."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Mapping

from engram_lint.hosts.gemini.frontmatter import SKILL_FRONTMATTER, parse_lines
from engram_lint.hosts.gemini.values import flag, names_in
from engram_lint.loading.companions import is_copy
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Excuse, Related, RuleId, Scope, Skill, Standing
from engram_lint.repository import Source, lineage
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter
from engram_lint.text.wording import counted, quote

_LOSS = "does not load the skill"
_NOT_FOUND = "does not find this skill"


def load(loader: Loader, all_settings: Mapping[Scope, Node]) -> None:
    for scope, home in loader.survey.homes(".gemini", "gemini"):
        load_root(loader, f"{home}/skills", scope, Standing.OWN)
    if standing := loader.ownership.in_shared_place(loader.host, ".agents"):
        for scope, home in loader.survey.homes(".agents", "agents"):
            load_root(loader, f"{home}/skills", scope, standing)
    _drop_replaced(loader)
    for scope, settings in all_settings.items():
        _turn_off(loader, scope, settings)


def load_root(loader: Loader, root: str, scope: Scope, standing: Standing) -> None:
    is_common = root.endswith("/.agents/skills")
    reports_strays = is_common and loader.ownership.reports_strays_in(loader.host, ".agents")
    if is_common and not reports_strays:
        _report_grouped(loader, root)
    for path in skill_files(loader, root, Depths(0, 1), Standing.OWN if reports_strays else standing):
        if loader.repository.read(path) in loader.setup.standing:
            continue
        below = path[len(root) :]
        if not below.startswith("/."):
            load_skill(loader, path, scope, standing)
        else:
            fault = f"{quote(folder_name(path))} is a hidden folder"
            loader.stray(path, fault, "Rename it, if it is meant to load", effect=_NOT_FOUND)


def _report_grouped(loader: Loader, root: str) -> None:
    """Another host reports what nobody finds in the common folder, but it may well find these."""
    repository = loader.repository
    for path in skill_files(loader, root, Depths(2, 6), Standing.CONTEXT):
        holders = lineage(posixpath.dirname(path), root)[1:-1]
        if any(repository.has_file_entry(f"{above}/SKILL.md") for above in holders):
            continue
        advice = f"Move it to {repository.relative(root)}/{folder_name(path)}/SKILL.md"
        severity = None if loader.setup.is_configured else Excuse.HOST_NOT_IN_USE
        loader.stray(path, "the skill is in a grouping folder", advice, severity, _NOT_FOUND)


def load_skill(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    source = loader.open(path, standing)
    document = _read(source)
    fields = document.root
    name = re.sub(r'[:\\/<>*?"|]', "-", fields.text_at("name")) or folder_name(source.path)
    skill = Skill(document, scope, name, description=fields.text_at("description"))
    loader.setup.skills.append(skill)
    if not loader.parses(document, _LOSS):
        skill.loaded = source.withheld
    elif document.block is None and not fields.value:
        advice = "Start the file with ---, a name, a description and ---"
        defect = Defect(first_line(source), "there is no frontmatter", _LOSS, advice)
        loader.record(RuleId.FRONTMATTER_NOT_READ, defect, voids=True)
        skill.loaded = False
    else:
        skill.loaded = not loader.check(fields, "gemini/skill", _LOSS).void
        _advise_on_its_command(loader, skill)
        loader.last_duplicate_wins(document, lambda node: node.path in (("name",), ("description",)))


def _advise_on_its_command(loader: Loader, skill: Skill) -> None:
    """The usual advice is to replace the skill by a command. That would break a command that loads the skill."""
    defects = loader.setup.defects.get(RuleId.RESTRICTION_IGNORED)
    if not defects or defects[-1].place.source is not skill.source:
        return
    path = "/".join(skill.source.path.split("/")[-3:])
    for command in loader.setup.skills:
        if command.is_command and (path in command.source.text or command.name.rpartition(":")[2] == skill.name):
            name = loader.repository.relative(command.source.path)
            advice = f"Move its text into the prompt of {name}, which only the user starts, and then remove the skill"
            defects[-1] = defects[-1]._replace(advice=advice)
            return


def _read(source: Source) -> Frontmatter:
    """Skills, unlike its other files, may be UTF-16."""
    if not source.data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return read_frontmatter(source, SKILL_FRONTMATTER)
    block = SKILL_FRONTMATTER.block.match(source.data.decode("utf-16", "replace"))
    return Frontmatter(source, "yaml", parse_lines(block[1]).data if block else {})


def _drop_replaced(loader: Loader) -> None:
    """Of two skills with one name, the one that is found later stays."""
    found: defaultdict[Scope, dict[str, Skill]] = defaultdict(dict)
    copies = []
    for skill in loader.setup.skills:
        if skill.is_command or not skill.loaded:
            continue
        earlier = found[skill.scope].get(skill.name)
        found[skill.scope][skill.name] = skill
        if earlier is None:
            continue
        earlier.loaded = False
        defect = _clash(loader, earlier, skill)
        if folder_name(earlier.source.path) == folder_name(skill.source.path) and is_copy(earlier.source, skill.source):
            copies.append(defect)
        else:
            loader.record(RuleId.DUPLICATE_NAME, defect)
    if copies:
        effect = f"complains at each start about {counted(len(copies), 'copied skill')}"
        advice = "Keep them only in .agents/skills"
        loader.record(RuleId.DUPLICATE_NAME, copies[0]._replace(effect=effect, advice=advice, severity=Excuse.COPY))


def _clash(loader: Loader, replaced: Skill, kept: Skill) -> Defect:
    fault = f"{quote(kept.name)} is also the name of {loader.repository.relative(kept.source.path)}"
    # The order within one folder is the file system's.
    is_certain = ("/.agents/" in kept.source.path) != ("/.agents/" in replaced.source.path)
    effect = "loads only that one" if is_certain else "loads only one of them"
    related = (Related(kept.name_place, "the other one"),)
    return Defect(replaced.name_place, fault, effect, "Rename or remove one", related=related)


def _turn_off(loader: Loader, scope: Scope, settings: Node) -> None:
    are_enabled = flag(settings.get("skills", "enabled"), default=True)
    disabled = {name.lower() for name in names_in(settings, "skills", "disabled")}
    for skill in loader.setup.skills:
        is_governed = not skill.is_command and (scope.level == "user" or skill.scope == scope)
        if is_governed and (not are_enabled or skill.name.lower() in disabled):
            skill.by_user = skill.by_model = False
