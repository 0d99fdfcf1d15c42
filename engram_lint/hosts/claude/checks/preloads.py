"""Skills that a subagent preloads."""

import posixpath
from collections.abc import Iterator
from functools import cache, partial

from engram_lint.model import Defect, Excuse, Related, RuleId, Scope, Setup, Skill
from engram_lint.repository import is_within
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text import lazy
from engram_lint.text.wording import closest, did_you_mean, quote

_EFFECT = "starts the subagent without it"
# Skills that some releases bring along.
_BUNDLED = ("batch", "claude-api", "debug", "loop", "simplify")
_IN_THE_HOME_FOLDER = lazy.pattern(r"(?:~|\$\{?HOME\}?|/(?:Users|home)/[\w.-]+)/\.claude/skills\b")


def unknown_preload(setup: Setup) -> Iterator[Defect]:
    skills_in = cache(partial(_skills_by_name, setup))
    for subagent in setup.subagents:
        if subagent.scope is None:
            continue
        for name, entry in subagent.preloads:
            skills = skills_in(subagent.scope)
            if not name or (name not in skills and _is_misplaced(setup, name)):
                continue
            if defect := _failure_of(name, entry, skills):
                is_doubtful = name not in skills and not defect.fix and _may_be_installed(setup, subagent.scope, name)
                yield defect._replace(severity=Excuse.MAY_BE_ELSEWHERE) if is_doubtful else defect


def _is_misplaced(setup: Setup, name: str) -> bool:
    """Whether the skill is there, and has a finding that says why it is not found."""
    for defect in setup.defects.get(RuleId.FILE_NOT_READ, ()):
        path = defect.place.source.path
        if not defect.is_excused and path.lower().endswith((f"/skills/{name}.md", f"/{name}/skill.md")):
            return True
    return False


def _may_be_installed(setup: Setup, scope: Scope, name: str) -> bool:
    """Whether the skill may come with Claude Code, with a plugin, or in a folder that the checkout lacks."""
    if name in _BUNDLED:
        return True
    if any(skill.scope.plugin and skill.name.rpartition(":")[2] == name for skill in setup.skills):
        return True
    if scope.level != "project":
        return False
    if setup.derive("has skills at home", lambda: _has_skills_at_home(setup)):
        return True
    for file in setup.settings:
        if file.scope.meets(scope) and any(plugin.value for plugin in file.root.members("enabledPlugins")):
            return True
    return not setup.repository.lacks(posixpath.join(scope.base, ".claude/skills", name, "SKILL.md"))


def _has_skills_at_home(setup: Setup) -> bool:
    """An author whose prompts name some skills in the home folder may keep any other there too."""
    prompts = [subagent.fields.source for subagent in setup.subagents if subagent.fields]
    prompts += [file.source for file in setup.instructions]
    return any(_IN_THE_HOME_FOLDER.search(source.text) for source in prompts)


def _skills_by_name(setup: Setup, scope: Scope) -> dict[str, Skill]:
    skills = {}
    for skill in setup.skills:
        # A folder may be both a project's and a plugin's. Its skills are then loaded once, as the project's.
        if skill.scope.meets(scope) or (scope.plugin and is_within(skill.source.real, scope.base)):
            for name in filter(None, (skill.alias, skill.name.rpartition(":")[2], skill.name)):
                skills[name] = skill
    return skills


def _failure_of(name: str, entry: Node, skills: dict[str, Skill]) -> Defect | None:
    if skill := skills.get(name):
        if skill.by_model or skill.invocation is None:
            return None
        fault = f"{quote(name)} has {skill.invocation.key}"
        related = (Related(skill.invocation.key_place, "set here"),)
        return Defect(entry.part(name), fault, _EFFECT, "Remove that field from the skill", related=related)
    # A name with a colon comes from a plugin that the repository need not hold.
    if ":" in name:
        return None
    fault = f"no skill is called {quote(name)}"
    if meant := closest(name, skills):
        fix = edits.replace_part(entry, name, meant, safe=False)
        return Defect(entry.part(name), fault, _EFFECT, did_you_mean(meant), fix=fix)
    return Defect(entry.part(name), fault, _EFFECT, "Add the skill, or remove the entry")
