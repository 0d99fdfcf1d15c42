"""Cursor's skills and commands."""

import posixpath
import re

from engram_lint.hosts.cursor.formats import LINE_BY_LINE, is_readable, report_unparsed
from engram_lint.hosts.cursor.places import standing_of
from engram_lint.loading.loader import Loader, folder_name
from engram_lint.loading.skill_folders import Depths, skill_files
from engram_lint.model import Defect, Excuse, RuleId, Scope, Skill, Standing
from engram_lint.syntax.document import first_line
from engram_lint.syntax.frontmatter import TOLERANT, Frontmatter, read_frontmatter
from engram_lint.text.wording import quote

_ANY_DEPTH = Depths(0, 12)
_FLAGGED = "loads the skill, and flags it in /skills"


def load_folder(loader: Loader, folder: str, scope: Scope) -> None:
    for path in _skills_in(loader, folder, Standing.OWN):
        load_skill(loader, path, scope, standing_of(loader, path, scope))


def load_from_other_folders(loader: Loader) -> None:
    survey, ownership = loader.survey, loader.ownership
    in_folder = Standing.OWN if ownership.reports_strays_in(loader.host, ".agents") else Standing.SHARED
    for scope, home in survey.homes(".agents", "agents"):
        for path in _skills_in(loader, f"{home}/skills", in_folder):
            load_skill(loader, path, scope, Standing.SHARED)
    for scope, home in (*survey.homes(".claude", "claude"), *survey.homes(".codex", "codex")):
        for path in _skills_in(loader, f"{home}/skills", Standing.GUEST):
            load_skill(loader, path, scope, Standing.GUEST)


def _skills_in(loader: Loader, folder: str, standing: Standing) -> list[str]:
    """Those that Cursor finds, and has not already found through a link."""
    known = {skill.source.real for skill in loader.setup.skills}
    found = []
    for path in skill_files(loader, folder, _ANY_DEPTH, standing):
        if loader.repository.real(path) in known:
            continue
        if "/." not in path.removeprefix(folder):
            found.append(path)
        elif standing is Standing.OWN:
            advice = "Take the dot off the folder's name, if the skill should load"
            loader.stray(path, "the skill is in a hidden folder", advice, Excuse.MAY_BE_MEANT, "does not find it")
    return found


def load_skill(loader: Loader, path: str, scope: Scope, standing: Standing) -> None:
    source = loader.open(path, standing)
    document = read_frontmatter(source, TOLERANT)
    # In another host's folder, what may not parse is that host's to report.
    if document.problem and standing is not Standing.GUEST:
        report_unparsed(loader, document)
    fields = document.root
    skill = Skill(document, scope, folder_name(path), not source.failure, description=fields.text_at("description"))
    loader.setup.skills.append(skill)
    if document.problem or not is_readable(source):
        return
    checked = loader.check(fields, "cursor/skill", "may not load the skill")
    _read_invocation(skill)
    name = fields.get("name")
    if name and name.text and name.text != skill.name:
        skill.alias = name.text
        if standing is Standing.OWN and checked.keeps(name):
            fault = f"name is {quote(name.text)}, and the folder is {quote(skill.name)}"
            loader.record(
                RuleId.INVALID_VALUE, Defect(name.place, fault, _FLAGGED, "Make them the same", Excuse.LITTLE_LOST)
            )


def _read_invocation(skill: Skill) -> None:
    fields = skill.fields
    if fields.value_at("user-invocable") is False:
        skill.by_user, skill.invocation = False, fields.get("user-invocable")
    if fields.value_at("disable-model-invocation") is True:
        skill.by_model, skill.invocation = False, fields.get("disable-model-invocation")


def load_commands(loader: Loader, folder: str, scope: Scope) -> None:
    for path in loader.repository.walk(folder):
        if path.endswith(".md") and not path.endswith("/README.md"):
            load_command(loader, path, scope)


def load_command(loader: Loader, path: str, scope: Scope) -> None:
    source = loader.open(path, standing_of(loader, path, scope))
    document = read_frontmatter(source, LINE_BY_LINE)
    if source.failure:
        report_unparsed(loader, document)
        return
    # Only a plugin's commands take frontmatter.
    if scope.level != "plugin":
        if document.root.members():
            effect = 'ignores its fields, and shows "---" as the description in the menu'
            advice = "Start with a line that describes the command, or make it a skill"
            # The command still runs in full.
            defect = Defect(first_line(source), "a command takes no frontmatter", effect, advice, Excuse.LITTLE_LOST)
            loader.record(RuleId.FRONTMATTER_NOT_READ, defect)
        document = Frontmatter(source, "yaml")
    name = re.sub(r"\.\w+$", "", posixpath.basename(path))
    description = document.root.text_at("description")
    loader.setup.skills.append(Skill(document, scope, name, description=description, by_model=False, is_command=True))
